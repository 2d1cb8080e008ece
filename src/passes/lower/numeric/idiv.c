/* Integer division lowering: signed division and remainders become unsigned division, and that
 * becomes float arithmetic with as much correction as its width needs. expansions/idiv.expansions
 * shows why each is exact. */
#include "ir/capabilities.h"
#include "passes/driver_hooks.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/passes.h"

#include <string.h>

typedef struct lowering {
    burin_expander expander;
    bool uses_halves;
} lowering;

static const char *class_for(const burin_module *m, burin_ref ref, bool uses_halves)
{
    const unsigned bits = burin_value_info(m, ref).bits;
    if (burin_op_of(m, ref) != BURIN_OP_UDIV || bits > 16)
        return "to_32";
    return bits == 8 && uses_halves ? "to_8_in_halves" : "to_16";
}

static burin_ref lower(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    lowering *self = state;
    if (burin_value_info(m, ref).bits > 32 || !burin_may_lower(self->expander.c, "lower-idiv", ref))
        return 0;
    const burin_expansion *expansion = burin_find_expansion(m, burin_idiv_expansions, ref);
    while (expansion && strcmp(expansion->name, class_for(m, ref, self->uses_halves)) != 0)
        expansion = burin_find_expansion(m, expansion + 1, ref);
    if (expansion && strcmp(expansion->name, "to_8_in_halves") == 0)
        burin_require_capability(m, BURIN_CAPABILITY_FLOAT16);
    return expansion ? burin_expand_instruction(&self->expander, b, expansion, ref) : 0;
}

bool burin_lower_idiv(burin_pass_context *c, const burin_lower_idiv_options *options)
{
    burin_module *m = c->m;
    return burin_replace_each_of(
        m, BURIN_CATEGORY_INTEGER_DIVISION, lower,
        &(lowering){.expander = {.c = c, .m = m}, .uses_halves = options->halves}, BURIN_LEGALIZE);
}
