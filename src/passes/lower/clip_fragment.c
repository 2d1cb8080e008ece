/* The fragment stage's part of lower-clip: it clips by demoting, and hides from the shader that the
 * framebuffer is upside down. A built-in that changes is read once, into a private variable. */
#include "passes/lower/clip.h"

#include "ir/built_ins.h"
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "passes/lower/supplied.h"

enum { Y = 1, DEMOTE_IN_CORE = 0x10600 };

static burin_ref with_y(burin_builder *b, burin_ref vector, burin_ref y)
{
    return burin_insert(b, y, vector, Y);
}

/* `top` is what y is taken from; 0 negates a boolean instead. */
static bool flip_input(burin_builder *b, burin_ref entry, uint32_t built_in, burin_ref top)
{
    burin_module *m = b->m;
    const burin_built_in_place place =
        burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_INPUT, built_in);
    if (!place.var)
        return false;
    const burin_ref shadow = burin_shadow_built_in(m, place);
    const burin_ref value = burin_load(b, burin_built_in_pointer(b, place));
    burin_store(b, shadow,
                top ? with_y(b, value, burin_fsub(b, top, burin_extract(b, value, Y)))
                    : burin_not(b, value));
    return true;
}

static burin_ref flip_direction(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    (void)state;
    if (op == BURIN_OP_INTERPOLATE_AT_OFFSET) {
        const burin_ref offset = burin_arg(m, inst, 1);
        burin_set_arg(m, inst, 1, with_y(b, offset, burin_fneg(b, burin_extract(b, offset, Y))));
        return inst;
    }
    if (!burin_has_variant(op, BURIN_VARIANT_ALONG_Y) ||
        burin_has_variant(op, BURIN_VARIANT_ALONG_X))
        return 0;
    return burin_fneg(b, burin_build(b, op, burin_type_of(m, inst), burin_arg(m, inst, 0)));
}

static bool flip(burin_pass_context *c, burin_builder *b, burin_ref entry, uint32_t height_offset)
{
    burin_module *m = c->m;
    const burin_ref f32 = burin_float_type(m, 32, 1);
    bool changed = false;
    if (burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_INPUT, BURIN_BUILT_IN_FRAG_COORD)
            .var) {
        const burin_supplied height = burin_supply_push_constant(c, entry, f32, height_offset);
        if (!height.source)
            return false;
        changed = flip_input(b, entry, BURIN_BUILT_IN_FRAG_COORD, burin_read_supplied(b, height));
    }
    changed |= flip_input(b, entry, BURIN_BUILT_IN_POINT_COORD, burin_const_float(m, f32, 1));
    changed |= flip_input(b, entry, BURIN_BUILT_IN_SAMPLE_POSITION, burin_const_float(m, f32, 1));
    return burin_replace_each(m, flip_direction, NULL, 0) || changed;
}

/* Demoting comes first, so that a clipped fragment writes no memory and still serves derivatives.
 */
static bool clip(burin_builder *b, burin_ref entry, uint32_t location, uint32_t count)
{
    burin_module *m = b->m;
    if (burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_EARLY_FRAGMENT_TESTS))
        return burin_fail_unsupported(m, "lower-clip cannot clip by discarding after early "
                                         "fragment tests, which write depth first");
    const burin_built_in_place own = burin_find_built_in_place(m, entry, BURIN_STORAGE_CLASS_INPUT,
                                                               BURIN_BUILT_IN_CLIP_DISTANCE);
    burin_ref varyings[2] = {0};
    const bool keeps_slots = location == BURIN_OMITTED;
    if (!keeps_slots &&
        !burin_add_clip_varyings(m, entry, BURIN_STORAGE_CLASS_INPUT, location, count, varyings))
        return false;
    const burin_ref shadow = own.var ? burin_shadow_built_in(m, own) : 0;
    burin_built_in_place slots = own;
    if (keeps_slots)
        burin_declare_clip_distances(m, entry, BURIN_STORAGE_CLASS_INPUT, count, &slots);
    burin_ref is_clipped = 0;
    burin_ref vector = 0;
    for (uint32_t i = 0; i < count; i++) {
        vector = i % 4 || keeps_slots ? vector : burin_load(b, varyings[i / 4]);
        const burin_ref distance =
            keeps_slots ? burin_load(b, burin_deref_member(b, burin_built_in_pointer(b, slots), i))
                        : burin_extract(b, vector, i % 4);
        const burin_ref is_outside = burin_flt(b, distance, burin_float_like(b, distance, 0));
        is_clipped = is_clipped ? burin_or(b, is_clipped, is_outside) : is_outside;
        if (shadow && i < burin_member_count(m, own.type))
            burin_store(b, burin_deref_member(b, shadow, i), distance);
    }
    burin_begin_if(b, is_clipped);
    burin_demote(b);
    burin_end_if(b);
    burin_require_capability(m, BURIN_CAPABILITY_DEMOTE_TO_HELPER_INVOCATION);
    if (m->version < DEMOTE_IN_CORE)
        burin_require_extension(m, "SPV_EXT_demote_to_helper_invocation");
    if (!keeps_slots)
        burin_drop_clip_distances(m, own);
    return true;
}

bool burin_clip_fragments(burin_pass_context *c, const burin_lower_clip_options *options)
{
    burin_module *m = c->m;
    const bool flips = options->height != BURIN_OMITTED;
    if ((!flips && !options->flip_facing && !options->discard) ||
        !burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        return false;
    const burin_ref entry = burin_single_entry_point(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    if (!entry && !m->stages_seen)
        return false;
    if (!entry)
        return burin_fail_unsupported(
            m, "lower-clip takes one fragment entry point at a time; pick one");
    burin_builder b = burin_builder_at_start(m, burin_entry_function(m, entry));
    bool changed = options->discard && clip(&b, entry, options->location, options->discard);
    changed |= options->flip_facing && flip_input(&b, entry, BURIN_BUILT_IN_FRONT_FACING, 0);
    changed |= flips && flip(c, &b, entry, options->height);
    return changed;
}
