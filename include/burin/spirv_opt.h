/* The optimiser functions of SPIRV-Tools' C interface, which libburin-spirv-opt implements. They
 * are not in libburin.
 *
 * A program that was built against spirv-tools/libspirv.h needs only to link that library. This
 * header is for programs that lack SPIRV-Tools. It may also be included after libspirv.h. */
#ifndef BURIN_SPIRV_OPT_H
#define BURIN_SPIRV_OPT_H

#include "burin.h"

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_
typedef enum spv_result_t { SPV_SUCCESS = 0, SPV_ERROR_INTERNAL = -1 } spv_result_t;

typedef enum spv_message_level_t {
    SPV_MSG_FATAL,
    SPV_MSG_INTERNAL_ERROR,
    SPV_MSG_ERROR,
    SPV_MSG_WARNING,
    SPV_MSG_INFO,
    SPV_MSG_DEBUG
} spv_message_level_t;

/* The environments that shaders use. */
typedef enum spv_target_env {
    SPV_ENV_UNIVERSAL_1_0 = 0,
    SPV_ENV_UNIVERSAL_1_1 = 2,
    SPV_ENV_UNIVERSAL_1_2 = 10,
    SPV_ENV_UNIVERSAL_1_3 = 17,
    SPV_ENV_UNIVERSAL_1_4 = 20,
    SPV_ENV_UNIVERSAL_1_5 = 22,
    SPV_ENV_UNIVERSAL_1_6 = 24,
    SPV_ENV_VULKAN_1_0 = 1,
    SPV_ENV_VULKAN_1_1 = 18,
    SPV_ENV_VULKAN_1_1_SPIRV_1_4 = 21,
    SPV_ENV_VULKAN_1_2 = 23,
    SPV_ENV_VULKAN_1_3 = 25,
    SPV_ENV_VULKAN_1_4 = 26,
    SPV_ENV_OPENGL_4_0 = 5,
    SPV_ENV_OPENGL_4_1 = 6,
    SPV_ENV_OPENGL_4_2 = 7,
    SPV_ENV_OPENGL_4_3 = 8,
    SPV_ENV_OPENGL_4_5 = 9
} spv_target_env;

typedef struct spv_binary_t {
    uint32_t *code;
    size_t wordCount;
} spv_binary_t;

typedef struct spv_position_t {
    size_t line, column, index;
} spv_position_t;

typedef spv_binary_t *spv_binary;
typedef struct spv_optimizer_options_t *spv_optimizer_options;
typedef struct spv_validator_options_t *spv_validator_options;

/* Creates default options for spvOptimizerRun(). Returns NULL when out of memory. */
spv_optimizer_options spvOptimizerOptionsCreate(void);

/* Frees options. */
void spvOptimizerOptionsDestroy(spv_optimizer_options options);

/* Sets whether unused descriptors are kept. */
void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool on);

/* Sets whether unused specialisation constants are kept. */
void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool on);

/* Sets whether the module's SPIR-V version is checked against the environment. The reader's own
 * checks always run. */
void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool on);

/* These two have no effect. */
void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options validator);
void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t bound);

/* Frees a module that spvOptimizerRun() returned. */
void spvBinaryDestroy(spv_binary binary);
#endif

/* Older releases of libspirv.h lack the rest. */
typedef struct spv_optimizer_t spv_optimizer_t;
typedef void (*spv_message_consumer)(spv_message_level_t level, const char *source,
                                     const spv_position_t *position, const char *message);

/* Creates an optimizer with no passes. Returns NULL when out of memory, or for an unknown
 * environment. */
spv_optimizer_t *spvOptimizerCreate(spv_target_env environment);

/* Frees an optimizer. */
void spvOptimizerDestroy(spv_optimizer_t *optimizer);

/* Sets the function that receives errors and warnings. */
void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer);

/* Adds the passes of -O. */
void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer);

/* Adds the passes of -Os. */
void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer);

/* Adds the passes of --legalize-hlsl. */
void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer);

/* Adds the pass that a spirv-opt flag names. Returns false, after a message, if the flag is
 * unknown, unsupported or malformed. */
bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag);

/* Does the same for each of `count` flags. */
bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         size_t count);

/* Does the same, and also keeps unused inputs and outputs. */
bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    size_t count);

/* Runs the passes on the `count` words at `words`, and stores a new module in `*out`, which the
 * caller frees with spvBinaryDestroy(). `options` may be NULL. An optimizer may run any number of
 * times. Returns SPV_SUCCESS; or an error, and then `*out` is NULL. */
spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *words, size_t count,
                             spv_binary *out, spv_optimizer_options options);

/* burin's own addition: sets a message consumer that is also given `user`. It replaces any other
 * consumer. */
void burin_optimizer_set_consumer(spv_optimizer_t *optimizer,
                                  void (*consumer)(void *user, spv_message_level_t level,
                                                   const char *message),
                                  void *user);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
