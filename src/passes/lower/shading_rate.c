/* Makes a vertex or geometry shader ask for a coarse shading rate wherever the w of its position is
 * not 1, which spares flat overlays such as text. Outputs are undefined after each emitted vertex,
 * so the rate is written for every one. */
#include "ir/capabilities.h"
#include "passes/link/entry.h"
#include "passes/link/stage.h"
#include "passes/lower/invocation.h"
#include "passes/lower/supplied.h"
#include "passes/passes.h"

/* For each of the option's names: the logarithm of the width in two bits, then of the height. */
static const uint8_t rates[] = {0, 1, 4, 5, 6, 9, 10};
enum { W = 3 };

typedef struct forcing {
    burin_module *m;
    burin_ref position, rate;
    uint32_t member; /* Of the position, if that is in a block. */
    burin_supplied coarse;
} forcing;

/* The note that makes the variable, or a member of its block, this built-in; or 0. */
static burin_ref built_in_note(const burin_module *m, burin_ref var, uint32_t built_in)
{
    if (burin_op_of(m, var) != BURIN_OP_VAR)
        return 0;
    if (burin_built_in_of(m, var) == built_in)
        return burin_find_decoration(m, var, BURIN_DECORATION_BUILT_IN);
    burin_for_decorations(
        note, m,
        burin_pointee_of(m, var)) if (burin_op_of(m, note) == BURIN_OP_MEMBER_DECORATE &&
                                      burin_decoration_kind(m, note) == BURIN_DECORATION_BUILT_IN &&
                                      burin_literal_arg(m, note, 3) == built_in) return note;
    return 0;
}

/* False if the shader has no position, or sets a rate of its own. */
static bool find_outputs(forcing *f, burin_ref entry)
{
    const burin_module *m = f->m;
    burin_for_args(var, m, entry) {
        const burin_ref note = built_in_note(m, *var, BURIN_BUILT_IN_POSITION);
        if (built_in_note(m, *var, BURIN_BUILT_IN_PRIMITIVE_SHADING_RATE_KHR))
            return false;
        if (!note || burin_storage_of(m, *var) != BURIN_STORAGE_CLASS_OUTPUT)
            continue;
        burin_ref type = burin_pointee_of(m, *var);
        if (burin_is_member_decoration(m, note)) {
            f->member = burin_literal_arg(m, note, 1);
            type = burin_member_type(m, type, f->member);
        }
        const burin_type_info info = burin_info(m, type);
        if (type && info.kind == BURIN_CLASS_FLOAT && info.rows == W + 1 && !info.columns)
            f->position = *var;
    }
    return f->position;
}

static bool is_of_one_pixel(const burin_module *m, burin_ref var)
{
    switch (burin_built_in_of(m, var)) {
    case BURIN_BUILT_IN_FRAG_COORD:
    case BURIN_BUILT_IN_FRAG_DEPTH:
    case BURIN_BUILT_IN_FRAG_STENCIL_REF_EXT:
    case BURIN_BUILT_IN_SAMPLE_ID:
    case BURIN_BUILT_IN_SAMPLE_POSITION:
    case BURIN_BUILT_IN_SAMPLE_MASK:
    case BURIN_BUILT_IN_FULLY_COVERED_EXT:
        return true;
    default:
        return burin_is_decorated_anywhere(m, var, BURIN_DECORATION_SAMPLE) ||
               burin_is_decorated(m, var, BURIN_DECORATION_INPUT_ATTACHMENT_INDEX);
    }
}

static bool needs_full_rate(const burin_module *fragment)
{
    burin_for_declarations(ref, fragment)
        if (burin_op_of(fragment, ref) == BURIN_OP_VAR && is_of_one_pixel(fragment, ref))
            return true;
    return burin_may_contain(fragment, BURIN_OP_BEGIN_INVOCATION_INTERLOCK_EXT) ||
           burin_may_contain(fragment, BURIN_OP_INTERPOLATE_AT_SAMPLE);
}

