/* Int64 lowering: 64-bit integer operations of the chosen classes become those of
 * expansions/int64.expansions. With all classes, the type goes too, and a pair of words takes its
 * place. */
#include "passes/driver_hooks.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"
#include "passes/passes.h"

/* The last two of BURIN_INT64_CLASS_NAMES, which have no expansions. */
enum { SUBGROUP = 1 << 10, MOVE = 1 << 11, ALL_CLASSES = 2 * MOVE - 1 };

typedef struct lowering {
    burin_expander expander;
    uint32_t classes;
} lowering;

static burin_ref lower(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    lowering *self = state;
    if (!(burin_widths_at(m, ref) & BURIN_INT64))
        return 0;
    if (!burin_is_arithmetic(burin_op_of(m, ref)))
        return self->classes & SUBGROUP
                   ? burin_split_subgroup_operation(self->expander.c, b, ref, BURIN_INT64)
                   : 0;
    const burin_expansion *expansion = burin_find_expansion(m, burin_int64_expansions, ref);
    if (!expansion || (self->classes != ALL_CLASSES &&
                       (!burin_expansion_is_in(expansion, BURIN_INT64_CLASS_NAMES, self->classes) ||
                        !burin_may_lower(self->expander.c, "lower-int64", ref))))
        return 0;
    return burin_expand_instruction(&self->expander, b, expansion, ref);
}

static uint32_t chosen_classes(uint32_t classes)
{
    /* What cannot be moved cannot be computed with. */
    return classes & MOVE ? ALL_CLASSES : classes;
}

bool burin_lower_int64(burin_pass_context *c, const burin_lower_int64_options *options)
{
    burin_module *m = c->m;
    lowering self = {.expander = {.c = c, .m = m}, .classes = chosen_classes(options->operations)};
    bool changed = false;
    if (self.classes && burin_widths_in(m) & BURIN_INT64) {
        changed = self.classes & MOVE && burin_prepare_operands(c, BURIN_INT64);
        changed |= burin_expand_internal_at(c, BURIN_INT64);
        changed |= burin_replace_each(m, lower, &self, BURIN_LEGALIZE);
    }
    if (changed && !burin_failed(m))
        burin_dce(c);
    return (self.classes & MOVE && burin_remove_types(c, BURIN_INT64)) || changed;
}
