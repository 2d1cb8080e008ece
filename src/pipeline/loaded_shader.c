/* The pass order for specializing a burin_shader, which is optimised already. It stops as soon as
 * the values have left nothing for the later passes:
 *
 *  1. Fold the instructions whose operands have all become constants.
 *  2. Simplify what has changed, prune branches, remove dead code and restore the canonical order.
 *  3. Ahead of that last step, run the rest of -O.
 *
 * Each choice depends only on the shader and on the code that is left, and not on how the values
 * led there, so that equal variants stay equal. */
#include "analysis/pointers.h"
#include "ir/ir.h"
#include "pipeline/context.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

enum { MAX_SETTLING_ROUNDS = 4 };

void burin_prepare_for_variants(burin_pass_context *c)
{
    /* -O runs no round for a small gain, and a specialization will not look for one. */
    bool changed = true;
    for (unsigned round = 0; round < MAX_SETTLING_ROUNDS && changed; round++) {
        changed = burin_run_simplify(c);
        changed |=
            c->prefers_small ? burin_run_sweep(c) : burin_run_shrink_vectors(c, .vectors = false);
    }
    burin_canonicalize_variant(c);
}

static bool only_folds(burin_pass_context *c)
{
    return burin_propagate_spec_constants(c) && burin_check_after(c->m, "propagating constants") &&
           !(c->reach->reaches_loop && burin_run_loop_unroll(c, .grow = false));
}

/* True if memory is stored to and accessed again, so that a store may be dead or be forwarded. */
static bool reuses_memory(const burin_module *m)
{
    enum { LOADED = 1, STORED = 2 };
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark = 0;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (op != BURIN_OP_LOAD && op != BURIN_OP_STORE)
                continue;
            const bool stores = op == BURIN_OP_STORE;
            burin_inst *root = burin_at(m, burin_root_of(m, burin_arg(m, ref, 0)));
            const bool is_variable = root->flags & BURIN_DECLARED;
            if (is_variable ? root->mark & (stores ? LOADED | STORED : STORED) : stores)
                return true;
            root->mark |= stores ? STORED : LOADED;
        }
    return false;
}

/* Without these, the rest of -O would find little but a few common subexpressions. */
static bool needs_all_passes(const burin_pass_context *c)
{
    return c->reach->reaches_loop || c->reach->reaches_type || c->m->may_have_locals ||
           reuses_memory(c->m);
}

bool burin_run_variant_passes(burin_pass_context *c, const burin_options *options)
{
    burin_start_passes(c, options);
    c->is_canonical = !burin_failed(c->m) && only_folds(c);
    if (!c->is_canonical) {
        burin_prune_variant(c);
        if (needs_all_passes(c))
            burin_finish(c);
        else
            burin_legalize_rest(c);
    }
    const bool has_only_folded = c->is_canonical;
    burin_end_passes(c, options);
    return has_only_folded;
}
