/* Checks that each input has an output. Interfaces match by location and component, never by name,
 * and an input may take just some of an output. */
#include "passes/link/boundary.h"

#include <stdio.h>

enum { MAX_DESCRIPTION_LENGTH = 160 };

/* Describes a variable, as in "f32x3 input 'normal' of a.spv". */
static void describe(const burin_interface *side, uint32_t scalar,
                     char text[MAX_DESCRIPTION_LENGTH])
{
    const uint32_t leaf = burin_leaf_of(side, scalar);
    const burin_type_info info = burin_part_info(side, leaf);
    const unsigned qualifiers = burin_part_at(side, scalar)->qualifiers;
    const char *rate = qualifiers & BURIN_QUALIFIER_PER_PRIMITIVE ? "per-primitive " : "";
    char name[BURIN_MAX_PART_NAME_LENGTH];
    char rows[8] = "";
    burin_name_part(side, leaf, name);
    if (info.rows > 1)
        snprintf(rows, sizeof rows, "x%d", info.rows);
    snprintf(text, MAX_DESCRIPTION_LENGTH, "%s%c%d%s %s%s%.32s%s of %s",
             qualifiers & BURIN_QUALIFIER_PATCH ? "patch " : rate, "?buiff"[info.kind], info.bits,
             rows, side->storage == BURIN_STORAGE_CLASS_INPUT ? "input" : "output",
             *name ? " '" : "", name, *name ? "'" : "", side->c->stage->name);
}

static bool report_mismatch(const burin_interface *side, uint32_t scalar, const char *verb,
                            const burin_interface *other_side, uint32_t other_scalar)
{
    const uint32_t slot = burin_part_at(side, scalar)->slot;
    char first[MAX_DESCRIPTION_LENGTH];
    char second[MAX_DESCRIPTION_LENGTH];
    char component[16] = "";
    describe(side, scalar, first);
    if (other_scalar)
        describe(other_side, other_scalar, second);
    if (slot % 4)
        snprintf(component, sizeof component, ", component %u", (unsigned)(slot % 4));
    return burin_mismatch(side->m, "location %u%s: the %s %s %s", (unsigned)burin_location_of(slot),
                          component, first, verb,
                          other_scalar ? second : other_side->c->stage->name);
}

static bool scalars_match(const burin_boundary *b, uint32_t output, uint32_t input)
{
    const burin_interface *out = &b->sides[BURIN_OUT];
    const burin_interface *in = &b->sides[BURIN_IN];
    const unsigned differences =
        burin_part_at(out, output)->qualifiers ^ burin_part_at(in, input)->qualifiers;
    return burin_part_info(out, output).kind == burin_part_info(in, input).kind &&
           burin_part_info(out, output).bits == burin_part_info(in, input).bits &&
           !(differences & BURIN_QUALIFIER_PER_PRIMITIVE);
}

static bool check_input(const burin_boundary *b, uint32_t scalar)
{
    const burin_interface *out = &b->sides[BURIN_OUT];
    const burin_interface *in = &b->sides[BURIN_IN];
    const uint32_t slot = burin_part_at(in, scalar)->slot;
    uint32_t output = out->slots[slot];
    if (output ? scalars_match(b, output, scalar)
               : out->unknown_locations >> burin_location_of(slot) & 1)
        return true;
    /* Name what was probably meant: a shorter vector, or one that differs in being per patch. */
    const uint32_t leaf = burin_leaf_of(in, scalar);
    if (!output && leaf != scalar)
        output = out->slots[burin_part_at(in, burin_part_at(in, leaf)->children)->slot];
    if (!output)
        output = out->slots[(slot + BURIN_SLOTS_IN_SPACE) % BURIN_MAX_SLOTS];
    return report_mismatch(in, scalar, output ? "does not match the" : "has no output in", out,
                           output);
}

bool burin_check_boundary(const burin_boundary *b)
{
    for (const burin_interface *side = b->sides; side != b->sides + BURIN_SIDES; side++)
        if (side->overlap)
            return report_mismatch(side, side->overlap, "overlaps the", side,
                                   side->slots[burin_part_at(side, side->overlap)->slot]);
    const burin_interface *in = &b->sides[BURIN_IN];
    burin_for_varyings(varying, in)
        burin_for_scalars(scalar, in, varying) if (!check_input(b, scalar)) return false;
    return true;
}
