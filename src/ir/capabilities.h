/* The capabilities and extensions that a module declares. Only a lowering may change them. */
#ifndef BURIN_IR_CAPABILITIES_H
#define BURIN_IR_CAPABILITIES_H

#include "ir/module.h"

/* Its declaration, or 0. One that is only implied by another is not found. */
burin_ref burin_find_capability(const burin_module *m, uint32_t capability);

void burin_require_capability(burin_module *m, uint32_t capability);
void burin_require_extension(burin_module *m, const char *name);

#endif
