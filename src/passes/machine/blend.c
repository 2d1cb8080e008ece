/* lower-blend: the shader writes its attachments itself, as bits in tile memory. Each colour is
 * kept in variables until the shader returns, and is then combined with each sample that is there
 * already. A colour whose format is dynamic stays an output, unless the state would change it. */
#include "analysis/refusal.h"
#include "passes/link/stage.h"
#include "passes/machine/blend_equation.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

#include <stdio.h>

typedef struct lowering {
    burin_pass_context *c;
    burin_module *m;
    burin_ref func;
    uint32_t written, declared; /* A bit for each location: in this function, and in any. */
    burin_ref variables[BURIN_MAX_ATTACHMENTS][2]
                       [BURIN_CHANNELS]; /* By location, source, channel. */
} lowering;

/* Integers are never blended, and a logic operation switches blending off for every format. */
static burin_attachment attachment_at(const burin_state *state, uint32_t location)
{
    burin_attachment found = {.format = state->color_formats[location],
                              .logic_op = BURIN_LOGIC_COPY};
    const burin_numeric_format numeric = burin_describe_format(found.format).numeric;
    found.mask = state->masked_channels[location] ^ 15;
    found.blends = state->blended_attachments >> location & 1 && !state->has_logic_op &&
                   !burin_holds_integers(numeric);
    for (unsigned part = 0; found.blends && part < 2; part++)
        found.equations[part] = state->blend_equations[location][part];
    if (state->has_logic_op &&
        (burin_holds_integers(numeric) || numeric == BURIN_UNORM || numeric == BURIN_SNORM))
        found.logic_op = state->logic_op;
    return found;
}

static const char *obstacle_at(const lowering *l, burin_ref access, uint32_t location)
{
    const burin_module *m = l->m;
    const burin_attachment attachment = attachment_at(l->c->state, location);
    const burin_texel_layout layout = burin_layout_of_format(attachment.format);
    if (!attachment.format)
        return attachment.mask && (attachment.mask != 15 || attachment.blends ||
                                   attachment.logic_op != BURIN_LOGIC_COPY)
                   ? "is blended or masked, so the state must give its colour format"
                   : NULL;
    if (!layout.bits || layout.numeric == BURIN_USCALED || layout.numeric == BURIN_SSCALED)
        return "has a format that is scaled, has 64-bit channels or shares an exponent";
    if (burin_op_of(m, access) == BURIN_OP_EXPORT_COLOR)
        return "is exported already; run lower-blend before lower-color-export";
    const burin_ref value =
        burin_op_of(m, access) == BURIN_OP_STORE_OUTPUT ? burin_arg(m, access, 1) : access;
    if (burin_value_info(m, value).bits > 32 ||
        burin_index(m, access, BURIN_INDEX_IO) & BURIN_IO_SPLIT)
        return "is given a colour of 64 bits";
    return l->func ? NULL : "is written outside the entry point; inline the function first";
}

static bool check_access(const lowering *l, burin_ref access)
{
    for (uint32_t i = 0, locations = burin_color_locations(l->m, access); i < BURIN_MAX_ATTACHMENTS;
         i++) {
        const char *obstacle = locations >> i & 1 ? obstacle_at(l, access, i) : NULL;
        if (!obstacle)
            continue;
        char why[160];
        snprintf(why, sizeof why, "the attachment at location %u %s", (unsigned)i, obstacle);
        return burin_refuse_to(l->m, "lower", access, why);
    }
    return true;
}

static burin_ref channel_type_at(const lowering *l, uint32_t location)
{
    const burin_texel_layout layout = burin_layout_of_format(l->c->state->color_formats[location]);
    return burin_channel_type(l->m, &layout);
}

/* A channel that the shader does not write is 0, or 1 for alpha. */
static burin_ref variable_for(lowering *l, uint32_t location, bool is_second, uint32_t channel)
{
    burin_ref *var = &l->variables[location][is_second][channel];
    if (*var)
        return *var;
    burin_builder b = burin_builder_at_start(l->m, l->func);
    const burin_ref type = channel_type_at(l, location);
    *var =
        burin_build(&b, BURIN_OP_VAR, burin_pointer_type(l->m, BURIN_STORAGE_CLASS_FUNCTION, type),
                    burin_missing_channel(l->m, type, channel));
    return *var;
}

