/* Operations on doubles of the chosen classes become those of expansions/fp64.expansions. In soft
 * mode all become 64-bit integer code, the longer ones as calls, and then the type goes. */
#include "ir/capabilities.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"
#include "passes/lower/scalarize.h"
#include "passes/opt/parts.h"

/* The first two of BURIN_FLOAT64_CLASS_NAMES, which share a recipe. */
enum { RECIPROCAL = 1 << 0, DIVIDE = 1 << 1 };
#define ONE UINT64_C(0x3ff0000000000000)

typedef struct lowering {
    burin_expander cook;
    uint32_t classes;
    bool is_soft;
} lowering;

static bool is_reciprocal(burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_FDIV &&
           burin_arg(m, ref, 0) == burin_repeated_const(m, burin_type_of(m, ref), ONE);
}

static const burin_expansion *recipe_for(const lowering *self, burin_ref ref)
{
    burin_module *m = self->cook.m;
    const burin_expansion *recipe =
        self->is_soft ? burin_find_expansion(m, burin_soft_expansions, ref) : NULL;
    if (recipe)
        return recipe;
    recipe = burin_find_expansion(m, burin_fp64_expansions, ref);
    if (!recipe || self->is_soft)
        return recipe;
    const bool is_chosen =
        is_reciprocal(m, ref)
            ? self->classes & (RECIPROCAL | DIVIDE)
            : burin_expansion_is_in(recipe, BURIN_FLOAT64_CLASS_NAMES, self->classes);
    return is_chosen ? recipe : NULL;
}

/* Goes by way of a float, so that the instruction stays, and its rounding mode with it. */
static burin_ref narrow_by_float(burin_expander *cook, burin_ref ref)
{
    const burin_ref wide = burin_arg(cook->m, ref, 0);
    burin_set_arg(cook->m, ref, 0,
                  burin_emit_expansion(cook, &burin_expansion_rounded_to_odd, ref, &wide));
    return ref;
}

static burin_ref lower(burin_pass_context *c, burin_ref ref, void *state)
{
    burin_module *m = c->m;
    lowering *self = state;
    const burin_op op = burin_op_of(m, ref);
    if (!(burin_widths_at(m, ref) & BURIN_DOUBLE))
        return 0;
    if (!burin_is_arithmetic(op))
        return self->is_soft ? burin_split_subgroup_operation(c, ref, &(unsigned){BURIN_DOUBLE})
                             : 0;
    if (self->is_soft && op == BURIN_OP_F2F && burin_value_info(m, ref).bits < 32)
        return narrow_by_float(&self->cook, ref);
    const burin_expansion *recipe = recipe_for(self, ref);
    if (recipe && self->is_soft)
        burin_require_capability(m, BURIN_CAPABILITY_INT64);
    return recipe ? burin_expand_instruction(&self->cook, recipe, ref) : 0;
}

/* What has no recipe is made of operations that have. */
static unsigned lanes_for(const burin_module *m, burin_ref ref)
{
    return burin_widths_at(m, ref) & BURIN_DOUBLE &&
           !burin_find_expansion(m, burin_soft_expansions, ref);
}

bool burin_lower_fp64(burin_pass_context *c, const burin_lower_fp64_options *options)
{
    burin_module *m = c->m;

    lowering self = {
        .cook = {.c = c, .m = m}, .classes = options->operations, .is_soft = options->soft};
    if (!(self.classes || self.is_soft) || !(burin_widths_in(m) & BURIN_DOUBLE))
        return self.is_soft && burin_remove_widths(c, BURIN_DOUBLE);
    if (!burin_rounds_as_usual(c, BURIN_DOUBLE))
        return false;
    bool changed = burin_expand_internal_at(c, BURIN_DOUBLE);
    if (self.is_soft) {
        changed |= burin_prepare_operands(c, BURIN_DOUBLE);
        changed |= burin_scalarize_where(c, lanes_for);
    }
    changed |= burin_rewrite_all(c, lower, &self);
    if (changed && !burin_failed(m))
        burin_dce(c);
    return (self.is_soft && burin_remove_widths(c, BURIN_DOUBLE)) || changed;
}
