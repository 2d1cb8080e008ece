/* Connects the outputs of one stage to the inputs of the next, and regroups them into new
 * variables. */
#include "passes/link/boundary.h"

#include "passes/link/history.h"

#include <string.h>

bool burin_open_boundary(burin_boundary *b, burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_link_stage *stage = c->stage;
    if (!burin_consumer_of(c))
        return false;
    *b = (burin_boundary){.m = m};
    return burin_open_interface(&b->sides[BURIN_OUT], c, stage->entry,
                                BURIN_STORAGE_CLASS_OUTPUT) &&
           burin_open_interface(&b->sides[BURIN_IN], &stage->consumer->context,
                                stage->consumer->entry, BURIN_STORAGE_CLASS_INPUT);
}

static bool is_movable(const burin_varying *varying)
{
    return !varying->pin && varying->action != BURIN_VARYING_REPLACED;
}

void burin_spread_pins(burin_boundary *b)
{
    uint64_t before;
    do {
        before = b->pinned_locations;
        burin_for_sides(side, b)
            burin_for_varyings(varying, side) {
                if (is_movable(varying) && varying->locations & b->pinned_locations)
                    varying->pin = BURIN_PIN_NEIGHBOR;
                if (varying->pin && varying->action != BURIN_VARYING_REPLACED)
                    b->pinned_locations |= varying->locations;
            }
    } while (b->pinned_locations != before);
}

/* A connection is Invariant if either side says so, and relaxed only if both do. */
static void merge_qualifiers(burin_connection *connection, const burin_interface *side,
                             uint32_t scalar, bool is_first)
{
    const unsigned qualifiers = burin_part_at(side, scalar)->qualifiers;
    const unsigned earlier = is_first ? qualifiers : connection->qualifiers;
    connection->qualifiers = (uint16_t)((qualifiers | (earlier & BURIN_QUALIFIER_INVARIANT)) &
                                        (earlier | ~(unsigned)BURIN_QUALIFIER_RELAXED));
    connection->kind = burin_part_info(side, scalar).kind;
    connection->bits = burin_part_info(side, scalar).bits;
}

static void add_connection(burin_boundary *b, uint32_t slot)
{
    burin_connection connection = {.slot = (uint16_t)slot};
    for (unsigned which = 0; which < BURIN_SIDES; which++) {
        const burin_interface *side = &b->sides[which];
        const uint32_t scalar = side->slots[slot];
        if (!scalar || !is_movable(burin_varying_of(side, scalar)))
            continue;
        merge_qualifiers(&connection, side, scalar, !connection.bits);
        connection.scalars[which] = scalar;
    }
    if (connection.bits)
        burin_push(b->m->scratch, b->connections, connection);
}

void burin_gather_connections(burin_boundary *b)
{
    uint64_t locations = 0;
    burin_for_sides(side, b)
        burin_for_varyings(varying, side)
            locations |= is_movable(varying) ? varying->locations : 0;
    for (uint32_t space = 0; space < BURIN_MAX_SLOTS; space += BURIN_SLOTS_IN_SPACE)
        for (uint32_t slot = 0; slot < BURIN_SLOTS_IN_SPACE && locations >> (slot / 4); slot++)
            if (b->sides[BURIN_OUT].slots[space + slot] || b->sides[BURIN_IN].slots[space + slot])
                add_connection(b, space + slot);
}

void burin_release_connections(burin_boundary *b)
{
    burin_for_sides(side, b)
        burin_for_varyings(varying, side) {
            if (!varying->pin)
                varying->action = BURIN_VARYING_REPLACED;
            if (varying->action == BURIN_VARYING_REPLACED)
                burin_drop_scalars(side, varying);
        }
}

/* Both sides get the same qualifiers, except those that need a capability which the producer may
 * lack. */
static unsigned qualifiers_of(const burin_interface *side, const burin_bundle *bundle,
                              unsigned which)
{
    unsigned any = 0;
    unsigned all = ~0U;
    unsigned omitted = BURIN_QUALIFIER_PER_VERTEX | BURIN_QUALIFIER_SAMPLE;
    for (uint32_t i = 0; i < bundle->count; i++) {
        omitted &=
            ~(unsigned)burin_part_at(side, bundle->connections[i]->scalars[which])->qualifiers;
        any |= bundle->connections[i]->qualifiers;
        all &= bundle->connections[i]->qualifiers;
    }
    return any & ~omitted & (all | ~(unsigned)BURIN_QUALIFIER_RELAXED);
}

