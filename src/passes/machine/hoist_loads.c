/* hoist-uniform-loads: gathers the loads at constant offsets from the push constants, and from each
 * uniform buffer, in one place. There they can be numbered and merged, and the branches and loops
 * that held them are left with arithmetic. `sink` later moves each back down to its uses.
 *
 * Push constants can always be read. A descriptor that the shader does not come to use need not be
 * valid, so a buffer's loads rise only to a load from it that dominates them. They may then be past
 * the buffer's end, which is harmless only where loads are bounds-checked. */
#include "analysis/pointers.h"
#include "passes/machine/machine.h"
#include "passes/machine/open_regions.h"
#include "passes/passes.h"

/* The loads that have gathered from one buffer, or from the push constants. */
typedef struct gathering {
    burin_ref last;
    burin_region_place place;
} gathering;

typedef struct hoister {
    burin_module *m;
    burin_open_regions open;
    BURIN_VECTOR(gathering) gatherings;
    burin_side_table numbers; /* For a buffer: its position in `gatherings`, from 1. */
    burin_ref block_start;    /* The last marker or conditional jump. */
    burin_side_table blocks;  /* For the first load of a gathering, and so for its last: that. */
} hoister;

/* Returns true if the load moved. */
static bool join(hoister *h, gathering *g, burin_ref load)
{
    const burin_ref block = burin_side_get(&h->blocks, g->last);
    if (!burin_has_known_offset(h->m, load) || block == h->block_start)
        return false;
    burin_move_range(h->m, load, load, burin_after_params(h->m, g->last));
    burin_side_set(h->m, &h->blocks, load, block);
    g->last = load;
    return true;
}

static bool hoist_from_buffer(hoister *h, burin_ref load)
{
    burin_module *m = h->m;
    const burin_ref buffer = burin_arg(m, load, 0);
    const uint32_t number = burin_side_get(&h->numbers, buffer);
    if (number && burin_is_region_open(&h->open, h->gatherings.items[number - 1].place))
        return join(h, &h->gatherings.items[number - 1], load);
    if (burin_push(m->scratch, h->gatherings, (gathering){load, burin_current_region(&h->open)}))
        burin_side_set(m, &h->numbers, buffer, h->gatherings.count);
    burin_side_set(m, &h->blocks, load, h->block_start);
    return false;
}

bool burin_hoist_uniform_loads(burin_pass_context *c,
                               const burin_hoist_uniform_loads_options *options)
{
    burin_module *m = c->m;
    hoister h = {.m = m};
    bool changed = false;
    burin_for_functions(func, m) {
        gathering push = {.last = burin_body(m, func)};
        burin_side_set(m, &h.blocks, push.last, push.last);
        for (burin_ref ref = push.last, next = 0; ref && !burin_failed(m); ref = next) {
            const burin_op op = burin_op_of(m, ref);
            next = burin_next(m, ref);
            burin_track_regions(m, &h.open, ref);
            if (burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP))
                h.block_start = ref;
            else if (op == BURIN_OP_LOAD_PUSH && burin_is_reorderable(m, ref))
                changed |= join(&h, &push, ref);
            else if ((op == BURIN_OP_LOAD_UBO || op == BURIN_OP_LOAD_UBO_ROW) && options->buffers &&
                     burin_is_reorderable(m, ref))
                changed |= hoist_from_buffer(&h, ref);
        }
    }
    return changed;
}
