/* legalize-memory gives each buffer a type whose layout follows from the type alone, as WGSL's
 * does. It keeps the buffer's members where it can (shapes.c), and otherwise makes it an array of
 * words (words.c). Every value keeps its bytes and its offset. */
#ifndef BURIN_PASSES_LOWER_LEGALIZE_MEMORY_H
#define BURIN_PASSES_LOWER_LEGALIZE_MEMORY_H

#include "analysis/type_layout.h"
#include "passes/lower/legalize/legalize.h"

typedef enum burin_memory_form {
    BURIN_FORM_SAME,       /* It stays as it is. */
    BURIN_FORM_STRUCT,     /* A new struct, perhaps with padding in front. */
    BURIN_FORM_ARRAY,      /* An array, a matrix or a vector becomes a new array. */
    BURIN_FORM_TRANSPOSED, /* A row-major matrix; its one part is the matrix of its rows. */
    BURIN_FORM_CAST,       /* A scalar with the same bits. */
    BURIN_FORM_ATOMIC,     /* Likewise, and every access is atomic. */
} burin_memory_form;

/* What a type becomes in one kind of memory. */
typedef struct burin_memory_shape {
    burin_memory_form form;
    burin_ref type;
    uint32_t size, align;
    bool is_padded; /* A struct's members start at 1; an array's elements are wrapped in structs. */
    const struct burin_memory_shape **parts;
} burin_memory_shape;

typedef struct burin_struct_memo {
    const burin_memory_shape *shape;
    uint32_t key, max_align;
    burin_ref *atomic_in; /* For each member, the last variable in which it is atomic. */
} burin_struct_memo;

typedef struct burin_shaper {
    burin_module *m;
    burin_layout_cache layouts;
    burin_struct_memo *memos; /* For each struct. */
    bool has_halves;

    /* The variable that is being shaped. */
    burin_ref atomic_var; /* Itself, if it has atomic accesses. */
    bool has_layout, is_uniform;
} burin_shaper;

/* NULL if no type has these offsets. `is_atomic` is for scalars that are in no struct. */
const burin_memory_shape *burin_shape_variable(burin_shaper *s, burin_ref type, bool is_atomic);

/* Where a value lies in an array of words: `offset` plus `index` times `unit` bytes. */
typedef struct burin_word_address {
    burin_ref buffer, index;
    uint32_t unit, offset;
    bool is_uniform;
} burin_word_address;

/* Bytes that are waiting to be stored to one word. Start with all zeros. */
typedef struct burin_word_store {
    burin_word_address address;
    burin_ref value;
    uint32_t mask;
    bool used_atomics;
} burin_word_store;

/* The block that holds the words. A uniform buffer has `size` bytes, in vectors of four. */
burin_ref burin_word_block(burin_module *m, burin_ref old_block, bool is_uniform, uint32_t size);

void burin_advance_address(burin_builder *b, burin_word_address *at, burin_ref index,
                           uint32_t stride);
burin_ref burin_word_pointer(burin_builder *b, const burin_word_address *at);
burin_ref burin_load_from_words(burin_builder *b, const burin_word_address *at,
                                burin_ref scalar_type);
void burin_store_to_words(burin_builder *b, burin_word_store *pending, const burin_word_address *at,
                          burin_ref scalar);
void burin_flush_words(burin_builder *b, burin_word_store *pending);

/* aliases.c */
typedef struct burin_binding_group {
    burin_ref
        first; /* Of the used descriptors with this one's binding and kind; 0 if it is not one. */
    burin_ref last_entry;
    bool is_aliased; /* Of a first: some entry point uses two of them, and their types differ. */
} burin_binding_group;

/* Descriptors that have one binding and one type become one variable. Returns a table by variable,
 * or NULL when out of memory. */
const burin_binding_group *burin_merge_equal_aliases(burin_module *m, bool *changed);

/* For a variable that takes the place of several. */
void burin_allow_any_access(burin_module *m, burin_ref var);
void burin_list_with(burin_module *m, burin_ref var, burin_ref listed);

/* atomics.c: relaxed accesses, and `inst` done on a pointer to an integer that holds its bits. */
burin_ref burin_load_atomically(burin_builder *b, burin_ref pointer);
void burin_write_atomically(burin_builder *b, burin_op op, burin_ref pointer, burin_ref value);
burin_ref burin_repeat_atomic(burin_builder *b, burin_ref inst, burin_ref pointer);

#endif
