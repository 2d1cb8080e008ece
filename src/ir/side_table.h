/* A side table: one word for each node, which a pass keeps in scratch memory. It grows as the pass
 * creates nodes, and every entry is 0 until it is set. All zeros is an empty table. */
#ifndef BURIN_IR_SIDE_TABLE_H
#define BURIN_IR_SIDE_TABLE_H

#include "ir/module.h"

#include <string.h>

typedef BURIN_VECTOR(uint32_t) burin_side_table;

/* Returns the entry for `ref`. That of a literal operand is 0. */
static inline uint32_t burin_side_get(const burin_side_table *table, burin_ref ref)
{
    return ref < table->count ? table->items[ref] : 0;
}

/* Sets the entry for a node. Does nothing when out of memory. */
static inline void burin_side_set(const burin_module *m, burin_side_table *table, burin_ref ref,
                                  uint32_t value)
{
    if (ref >= table->count) {
        const uint32_t added = m->count - table->count;
        if (!value || ref >= m->count || !burin_reserve(m->scratch, *table, added))
            return;
        memset(table->items + table->count, 0, added * sizeof *table->items);
        table->count = m->count;
    }
    table->items[ref] = value;
}

#endif
