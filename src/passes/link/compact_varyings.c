/* Varying packing: packs the connections that are not pinned into the fewest locations. A location
 * holds one packing class: one way to interpolate, one rate and one width. Vectors go in whole, the
 * largest first, and only what then fits nowhere is split over the gaps. */
#include "passes/link/boundary.h"
#include "passes/link/history.h"
#include "passes/passes.h"

typedef struct packer {
    burin_boundary *b;
    bool is_interpolated; /* The consumer is a fragment shader. */
    uint64_t taken;       /* Locations. */
} packer;

/* The connections of one class, and their new locations. */
typedef struct packing_class {
    const burin_connection *connections;
    uint32_t count;
    uint32_t capacity; /* Of each bundle. */
    uint32_t bundle_count;
    burin_bundle bundles[BURIN_MAX_LOCATIONS];
    bool is_placed[BURIN_MAX_SLOTS];
} packing_class;

static void drop_ineffective_qualifiers(const packer *p, burin_connection *connection)
{
    unsigned ineffective = BURIN_QUALIFIER_NO_PERSPECTIVE | BURIN_QUALIFIER_CENTROID;
    if (!p->is_interpolated)
        connection->qualifiers &=
            (uint16_t) ~(ineffective | BURIN_QUALIFIER_SAMPLE | BURIN_QUALIFIER_FLAT);
    else if (connection->qualifiers & BURIN_QUALIFIER_FLAT)
        connection->qualifiers &= (uint16_t)~ineffective;
}

/* What is only copied may be held as any 32-bit type. Other widths would need a capability. */
static uint32_t class_of(const packer *p, const burin_connection *connection)
{
    bool mixes = connection->bits == 32 &&
                 (!p->is_interpolated || connection->qualifiers & BURIN_QUALIFIER_FLAT);
    return (uint32_t)(connection->qualifiers & BURIN_QUALIFIERS_OF_CLASS) << 16 |
           (uint32_t)connection->bits << 8 | (mixes ? 0 : connection->kind);
}

/* An insertion sort, which is stable and quick for so few. */
static void sort_by_class(const packer *p)
{
    burin_connection *connections = p->b->connections.items;
    burin_for_items(i, p->b->connections) {
        const burin_connection connection = connections[i];
        uint32_t at = i;
        for (; at && class_of(p, &connections[at - 1]) > class_of(p, &connection); at--)
            connections[at] = connections[at - 1];
        connections[at] = connection;
    }
}

static void find_class(const packer *p, uint32_t first, packing_class *c)
{
    c->connections = p->b->connections.items + first;
    c->count = 1;
    while (first + c->count < p->b->connections.count &&
           class_of(p, c->connections + c->count) == class_of(p, c->connections))
        c->count++;
    c->capacity = c->connections->bits == 64 ? 2 : 4;
    c->bundle_count = (c->count + c->capacity - 1) / c->capacity;
}

/* Returns how many connections from `first` on come from one vector, up to what a location holds.
 */
static uint32_t piece_size(const packer *p, const packing_class *c, uint32_t first)
{
    const burin_interface *out = &p->b->sides[BURIN_OUT];
    const burin_connection *connections = c->connections + first;
    uint32_t size = 1;
    while (first + size < c->count && size < c->capacity &&
           burin_leaf_of(out, connections[size].scalars[BURIN_OUT]) ==
               burin_leaf_of(out, connections->scalars[BURIN_OUT]))
        size++;
    return size;
}

static void fit(packing_class *c, uint32_t first, uint32_t size)
{
    burin_bundle *bundle = c->bundles;
    while (bundle != c->bundles + c->bundle_count && bundle->count + size > c->capacity)
        bundle++;
    for (uint32_t i = first; i < first + size; i++) {
        c->is_placed[i] = bundle != c->bundles + c->bundle_count;
        if (c->is_placed[i])
            bundle->connections[bundle->count++] = &c->connections[i];
    }
}

static void pack_class(packer *p, packing_class *c)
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

    const bool is_patch = c->connections->qualifiers & BURIN_QUALIFIER_PATCH;
    for (uint32_t i = 0; i < c->bundle_count; i++) {
        const uint64_t lowest_free = ~p->taken & (p->taken + 1);
        p->taken |= lowest_free;
        c->bundles[i].slot =
            4 * burin_count_locations(lowest_free - 1) + (is_patch ? BURIN_SLOTS_IN_SPACE : 0);
        burin_place_bundle(p->b, &c->bundles[i]);
    }
}

/* Classes that shared a location before could now need more than the device has. */
static bool has_room(const packer *p, packing_class *c)
{
    uint64_t available = 0;
    burin_for_varyings(varying, &p->b->sides[BURIN_OUT])
        available |= varying->locations & ~p->taken;
    uint32_t needed = 0;
    for (uint32_t first = 0; first < p->b->connections.count; first += c->count) {
        find_class(p, first, c);
        needed += c->bundle_count;
    }
    return needed <= burin_count_locations(available);
}

static void pin_the_rest(burin_boundary *b)
{
    b->connections.count = 0;
    burin_for_sides(side, b)
        burin_for_varyings(varying, side)
            if (varying->action != BURIN_VARYING_REPLACED)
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
    burin_gather_connections(&b);

    packer p = {&b, c->stage->consumer->kind == BURIN_STAGE_FRAGMENT, b.pinned_locations};
    uint32_t kept = 0;
    burin_for_items(i, b.connections) {
        drop_ineffective_qualifiers(&p, &b.connections.items[i]);
        if (!drops_unused || burin_is_live(&b, &b.connections.items[i]))
            b.connections.items[kept++] = b.connections.items[i];
    }
    b.connections.count = kept;
    sort_by_class(&p);

    packing_class current;
    if (!has_room(&p, &current))
        pin_the_rest(&b);
    burin_record_pins(&b.sides[BURIN_OUT], &b.sides[BURIN_IN]);
    burin_release_connections(&b);
    for (uint32_t first = 0; first < b.connections.count; first += current.count) {
        find_class(&p, first, &current);
        pack_class(&p, &current);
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
