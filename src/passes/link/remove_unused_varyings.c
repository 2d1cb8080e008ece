/* Dead varying elimination: drops the inputs that nothing reads or nothing writes, and then the
 * outputs that have no input. The value of a scalar that is never written is undefined, and becomes
 * zero. */
#include "passes/link/boundary.h"
#include "passes/link/history.h"
#include "passes/passes.h"

/* Even unread, an input that is interpolated at each sample makes the shader run for each. */
static void keep_sample_shading(const burin_interface *in)
{
    burin_part *first = NULL;
    burin_for_items(i, in->parts) {
        burin_part *scalar = burin_part_at(in, i);
        if (!(scalar->qualifiers & BURIN_QUALIFIER_SAMPLE))
            continue;
        if (scalar->is_read)
            return;
        first = first ? first : scalar;
    }
    if (first)
        first->is_read = true;
}

static bool is_needed(const burin_boundary *b, uint32_t input)
{
    const burin_interface *out = &b->sides[BURIN_OUT];
    const burin_part *scalar = burin_part_at(&b->sides[BURIN_IN], input);
    const uint32_t output = out->slots[scalar->slot];
    return scalar->is_read && (!output || burin_part_at(out, output)->is_written ||
                               scalar->qualifiers & BURIN_QUALIFIER_SAMPLE ||
                               burin_varying_of(&b->sides[BURIN_IN], input)->pin);
}

bool burin_is_live(const burin_boundary *b, const burin_connection *connection)
{
    return (connection->scalars[BURIN_IN] && is_needed(b, connection->scalars[BURIN_IN])) ||
           burin_part_at(&b->sides[BURIN_OUT], connection->scalars[BURIN_OUT])->is_read;
}

static bool is_unused_input(const burin_boundary *b, const burin_varying *varying)
{
    if (varying->pin >= BURIN_PIN_CAPTURED || (varying->pin && varying->is_loaded))
        return false;
    burin_for_scalars(scalar, &b->sides[BURIN_IN], varying) if (is_needed(b, scalar)) return false;
    return true;
}

static bool has_no_input(const burin_boundary *b, const burin_varying *varying)
{
    const burin_interface *out = &b->sides[BURIN_OUT];
    const burin_interface *in = &b->sides[BURIN_IN];
    if (varying->pin >= BURIN_PIN_CAPTURED || varying->locations & in->unknown_locations)
        return false;
    burin_for_scalars(scalar, out, varying)
    {
        uint32_t input = in->slots[burin_part_at(out, scalar)->slot];
        if (input && burin_varying_of(in, input)->action != BURIN_VARYING_REPLACED)
            return false;
    }
    return true;
}

void burin_find_unused(burin_boundary *b)
{
    keep_sample_shading(&b->sides[BURIN_IN]);
    burin_for_varyings(varying, &b->sides[BURIN_IN])
        if (is_unused_input(b, varying))
            varying->action = BURIN_VARYING_REPLACED;
    burin_for_varyings(varying, &b->sides[BURIN_OUT])
        if (!varying->is_loaded && has_no_input(b, varying))
            varying->action = BURIN_VARYING_REPLACED;
}

/* An output that only its own invocation reads becomes a temporary. */
static bool demote_read_back(burin_pass_context *c)
{
    burin_boundary b;
    burin_interface *out = &b.sides[BURIN_OUT];
    if (!burin_open_boundary(&b, c) || !burin_find_uses(out, false))
        return false;
    burin_for_varyings(varying, out) {
        if (!has_no_input(&b, varying) || !burin_can_shadow(out, varying))
            continue;
        varying->action = BURIN_VARYING_REPLACED;
        burin_drop_scalars(out, varying);
    }
    burin_record_moves(out);
    return burin_demote_varyings(out);
}

bool burin_remove_unused_varyings(burin_pass_context *c)
{
    burin_boundary b;
    if (!burin_open_boundary(&b, c) || !burin_find_uses(&b.sides[BURIN_OUT], false) ||
        !burin_find_uses(&b.sides[BURIN_IN], true))
        return false;
    burin_find_unused(&b);
    burin_for_sides(side, &b)
        burin_for_varyings(varying, side)
            if (varying->action == BURIN_VARYING_REPLACED)
                burin_drop_scalars(side, varying);
    bool changed = burin_commit_boundary(&b);
    return demote_read_back(c) || changed;
}
