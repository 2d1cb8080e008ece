/* Packs the wires that are not pinned into the fewest locations. A location holds one class: one
 * way to interpolate, one rate and one width. Vectors go in whole, the largest first, and only what
 * then fits nowhere is split over the gaps. */
#include "passes/link/boundary.h"
#include "passes/link/history.h"
#include "passes/passes.h"

typedef struct packer {
    burin_boundary *b;
    bool is_interpolated; /* The consumer is a fragment shader. */
    uint64_t taken;       /* Locations. */
} packer;

/* The wires of one class, and their new locations. */
typedef struct crate {
    const burin_wire *wires;
    uint32_t count;
    uint32_t capacity; /* Of each bundle. */
    uint32_t bundle_count;
    burin_bundle bundles[BURIN_MAX_LOCATIONS];
    bool is_placed[BURIN_MAX_SLOTS];
} crate;

static void drop_idle_qualifiers(const packer *p, burin_wire *wire)
{
    unsigned idle = BURIN_QUALIFIER_NO_PERSPECTIVE | BURIN_QUALIFIER_CENTROID;
    if (!p->is_interpolated)
        wire->qualifiers &= (uint16_t) ~(idle | BURIN_QUALIFIER_SAMPLE | BURIN_QUALIFIER_FLAT);
    else if (wire->qualifiers & BURIN_QUALIFIER_FLAT)
        wire->qualifiers &= (uint16_t)~idle;
}

/* What is only copied may be held as any 32-bit type. Other widths would need a capability. */
static uint32_t class_of(const packer *p, const burin_wire *wire)
{
    bool mixes =
        wire->bits == 32 && (!p->is_interpolated || wire->qualifiers & BURIN_QUALIFIER_FLAT);
    return (uint32_t)(wire->qualifiers & BURIN_QUALIFIERS_OF_CLASS) << 16 |
           (uint32_t)wire->bits << 8 | (mixes ? 0 : wire->kind);
}

/* Stable, and there are few. */
static void sort_by_class(const packer *p)
{
    burin_wire *wires = p->b->wires.items;
    burin_for_items(i, p->b->wires) {
        const burin_wire wire = wires[i];
        uint32_t at = i;
        for (; at && class_of(p, &wires[at - 1]) > class_of(p, &wire); at--)
            wires[at] = wires[at - 1];
        wires[at] = wire;
    }
}

static void find_class(const packer *p, uint32_t first, crate *c)
{
    c->wires = p->b->wires.items + first;
    c->count = 1;
    while (first + c->count < p->b->wires.count &&
           class_of(p, c->wires + c->count) == class_of(p, c->wires))
        c->count++;
    c->capacity = c->wires->bits == 64 ? 2 : 4;
    c->bundle_count = (c->count + c->capacity - 1) / c->capacity;
}

/* How many wires from `first` on come from one vector, as far as a location holds them. */
static uint32_t piece_size(const packer *p, const crate *c, uint32_t first)
{
    const burin_interface *out = &p->b->sides[BURIN_OUT];
    const burin_wire *wires = c->wires + first;
    uint32_t size = 1;
    while (first + size < c->count && size < c->capacity &&
           burin_leaf_of(out, wires[size].lanes[BURIN_OUT]) ==
               burin_leaf_of(out, wires->lanes[BURIN_OUT]))
        size++;
    return size;
}

static void fit(crate *c, uint32_t first, uint32_t size)
{
    burin_bundle *bundle = c->bundles;
    while (bundle != c->bundles + c->bundle_count && bundle->count + size > c->capacity)
        bundle++;
    for (uint32_t i = first; i < first + size; i++) {
        c->is_placed[i] = bundle != c->bundles + c->bundle_count;
        if (c->is_placed[i])
            bundle->wires[bundle->count++] = &c->wires[i];
    }
}

static void pack_class(packer *p, crate *c)
{
    for (uint32_t i = 0; i < c->bundle_count; i++)
        c->bundles[i].count = 0;
    for (uint32_t size = BURIN_MAX_COMPONENTS; size > 0; size--)
        for (uint32_t i = 0; i < c->count; i += piece_size(p, c, i))
            if (piece_size(p, c, i) == size)
                fit(c, i, size);
    for (uint32_t i = 0; i < c->count; i++)
        if (!c->is_placed[i])
            fit(c, i, 1);

    const bool is_patch = c->wires->qualifiers & BURIN_QUALIFIER_PATCH;
    for (uint32_t i = 0; i < c->bundle_count; i++) {
        const uint64_t lowest_free = ~p->taken & (p->taken + 1);
        p->taken |= lowest_free;
        c->bundles[i].slot =
            4 * burin_count_locations(lowest_free - 1) + (is_patch ? BURIN_SLOTS_IN_SPACE : 0);
        burin_place_bundle(p->b, &c->bundles[i]);
    }
}

/* Classes that shared a location before could now need more than the device has. */
static bool has_room(const packer *p, crate *c)
{
    uint64_t available = 0;
    burin_for_varyings(varying, &p->b->sides[BURIN_OUT])
        available |= varying->locations & ~p->taken;
    uint32_t needed = 0;
    for (uint32_t first = 0; first < p->b->wires.count; first += c->count) {
        find_class(p, first, c);
        needed += c->bundle_count;
    }
    return needed <= burin_count_locations(available);
}

static void pin_the_rest(burin_boundary *b)
{
    b->wires.count = 0;
    burin_for_sides(side, b)
        burin_for_varyings(varying, side)
            if (varying->fate != BURIN_FATE_REPLACED)
                burin_pin_varying(varying, BURIN_PIN_NO_ROOM);
}

static bool compact(burin_pass_context *c, bool drops_unused)
{
    burin_boundary b;
    if (!burin_open_boundary(&b, c) || !burin_find_uses(&b.sides[BURIN_OUT], false) ||
        !burin_find_uses(&b.sides[BURIN_IN], drops_unused))
        return false;
    if (drops_unused)
        burin_find_unused(&b);
    burin_spread_pins(&b);
    burin_gather_wires(&b);

    packer p = {&b, c->stage->consumer->kind == BURIN_STAGE_FRAGMENT, b.pinned_locations};
    uint32_t kept = 0;
    burin_for_items(i, b.wires) {
        drop_idle_qualifiers(&p, &b.wires.items[i]);
        if (!drops_unused || burin_is_live(&b, &b.wires.items[i]))
            b.wires.items[kept++] = b.wires.items[i];
    }
    b.wires.count = kept;
    sort_by_class(&p);

    crate bin;
    if (!has_room(&p, &bin))
        pin_the_rest(&b);
    burin_record_pins(&b.sides[BURIN_OUT], &b.sides[BURIN_IN]);
    burin_release_wires(&b);
    for (uint32_t first = 0; first < b.wires.count; first += bin.count) {
        find_class(&p, first, &bin);
        pack_class(&p, &bin);
    }
    return burin_commit_boundary(&b);
}

bool burin_compact_varyings(burin_pass_context *c)
{
    return compact(c, false);
}

bool burin_pack_varyings(burin_pass_context *c)
{
    return compact(c, true);
}
