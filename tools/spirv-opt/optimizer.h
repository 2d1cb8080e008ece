/* What the C++ class of tools/compat needs of an optimizer, beyond SPIRV-Tools' C calls. */
#ifndef BURIN_SPIRV_OPT_OPTIMIZER_H
#define BURIN_SPIRV_OPT_OPTIMIZER_H

#include "burin/spirv_opt.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As spvOptimizerRegisterPassFromFlag(), but a mistake is reported by each later run. */
void burin_optimizer_add_flag(spv_optimizer_t *optimizer, const char *word);

/* Makes each later run fail with this message. */
void burin_optimizer_defer_error(spv_optimizer_t *optimizer, const char *message);

/* Adds a step that sets a specialization constant's default to these bits. */
void burin_optimizer_add_default(spv_optimizer_t *optimizer, uint32_t id, uint64_t bits);

/* Adds a step that runs a list of burin's passes. The text must outlive the optimizer. */
void burin_optimizer_add_passes(spv_optimizer_t *optimizer, const char *passes);

/* An unknown environment accepts every version of SPIR-V. */
void burin_optimizer_set_environment(spv_optimizer_t *optimizer, spv_target_env environment);

/* Turns --validate-after-all on or off. */
void burin_optimizer_set_validation(spv_optimizer_t *optimizer, bool validates_each);

/* Called around each pass, unless `before` is NULL. `print` gets text IR, and may be NULL. */
typedef struct burin_pass_hooks {
    void (*before)(void *user);
    void (*after)(void *user, const char *pass);
    void (*print)(void *user, const char *pass, const char *text, size_t length);
    void *user;
} burin_pass_hooks;

void burin_optimizer_set_hooks(spv_optimizer_t *optimizer, burin_pass_hooks hooks);

/* Returns a copy that spvBinaryDestroy() can free, or NULL. Each library defines this to suit the
 * spvBinaryDestroy() that its programs get. */
spv_binary burin_copy_binary(const uint32_t *words, size_t count);

#ifdef __cplusplus
}
#endif

#endif
