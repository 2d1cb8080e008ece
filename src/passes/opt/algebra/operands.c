/* Redundant cast and splat elimination: removes those that front ends add beyond what any consumer
 * needs. Patterns look through both, so this cannot be a rule. */
#include "passes/opt/algebra/algebra.h"
#include "passes/opt/algebra/signedness.h"

/* At reduced precision, signedness says how the upper bits are filled. */
static bool may_change_signs(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_is(m, ref, BURIN_COMPONENTWISE) && burin_op_table[op].signature &&
           op != BURIN_OP_LDEXP && !burin_has_flag(m, ref, BURIN_RELAXED);
}

static bool may_give_either_sign(const burin_pass_context *c, burin_ref ref)
{
    const burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_signedness signs = burin_required_signedness(c->target, op);
    return may_change_signs(m, ref) && signs.result == BURIN_ANY_SIGN &&
           signs.operands == BURIN_ANY_SIGN && op != BURIN_OP_F2S;
}

static bool takes_either_sign(const burin_pass_context *c, burin_ref ref, unsigned index)
{
    const burin_module *m = c->m;
    const burin_signedness signs = burin_required_signedness(c->target, burin_op_of(m, ref));
    return may_change_signs(m, ref) &&
           burin_operand_sign(signs, index, burin_value_info(m, ref).kind) == BURIN_ANY_SIGN;
}

static burin_ref set_operand(const burin_walk *w, burin_ref ref, uint32_t index, burin_ref value)
{
    burin_count_operand_change(w, burin_arg(w->m, ref, index), value);
    burin_set_arg(w->m, ref, index, value);
    return ref;
}

static burin_ref splat_of(const burin_module *m, burin_ref value)
{
    if (burin_op_of(m, value) != BURIN_OP_CONSTRUCT)
        return 0;
    const burin_ref first = burin_arg(m, value, 0);
    if (!burin_is_vector(burin_value_info(m, value)) ||
        !burin_is_scalar(burin_value_info(m, first)))
        return 0;
    burin_for_args(arg, m, value)
        if (*arg != first)
            return 0;
    return first;
}

static burin_ref scale_by_scalar(const burin_walk *w, burin_ref product)
{
    burin_module *m = w->m;
    const burin_inst old = *burin_at(m, product);
    const uint32_t side = splat_of(m, old.args[1]) ? 1 : 0;
    const burin_ref factor = splat_of(m, old.args[side]);
    if (!factor || burin_value_info(m, product).kind != BURIN_CLASS_FLOAT)
        return 0;
    burin_morph(m, product, BURIN_OP_VECTOR_TIMES_SCALAR);
    burin_append(m, product, old.args[!side]);
    burin_append(m, product, old.args[side]);
    return set_operand(w, product, 1, factor);
}

/* Folds a cast into an operation that may have either signedness, if the cast is its only use.
 * Equal marks mean the same basic block, so the operation cannot move into a loop. */
static burin_ref absorb_cast(burin_walk *w, burin_algebra *algebra, burin_ref cast)
{
    burin_module *m = w->m;
    const burin_ref source = burin_arg(m, cast, 0);
    if (!burin_only_changes_sign(m, cast) || !may_give_either_sign(w->c, source) ||
        burin_at(m, source)->decorations || burin_has_flag(m, cast, BURIN_RELAXED) ||
        burin_at(m, source)->mark != burin_at(m, cast)->mark || !burin_has_counts(w, algebra) ||
        burin_uses_of(algebra, source) != 1)
        return 0;
    burin_morph(m, cast, burin_op_of(m, source));
    burin_append_from(m, cast, source, 0);
    return cast;
}

static burin_ref shorten_casts(burin_walk *w, burin_algebra *algebra, burin_ref cast)
{
    burin_module *m = w->m;
    const burin_ref source = burin_arg(m, cast, 0);
    if (burin_type_of(m, source) == burin_type_of(m, cast))
        return source;
    if (burin_op_of(m, source) != BURIN_OP_BITCAST)
        return absorb_cast(w, algebra, cast);
    const burin_type_info from = burin_value_info(m, burin_arg(m, source, 0));
    const unsigned rows = burin_value_info(m, cast).rows;
    if (!burin_is_viewable(from) || (from.rows % rows && rows % from.rows))
        return 0;
    /* GLSL regroups bits only between a few types, and SPIRV-Cross drops any other such cast. */
    if (from.rows != rows && !w->c->target->machine)
        return 0;
    return set_operand(w, cast, 0, burin_arg(m, source, 0));
}

burin_ref burin_tidy_operands(burin_walk *w, burin_algebra *algebra, burin_ref ref)
{
    burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_BITCAST)
        return shorten_casts(w, algebra, ref);
    if (op == BURIN_OP_FMUL && burin_is_vector(burin_value_info(m, ref)))
        return scale_by_scalar(w, ref);
    if (op == BURIN_OP_SELECT && burin_selects_on_scalars(m)) {
        const burin_ref condition = splat_of(m, burin_arg(m, ref, 0));
        return condition ? set_operand(w, ref, 0, condition) : 0;
    }
    if (!burin_may_contain(m, BURIN_OP_BITCAST) || !burin_is(m, ref, BURIN_COMPONENTWISE))
        return 0;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        if (burin_only_changes_sign(m, burin_arg(m, ref, i)) && takes_either_sign(w->c, ref, i))
            return set_operand(w, ref, i, burin_arg(m, burin_arg(m, ref, i), 0));
    return 0;
}
