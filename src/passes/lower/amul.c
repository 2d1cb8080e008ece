/* Resolves each address product. A 24-bit multiply will do if it is sure to give the same, or if
 * the product only helps to index small objects of the invocation's own or of its workgroup, where
 * a stray index is undefined anyway. In a buffer, robust access must still see it as stray. */
#include "analysis/ranges.h"
#include "ir/ir.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/passes.h"
#include "target/target.h"

enum { LIMIT = 1 << 23, NEEDS_ALL_BITS = 1 };

static bool has_small_factors(const burin_module *m, burin_ref product)
{
    const unsigned lanes = burin_value_info(m, product).rows;
    for (unsigned i = 0; i < 2 * lanes; i++)
        if (burin_bounds_of(m, burin_arg(m, product, i % 2), i / 2).most >= LIMIT)
            return false;
    return lanes > 0;
}

static bool is_unguarded(uint32_t storage)
{
    return storage == BURIN_STORAGE_CLASS_FUNCTION || storage == BURIN_STORAGE_CLASS_PRIVATE ||
           storage == BURIN_STORAGE_CLASS_WORKGROUP;
}

static void mark_large_indices(const burin_module *m, burin_ref deref)
{
    const burin_ref base = burin_arg(m, deref, 0);
    burin_ref type = is_unguarded(burin_storage_of(m, base)) ? burin_pointee_of(m, base) : 0;
    for (uint32_t i = 1; i < burin_arg_count(m, deref); i++) {
        const uint32_t length = type ? burin_member_count(m, type) : 0;
        uint32_t index = 0;
        if (!burin_known_index(m, burin_arg(m, deref, i), &index) && (!length || length >= LIMIT))
            burin_at(m, burin_arg(m, deref, i))->mark = NEEDS_ALL_BITS;
        type = type ? burin_member_type(m, type, index) : 0;
    }
}

/* Every use of `ref` has been seen. An amul promises that an address is no smaller than the
 * products that it sums. */
static bool resolve(burin_module *m, burin_ref ref, bool has_short_multiply)
{
    const burin_op op = burin_op_of(m, ref);
    const bool is_small = !burin_at(m, ref)->mark && (op == BURIN_OP_AMUL || op == BURIN_OP_IADD);
    if (op == BURIN_OP_DEREF)
        mark_large_indices(m, ref);
    else if (!is_small && !burin_is(m, ref, BURIN_IS_DEBUG))
        burin_for_args(arg, m, ref)
            burin_at(m, *arg)->mark = NEEDS_ALL_BITS;
    if (op != BURIN_OP_AMUL)
        return false;
    const burin_inst old = *burin_at(m, ref);
    const bool is_short = has_short_multiply && (is_small || has_small_factors(m, ref));
    burin_morph(m, ref, is_short ? BURIN_OP_IMUL24 : BURIN_OP_IMUL);
    burin_append(m, ref, old.args[0]);
    burin_append(m, ref, old.args[1]);
    return true;
}

bool burin_lower_amul(burin_pass_context *c)
{
    burin_module *m = c->m;
    const bool has_short_multiply = c->target->features & BURIN_FEATURE_BIT(IMUL24);
    bool changed = false;
    if (!burin_may_contain(m, BURIN_OP_AMUL))
        return false;
    burin_for_functions(func, m) {
        const burin_ref body = burin_body(m, func);
        burin_for_body(ref, m, func)
            burin_at(m, ref)->mark = 0;
        for (burin_ref ref = burin_peer(m, body); ref != body; ref = burin_prev(m, ref))
            changed |= resolve(m, ref, has_short_multiply);
    }
    return changed;
}
