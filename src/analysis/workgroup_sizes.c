/* Propagates workgroup sizes from the entry points down the call graph. */
#include "analysis/workgroup_sizes.h"

#include "ir/built_ins.h"
#include "ir/calls.h"
#include "ir/ir.h"

#include <string.h>

static void merge_size(burin_function_size *callee, const burin_ref size[3])
{
    if (!callee->is_reached)
        memcpy(callee->size, size, sizeof callee->size);
    else if (memcmp(callee->size, size, sizeof callee->size) != 0)
        memset(callee->size, 0, sizeof callee->size);
    callee->is_reached = true;
}

burin_function_sizes burin_workgroup_sizes_by_function(burin_module *m)
{
    burin_function_sizes all = {0};
    burin_refs order = {0};
    const burin_ref *declarations = burin_workgroup_size_declarations(m);
    uint32_t *positions = burin_arena_zeroed(m->scratch, m->count, sizeof *positions);
    if (!declarations || !positions)
        return all;
    burin_order_functions(m, &order);
    burin_for_items(i, order) {
        positions[order.items[i]] = i;
        burin_push(m->scratch, all, (burin_function_size){.func = order.items[i]});
    }
    if (burin_failed(m) || !all.count)
        return (burin_function_sizes){0};
    burin_for_entry_points(entry, m) {
        burin_ref size[3];
        if (!burin_workgroup_size_from(m, declarations[entry], size))
            memset(size, 0, sizeof size);
        merge_size(&all.items[positions[burin_entry_function(m, entry)]], size);
    }
    /* Callers come last, and the first function calls nothing. */
    for (uint32_t i = all.count - 1; i > 0; i--)
        burin_for_body(ref, m, all.items[i].func) {
            const burin_ref callee = burin_function_used_by(m, ref);
            if (callee && all.items[i].is_reached)
                merge_size(&all.items[positions[callee]], all.items[i].size);
        }
    return all;
}