/* Makes the access, as it would be if its offset led to `location`. Returns what it loads. */
static burin_ref access_location(lowering *l, burin_builder *b, burin_ref access, uint32_t location)
{
    burin_module *m = l->m;
    const bool stores = burin_op_of(m, access) == BURIN_OP_STORE_OUTPUT;
    const burin_ref type = burin_type_of(m, stores ? burin_arg(m, access, 1) : access);
    const burin_type_info info = burin_info(m, type);
    const bool is_second = burin_index(m, access, BURIN_INDEX_IO) & BURIN_IO_SECOND_SOURCE;
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < info.rows; i++) {
        const uint32_t channel =
            (burin_index(m, access, BURIN_INDEX_COMPONENT) + i) % BURIN_CHANNELS;
        const burin_ref var = variable_for(l, location, is_second, channel);
        if (stores)
            burin_store(b, var,
                        burin_cast(b, channel_type_at(l, location),
                                   burin_resize_channels(
                                       b, burin_extract(b, burin_arg(m, access, 1), i), 32)));
        else
            parts[i] =
                burin_cast(b, burin_scalar_type(m, (burin_class)info.kind, 32), burin_load(b, var));
    }
    l->written |= (uint32_t)stores << location;
    return stores
               ? 0
               : burin_resize_channels(b, burin_construct_array(b, 0, parts, info.rows), info.bits);
}

/* The same for a location that stays an output. */
static burin_ref access_output(burin_builder *b, burin_ref access, uint32_t slot)
{
    burin_module *m = b->m;
    const burin_ref copy = burin_duplicate(m, access);
    burin_set_arg(m, copy, 0, burin_u32(b, 0));
    burin_set_index(m, copy, BURIN_INDEX_SLOTS, 1);
    burin_set_index(m, copy, BURIN_INDEX_BASE, burin_index(m, access, BURIN_INDEX_BASE) + slot);
    burin_set_index(m, copy, BURIN_INDEX_LOCATION,
                    burin_index(m, access, BURIN_INDEX_LOCATION) + slot);
    burin_insert_before(m, copy, b->before);
    return burin_op_of(m, access) == BURIN_OP_LOAD_OUTPUT ? copy : 0;
}

/* An offset that is not constant becomes a chain of tests. */
static void redirect(lowering *l, burin_ref access)
{
    burin_module *m = l->m;
    burin_builder builder = burin_builder_before(m, access), *b = &builder;
    const burin_ref offset = burin_arg(m, access, 0);
    const uint32_t first = burin_index(m, access, BURIN_INDEX_LOCATION);
    const uint32_t locations = burin_color_locations(m, access);
    const bool is_direct = burin_op_of(m, offset) == BURIN_OP_CONST;
    burin_ref result = burin_op_of(m, access) == BURIN_OP_LOAD_OUTPUT
                           ? burin_const_null(m, burin_type_of(m, access))
                           : 0;
    for (uint32_t i = first; i < BURIN_MAX_ATTACHMENTS && locations >> i & 1; i++) {
        if (is_direct && burin_const_bits(m, offset) != i - first)
            continue;
        if (!is_direct)
            burin_begin_if(b, burin_ieq(b, offset, burin_int_like(b, offset, i - first)));
        const burin_ref value = l->c->state->color_formats[i] ? access_location(l, b, access, i)
                                                              : access_output(b, access, i - first);
        if (!is_direct) {
            burin_yield(b, value);
            burin_else(b);
            burin_yield(b, result);
        }
        result = is_direct ? value : burin_end_if(b);
    }
    if (result)
        burin_replace_with_name(m, access, result);
    else
        burin_remove(m, access);
}

static void declare(lowering *l, uint32_t location, const burin_attachment *attachment)
{
    if (!(l->declared >> location & 1))
        burin_declare_attachment(l->m, location, attachment);
    l->declared |= UINT32_C(1) << location;
}

/* Writes the attachments in `locations`. `sample` is 0 for those that need not be read. */
static void write_attachments(lowering *l, burin_builder *b, uint32_t locations, burin_ref sample)
{
    for (uint32_t i = 0; i < BURIN_MAX_ATTACHMENTS; i++) {
        if (!(locations >> i & 1))
            continue;
        const burin_attachment attachment = attachment_at(l->c->state, i);
        const burin_texel_layout layout = burin_layout_of_format(attachment.format);
        burin_ref sources[2][BURIN_CHANNELS];
        for (uint32_t k = 0; k < 2 * BURIN_CHANNELS; k++)
            sources[k / BURIN_CHANNELS][k % BURIN_CHANNELS] =
                burin_load(b, variable_for(l, i, k >= BURIN_CHANNELS, k % BURIN_CHANNELS));
        const burin_ref type = burin_uint_type(l->m, 32, burin_texel_words(&layout));
        const burin_ref old = sample ? burin_load_tile(b, type, sample, .location = i) : 0;
        const burin_ref texel = burin_build_new_texel(l->c, b, &attachment, sources, old);
        const burin_ref samples =
            sample ? burin_shl(b, burin_u32(b, 1), sample) : burin_u32(b, UINT32_MAX);
        burin_store_tile(b, samples, texel, .location = i);
    }
}

