/* burin: SPIR-V in, better SPIR-V out.
 *
 * The library keeps no global state. A context serves one thread at a time; options may be shared
 * between threads once they are set. */
#ifndef BURIN_BURIN_H
#define BURIN_BURIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(BURIN_BUILDING_SHARED)
#define BURIN_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BURIN_API __attribute__((visibility("default")))
#else
#define BURIN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add statuses; treat any other than BURIN_OK as a failure. */
typedef enum burin_status {
    BURIN_OK = 0,
    BURIN_ERROR_OUT_OF_MEMORY = 1,
    BURIN_ERROR_INVALID_ARGUMENT = 2,
    BURIN_ERROR_INVALID_MODULE = 3,
    BURIN_ERROR_UNSUPPORTED = 4, /* The module may be valid, but burin cannot take it. */
    BURIN_ERROR_INTERNAL = 5     /* A bug in burin. */
} burin_status;

/* `allocate` returns memory aligned as malloc's is, or NULL. `release` is never given NULL. */
typedef struct burin_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} burin_allocator;

typedef struct burin_context burin_context;
typedef struct burin_options burin_options;
typedef struct burin_shader burin_shader;

/* All are off by default. */
typedef enum burin_option {
    BURIN_OPTION_SMALL = 0,        /* -Os: prefer small code. Implies BURIN_OPTION_TRIM. */
    BURIN_OPTION_TRIM = 1,         /* Drop unused inputs, descriptors and other variables. */
    BURIN_OPTION_STRIP_DEBUG = 2,  /* Drop names, source text, lines and debug info. */
    BURIN_OPTION_EXACT_FLOATS = 3, /* Change no bit of any floating-point result. */
    /* Fix the specialisation constants that are not set at their defaults. */
    BURIN_OPTION_FREEZE = 4,
    /* These change the position that the last stage before the rasteriser gives it. */
    BURIN_OPTION_FLIP_Y = 5,
    BURIN_OPTION_DEPTH_ZERO_TO_ONE = 6,     /* Convert depth from -1..1 to 0..1. */
    BURIN_OPTION_DEPTH_MINUS_ONE_TO_ONE = 7 /* Convert it the other way. */
} burin_option;

/* "MAJOR.MINOR.PATCH". */
BURIN_API const char *burin_version(void);

/* The allocator is copied; NULL means malloc. Returns NULL when out of memory. */
BURIN_API burin_context *burin_context_create(const burin_allocator *allocator);
BURIN_API void burin_context_destroy(burin_context *context);

/* Why the context's last call failed, on one line; "" after a success. Valid until its next call.
 */
BURIN_API const char *burin_context_message(const burin_context *context);

/* New options mean -O. The allocator is copied; NULL means malloc. Returns NULL when out of
 * memory. */
BURIN_API burin_options *burin_options_create(const burin_allocator *allocator);
BURIN_API void burin_options_destroy(burin_options *options);
BURIN_API burin_status burin_options_set(burin_options *options, burin_option option, bool on);

/* Runs exactly these comma-separated passes in place of -O: "" only reads and writes, and NULL
 * returns to -O. The text is copied. burin_optimize() reports a name that it does not know. */
BURIN_API burin_status burin_options_set_passes(burin_options *options, const char *passes);

/* Fixes a specialisation constant, and replaces any earlier value given the same way. `data` is as
 * in VkSpecializationInfo, so a boolean has 4 bytes. The call that optimises reports an id that the
 * module lacks, or a size that does not suit. */
BURIN_API burin_status burin_options_set_constant(burin_options *options, uint32_t id,
                                                  const void *data, size_t size);

/* The same from text, which is copied: a decimal id or a name, and "true", "-3", "0x10" or "1.5".
 */
BURIN_API burin_status burin_options_set_constant_text(burin_options *options,
                                                       const char *id_or_name, const char *value);
BURIN_API void burin_options_clear_constants(burin_options *options);

/* Optimises a module of `count` words, in either byte order; NULL options mean -O. The output is in
 * the host's byte order and belongs to the context until its next call, to which it may be passed.
 * On failure `*out` is NULL, `*out_count` is 0, and the context stays usable. */
BURIN_API burin_status burin_optimize(burin_context *context, const burin_options *options,
                                      const uint32_t *words, size_t count, const uint32_t **out,
                                      size_t *out_count);

/* Reads and optimises a module once, for burin_specialize(). The shader takes its memory from the
 * context's allocator, but may outlive the context. It never changes, so any number of threads may
 * use it at once. On failure `*shader` is NULL. */
BURIN_API burin_status burin_shader_create(burin_context *context, const burin_options *options,
                                           const uint32_t *words, size_t count,
                                           burin_shader **shader);
BURIN_API void burin_shader_destroy(burin_shader *shader);

/* As burin_optimize(), from a shader instead of words. */
BURIN_API burin_status burin_specialize(burin_context *context, const burin_options *options,
                                        const burin_shader *shader, const uint32_t **out,
                                        size_t *out_count);

#ifdef __cplusplus
}
#endif

#endif
