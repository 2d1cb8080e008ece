/* What the calls that change a module share. */
#ifndef BURIN_API_EDIT_H
#define BURIN_API_EDIT_H

#include "api/handle.h"

bool burin_start_edit(burin_ir *ir);

/* For an edit that could start. A failure spoils the module, and makes the node 0. */
burin_node burin_end_edit(burin_ir *ir, burin_ref made);

/* These report what is not as the caller must give it, and then return BURIN_POISON. */
burin_ref burin_need_record(burin_ir *ir, burin_node node);
burin_ref burin_need_instruction(burin_ir *ir, burin_node node);
burin_ref burin_need_operand(burin_ir *ir, burin_node node);

/* Checks a record's shape and types, unless there has been a failure. */
bool burin_check_node(burin_module *m, burin_ref ref);

/* Checks and finishes a new type or constant, and returns the ref to use. */
burin_ref burin_accept_definition(burin_module *m, burin_ref ref);

#endif
