/* For passes that change the types of values in place. */
#ifndef BURIN_IR_RETYPE_H
#define BURIN_IR_RETYPE_H

#include "ir/module.h"

/* Returns `type`, which may be a pointer, with `element` inside all its levels of arrays. */
burin_ref burin_with_element(burin_module *m, burin_ref type, burin_ref element);

/* Gives a function the signature that its params now call for. */
void burin_update_signature(burin_module *m, burin_ref func);

#endif
