/* The capabilities and extensions that a module declares. Only a lowering may change them. */
#ifndef BURIN_IR_CAPABILITIES_H
#define BURIN_IR_CAPABILITIES_H

#include "ir/module.h"

/* Returns the declaration of a capability, or 0. A capability that another only implies is not
 * found. */
burin_ref burin_find_capability(const burin_module *m, uint32_t capability);

/* Declares a capability, unless the module has it. */
void burin_require_capability(burin_module *m, uint32_t capability);

/* Declares an extension, unless the module has it. */
void burin_require_extension(burin_module *m, const char *name);

#endif
