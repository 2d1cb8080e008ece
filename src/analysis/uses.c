/* Def-use information. The index is a counting sort of all operands by the value that they name. */
#include "analysis/uses.h"

#include "ir/ir.h"

/* For each use, increments the value's entry of `cursors`. If there are `uses`, it first stores the
 * use at that position. */
static void visit_uses(const burin_module *m, uint32_t *cursors, burin_operand_use *uses)
{
    burin_for_functions(func, m)
        burin_for_body(inst, m, func) {
            if (burin_is(m, inst, BURIN_IS_DEBUG))
                continue;
            burin_for_args(arg, m, inst) {
                const uint32_t position = cursors[burin_resolve(m, *arg)]++;
                if (uses)
                    uses[position] =
                        (burin_operand_use){inst, (uint32_t)(arg - burin_args(m, inst))};
            }
        }
}

burin_use_counts burin_count_uses(const burin_module *m)
{
    uint32_t *counts = burin_arena_zeroed(m->scratch, m->count, sizeof *counts);
    if (!counts)
        return (burin_use_counts){0};
    visit_uses(m, counts, NULL);
    return (burin_use_counts){counts, m->count};
}

burin_use_index burin_index_uses(const burin_module *m)
{
    uint32_t *starts = burin_arena_zeroed(m->scratch, (size_t)m->count + 2, sizeof *starts);
    if (!starts)
        return (burin_use_index){0};
    /* The counts go two places up, and their sums are then the starts, one place up. Filling
     * advances each start to its end, which is the next value's start in its final place. */
    visit_uses(m, starts + 2, NULL);
    for (uint32_t i = 2; i < m->count + 2; i++)
        starts[i] += starts[i - 1];
    burin_operand_use *uses =
        burin_arena_allocate(m->scratch, (size_t)starts[m->count + 1] + 1, sizeof *uses);
    if (!uses)
        return (burin_use_index){0};
    visit_uses(m, starts + 1, uses);
    return (burin_use_index){uses, starts, m->count};
}
