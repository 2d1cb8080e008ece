/* lower-vertex-fetch: load_attribute gives only the channels that a format has, in the order of
 * memory, and load_raw_attribute only their bits. An input whose format is dynamic, or whose
 * location is, stays a load_input, which does it all. */
#include "analysis/refusal.h"
#include "passes/link/stage.h"
#include "passes/lower/texels.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

enum { ALPHA = 3 };

typedef struct fetcher {
    burin_pass_context *c;
    burin_module *m;
    bool has_signed_alpha, is_raw;
    uint32_t declared; /* A bit for each location. */
} fetcher;

/* The hardware has read the two bits as if the format were unsigned. */
static burin_ref extend_alpha(burin_builder *b, burin_numeric_format numeric, burin_ref alpha)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, alpha);
    if (burin_is_integer(burin_info(m, type))) {
        const burin_ref spare = burin_const_u32(m, burin_info(m, type).bits - 2U);
        return burin_sshr(b, burin_shl(b, alpha, spare), spare);
    }
    if (numeric != BURIN_SNORM) {
        const burin_ref is_negative = burin_fgt(b, alpha, burin_const_float(m, type, 1.5F));
        return burin_select(b, is_negative, burin_fsub(b, alpha, burin_const_float(m, type, 4)),
                            alpha);
    }
    /* Both -2 and -1 are -1.0. */
    const burin_ref is_negative = burin_fgt(b, alpha, burin_const_float(m, type, 0.5F));
    const burin_ref size = burin_ceil(b, alpha);
    return burin_select(b, is_negative, burin_const_float(m, type, -1), size);
}

static uint32_t channel_in_memory(burin_color_format format, uint32_t component)
{
    return format.is_swapped && component < ALPHA ? 2 - component : component;
}

static burin_ref fetch(const fetcher *f, burin_ref load, burin_color_format format)
{
    burin_module *m = f->m;
    burin_builder b = burin_builder_before(m, load);
    const burin_ref type = burin_type_of(m, load);
    const uint32_t first = burin_index(m, load, BURIN_INDEX_COMPONENT);
    const uint32_t count = burin_info(m, type).rows;
    uint32_t low = BURIN_MAX_COMPONENTS;
    uint32_t end = 0;
    for (uint32_t i = first; i < first + count && i < format.channels; i++) {
        low = channel_in_memory(format, i) < low ? channel_in_memory(format, i) : low;
        end = channel_in_memory(format, i) >= end ? channel_in_memory(format, i) + 1 : end;
    }
    burin_ref raw = 0;
    if (end) {
        raw = burin_build(&b, BURIN_OP_LOAD_ATTRIBUTE, burin_resized_type(m, type, end - low));
        burin_append_from(m, raw, load, 0);
        burin_set_index(m, raw, BURIN_INDEX_COMPONENT, low);
    }
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t component = first + i;
        members[i] = component < format.channels
                         ? burin_slice(&b, raw, channel_in_memory(format, component) - low, 1)
                         : burin_missing_channel(m, burin_resized_type(m, type, 1), component);
        if (component == ALPHA && burin_has_signed_alpha(format) && !f->has_signed_alpha)
            members[i] = extend_alpha(&b, format.numeric, members[i]);
    }
    return burin_construct_array(&b, type, members, count);
}

static burin_ref fetch_raw(const fetcher *f, burin_ref load, uint32_t format)
{
    burin_module *m = f->m;
    burin_builder b = burin_builder_before(m, load);
    const burin_texel_layout layout = burin_layout_of_format(format);
    if (!layout.bits) {
        burin_refuse_to(m, "lower", load, "the attribute's format has a shared exponent");
        return load;
    }
    const burin_ref words = burin_build(&b, BURIN_OP_LOAD_RAW_ATTRIBUTE,
                                        burin_uint_type(m, 32, burin_texel_words(&layout)));
    burin_append_from(m, words, load, 0);
    burin_set_index(m, words, BURIN_INDEX_COMPONENT, 0);
    return burin_unpack_texel(f->c, &b, &layout, words, burin_type_of(m, load),
                              burin_index(m, load, BURIN_INDEX_COMPONENT));
}

static bool lower(fetcher *f, burin_ref ref)
{
    burin_module *m = f->m;
    const uint32_t location = burin_index(m, ref, BURIN_INDEX_LOCATION);
    const burin_type_info info = burin_value_info(m, ref);
    const uint32_t number =
        location < BURIN_MAX_ATTRIBUTES ? f->c->state->vertex_formats[location] : 0;
    const burin_color_format format = burin_describe_format(number);
    /* Vulkan fills in no channel of 64 bits. */
    if (!number || format.bits == 64 || info.bits == 64 || !info.rows ||
        burin_index(m, ref, BURIN_INDEX_IO) & BURIN_IO_SPLIT ||
        burin_index(m, ref, BURIN_INDEX_SLOTS) > 1)
        return false;
    if (!(f->declared >> location & 1)) {
        const burin_ref attribute = burin_declare_intrinsic(m, BURIN_OP_ATTRIBUTE);
        burin_set_index(m, attribute, BURIN_INDEX_LOCATION, location);
        burin_set_index(m, attribute, BURIN_INDEX_FORMAT, number);
        f->declared |= UINT32_C(1) << location;
    }
    const burin_ref value =
        f->is_raw && format.bits < 32 ? fetch_raw(f, ref, number) : fetch(f, ref, format);
    if (value != ref)
        burin_replace_with_name(m, ref, value);
    return true;
}

bool burin_lower_vertex_fetch(burin_pass_context *c,
                              const burin_lower_vertex_fetch_options *options)
{
    burin_module *m = c->m;
    if (!c->state)
        return burin_pass_needs(c, "a state with vertex formats");
    fetcher f = {.c = c, .m = m, .has_signed_alpha = options->signed_alpha, .is_raw = options->raw};
    bool changed = false;
    const burin_ref *entries = burin_entry_points_by_function(m);
    if (!entries)
        return false;
    burin_for_functions(func, m) {
        if (!burin_entry_has_model(m, entries[func], BURIN_EXECUTION_MODEL_VERTEX))
            continue;
        burin_for_body(ref, m, func) {
            burin_resolve_args(m, ref);
            changed |= burin_op_of(m, ref) == BURIN_OP_LOAD_INPUT && lower(&f, ref);
        }
    }
    if (changed && !f.has_signed_alpha)
        burin_record_steps(m, BURIN_DID_UNSIGNED_ALPHA, 0);
    return changed;
}