static void decorate(burin_module *m, burin_ref var, uint32_t slot, unsigned qualifiers)
{
    burin_ref decorations = burin_decorations_for_slot(m, slot, qualifiers);
    burin_at(m, var)->decorations = decorations;
    burin_at(m, var)->flags &= (uint16_t)~BURIN_RELAXED;
    burin_set_flag(m, var, qualifiers & BURIN_QUALIFIER_RELAXED ? BURIN_RELAXED : 0);
}

/* If one variable is the bundle already, it needs at most new decorations. */
static bool reuse_variable(burin_boundary *b, const burin_bundle *bundle, unsigned which)
{
    burin_interface *side = &b->sides[which];
    const uint32_t first = bundle->connections[0]->scalars[which];
    if (!first)
        return false;
    burin_varying *varying = burin_varying_of(side, first);
    if (burin_leaf_of(side, first) != varying->first ||
        burin_part_info(side, varying->first).rows != bundle->count)
        return false;
    for (uint32_t i = 0; i < bundle->count; i++)
        if (bundle->connections[i]->scalars[which] != varying->end - bundle->count + i)
            return false;

    const unsigned qualifiers = qualifiers_of(side, bundle, which);
    const burin_part old = *burin_part_at(side, first);
    if (old.slot != bundle->slot || old.qualifiers != qualifiers) {
        decorate(side->m, varying->var, bundle->slot, qualifiers);
        b->changed = true;
    }
    varying->action = BURIN_VARYING_KEPT;
    burin_for_scalars(scalar, side, varying)
    {
        burin_part *part = burin_part_at(side, scalar);
        part->target = scalar;
        part->slot = (uint16_t)(part->slot - old.slot + bundle->slot);
    }
    return true;
}

/* Returns a name made of the names of everything in the bundle, as in `normal_uv`. */
static burin_ref name_for(const burin_interface *side, const burin_bundle *bundle, unsigned which)
{
    char name[BURIN_MAX_COMPONENTS * BURIN_MAX_PART_NAME_LENGTH];
    size_t length = 0;
    uint32_t named = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const uint32_t scalar = bundle->connections[i]->scalars[which];
        if (!scalar || burin_leaf_of(side, scalar) == named)
            continue;
        named = burin_leaf_of(side, scalar);
        char *next = name + length + (length > 0);
        burin_name_part(side, named, next);
        if (*next && length)
            name[length++] = '_';
        length += strlen(next);
    }
    return length ? burin_text(side->m, name, length) : 0;
}

/* Scalars of different types are passed as unsigned integers. */
static burin_ref type_for(burin_module *m, const burin_bundle *bundle, burin_ref vertices)
{
    burin_class kind = bundle->connections[0]->kind;
    for (uint32_t i = 1; i < bundle->count; i++)
        kind = bundle->connections[i]->kind == kind ? kind : BURIN_CLASS_UINT;
    burin_ref vector = burin_vector_type(
        m, burin_scalar_type(m, kind, bundle->connections[0]->bits), bundle->count);
    return vertices ? burin_array_type(m, vector, vertices) : vector;
}

static void declare_variable(burin_interface *side, const burin_bundle *bundle, unsigned which)
{
    burin_module *m = side->m;
    bool is_wanted = false;
    burin_ref vertices = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const uint32_t scalar = bundle->connections[i]->scalars[which];
        const burin_ref length = scalar ? burin_varying_of(side, scalar)->vertices : 0;
        is_wanted |= scalar != 0;
        if (length && (!vertices || burin_const_bits(m, length) > burin_const_bits(m, vertices)))
            vertices = length;
    }
    if (!is_wanted)
        return;
    burin_ref var =
        burin_add_global_variable(m, side->entry, side->storage, type_for(m, bundle, vertices));
    decorate(m, var, bundle->slot, qualifiers_of(side, bundle, which));
    burin_ref name = name_for(side, bundle, which);
    burin_at(m, var)->name = name;
    const uint32_t first = burin_add_varying(side, var, vertices, bundle->slot);
    for (uint32_t i = 0; first && i < bundle->count; i++)
        if (bundle->connections[i]->scalars[which])
            burin_part_at(side, bundle->connections[i]->scalars[which])->target = first + i;
}

void burin_place_bundle(burin_boundary *b, const burin_bundle *bundle)
{
    for (unsigned which = 0; which < BURIN_SIDES && !burin_failed(b->m); which++)
        if (b->sides[which].m && !reuse_variable(b, bundle, which))
            declare_variable(&b->sides[which], bundle, which);
}

bool burin_commit_boundary(burin_boundary *b)
{
    if (burin_failed(b->m))
        return false;
    burin_record_moves(&b->sides[BURIN_OUT]);
    burin_for_sides(side, b)
        b->changed |= burin_rewrite_interface(side);
    return b->changed;
}
