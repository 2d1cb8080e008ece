/* Makes variants of a shader that come to the same code come to the same bytes, so that a build can
 * store and compile them once. */
#include "passes/opt/algebra/algebra.h"
#include "pipeline/registry.h"

static bool simplify_without_sharing(burin_module *m)
{
    const burin_algebra rules = {.phase = BURIN_PHASE_EARLY, .features = burin_features_of(m)};
    return burin_walk_with_rules(m, BURIN_ALL_SUB_PASSES & ~(BURIN_CSE | BURIN_MEMORY_SUB_PASSES),
                                 rules);
}

static void prune(const burin_manager *manager)
{
    burin_run_part(manager, BURIN_PASS_SIMPLIFY, simplify_without_sharing);
    burin_run(manager, BURIN_PASS_SWEEP);
}

/* Once live code has been given a value of dead code's, it shows that the dead code was there. */
void burin_prune_variant(const burin_manager *manager)
{
    if (manager->m->may_have_locals)
        burin_run(manager, BURIN_PASS_SPLIT_VARS);
    prune(manager);
    /* A count of 0 is a usual way to switch code off. */
    if (burin_may_contain(manager->m, BURIN_OP_LOOP) &&
        burin_run_list(manager, "loop-unroll(trips=1,grow=off)"))
        prune(manager);
}

void burin_canonicalize_variant(const burin_manager *manager)
{
    /* A load that dead code shared may be in an earlier block than its remaining uses need. */
    burin_run_list(manager, "sink(classes=constants+uniforms+inputs+copies)");
    burin_run(manager, BURIN_PASS_CANONICAL_ORDER);
}
