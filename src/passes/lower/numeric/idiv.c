/* Signed division and remainders become unsigned division, and that becomes float arithmetic with
 * as much correction as its width needs. expansions/idiv.expansions shows why each is exact. */
#include "ir/capabilities.h"
#include "passes/lower/numeric/expansions.h"

#include <string.h>

static const char *class_for(const burin_module *m, burin_ref ref)
{
    const unsigned bits = burin_value_info(m, ref).bits;
    if (burin_op_of(m, ref) != BURIN_OP_UDIV || bits > 16)
        return "to_32";
    return bits == 8 && burin_pass_option(m, "halves", false) ? "to_8_in_halves" : "to_16";
}

static burin_ref lower(burin_module *m, burin_ref ref, void *cook)
{
    const burin_op op = burin_op_of(m, ref);
    if (op < BURIN_OP_UDIV || op > BURIN_OP_SMOD || burin_value_info(m, ref).bits > 32)
        return 0;
    const burin_expansion *recipe = burin_find_expansion(m, burin_idiv_expansions, ref);
    while (recipe && strcmp(recipe->name, class_for(m, ref)) != 0)
        recipe = burin_find_expansion(m, recipe + 1, ref);
    if (recipe && strcmp(recipe->name, "to_8_in_halves") == 0)
        burin_require_capability(m, BURIN_CAPABILITY_FLOAT16);
    return recipe ? burin_expand_instruction(cook, recipe, ref) : 0;
}

bool burin_lower_idiv(burin_module *m)
{
    return burin_may_contain_any(m, BURIN_OP_UDIV, BURIN_OP_SMOD) &&
           burin_rewrite_all(m, lower, &(burin_expander){.m = m});
}
