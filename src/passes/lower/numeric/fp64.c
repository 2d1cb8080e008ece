/* Double lowering: operations on doubles of the chosen classes become those of
 * expansions/fp64.expansions. In soft mode all become 64-bit integer code, the longer ones as
 * calls, and then the type goes. */
#include "ir/capabilities.h"
#include "passes/driver_hooks.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

/* The first two of BURIN_FLOAT64_CLASS_NAMES, which share an expansion. */
enum { RECIPROCAL = 1 << 0, DIVIDE = 1 << 1 };

typedef struct lowering {
    burin_expander expander;
    uint32_t classes;
    bool is_soft;
} lowering;

static const burin_expansion *choose_expansion(const lowering *self, burin_ref ref)
{
    burin_module *m = self->expander.m;
    const burin_expansion *expansion =
        self->is_soft ? burin_find_expansion(m, burin_soft_expansions, ref) : NULL;
    if (expansion)
        return expansion;
    expansion = burin_find_expansion(m, burin_fp64_expansions, ref);
    if (!expansion || self->is_soft)
        return expansion;
    const bool is_chosen =
        burin_is_reciprocal(m, ref)
            ? self->classes & (RECIPROCAL | DIVIDE)
            : burin_expansion_is_in(expansion, BURIN_FLOAT64_CLASS_NAMES, self->classes);
    return is_chosen ? expansion : NULL;
}

/* Goes by way of a float, so that the instruction stays, and its rounding mode with it. */
static burin_ref narrow_by_float(burin_expander *expander, burin_builder *b, burin_ref ref)
{
    const burin_ref wide = burin_arg(expander->m, ref, 0);
    burin_set_arg(expander->m, ref, 0,
                  burin_build_expansion(expander, b, &burin_expansion_rounded_to_odd, &wide));
    return ref;
}

static burin_ref lower(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    lowering *self = state;
    const burin_op op = burin_op_of(m, ref);
    if (!(burin_widths_at(m, ref) & BURIN_DOUBLE))
        return 0;
    if (!burin_is_arithmetic(op))
        return self->is_soft
                   ? burin_split_subgroup_operation(self->expander.c, b, ref, BURIN_DOUBLE)
                   : 0;
    if (self->is_soft && op == BURIN_OP_F2F && burin_value_info(m, ref).bits < 32)
        return narrow_by_float(&self->expander, b, ref);
    const burin_expansion *expansion = choose_expansion(self, ref);
    if (expansion && !self->is_soft && !burin_may_lower(self->expander.c, "lower-fp64", ref))
        return 0;
    if (expansion && self->is_soft)
        burin_require_capability(m, BURIN_CAPABILITY_INT64);
    return expansion ? burin_expand_instruction(&self->expander, b, expansion, ref) : 0;
}

/* An operation that has no expansion is first scalarized into operations that have one. */
static unsigned max_components(const burin_module *m, burin_ref ref)
{
    return burin_widths_at(m, ref) & BURIN_DOUBLE &&
           !burin_find_expansion(m, burin_soft_expansions, ref);
}

bool burin_lower_fp64(burin_pass_context *c, const burin_lower_fp64_options *options)
{
    burin_module *m = c->m;

    lowering self = {
        .expander = {.c = c, .m = m}, .classes = options->operations, .is_soft = options->soft};
    if (!(self.classes || self.is_soft) || !(burin_widths_in(m) & BURIN_DOUBLE))
        return self.is_soft && burin_remove_types(c, BURIN_DOUBLE);
    if (!burin_require_default_rounding(c, BURIN_DOUBLE))
        return false;
    bool changed = burin_expand_internal_at(c, BURIN_DOUBLE);
    if (self.is_soft) {
        changed |= burin_prepare_operands(c, BURIN_DOUBLE);
        changed |= burin_scalarize_where(c, max_components);
    }
    changed |= burin_replace_each(m, lower, &self, BURIN_LEGALIZE);
    if (changed && !burin_failed(m))
        burin_dce(c);
    return (self.is_soft && burin_remove_types(c, BURIN_DOUBLE)) || changed;
}
