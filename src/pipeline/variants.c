/* Canonicalises specialised variants: those with the same code get the same bytes, so that a build
 * can store and compile them once. */

#include "pipeline/orders.h"
#include "pipeline/run.h"

static void prune(burin_pass_context *c)
{
    burin_run_simplify(c, .cse = false, .memory = false);
    burin_run_sweep(c);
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

void burin_canonicalize_variant(burin_pass_context *c)
{
    /* A load that dead code shared may be in an earlier block than its remaining uses need. */
    burin_run_sink(c, .classes = BURIN_SINK_CLASSES_CONSTANTS | BURIN_SINK_CLASSES_UNIFORMS |
                                 BURIN_SINK_CLASSES_INPUTS | BURIN_SINK_CLASSES_COPIES);
    burin_run_canonical_order(c);
}
