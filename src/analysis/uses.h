/* Def-use information: use counts and an index of users, built on demand in scratch memory.
 *
 * Both cover function bodies only. A use is an operand, so `fmul %x, %x` uses %x twice. Debug
 * instructions are not uses, and a forwarded operand counts for its replacement. Both are
 * snapshots: they know nothing of later changes, and a node created later has no uses. */
#ifndef BURIN_ANALYSIS_USES_H
#define BURIN_ANALYSIS_USES_H

#include "ir/module.h"

typedef struct burin_use_counts {
    uint32_t *of;  /* By ref. A pass may keep these up to date as it edits. */
    uint32_t size; /* 0 if memory ran out. */
} burin_use_counts;

/* Counts the uses of every node in all functions. */
burin_use_counts burin_count_uses(const burin_module *m);

static inline uint32_t burin_use_count(const burin_use_counts *counts, burin_ref value)
{
    return value < counts->size ? counts->of[value] : 0;
}

typedef struct burin_operand_use {
    burin_ref user;
    uint32_t operand; /* Its position among the user's operands. */
} burin_operand_use;

typedef struct burin_use_index {
    const burin_operand_use *uses;
    const uint32_t *starts; /* By ref, with one more at the end: where its uses start. */
    uint32_t size;          /* 0 if memory ran out. */
} burin_use_index;

/* Indexes the uses of every node in all functions. */
burin_use_index burin_index_uses(const burin_module *m);

/* The uses of one value, in program order. burin_for_items() walks them. */
typedef struct burin_use_list {
    const burin_operand_use *items;
    uint32_t count;
} burin_use_list;

static inline burin_use_list burin_users_of(const burin_use_index *index, burin_ref value)
{
    if (value >= index->size)
        return (burin_use_list){0};
    const uint32_t start = index->starts[value];
    return (burin_use_list){index->uses + start, index->starts[value + 1] - start};
}

#endif
