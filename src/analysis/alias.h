/* Alias analysis: whether two pointers can refer to the same memory. */
#ifndef BURIN_ANALYSIS_ALIAS_H
#define BURIN_ANALYSIS_ALIAS_H

#include "ir/pass_options.h"

/* Any descriptor or device address may lead to the same bytes as any other. */
enum { BURIN_BUFFER_MODES = BURIN_MODE_UNIFORM | BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL };

/* Robust buffer access defines the result of an out-of-bounds access through a descriptor. */
enum { BURIN_ROBUST_MODES = BURIN_MODE_UNIFORM | BURIN_MODE_STORAGE };

typedef enum burin_overlap {
    BURIN_DISJOINT,
    BURIN_MAY_OVERLAP,
    BURIN_SAME_PLACE,
    BURIN_CONTAINS, /* The second is a part of the first. */
    BURIN_INSIDE,
} burin_overlap;

enum { BURIN_MAX_PATH_LENGTH = 12 };

/* A pointer as a root and the indices from there. */
typedef struct burin_path {
    burin_ref root;
    uint32_t mode; /* One burin_mode. */
    bool is_non_uniform;
    uint32_t length; /* More than BURIN_MAX_PATH_LENGTH if the indices did not fit. */
    burin_ref indices[BURIN_MAX_PATH_LENGTH];
} burin_path;

/* Returns the one burin_mode of the memory that a pointer points into. */
unsigned burin_mode_of(const burin_module *m, burin_ref pointer);

/* Returns the modes that an instruction may write, or in which it may make other invocations'
 * writes visible. */
unsigned burin_modes_written(const burin_module *m, burin_ref ref);

/* Stores the root and the indices of `pointer` in `*path`. */
void burin_find_path(const burin_module *m, burin_ref pointer, burin_path *path);

/* True if the path's memory can be reached only from its own root, or from an unknown one. */
bool burin_is_unaliased(const burin_module *m, const burin_path *path);

/* Returns how two paths overlap. An index that is the same SSA value in both is assumed to be
 * equal. */
burin_overlap burin_compare_paths(const burin_module *m, const burin_path *a, const burin_path *b);

/* The same, for two pointers. */
burin_overlap burin_compare_pointers(const burin_module *m, burin_ref a, burin_ref b);

/* True if `index` is a constant with the value `wanted`. */
bool burin_is_index_of(const burin_module *m, burin_ref index, uint32_t wanted);

/* A summary of a path, which is small enough to keep, and tells most paths apart. */
typedef struct burin_lead {
    burin_ref root;
    uint32_t member; /* Its first index if that picks a member of a struct, and otherwise 0. */
    uint32_t length;
    uint32_t last; /* A hash of its last index. */
} burin_lead;

burin_lead burin_lead_of(const burin_module *m, const burin_path *path);

/* True only if the paths are disjoint. */
static inline bool burin_leads_apart(burin_lead a, burin_lead b)
{
    return a.root == b.root && a.member != b.member && a.length && b.length;
}

/* False only if the first path is not known to be the second, or to contain it. */
static inline bool burin_may_cover(burin_lead a, burin_lead b)
{
    return a.root == b.root && (a.length < b.length || (a.length == b.length && a.last == b.last));
}

/* Splits an index into a value and a constant addend, which it stores in `*offset`. Returns the
 * value, or 0 if the index is constant. */
burin_ref burin_split_index(const burin_module *m, burin_ref index, uint64_t *offset);

struct burin_builder;

/* Builds a pointer from the first `length` indices of a path, or returns the root if `length` is 0.
 */
burin_ref burin_deref_path(struct burin_builder *b, const burin_path *path, uint32_t length);

/* Returns the type that the first `length` indices of a path lead to. */
burin_ref burin_type_along(const burin_module *m, const burin_path *path, uint32_t length);

#endif
