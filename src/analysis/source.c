/* Folds extracts, shuffles, negations and absolute values into an operand's swizzle and
 * modifiers. */
#include "analysis/source.h"

#include "ir/builder.h"

/* Bounds the search, so that a long chain does not take quadratic time. */
enum { MAX_STEPS = 16 };

static bool is_short_vector(const burin_module *m, burin_ref value)
{
    return burin_is_vector(burin_value_info(m, value));
}

/* An undefined component may as well be the first. */
static bool pass_shuffle(const burin_module *m, burin_source *source)
{
    const burin_ref *args = burin_args(m, source->value);
    if (!is_short_vector(m, args[0]) || !is_short_vector(m, args[1]))
        return false;
    const uint32_t split = burin_value_info(m, args[0]).rows;
    burin_source earlier = *source;
    earlier.value = 0;
    for (uint32_t i = 0; i < source->count; i++) {
        const uint32_t component = burin_literal_value(m, args[2 + source->components[i]]);
        earlier.components[i] = 0;
        if (component == BURIN_UNDEFINED_COMPONENT)
            continue;
        if (earlier.value && earlier.value != args[component >= split])
            return false;
        earlier.value = args[component >= split];
        earlier.components[i] = component < split ? component : component - split;
    }
    earlier.value = earlier.value ? earlier.value : args[0];
    earlier.value = burin_resolve(m, earlier.value);
    *source = earlier;
    return true;
}

static bool repeats_scalar(const burin_module *m, burin_ref construct)
{
    burin_for_args(arg, m, construct)
        if (*arg != burin_arg(m, construct, 0))
            return false;
    return burin_is_scalar(burin_value_info(m, burin_arg(m, construct, 0)));
}

static bool step_back(const burin_module *m, burin_source *source, bool with_modifiers)
{
    const burin_ref ref = source->value;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_SHUFFLE)
        return pass_shuffle(m, source);
    if (with_modifiers && (op == BURIN_OP_FNEG || op == BURIN_OP_FABS)) {
        source->is_negated ^= op == BURIN_OP_FNEG && !source->is_absolute;
        source->is_absolute |= op == BURIN_OP_FABS;
    } else if ((op == BURIN_OP_EXTRACT && burin_arg_count(m, ref) == 2 &&
                is_short_vector(m, burin_arg(m, ref, 0))) ||
               (op == BURIN_OP_CONSTRUCT && repeats_scalar(m, ref))) {
        for (uint32_t i = 0; i < source->count; i++)
            source->components[i] = op == BURIN_OP_EXTRACT ? burin_literal_arg(m, ref, 1) : 0;
    } else {
        return false;
    }
    source->value = burin_resolve(m, burin_arg(m, ref, 0));
    return true;
}

burin_source burin_read_source(const burin_module *m, burin_ref operand, bool with_modifiers)
{
    const burin_type_info info = burin_value_info(m, operand);
    burin_source source = {operand, info.columns ? 0 : info.rows, {0, 1, 2, 3}, false, false};
    unsigned steps = 0;
    while (source.count && steps < MAX_STEPS && step_back(m, &source, with_modifiers))
        steps++;
    return source;
}

burin_ref burin_build_swizzled_source(burin_module *m, burin_ref before, const burin_source *source)
{
    const burin_type_info info = burin_value_info(m, source->value);
    bool is_whole = source->count == info.rows;
    for (uint32_t i = 0; i < source->count; i++)
        is_whole &= source->components[i] == i;
    if (is_whole)
        return source->value;
    burin_builder b = burin_builder_before(m, before);
    if (burin_is_vector(info))
        return burin_swizzle(&b, source->value, source->components, source->count);
    const burin_ref type = burin_vector_type(m, burin_type_of(m, source->value), source->count);
    const burin_ref repeat = burin_build(&b, BURIN_OP_CONSTRUCT, type);
    for (uint32_t i = 0; i < source->count; i++)
        burin_append(m, repeat, source->value);
    return repeat;
}
