/* 64-bit integer operations of the chosen classes become those of expansions/int64.expansions. With
 * all classes, the type goes too, and a pair of words takes its place. */
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"
#include "passes/opt/passes.h"

/* The last two of BURIN_INT64_CLASS_NAMES, which have no recipes. */
enum { SUBGROUP = 1 << 10, MOVE = 1 << 11, ALL_CLASSES = 2 * MOVE - 1 };

typedef struct lowering {
    burin_expander cook;
    uint32_t classes;
} lowering;

static burin_ref lower(burin_module *m, burin_ref ref, void *state)
{
    lowering *self = state;
    if (!(burin_widths_at(m, ref) & BURIN_INT64))
        return 0;
    if (!burin_is_arithmetic(burin_op_of(m, ref)))
        return self->classes & SUBGROUP
                   ? burin_split_subgroup_operation(m, ref, &(unsigned){BURIN_INT64})
                   : 0;
    const burin_expansion *recipe = burin_find_expansion(m, burin_int64_expansions, ref);
    if (!recipe || (self->classes != ALL_CLASSES &&
                    !burin_expansion_is_in(recipe, BURIN_INT64_CLASS_NAMES, self->classes)))
        return 0;
    return burin_expand_instruction(&self->cook, recipe, ref);
}

static uint32_t chosen_classes(const burin_module *m)
{
    const bool has_the_type = m->target && !(burin_lacking_widths(m->target) & BURIN_INT64);
    const uint32_t classes =
        burin_pass_option(m, "operations", has_the_type ? m->target->lacks_int64 : ALL_CLASSES);
    /* What cannot be moved cannot be computed with. */
    return classes & MOVE ? ALL_CLASSES : classes;
}

bool burin_lower_int64(burin_module *m)
{
    lowering self = {.cook = {.m = m}, .classes = chosen_classes(m)};
    bool changed = false;
    if (self.classes && burin_widths_in(m) & BURIN_INT64) {
        changed = self.classes & MOVE && burin_prepare_operands(m, BURIN_INT64);
        changed |= burin_expand_internal_at(m, BURIN_INT64);
        changed |= burin_rewrite_all(m, lower, &self);
    }
    if (changed && !burin_failed(m))
        burin_dce(m);
    return (self.classes & MOVE && burin_remove_widths(m, BURIN_INT64)) || changed;
}
