/* The passes that are one phase of the rules. */
#include "ir/pass_options.h"
#include "passes/opt/algebra/algebra.h"
#include "passes/opt/algebra/passes.h"
#include "passes/opt/passes.h"

/* The rows of ops.def that SPIR-V lacks stand together. */
#define FIRST_OWN_ARITHMETIC BURIN_OP_MIN_NUM
#define LAST_OWN_ARITHMETIC BURIN_OP_USSUB4X8

/* A rewrite can leave a value with one use, and so allow another further up. */
enum { MAX_ROUNDS = 8 };

static burin_algebra for_target(const burin_module *m, burin_phase phase)
{
    return (burin_algebra){.phase = phase, .features = burin_features_of(m)};
}

static bool run_phase(burin_module *m, unsigned ingredients, burin_algebra algebra)
{
    unsigned round = 0;
    for (; round < MAX_ROUNDS && burin_walk_with_rules(m, ingredients, algebra); round++)
        if (!burin_failed(m))
            burin_dce(m);
    return round > 0;
}

bool burin_simplify_with_rules(burin_module *m)
{
    return burin_walk_with_rules(m, BURIN_ALL_SUB_PASSES, for_target(m, BURIN_PHASE_EARLY));
}

bool burin_algebraic(burin_module *m)
{
    return run_phase(m, 0, for_target(m, BURIN_PHASE_EARLY));
}

bool burin_algebraic_before_fma(burin_module *m)
{
    return run_phase(m, 0, for_target(m, BURIN_PHASE_BEFORE_FMA));
}

bool burin_algebraic_late(burin_module *m)
{
    const bool changed = run_phase(m, 0, for_target(m, BURIN_PHASE_LATE));
    const bool keeps_high_products = burin_features_of(m) & BURIN_FEATURE_BIT(MUL_HIGH);
    return (!keeps_high_products && burin_expand_high_products(m)) || changed;
}

bool burin_distribute_source_mods(burin_module *m)
{
    return run_phase(m, 0, for_target(m, BURIN_PHASE_SOURCE_MODS));
}

/* Numbering values shares `1 - t` among the interpolations that have one weight. */
bool burin_lower_flrp(burin_module *m)
{
    burin_algebra algebra = for_target(m, BURIN_PHASE_FLRP);
    algebra.skipped_widths = (uint8_t) ~(16 * burin_pass_option(m, "bits", 1 | 2 | 4));
    return burin_may_contain(m, BURIN_OP_FMIX) && run_phase(m, BURIN_CSE, algebra);
}

bool burin_is_internal_arithmetic(burin_op op)
{
    return op >= FIRST_OWN_ARITHMETIC && op <= LAST_OWN_ARITHMETIC;
}

bool burin_may_have_internal_arithmetic(const burin_module *m)
{
    return burin_may_contain_any(m, FIRST_OWN_ARITHMETIC, LAST_OWN_ARITHMETIC);
}

void burin_expand_internal_arithmetic(burin_module *m)
{
    if (burin_failed(m) || !burin_may_have_internal_arithmetic(m))
        return;
    burin_expand_high_products(m);
    burin_walk_with_rules(m, 0, (burin_algebra){.phase = BURIN_PHASE_EXPAND});
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_is_internal_arithmetic(burin_op_of(m, ref)))
                burin_fail_unsupported(
                    m,
                    "%s cannot be written as SPIR-V with these types, decorations and "
                    "capabilities",
                    burin_op_name(m, ref));
}
