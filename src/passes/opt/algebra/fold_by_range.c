/* Value range propagation: folds an integer that can only be zero, and an unsigned comparison with
 * a constant that lies outside the value's range. The rules make much more use of range
 * analysis. */
#include "analysis/pointers.h"
#include "analysis/ranges.h"
#include "ir/rewrite.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/algebra/view.h"
#include "passes/passes.h"

/* True if `high` is constant, and every component of `low` is below it. */
static bool is_below(const burin_module *m, burin_known_bounds known, burin_ref low, burin_ref high)
{
    burin_view limit;
    burin_view_whole(m, high, &limit);
    for (unsigned i = 0; i < limit.count; i++)
        if (limit.source || burin_learn_bounds(m, known, low, i).most >= limit.values[i])
            return false;
    return true;
}

static burin_ref decide(burin_module *m, burin_known_bounds known, burin_ref ref, bool if_less,
                        bool if_greater)
{
    const burin_inst test = *burin_at(m, ref);
    if (is_below(m, known, test.args[0], test.args[1]))
        return burin_const_splat(m, test.type, if_less);
    return is_below(m, known, test.args[1], test.args[0])
               ? burin_const_splat(m, test.type, if_greater)
               : 0;
}

static burin_ref fold(burin_builder *b, burin_ref ref, void *state)
{
    const burin_known_bounds known = *(const burin_known_bounds *)state;
    burin_module *m = b->m;
    if (!burin_is(m, ref, BURIN_HAS_TYPE))
        return 0;
    const burin_op op = burin_op_of(m, ref);
    const burin_type_info info = burin_value_info(m, ref);
    if (info.kind == BURIN_CLASS_FLOAT || !burin_is_viewable(info) ||
        !burin_is_plain_data(m, burin_type_of(m, ref)) || !burin_is_reorderable(m, ref))
        return 0;
    if (op == BURIN_OP_IEQ || op == BURIN_OP_INE)
        return decide(m, known, ref, op == BURIN_OP_INE, op == BURIN_OP_INE);
    if (op == BURIN_OP_ULT || op == BURIN_OP_ULE)
        return decide(m, known, ref, true, false);
    if (op == BURIN_OP_UGT || op == BURIN_OP_UGE)
        return decide(m, known, ref, false, true);
    for (unsigned i = 0; i < info.rows; i++)
        if (!burin_is_integer(info) || burin_learn_bounds(m, known, ref, i).most)
            return 0;
    return burin_const_null(m, burin_type_of(m, ref));
}

bool burin_fold_by_range(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_known_bounds known = {burin_arena_zeroed(m->scratch, m->count, sizeof *known.items),
                                m->count};
    return known.items && burin_replace_each(m, fold, &known, BURIN_INHERIT_NO_FLAGS);
}
