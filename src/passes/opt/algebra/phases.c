/* The passes that each run one phase of the rewrite rules to a fixed point. */
#include "ir/ops_seen.h"
#include "ir/pass_options.h"
#include "passes/opt/algebra/algebra.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/passes.h"

/* A rewrite can leave a value with one use, and so allow another further up. */
enum { MAX_ROUNDS = 8 };

static burin_algebra for_target(const burin_pass_context *c, burin_phase phase)
{
    return (burin_algebra){.phase = phase, .features = c->target->features};
}

static bool run_phase(burin_pass_context *c, unsigned sub_passes, burin_algebra algebra)
{
    burin_module *m = c->m;
    unsigned round = 0;
    for (; round < MAX_ROUNDS && burin_walk_with_rules(c, sub_passes, algebra); round++)
        if (!burin_failed(m))
            burin_dce(c);
    return round > 0;
}

bool burin_simplify_with_rules(burin_pass_context *c, const burin_simplify_options *options)
{
    const unsigned skipped =
        (options->cse ? 0 : BURIN_CSE) | (options->memory ? 0 : BURIN_MEMORY_SUB_PASSES);
    const unsigned added = c->target->machine ? BURIN_OPPOSITE_CONDITIONS : 0;
    return burin_walk_with_rules(c, (BURIN_ALL_SUB_PASSES & ~skipped) | added,
                                 for_target(c, BURIN_PHASE_EARLY));
}

bool burin_algebraic(burin_pass_context *c)
{
    return run_phase(c, 0, for_target(c, BURIN_PHASE_EARLY));
}

bool burin_algebraic_before_fma(burin_pass_context *c,
                                const burin_algebraic_before_fma_options *options)
{
    const burin_algebra algebra = for_target(c, BURIN_PHASE_BEFORE_FMA);
    return options->repeat ? run_phase(c, 0, algebra) : burin_walk_with_rules(c, 0, algebra);
}

bool burin_algebraic_late(burin_pass_context *c, const burin_algebraic_late_options *options)
{
    burin_module *m = c->m;
    const burin_algebra algebra = for_target(c, BURIN_PHASE_LATE);
    const unsigned sub_passes = options->values ? BURIN_VALUE_SUB_PASSES : 0;
    const bool changed = options->repeat ? run_phase(c, sub_passes, algebra)
                                         : burin_walk_with_rules(c, sub_passes, algebra);
    const bool keeps_high_products = c->target->features & BURIN_FEATURE_BIT(MUL_HIGH);
    return (!keeps_high_products && burin_expand_high_products(m)) || changed;
}

bool burin_distribute_source_mods(burin_pass_context *c)
{
    return run_phase(c, 0, for_target(c, BURIN_PHASE_SOURCE_MODS));
}

/* GVN shares `1 - t` among the interpolations that have the same weight. An expansion keeps
 * every operand and holds no fmix, so one walk leaves nothing to do. */
bool burin_lower_flrp(burin_pass_context *c, const burin_lower_flrp_options *options)
{
    burin_module *m = c->m;
    burin_algebra algebra = for_target(c, BURIN_PHASE_FLRP);
    algebra.skipped_widths = (uint8_t) ~(16 * options->bits);
    return burin_may_contain(m, BURIN_OP_FMIX) && burin_walk_with_rules(c, BURIN_CSE, algebra);
}

bool burin_is_internal_arithmetic(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_INTERNAL_ARITHMETIC;
}

bool burin_may_have_internal_arithmetic(const burin_module *m)
{
    return burin_may_contain_category(m, BURIN_CATEGORY_INTERNAL_ARITHMETIC);
}

void burin_expand_internal_arithmetic(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (burin_failed(m) || !burin_may_have_internal_arithmetic(m))
        return;
    burin_expand_high_products(m);
    burin_walk_with_rules(c, 0, (burin_algebra){.phase = BURIN_PHASE_EXPAND});
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_is_internal_arithmetic(burin_op_of(m, ref)))
                burin_fail_unsupported(
                    m,
                    "%s cannot be written as SPIR-V with these types, decorations and "
                    "capabilities",
                    burin_op_name(m, ref));
}
