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

static bool stays_free(const burin_varying *varying)
{
    return !varying->pin && varying->fate != BURIN_FATE_REPLACED;
}

void burin_spread_pins(burin_boundary *b)
{
    uint64_t before;
    do {
        before = b->pinned_locations;
        burin_for_sides(side, b)
            burin_for_varyings(varying, side) {
                if (stays_free(varying) && varying->locations & b->pinned_locations)
                    varying->pin = BURIN_PIN_NEIGHBOR;
                if (varying->pin && varying->fate != BURIN_FATE_REPLACED)
                    b->pinned_locations |= varying->locations;
            }
    } while (b->pinned_locations != before);
}

/* Either side's word is enough for Invariant, but it takes both to relax a wire. */
static void join_lane(burin_wire *wire, const burin_interface *side, uint32_t lane, bool is_first)
{
    const unsigned qualifiers = burin_part_at(side, lane)->qualifiers;
    const unsigned earlier = is_first ? qualifiers : wire->qualifiers;
    wire->qualifiers = (uint16_t)((qualifiers | (earlier & BURIN_QUALIFIER_INVARIANT)) &
                                  (earlier | ~(unsigned)BURIN_QUALIFIER_RELAXED));
    wire->kind = burin_part_info(side, lane).kind;
    wire->bits = burin_part_info(side, lane).bits;
}

static void add_wire(burin_boundary *b, uint32_t slot)
{
    burin_wire wire = {.slot = (uint16_t)slot};
    for (unsigned which = 0; which < BURIN_SIDES; which++) {
        const burin_interface *side = &b->sides[which];
        const uint32_t lane = side->slots[slot];
        if (!lane || !stays_free(burin_varying_of(side, lane)))
            continue;
        join_lane(&wire, side, lane, !wire.bits);
        wire.lanes[which] = lane;
    }
    if (wire.bits)
        burin_push(b->m->scratch, b->wires, wire);
}

void burin_gather_wires(burin_boundary *b)
{
    uint64_t locations = 0;
    burin_for_sides(side, b)
        burin_for_varyings(varying, side)
            locations |= stays_free(varying) ? varying->locations : 0;
    for (uint32_t space = 0; space < BURIN_MAX_SLOTS; space += BURIN_SLOTS_IN_SPACE)
        for (uint32_t slot = 0; slot < BURIN_SLOTS_IN_SPACE && locations >> (slot / 4); slot++)
            if (b->sides[BURIN_OUT].slots[space + slot] || b->sides[BURIN_IN].slots[space + slot])
                add_wire(b, space + slot);
}

void burin_release_wires(burin_boundary *b)
{
    burin_for_sides(side, b)
        burin_for_varyings(varying, side) {
            if (!varying->pin)
                varying->fate = BURIN_FATE_REPLACED;
            if (varying->fate == BURIN_FATE_REPLACED)
                burin_drop_lanes(side, varying);
        }
}

/* Both sides get the same, but for those that need a capability which the producer may lack. */
static unsigned qualifiers_of(const burin_interface *side, const burin_bundle *bundle,
                              unsigned which)
{
    unsigned any = 0;
    unsigned all = ~0U;
    unsigned foreign = BURIN_QUALIFIER_PER_VERTEX | BURIN_QUALIFIER_SAMPLE;
    for (uint32_t i = 0; i < bundle->count; i++) {
        foreign &= ~(unsigned)burin_part_at(side, bundle->wires[i]->lanes[which])->qualifiers;
        any |= bundle->wires[i]->qualifiers;
        all &= bundle->wires[i]->qualifiers;
    }
    return any & ~foreign & (all | ~(unsigned)BURIN_QUALIFIER_RELAXED);
}

static void decorate(burin_module *m, burin_ref var, uint32_t slot, unsigned qualifiers)
{
    burin_ref decorations = burin_notes_for_slot(m, slot, qualifiers);
    burin_at(m, var)->decorations = decorations;
    burin_at(m, var)->flags &= (uint16_t)~BURIN_RELAXED;
    burin_set_flag(m, var, qualifiers & BURIN_QUALIFIER_RELAXED ? BURIN_RELAXED : 0);
}

