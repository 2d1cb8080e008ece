/* Canonicalises specialised variants: those with the same code get the same bytes, so that a build
 * can store and compile them once. */

#include "ir/ir.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

static void prune(burin_pass_context *c)
{
    burin_run_simplify(c, .cse = false, .memory = false);
    if (c->is_swept)
        return;
    /* A loaded shader may get no other round to shrink in. */
    if (c->reach && !c->prefers_small)
        burin_run_shrink_vectors(c, .vectors = false);
    else
        burin_run_sweep(c);
    c->is_swept = c->reach;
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
    if (c->is_canonical)
        return;
    /* A load that dead code shared may be in an earlier block than its remaining uses need. */
    burin_run_sink(c, .classes = BURIN_SINK_CLASSES_CONSTANTS | BURIN_SINK_CLASSES_UNIFORMS |
                                 BURIN_SINK_CLASSES_INPUTS | BURIN_SINK_CLASSES_COPIES);
    burin_run_canonical_order(c);
}
