/* Checks that each input has an output. Interfaces match by location and component, never by name,
 * and an input may take just some of an output. */
#include "passes/link/boundary.h"

#include <stdio.h>

enum { LONGEST_DESCRIPTION = 160 };

/* As in "f32x3 'normal' of a.spv". */
static void describe(const burin_interface *side, uint32_t lane, char text[LONGEST_DESCRIPTION])
{
    const uint32_t leaf = burin_leaf_of(side, lane);
    const burin_type_info info = burin_part_info(side, leaf);
    const unsigned qualifiers = burin_part_at(side, lane)->qualifiers;
    const char *rate = qualifiers & BURIN_QUALIFIER_PER_PRIMITIVE ? "per-primitive " : "";
    char name[BURIN_LONGEST_PART_NAME];
    char rows[8] = "";
    burin_name_part(side, leaf, name);
    if (info.rows > 1)
        snprintf(rows, sizeof rows, "x%d", info.rows);
    snprintf(text, LONGEST_DESCRIPTION, "%s%c%d%s %s%s%.32s%s of %s",
             qualifiers & BURIN_QUALIFIER_PATCH ? "patch " : rate, "?buiff"[info.kind], info.bits,
             rows, side->storage == BURIN_STORAGE_CLASS_INPUT ? "input" : "output",
             *name ? " '" : "", name, *name ? "'" : "", side->c->stage->name);
}

static bool complain(const burin_interface *side, uint32_t lane, const char *verb,
                     const burin_interface *other_side, uint32_t other_lane)
{
    const uint32_t slot = burin_part_at(side, lane)->slot;
    char first[LONGEST_DESCRIPTION];
    char second[LONGEST_DESCRIPTION];
    char component[16] = "";
    describe(side, lane, first);
    if (other_lane)
        describe(other_side, other_lane, second);
    if (slot % 4)
        snprintf(component, sizeof component, ", component %u", (unsigned)(slot % 4));
    return burin_mismatch(side->m, "location %u%s: the %s %s %s", (unsigned)burin_location_of(slot),
                          component, first, verb, other_lane ? second : other_side->c->stage->name);
}

static bool lanes_match(const burin_boundary *b, uint32_t output, uint32_t input)
{
    const burin_interface *out = &b->sides[BURIN_OUT];
    const burin_interface *in = &b->sides[BURIN_IN];
    const unsigned differences =
        burin_part_at(out, output)->qualifiers ^ burin_part_at(in, input)->qualifiers;
    return burin_part_info(out, output).kind == burin_part_info(in, input).kind &&
           burin_part_info(out, output).bits == burin_part_info(in, input).bits &&
           !(differences & BURIN_QUALIFIER_PER_PRIMITIVE);
}

static bool check_input(const burin_boundary *b, uint32_t lane)
{
    const burin_interface *out = &b->sides[BURIN_OUT];
    const burin_interface *in = &b->sides[BURIN_IN];
    const uint32_t slot = burin_part_at(in, lane)->slot;
    uint32_t output = out->slots[slot];
    if (output ? lanes_match(b, output, lane)
               : out->unknown_locations >> burin_location_of(slot) & 1)
        return true;
    /* Name what was probably meant: a shorter vector, or one that differs in being per patch. */
    const uint32_t leaf = burin_leaf_of(in, lane);
    if (!output && leaf != lane)
        output = out->slots[burin_part_at(in, burin_part_at(in, leaf)->children)->slot];
    if (!output)
        output = out->slots[(slot + BURIN_SLOTS_IN_SPACE) % BURIN_MAX_SLOTS];
    return complain(in, lane, output ? "does not match the" : "has no output in", out, output);
}

bool burin_check_boundary(const burin_boundary *b)
{
    for (const burin_interface *side = b->sides; side != b->sides + BURIN_SIDES; side++)
        if (side->overlap)
            return complain(side, side->overlap, "overlaps the", side,
                            side->slots[burin_part_at(side, side->overlap)->slot]);
    const burin_interface *in = &b->sides[BURIN_IN];
    burin_for_varyings(varying, in)
        burin_for_lanes(lane, in, varying)
            if (!check_input(b, lane))
                return false;
    return true;
}
