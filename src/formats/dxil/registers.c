/* Register assignment. A set is a space, and a binding's number is its register wherever that is
 * possible, so that stages which are translated apart agree.
 *
 * An array takes a register for each element. If that would reach the next binding, it is the array
 * that moves, to the end of the set. So do further views of one binding. An unbounded array takes
 * the rest of a space, so only one in each class stays in its set's. */
#include "formats/dxil/registers.h"

/* The space of the push constants and the draw values, unless a set has that number or a higher.
 * Direct3D keeps the last sixteen for itself. */
enum { EXTRA_SPACE = 1000 };
#define END_OF_SPACES UINT32_C(0xFFFFFFF0)

typedef struct assigner {
    uint64_t end; /* Of the registers of the current set, whatever their class. */
    uint64_t extra_spaces[BURIN_DXIL_CLASS_COUNT]; /* The last that each class has taken. */
    bool overflows;
} assigner;

/* Returns the first range after those of this one's binding. */
static burin_dxil_range *next_binding(burin_dxil_range *range, const burin_dxil_range *end)
{
    const uint32_t binding = range->at.binding;
    while (range < end && range->at.binding == binding)
        range++;
    return range;
}

/* Gives `first` to one bounded range in each class, of those that have no register yet. An image
 * and its sampler thereby keep one number. Returns how many registers that took. */
static uint32_t place_views(burin_dxil_range *range, const burin_dxil_range *end, uint64_t first,
                            uint64_t room)
{
    unsigned classes = 0;
    uint32_t taken = 0;
    for (; range < end; range++) {
        if (range->first != BURIN_DXIL_UNBOUNDED || range->count == BURIN_DXIL_UNBOUNDED ||
            range->count > room || classes >> range->class & 1)
            continue;
        classes |= 1U << range->class;
        range->first = (uint32_t)first;
        taken = range->count > taken ? range->count : taken;
    }
    return taken;
}

static void place_bounded(assigner *a, burin_dxil_range *start, const burin_dxil_range *end)
{
    a->end = 0;
    for (burin_dxil_range *range = start, *next = NULL; range < end; range = next) {
        next = next_binding(range, end);
        const uint32_t binding = range->at.binding;
        const uint32_t limit = next < end ? next->at.binding : BURIN_DXIL_UNBOUNDED;
        const uint32_t taken = place_views(range, next, binding, limit - binding);
        a->end = (uint64_t)binding + taken;
    }
    for (burin_dxil_range *range = start, *next = NULL; range < end; range = next) {
        next = next_binding(range, end);
        for (uint32_t taken = 1; taken && a->end < BURIN_DXIL_UNBOUNDED; a->end += taken)
            taken = place_views(range, next, a->end, BURIN_DXIL_UNBOUNDED - a->end);
    }
}

static void place_set(assigner *a, burin_dxil_range *start, const burin_dxil_range *end)
{
    unsigned classes = 0;
    place_bounded(a, start, end);
    for (burin_dxil_range *range = start; range < end; range++) {
        const bool is_unbounded = range->count == BURIN_DXIL_UNBOUNDED;
        const bool stays = !is_unbounded || !(classes >> range->class & 1);
        const uint64_t space = stays ? range->at.set : ++a->extra_spaces[range->class];
        classes |= (unsigned)is_unbounded << range->class;
        range->space = (uint32_t)space;
        if (is_unbounded)
            range->first = stays ? (uint32_t)a->end : 0;
        a->overflows |= space >= END_OF_SPACES || range->first == BURIN_DXIL_UNBOUNDED;
    }
}

bool burin_dxil_assign_registers(burin_dxil_registers *r)
{
    assigner a = {0};
    uint64_t extra = EXTRA_SPACE;
    burin_for_items(i, r->ranges) {
        burin_dxil_range *range = &r->ranges.items[i];
        range->first = BURIN_DXIL_UNBOUNDED;
        extra = range->at.set >= extra ? (uint64_t)range->at.set + 1 : extra;
    }
    for (unsigned i = 0; i < BURIN_DXIL_CLASS_COUNT; i++)
        a.extra_spaces[i] = extra;
    r->push_constants.space = r->draw_values.space = (uint32_t)extra;
    r->draw_values.first = 1;
    for (uint32_t start = 0, end = 0; start < r->ranges.count; start = end) {
        while (end < r->ranges.count &&
               r->ranges.items[end].at.set == r->ranges.items[start].at.set)
            end++;
        place_set(&a, r->ranges.items + start, r->ranges.items + end);
    }
    return (!a.overflows && extra < END_OF_SPACES) ||
           burin_report_failure(r->arena->report, BURIN_ERROR_UNSUPPORTED,
                                "the sets and bindings are too high for Direct3D's spaces and "
                                "registers; move them with a binding map");
}
