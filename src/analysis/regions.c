/* Numbers a function's instructions and builds its tree of regions. */
#include "analysis/regions.h"

#include "ir/ir.h"

/* Returns the region that follows the marker. */
static uint32_t pass_marker(burin_regions *r, burin_ref marker, uint32_t current)
{
    burin_module *m = r->m;
    const burin_op op = burin_op_of(m, marker);
    burin_region next = r->regions.items[current];
    if (op == BURIN_OP_END)
        return next.parent;
    if (burin_opens_construct(op)) {
        next.opener = marker;
        next.parent = current;
    }
    next.marker = marker;
    if (burin_op_of(m, next.opener) == BURIN_OP_LOOP)
        next.loop = r->regions.count;
    return burin_push(m->scratch, r->regions, next) ? r->regions.count - 1 : 0;
}

burin_regions burin_find_regions(burin_module *m, burin_ref func)
{
    burin_regions r = {.m = m};
    uint32_t current = 0;
    burin_push(m->scratch, r.positions, (burin_position){0});
    burin_push(m->scratch, r.regions, (burin_region){0});
    burin_for_body(ref, m, func) {
        if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
            continue;
        if (burin_is(m, ref, BURIN_IS_MARKER))
            current = pass_marker(&r, ref, current);
        burin_at(m, ref)->mark = r.positions.count;
        burin_push(m->scratch, r.positions, (burin_position){.ref = ref, .region = current});
    }
    burin_for_control(ref, m, func) {
        if (!burin_is(m, ref, BURIN_IS_JUMP))
            continue;
        burin_position *label = &r.positions.items[burin_position_of(&r, burin_arg(m, ref, 0))];
        if (label->jumps < 2)
            label->first_jumps[label->jumps] = ref;
        label->jumps++;
    }
    return r;
}

bool burin_region_holds(const burin_regions *r, const burin_region *region, burin_ref ref)
{
    return burin_position_of(r, region->marker) < burin_position_of(r, ref) &&
           burin_position_of(r, ref) < burin_position_of(r, burin_peer(r->m, region->marker));
}

bool burin_is_in_scope(const burin_regions *r, burin_ref value, burin_ref user)
{
    return burin_has_flag(r->m, value, BURIN_GLOBAL) ||
           (burin_position_of(r, value) < burin_position_of(r, user) &&
            burin_region_holds(r, burin_region_of(r, value), user));
}

burin_ref burin_loop_since(const burin_regions *r, uint32_t position, burin_ref ref)
{
    const burin_region *regions = r->regions.items;
    burin_ref found = 0;
    for (uint32_t i = burin_region_of(r, ref)->loop;
         i && burin_position_of(r, regions[i].opener) > position;
         i = regions[regions[i].parent].loop)
        found = regions[i].opener;
    return found;
}

bool burin_is_simple_if(const burin_regions *r, burin_ref opener)
{
    const burin_module *m = r->m;
    if (burin_op_of(m, opener) != BURIN_OP_IF)
        return false;
    const burin_ref end = burin_end_of(m, opener);
    burin_for_parts(part, m, opener) {
        const burin_ref last = burin_prev(m, part);
        if (burin_op_of(m, last) != BURIN_OP_JUMP || burin_arg(m, last, 0) != end)
            return false;
    }
    return burin_jumps_to(r, end) == 2;
}
