/* Changes how scalars are grouped into variables, and leaves each in its slot. Linked stages change
 * alike. A stage on its own still fits its neighbours by location and component, but Vulkan wants
 * equal types too, so they must go through the same passes.
 *
 * Vertex inputs and fragment outputs belong to the application, and stay. */
#include "ir/pass_options.h"
#include "passes/link/boundary.h"
#include "passes/passes.h"

typedef enum shape { VECTORS, SCALARS, LOCATIONS } shape;

static bool is_aggregate(const burin_interface *side, const burin_varying *varying)
{
    return varying->first != varying->end && !burin_is_leaf(side, varying->first);
}

/* Pins the variables that this pass does not change. */
static void pin_unaffected(burin_boundary *b, shape wanted)
{
    uint64_t aggregates = 0;
    burin_for_sides(side, b)
        burin_for_varyings(varying, side) {
            bool is_wide = wanted == LOCATIONS && burin_count_locations(varying->locations) > 1;
            aggregates |= is_wide || is_aggregate(side, varying) ? varying->locations : 0;
        }
    burin_for_sides(side, b)
        burin_for_varyings(varying, side)
            if ((wanted == VECTORS) != ((varying->locations & aggregates) != 0))
                burin_pin_varying(varying, BURIN_PIN_NEIGHBOR);
}

static bool can_merge(const burin_boundary *b, const burin_connection *last,
                      const burin_connection *next, shape wanted)
{
    if (wanted == SCALARS || next->slot % 4 == 0 ||
        next->slot != last->slot + (last->bits == 64 ? 2 : 1) || next->kind != last->kind ||
        next->bits != last->bits ||
        (next->qualifiers ^ last->qualifiers) & BURIN_QUALIFIERS_OF_CLASS)
        return false;
    for (unsigned which = 0; which < BURIN_SIDES && wanted == VECTORS; which++)
        if (next->scalars[which] && burin_leaf_of(&b->sides[which], next->scalars[which]) !=
                                        burin_leaf_of(&b->sides[which], last->scalars[which]))
            return false;
    return true;
}

static bool reshape_boundary(burin_boundary *b, shape wanted)
{
    burin_for_sides(side, b)
        if (!burin_find_uses(side, false))
            return false;
    pin_unaffected(b, wanted);
    burin_spread_pins(b);
    burin_gather_connections(b);
    burin_release_connections(b);
    burin_bundle bundle = {0};
    burin_for_items(i, b->connections) {
        const burin_connection *connection = &b->connections.items[i];
        bundle.slot = bundle.count ? bundle.slot : connection->slot;
        bundle.connections[bundle.count++] = connection;
        if (i + 1 < b->connections.count && can_merge(b, connection, connection + 1, wanted))
            continue;
        burin_place_bundle(b, &bundle);
        bundle.count = 0;
    }
    return burin_commit_boundary(b);
}

static bool reshape_side(burin_pass_context *c, burin_ref entry, unsigned which, shape wanted)
{
    burin_module *m = c->m;
    burin_boundary b = {.m = m};
    uint32_t storage = which == BURIN_IN ? BURIN_STORAGE_CLASS_INPUT : BURIN_STORAGE_CLASS_OUTPUT;
    return burin_open_interface(&b.sides[which], c, entry, storage) && reshape_boundary(&b, wanted);
}

static bool reshape(burin_pass_context *c, shape wanted, unsigned modes)
{
    burin_module *m = c->m;
    if (c->stage) {
        burin_boundary b;
        return modes & (BURIN_MODE_INPUT | BURIN_MODE_OUTPUT) && burin_open_boundary(&b, c) &&
               reshape_boundary(&b, wanted);
    }
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    if (!entry)
        return false;
    const uint32_t model = burin_entry_model(m, entry);
    bool changed = modes & BURIN_MODE_INPUT && model != BURIN_EXECUTION_MODEL_VERTEX &&
                   reshape_side(c, entry, BURIN_IN, wanted);
    changed |= modes & BURIN_MODE_OUTPUT && model != BURIN_EXECUTION_MODEL_FRAGMENT &&
               reshape_side(c, entry, BURIN_OUT, wanted);
    return changed;
}

bool burin_split_io_arrays(burin_pass_context *c, const burin_split_io_arrays_options *options)
{
    return reshape(c, VECTORS, options->modes);
}

bool burin_scalarize_io(burin_pass_context *c, const burin_scalarize_io_options *options)
{
    return reshape(c, SCALARS, options->modes);
}

bool burin_vectorize_io(burin_pass_context *c, const burin_vectorize_io_options *options)
{
    return reshape(c, LOCATIONS, options->modes);
}
