/* Whether two pointers can name the same memory. */
#ifndef BURIN_ANALYSIS_ALIAS_H
#define BURIN_ANALYSIS_ALIAS_H

#include "ir/pass_options.h"

/* Any descriptor or device address may lead to the same bytes as any other. */
enum { BURIN_BUFFER_MODES = BURIN_MODE_UNIFORM | BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL };

/* Robust access gives a stray access through a descriptor a defined result. */
enum { BURIN_ROBUST_MODES = BURIN_MODE_UNIFORM | BURIN_MODE_STORAGE };

typedef enum burin_overlap {
    BURIN_DISJOINT,
    BURIN_MAY_OVERLAP,
    BURIN_SAME_PLACE,
    BURIN_CONTAINS, /* The second is a part of the first. */
    BURIN_INSIDE,
} burin_overlap;

enum { BURIN_LONGEST_PATH = 12 };

/* A pointer as a root and the indices from there. */
typedef struct burin_path {
    burin_ref root;
    uint32_t mode; /* One burin_mode. */
    bool is_non_uniform;
    uint32_t length; /* More than BURIN_LONGEST_PATH if the indices did not fit. */
    burin_ref indices[BURIN_LONGEST_PATH];
} burin_path;

/* The one burin_mode that the pointer is in. */
unsigned burin_mode_of(const burin_module *m, burin_ref pointer);

/* The modes that an instruction may write, or that it may let others' writes show in. */
unsigned burin_modes_written(const burin_module *m, burin_ref ref);

void burin_find_path(const burin_module *m, burin_ref pointer, burin_path *path);

/* Can it be reached only through pointers that have it as their root, or an unknown root? */
bool burin_is_unaliased(const burin_module *m, const burin_path *path);

/* An index with a value is taken to have the same one in both. */
burin_overlap burin_compare_paths(const burin_module *m, const burin_path *a, const burin_path *b);
burin_overlap burin_compare_pointers(const burin_module *m, burin_ref a, burin_ref b);

/* Is the index a constant with this value? */
bool burin_is_index_of(const burin_module *m, burin_ref index, uint32_t wanted);

/* Splits an index into a value, or 0, and a constant that is added to it. */
burin_ref burin_split_index(const burin_module *m, burin_ref index, uint64_t *offset);

/* Emits a pointer to what the first `length` indices of the path lead to; or gives the root. */
burin_ref burin_emit_prefix(burin_module *m, const burin_path *path, uint32_t length,
                            burin_ref before);

/* The type that those indices lead to. */
burin_ref burin_type_along(const burin_module *m, const burin_path *path, uint32_t length);

#endif
