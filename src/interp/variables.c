/* What a variable holds before it is written, and how large a buffer is. */
#include "interp/lowered.h"
#include "interp/memory.h"

enum { INVENTED_BYTES = 1024 };

void burin_initialize(burin_machine *x, const burin_fact *variable, uint64_t lanes)
{
    const uint32_t size = variable->pointee->size;
    if (variable->count)
        burin_copy_lanes(burin_variable_cells(x, variable, 0), size,
                         burin_operand(x, variable, 0)->value.cells, 0, size, lanes);
    else if (lanes && !(lanes & (lanes + 1)))
        burin_fill(burin_variable_cells(x, variable, 0),
                   (burin_last_lane(lanes) + (size_t)1) * size, BURIN_UNDEFINED);
    else
        burin_for_mask(lane, lanes)
            burin_fill(burin_variable_cells(x, variable, lane), size, BURIN_UNDEFINED);
}

uint64_t burin_bound_buffer_size(const burin_machine *x, burin_space space)
{
    const burin_resource *resource = burin_find_resource(x->inputs, space);
    if (resource || !x->inputs->invents)
        return resource ? resource->size : 0;
    for (uint32_t i = 0; !x->inputs->finds_ends && i < x->inputs->ends.count; i++)
        if (burin_same_space(x->inputs->ends.items[i].space, space))
            return x->inputs->ends.items[i].size;
    uint64_t hash = burin_mix_space(x->inputs->seed, space);
    return ((uint64_t)INVENTED_BYTES << x->inputs->seed % 5) + 16 * (hash % 32);
}

/* An invented buffer has no end, unless a module checks for one. */
uint64_t burin_extent_of(const burin_machine *x, burin_space space)
{
    const bool ends = !x->inputs->invents || burin_find_resource(x->inputs, space) ||
                      (space.kind == BURIN_SPACE_BUFFER &&
                       (x->inputs->ends_buffers || burin_assumes(x, BURIN_DID_BOUNDS_CHECKS)));
    return ends && space.kind != BURIN_SPACE_SHARED ? burin_bound_buffer_size(x, space)
                                                    : UINT64_MAX;
}
