/* What the calls that change a module share. */
#ifndef BURIN_API_EDIT_H
#define BURIN_API_EDIT_H

#include "api/handle.h"

bool burin_start_edit(burin_ir *ir);

/* Ends an edit, and returns `made`. After a failure, which is sticky, it returns 0. */
burin_node burin_end_edit(burin_ir *ir, burin_ref made);

/* Ends an edit, and returns its status. */
burin_status burin_status_of_edit(burin_ir *ir);

/* True unless the node is a param, or a marker other than one that opens a construct. */
bool burin_stands_alone(const burin_module *m, burin_ref ref);

/* Returns the node after such an instruction, or after the whole construct that it opens. */
burin_ref burin_after_instruction(const burin_module *m, burin_ref ref);

/* Removes such an instruction or construct. A use that remains makes the module invalid. */
void burin_erase(burin_ir *ir, burin_ref first);

/* These check a caller's argument and return its ref. If it is unsuitable, they report that and
 * return BURIN_POISON. */
burin_ref burin_need_ref(burin_ir *ir, burin_node node);
burin_ref burin_need_instruction(burin_ir *ir, burin_node node);
burin_ref burin_need_operand(burin_ir *ir, burin_node node);

/* Checks a node's shape and types, unless there has been a failure. */
bool burin_check_node(burin_module *m, burin_ref ref);

/* Checks and finishes a new type or constant, and returns the ref to use. */
burin_ref burin_accept_definition(burin_module *m, burin_ref ref);

#endif