/* If one variable is the bundle already, it needs at most new decorations. */
static bool reuse_variable(burin_boundary *b, const burin_bundle *bundle, unsigned which)
{
    burin_interface *side = &b->sides[which];
    const uint32_t first = bundle->wires[0]->lanes[which];
    if (!first)
        return false;
    burin_varying *varying = burin_varying_of(side, first);
    if (burin_leaf_of(side, first) != varying->first ||
        burin_part_info(side, varying->first).rows != bundle->count)
        return false;
    for (uint32_t i = 0; i < bundle->count; i++)
        if (bundle->wires[i]->lanes[which] != varying->end - bundle->count + i)
            return false;

    const unsigned qualifiers = qualifiers_of(side, bundle, which);
    const burin_part old = *burin_part_at(side, first);
    if (old.slot != bundle->slot || old.qualifiers != qualifiers) {
        decorate(side->m, varying->var, bundle->slot, qualifiers);
        b->changed = true;
    }
    varying->fate = BURIN_FATE_KEPT;
    burin_for_lanes(lane, side, varying) {
        burin_part *part = burin_part_at(side, lane);
        part->target = lane;
        part->slot = (uint16_t)(part->slot - old.slot + bundle->slot);
    }
    return true;
}

/* The names of all that went into it, as in `normal_uv`. */
static burin_ref name_for(const burin_interface *side, const burin_bundle *bundle, unsigned which)
{
    char name[BURIN_MAX_COMPONENTS * BURIN_LONGEST_PART_NAME];
    size_t length = 0;
    uint32_t named = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const uint32_t lane = bundle->wires[i]->lanes[which];
        if (!lane || burin_leaf_of(side, lane) == named)
            continue;
        named = burin_leaf_of(side, lane);
        char *next = name + length + (length > 0);
        burin_name_part(side, named, next);
        if (*next && length)
            name[length++] = '_';
        length += strlen(next);
    }
    return length ? burin_text(side->m, name, length) : 0;
}

/* Lanes of different kinds travel as unsigned integers. */
static burin_ref type_for(burin_module *m, const burin_bundle *bundle, burin_ref vertices)
{
    burin_class kind = bundle->wires[0]->kind;
    for (uint32_t i = 1; i < bundle->count; i++)
        kind = bundle->wires[i]->kind == kind ? kind : BURIN_CLASS_UINT;
    burin_ref vector =
        burin_vector_type(m, burin_scalar_type(m, kind, bundle->wires[0]->bits), bundle->count);
    if (!vertices)
        return vector;
    burin_ref array = burin_create(m, BURIN_OP_TYPE_ARRAY, 0);
    burin_append(m, array, vector);
    burin_append(m, array, vertices);
    return burin_finish_type(m, array);
}

static void declare_variable(burin_interface *side, const burin_bundle *bundle, unsigned which)
{
    burin_module *m = side->m;
    bool is_wanted = false;
    burin_ref vertices = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const uint32_t lane = bundle->wires[i]->lanes[which];
        const burin_ref own = lane ? burin_varying_of(side, lane)->vertices : 0;
        is_wanted |= lane != 0;
        if (own && (!vertices || burin_const_bits(m, own) > burin_const_bits(m, vertices)))
            vertices = own;
    }
    if (!is_wanted)
        return;
    burin_ref var = burin_add_global(m, side->entry, side->storage, type_for(m, bundle, vertices));
    decorate(m, var, bundle->slot, qualifiers_of(side, bundle, which));
    burin_ref name = name_for(side, bundle, which);
    burin_at(m, var)->name = name;
    const uint32_t first = burin_add_varying(side, var, vertices, bundle->slot);
    for (uint32_t i = 0; first && i < bundle->count; i++)
        if (bundle->wires[i]->lanes[which])
            burin_part_at(side, bundle->wires[i]->lanes[which])->target = first + i;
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
