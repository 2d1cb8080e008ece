/* The capabilities and extensions that a module declares. Only a lowering may change them. */
#ifndef BURIN_IR_CAPABILITIES_H
#define BURIN_IR_CAPABILITIES_H

#include "ir/module.h"

/* The extension that OpExtInstWithForwardRefsKHR needs. */
#define BURIN_FORWARD_REFERENCES_EXTENSION "SPV_KHR_relaxed_extended_instruction"

/* Returns the declaration of a capability, or 0. A capability that another only implies is not
 * found. */
burin_ref burin_find_capability(const burin_module *m, uint32_t capability);

/* Declares a capability, unless the module has it. */
void burin_require_capability(burin_module *m, uint32_t capability);

/* Raises the module's SPIR-V version to 1.3 if it is older. Later versions change rules that the
 * module would have to follow. */
static inline void burin_require_spirv_1_3(burin_module *m)
{
    m->version = m->version < 0x10300 ? 0x10300 : m->version;
}

/* Declares an extension, unless the module has it. */
void burin_require_extension(burin_module *m, const char *name);

/* Declares what `demote` and `is_helper_invocation` need. */
void burin_require_demote(burin_module *m);

/* Removes an extension's declaration. Returns whether the module had it. */
bool burin_remove_extension(burin_module *m, const char *name);

#endif