/* Each sample has a destination of its own, though the shader may run only once for them all. */
static void write_each_sample(lowering *l, burin_builder *b, uint32_t locations)
{
    const burin_state *state = l->c->state;
    if (state->samples == 1) {
        write_attachments(l, b, locations, burin_u32(b, 0));
    } else if (state->shades_samples) {
        write_attachments(l, b, locations,
                          burin_system_value(b, burin_uint_type(l->m, 32, 1),
                                             .built_in = BURIN_BUILT_IN_SAMPLE_ID));
    } else {
        const burin_ref count =
            state->samples ? burin_u32(b, state->samples) : burin_raster_samples(b);
        const burin_ref loop = burin_begin_loop(b);
        const burin_ref sample = burin_loop_param(b, loop, burin_u32(b, 0));
        burin_break_if(b, loop, burin_uge(b, sample, count));
        write_attachments(l, b, locations, sample);
        burin_end_loop(b, burin_iadd(b, sample, burin_u32(b, 1)));
    }
}

static void write_before(lowering *l, burin_ref exit)
{
    const burin_state *state = l->c->state;
    burin_builder builder = burin_builder_before(l->m, exit), *b = &builder;
    uint32_t by_reading[2] = {0};
    for (uint32_t i = 0; i < BURIN_MAX_ATTACHMENTS; i++) {
        if (!(l->written >> i & 1))
            continue;
        const burin_attachment attachment = attachment_at(state, i);
        declare(l, i, &attachment);
        if (attachment.mask)
            by_reading[burin_reads_destination(&attachment)] |= UINT32_C(1) << i;
    }
    if (l->written & 1 && !state->lacks_alpha_to_coverage &&
        !burin_is_integer(burin_info(l->m, channel_type_at(l, 0))))
        burin_set_coverage_alpha(b, burin_load(b, variable_for(l, 0, false, BURIN_ALPHA)));
    write_attachments(l, b, by_reading[false], 0);
    if (by_reading[true])
        write_each_sample(l, b, by_reading[true]);
}

static bool lower_function(lowering *l, burin_ref func, bool is_entry)
{
    burin_module *m = l->m;
    const uint32_t formatted = burin_formatted_locations(l->c->state);
    bool changed = false;
    *l = (lowering){.c = l->c, .m = m, .func = is_entry ? func : 0, .declared = l->declared};
    burin_for_body(inst, m, func) {
        burin_resolve_args(m, inst);
        if (!burin_color_locations(m, inst) || !check_access(l, inst) ||
            !(burin_color_locations(m, inst) & formatted))
            continue;
        redirect(l, inst);
        changed = true;
    }
    burin_for_body(inst, m, func)
        if (l->written && burin_op_of(m, inst) == BURIN_OP_RETURN)
            write_before(l, inst);
    return changed;
}

bool burin_lower_blend(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!c->state)
        return burin_pass_needs(c, "a state with colour formats");
    if (!burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        return false;
    const burin_ref *entries = burin_entry_points_by_function(m);
    lowering l = {.c = c, .m = m};
    bool changed = false;
    burin_for_functions(func, m)
        if (entries && (!entries[func] ||
                        burin_entry_has_model(m, entries[func], BURIN_EXECUTION_MODEL_FRAGMENT)))
            changed |= lower_function(&l, func, entries[func] != 0);
    if (!changed || burin_failed(m))
        return changed || (!burin_formatted_locations(c->state) &&
                           burin_pass_needs(c, "a state with colour formats"));
    burin_declare_number(m, BURIN_OP_SAMPLE_COUNT, c->state->samples);
    burin_record_steps(m, c->state->shades_samples ? BURIN_DID_SAMPLE_SHADING : 0, 0);
    burin_vars_to_ssa(c);
    burin_dce(c);
    return true;
}
