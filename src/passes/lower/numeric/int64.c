/* 64-bit integer operations of the chosen classes become those of expansions/int64.expansions. With
 * all classes, the type goes too, and a pair of words takes its place. */
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"
#include "passes/opt/parts.h"

/* The last two of BURIN_INT64_CLASS_NAMES, which have no recipes. */
enum { SUBGROUP = 1 << 10, MOVE = 1 << 11, ALL_CLASSES = 2 * MOVE - 1 };

typedef struct lowering {
    burin_expander cook;
    uint32_t classes;
} lowering;

static burin_ref lower(burin_pass_context *c, burin_ref ref, void *state)
{
    burin_module *m = c->m;
    lowering *self = state;
    if (!(burin_widths_at(m, ref) & BURIN_INT64))
        return 0;
    if (!burin_is_arithmetic(burin_op_of(m, ref)))
        return self->classes & SUBGROUP
                   ? burin_split_subgroup_operation(c, ref, &(unsigned){BURIN_INT64})
                   : 0;
    const burin_expansion *recipe = burin_find_expansion(m, burin_int64_expansions, ref);
    if (!recipe || (self->classes != ALL_CLASSES &&
                    !burin_expansion_is_in(recipe, BURIN_INT64_CLASS_NAMES, self->classes)))
        return 0;
    return burin_expand_instruction(&self->cook, recipe, ref);
}

static uint32_t chosen_classes(uint32_t classes)
{
    /* What cannot be moved cannot be computed with. */
    return classes & MOVE ? ALL_CLASSES : classes;
}

bool burin_lower_int64(burin_pass_context *c, const burin_lower_int64_options *options)
{
    burin_module *m = c->m;
    lowering self = {.cook = {.c = c, .m = m}, .classes = chosen_classes(options->operations)};
    bool changed = false;
    if (self.classes && burin_widths_in(m) & BURIN_INT64) {
        changed = self.classes & MOVE && burin_prepare_operands(c, BURIN_INT64);
        changed |= burin_expand_internal_at(c, BURIN_INT64);
        changed |= burin_rewrite_all(c, lower, &self);
    }
    if (changed && !burin_failed(m))
        burin_dce(c);
    return (self.classes & MOVE && burin_remove_widths(c, BURIN_INT64)) || changed;
}
