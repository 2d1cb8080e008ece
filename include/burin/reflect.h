/* Reflection: a shader's entry points, descriptors, blocks, inputs, outputs and constants.
 *
 * It is a tree of records, lists and values, with the keys of `burin reflect --json`, which
 * docs/reflection.md lists. Later releases may add keys. It never changes, so any number of threads
 * may read it at once. */
#ifndef BURIN_REFLECT_H
#define BURIN_REFLECT_H

#include "burin.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The whole tree, or any part of it. */
typedef struct burin_reflection burin_reflection;

typedef enum burin_reflection_kind {
    BURIN_REFLECTION_NONE = 0,
    BURIN_REFLECTION_RECORD = 1,
    BURIN_REFLECTION_LIST = 2,
    BURIN_REFLECTION_BOOL = 3,
    BURIN_REFLECTION_NUMBER = 4,
    BURIN_REFLECTION_TEXT = 5 /* One that names an enumerant has that number too. */
} burin_reflection_kind;

/* Reflects the SPIR-V module in the `count` words at `words`, without optimising it, and stores the
 * tree in `*reflection`. The tree belongs to the context until its next reflection or translation.
 * On failure `*reflection` is NULL. */
BURIN_API burin_status burin_reflect(burin_context *context, const uint32_t *words, size_t count,
                                     const burin_reflection **reflection);

/* Reflects what the context has just optimised, specialised, linked or translated, and includes the
 * bindings that the binding map assigned. That output stays valid. */
BURIN_API burin_status burin_reflect_output(burin_context *context,
                                            const burin_reflection **reflection);

/* The functions below cannot fail. They accept NULL, and return NULL, 0 or "" for anything that is
 * not there. */

/* Returns whether `part` is a record, a list or a value, and of which type. */
BURIN_API burin_reflection_kind burin_reflection_kind_of(const burin_reflection *part);

/* Returns the number of items in a list, or of fields in a record. */
BURIN_API size_t burin_reflection_count(const burin_reflection *part);

/* Returns item or field number `index`. */
BURIN_API const burin_reflection *burin_reflection_at(const burin_reflection *part, size_t index);

/* Returns the key of a record's field number `index`. */
BURIN_API const char *burin_reflection_key(const burin_reflection *record, size_t index);

/* Returns the field of a record that has this key, or `part` itself for a NULL key. */
BURIN_API const burin_reflection *burin_reflection_get(const burin_reflection *part,
                                                       const char *key);

/* Returns that field as a number. True is 1. */
BURIN_API uint64_t burin_reflection_number(const burin_reflection *part, const char *key);

/* Returns that field as text. */
BURIN_API const char *burin_reflection_text(const burin_reflection *part, const char *key);

#ifdef __cplusplus
}
#endif

#endif
