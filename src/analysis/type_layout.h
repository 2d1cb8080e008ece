/* Type layout: where the parts of a type lie in memory, under each burin_layout_rule. */
#ifndef BURIN_ANALYSIS_TYPE_LAYOUT_H
#define BURIN_ANALYSIS_TYPE_LAYOUT_H

#include "ir/intrinsics.h"
#include "ir/ir.h"

typedef struct burin_member_place {
    uint32_t offset;
    uint32_t matrix_stride; /* Only if that is declared. */
    uint16_t access;
    bool is_row_major;
} burin_member_place;

typedef struct burin_type_layout {
    uint64_t size;   /* Just over BURIN_MAX_BYTES if it is larger, or not known. */
    uint64_t leaves; /* Its scalars and vectors, likewise. */
    uint32_t align;
    uint32_t stride; /* Between its elements, columns or components. */
    burin_member_place *members;
} burin_type_layout;

#define BURIN_MAX_BYTES ((uint64_t)INT32_MAX)

/* Remembers the types that it has measured. Start with `{m, m->count}`. */
typedef struct burin_layout_cache {
    burin_module *m;
    uint32_t type_count;
    const burin_type_layout **known[BURIN_LAYOUT_DECLARED + 1];
} burin_layout_cache;

/* Returns the layout of a type under a rule, and never NULL. A boolean takes four bytes. */
const burin_type_layout *burin_layout_of_type(burin_layout_cache *cache, burin_ref type,
                                              burin_layout_rule rule);

/* Returns the size of a member with this declared layout. A matrix's own type does not say how far
 * apart its columns or rows are. */
uint64_t burin_declared_size(const burin_module *m, burin_ref type, const burin_type_layout *layout,
                             const burin_member_place *place);

/* Returns the burin_access_flag that a decoration gives, or 0. */
unsigned burin_access_of_decoration(uint32_t decoration);

/* Returns `number` rounded up to a multiple of `multiple`. */
static inline uint64_t burin_round_up(uint64_t number, uint32_t multiple)
{
    return (number + multiple - 1) / multiple * multiple;
}

#endif
