/* burin's main interface, which optimises and specialises SPIR-V modules.
 *
 * The library keeps no global state. A context serves one thread at a time; options may be shared
 * between threads once they are set.
 *
 * In all of burin's headers, a function that returns a burin_status returns BURIN_OK on success,
 * and BURIN_ERROR_INVALID_ARGUMENT for a NULL handle or a value that is out of range. If it takes a
 * context, burin_context_message() says why it failed. */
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
    /* These change the position that the last stage before the rasteriser writes. */
    BURIN_OPTION_FLIP_Y = 5,
    BURIN_OPTION_DEPTH_ZERO_TO_ONE = 6,     /* Convert depth from -1..1 to 0..1. */
    BURIN_OPTION_DEPTH_MINUS_ONE_TO_ONE = 7 /* Convert it the other way. */
} burin_option;

/* Returns the library's version, as "MAJOR.MINOR.PATCH". */
BURIN_API const char *burin_version(void);

/* Creates a context, which holds the working memory and the output of the calls that take it. The
 * allocator is copied, and NULL means malloc. Returns NULL when out of memory. */
BURIN_API burin_context *burin_context_create(const burin_allocator *allocator);

/* Frees a context, with any output that it holds. Does nothing for NULL. */
BURIN_API void burin_context_destroy(burin_context *context);

/* Returns one line that says why the context's last call failed, or "" after a success. The text is
 * valid until the context's next call. */
BURIN_API const char *burin_context_message(const burin_context *context);

/* Creates options that mean plain -O. The allocator is copied, and NULL means malloc. Returns NULL
 * when out of memory. */
BURIN_API burin_options *burin_options_create(const burin_allocator *allocator);

/* Frees options. Does nothing for NULL. */
BURIN_API void burin_options_destroy(burin_options *options);

/* Turns one option on or off. */
BURIN_API burin_status burin_options_set(burin_options *options, burin_option option, bool on);

/* Makes the options run exactly these comma-separated passes instead of -O. With "" the module is
 * only read and written, and NULL restores -O. The text is copied. An unknown name is reported by
 * the call that optimises. */
BURIN_API burin_status burin_options_set_passes(burin_options *options, const char *passes);

/* Gives the specialisation constant `id` the value in the `size` bytes at `data`, and replaces any
 * earlier value for that id. The bytes are copied, and are laid out as for VkSpecializationInfo, so
 * a boolean has 4. An id that the module lacks, or a wrong size, is reported by the call that
 * optimises. */
BURIN_API burin_status burin_options_set_constant(burin_options *options, uint32_t id,
                                                  const void *data, size_t size);

/* Gives a specialisation constant a value from text. `id_or_name` is a decimal id or a debug name,
 * and `value` is a literal such as "true", "-3", "0x10" or "1.5". Both are copied. */
BURIN_API burin_status burin_options_set_constant_text(burin_options *options,
                                                       const char *id_or_name, const char *value);

/* Forgets the values of all specialisation constants. */
BURIN_API void burin_options_clear_constants(burin_options *options);

/* Optimises the SPIR-V module in the `count` words at `words`, which may have either byte order.
 * NULL options mean -O. Stores the result in `*out`, and its length in words in `*out_count`. The
 * result has the host's byte order, and belongs to the context until its next call, to which it may
 * be passed. On failure `*out` is NULL, `*out_count` is 0, and the context stays usable. */
BURIN_API burin_status burin_optimize(burin_context *context, const burin_options *options,
                                      const uint32_t *words, size_t count, const uint32_t **out,
                                      size_t *out_count);

/* Reads and optimises a module once, and stores it in `*shader` for burin_specialize(). The shader
 * takes its memory from the context's allocator, but may outlive the context. It never changes, so
 * any number of threads may use it at once. On failure `*shader` is NULL. */
BURIN_API burin_status burin_shader_create(burin_context *context, const burin_options *options,
                                           const uint32_t *words, size_t count,
                                           burin_shader **shader);

/* Frees a shader. Does nothing for NULL. */
BURIN_API void burin_shader_destroy(burin_shader *shader);

/* Optimises a copy of `shader` with the constants that `options` set. It returns its output as
 * burin_optimize() does. */
BURIN_API burin_status burin_specialize(burin_context *context, const burin_options *options,
                                        const burin_shader *shader, const uint32_t **out,
                                        size_t *out_count);

#ifdef __cplusplus
}
#endif

#endif
