/* Canonicalises specialised variants: those with the same code get the same bytes, so that a build
 * can store and compile them once. */

#include "ir/ir.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

enum { MAX_SETTLING_ROUNDS = 4 };

static void prune(burin_pass_context *c)
{
    burin_run_simplify(c, .cse = false, .memory = false);
    if (c->is_swept)
        return;
    burin_run_sweep(c);
    c->is_swept = c->cannot_shrink;
}

/* Removes dead code before CSE runs. Otherwise live code could reuse a value from dead code, and
 * the output would depend on that code. */
void burin_prune_variant(burin_pass_context *c)
{
    if (c->m->may_have_locals)
        burin_run_split_vars(c);
    prune(c);
    /* A count of 0 is a usual way to switch code off. */
    if (burin_may_contain(c->m, BURIN_OP_LOOP) &&
        burin_run_loop_unroll(c, .trips = 1, .grow = false))
        prune(c);
}

static bool loads_aggregate(const burin_module *m)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_op_of(m, ref) == BURIN_OP_LOAD &&
                burin_is_aggregate(m, burin_type_of(m, ref)))
                return true;
    return false;
}

void burin_prepare_for_variants(burin_pass_context *c)
{
    bool changed = true;
    for (unsigned round = 0; round < MAX_SETTLING_ROUNDS && changed; round++) {
        changed = burin_run_simplify(c);
        changed |= burin_run_sweep(c);
    }
    c->cannot_shrink = !loads_aggregate(c->m);
}

void burin_canonicalize_variant(burin_pass_context *c)
{
    /* A load that dead code shared may be in an earlier block than its remaining uses need. */
    burin_run_sink(c, .classes = BURIN_SINK_CLASSES_CONSTANTS | BURIN_SINK_CLASSES_UNIFORMS |
                                 BURIN_SINK_CLASSES_INPUTS | BURIN_SINK_CLASSES_COPIES);
    burin_run_canonical_order(c);
}
