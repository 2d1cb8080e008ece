/* Forced variable-rate shading: makes a vertex or geometry shader ask for a coarse shading rate
 * wherever the w of its position is not 1, which spares flat overlays such as text. Outputs are
 * undefined after each emitted vertex, so the rate is written for every one. */
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "passes/link/stage.h"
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

/* Returns the decoration that makes the variable, or a member of its block, this built-in; or 0. */
static burin_ref find_built_in_decoration(const burin_module *m, burin_ref var, uint32_t built_in)
{
    if (burin_op_of(m, var) != BURIN_OP_VAR)
        return 0;
    if (burin_built_in_of(m, var) == built_in)
        return burin_find_decoration(m, var, BURIN_DECORATION_BUILT_IN);
    burin_for_decorations(decoration, m, burin_pointee_of(m, var))
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_DECORATE &&
            burin_decoration_kind(m, decoration) == BURIN_DECORATION_BUILT_IN &&
            burin_literal_arg(m, decoration, 3) == built_in)
            return decoration;
    return 0;
}

/* False if the shader has no position, or sets a rate of its own. */
static bool find_outputs(forcing *f, burin_ref entry)
{
    const burin_module *m = f->m;
    burin_for_args(var, m, entry) {
        const burin_ref decoration = find_built_in_decoration(m, *var, BURIN_BUILT_IN_POSITION);
        if (find_built_in_decoration(m, *var, BURIN_BUILT_IN_PRIMITIVE_SHADING_RATE_KHR))
            return false;
        if (!decoration || burin_storage_of(m, *var) != BURIN_STORAGE_CLASS_OUTPUT)
            continue;
        burin_ref type = burin_pointee_of(m, *var);
        if (burin_is_member_decoration(m, decoration)) {
            f->member = burin_literal_arg(m, decoration, 1);
            type = burin_member_type(m, type, f->member);
        }
        const burin_type_info info = burin_info(m, type);
        if (type && info.kind == BURIN_CLASS_FLOAT && info.rows == W + 1 && !info.columns)
            f->position = *var;
    }
    return f->position;
}

static bool needs_pixel_rate(const burin_module *m, burin_ref var)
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
        if (burin_op_of(fragment, ref) == BURIN_OP_VAR && needs_pixel_rate(fragment, ref))
            return true;
    return burin_may_contain(fragment, BURIN_OP_BEGIN_INVOCATION_INTERLOCK_EXT) ||
           burin_may_contain(fragment, BURIN_OP_INTERPOLATE_AT_SAMPLE);
}

/* Without the next stage to check, the user is trusted. */
static bool feeds_coarse_fragments(const burin_pass_context *c)
{
    const burin_module *consumer = burin_consumer_of(c);
    return !consumer ||
           (c->stage->consumer->kind == BURIN_STAGE_FRAGMENT && !needs_full_rate(consumer));
}

static void write_rate(const forcing *f, burin_builder *b)
{
    burin_module *m = f->m;
    burin_ref pointer = f->position;
    if (burin_is_aggregate(m, burin_pointee_of(m, pointer)))
        pointer = burin_deref_member(b, pointer, f->member);
    const burin_ref w = burin_extract(b, burin_load(b, pointer), W);
    const burin_ref is_flat = burin_feq(b, w, burin_float_like(b, w, 1));
    const burin_ref type = burin_pointee_of(m, f->rate);
    const burin_ref coarse = burin_cast(b, type, burin_read_supplied(b, f->coarse));
    burin_store(b, f->rate, burin_select(b, is_flat, burin_const(m, type, 0), coarse));
}

static void declare_rate(forcing *f, burin_ref entry, burin_ref type)
{
    burin_module *m = f->m;
    f->rate = burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_OUTPUT, type);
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
    const burin_ref entry = burin_single_entry_point(m, emits ? BURIN_EXECUTION_MODEL_GEOMETRY
                                                              : BURIN_EXECUTION_MODEL_VERTEX);
    if (!entry)
        return burin_pass_needs(c, "a module with just one vertex or geometry entry point");
    forcing f = {.m = m};
    if (!find_outputs(&f, entry) || !feeds_coarse_fragments(c))
        return false;
    const burin_ref type = burin_sint_type(m, 32, 1);
    f.coarse = fixed != BURIN_OMITTED
                   ? (burin_supplied){burin_const(m, type, rates[fixed]), 0}
                   : burin_supply(c, entry, type, options->push, options->constant);
    if (!f.coarse.source)
        return false;
    declare_rate(&f, entry, type);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            burin_builder b = burin_builder_before(m, ref);
            if (emits ? op == BURIN_OP_EMIT_VERTEX || op == BURIN_OP_EMIT_STREAM_VERTEX
                      : op == BURIN_OP_RETURN && func == burin_entry_function(m, entry))
                write_rate(&f, &b);
        }
    return true;
}