/* Without the next stage, that is the user's word. */
static bool feeds_coarse_fragments(const burin_pass_context *c)
{
    const burin_module *consumer = burin_consumer_of(c);
    return !consumer ||
           (c->stage->consumer->kind == BURIN_STAGE_FRAGMENT && !needs_full_rate(consumer));
}

static void write_rate(const forcing *f, burin_ref before)
{
    burin_module *m = f->m;
    const burin_site site = burin_site_before(m, before);
    burin_ref pointer = f->position;
    if (burin_is_aggregate(m, burin_pointee_of(m, pointer)))
        pointer = burin_emit_member_pointer(m, before, pointer, f->member);
    const burin_ref w = burin_site_part(&site, burin_site_load(&site, pointer), W);
    const burin_ref is_flat =
        burin_site_test(&site, BURIN_OP_FEQ, w, burin_float_constant(m, burin_type_of(m, w), 1));
    const burin_ref type = burin_pointee_of(m, f->rate);
    const burin_ref coarse = burin_site_cast(&site, type, burin_read_supplied(&site, f->coarse));
    burin_emit(m, before, BURIN_OP_STORE, 0, f->rate,
               burin_site_select(&site, is_flat, burin_const(m, type, 0), coarse));
}

static bool write_at_emission(void *state, burin_ref ref)
{
    const forcing *f = state;
    const burin_op op = burin_op_of(f->m, ref);
    if (op == BURIN_OP_EMIT_VERTEX || op == BURIN_OP_EMIT_STREAM_VERTEX)
        write_rate(f, ref);
    return true;
}

static void declare_rate(forcing *f, burin_ref entry, burin_ref type)
{
    burin_module *m = f->m;
    f->rate = burin_add_global(m, entry, BURIN_STORAGE_CLASS_OUTPUT, type);
    burin_decorate_with(m, f->rate, BURIN_DECORATION_BUILT_IN,
                        BURIN_BUILT_IN_PRIMITIVE_SHADING_RATE_KHR);
    burin_require_capability(m, BURIN_CAPABILITY_FRAGMENT_SHADING_RATE_KHR);
    burin_require_extension(m, "SPV_KHR_fragment_shading_rate");
}

bool burin_force_shading_rate(burin_pass_context *c,
                              const burin_force_shading_rate_options *options)
{
    burin_module *m = c->m;
    const uint32_t fixed = options->rate;
    if ((fixed != BURIN_OMITTED) ==
        (options->push != BURIN_OMITTED || options->constant != BURIN_OMITTED))
        return burin_pass_needs(c, "one of rate=2x2 or the like, push=OFFSET and constant=ID");
    const bool emits = burin_may_be_stage(m, BURIN_EXECUTION_MODEL_GEOMETRY);
    if (!emits && !burin_may_be_stage(m, BURIN_EXECUTION_MODEL_VERTEX))
        return false;
    const burin_ref entry = burin_only_entry_of(m, emits ? BURIN_EXECUTION_MODEL_GEOMETRY
                                                         : BURIN_EXECUTION_MODEL_VERTEX);
    if (!entry)
        return burin_pass_needs(c, "a module with just one vertex or geometry entry point");
    forcing f = {.m = m};
    if (!find_outputs(&f, entry) || !feeds_coarse_fragments(c))
        return false;
    const burin_ref type = burin_scalar_type(m, BURIN_CLASS_SINT, 32);
    f.coarse = fixed != BURIN_OMITTED
                   ? (burin_supplied){burin_const(m, type, rates[fixed]), 0}
                   : burin_supply(c, entry, type, options->push, options->constant);
    if (!f.coarse.source)
        return false;
    declare_rate(&f, entry, type);
    if (emits)
        return burin_lower_each(m, write_at_emission, &f);
    burin_for_body(ref, m, burin_function_of(m, entry))
        if (burin_op_of(m, ref) == BURIN_OP_RETURN)
            write_rate(&f, ref);
    return true;
}
