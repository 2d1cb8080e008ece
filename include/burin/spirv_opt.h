/* SPIRV-Tools' C calls for optimising, as libburin-spirv-opt has them. libburin does not.
 *
 * A program that was built against spirv-tools/libspirv.h needs only to link that library. This
 * header serves one that lacks SPIRV-Tools, or may follow libspirv.h. */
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

/* Those for shaders. */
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

spv_optimizer_options spvOptimizerOptionsCreate(void);
void spvOptimizerOptionsDestroy(spv_optimizer_options options);
void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool on);
void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool on);

/* Off, the module's version is not held to the environment. The reader's own checks remain. */
void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool on);

/* These two have no effect. */
void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options validator);
void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t bound);

void spvBinaryDestroy(spv_binary binary);
#endif

/* Older releases of libspirv.h lack the rest. */
typedef struct spv_optimizer_t spv_optimizer_t;
typedef void (*spv_message_consumer)(spv_message_level_t level, const char *source,
                                     const spv_position_t *position, const char *message);

/* NULL when out of memory, or for an unknown environment. */
spv_optimizer_t *spvOptimizerCreate(spv_target_env environment);
void spvOptimizerDestroy(spv_optimizer_t *optimizer);
void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer);

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer);
void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer);

/* Not implemented: every later spvOptimizerRun() fails, and says so. */
void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer);

/* False, after a message, for a flag that is unknown, refused or malformed. */
bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag);
bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         size_t count);
bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    size_t count);

/* `options` may be NULL. An optimizer may run any number of times. On failure `*out` is NULL. */
spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *words, size_t count,
                             spv_binary *out, spv_optimizer_options options);

/* Ours: a consumer with a pointer of your own, in place of any other. */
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
