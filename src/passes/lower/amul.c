/* Address multiply lowering: each amul becomes imul24 or imul. A 24-bit multiply is legal if it is
 * sure to give the same result, or if the product only indexes small function, private or workgroup
 * objects, where an out-of-bounds index is undefined anyway. In a buffer, robust access must still
 * see that the index is out of bounds. */
#include "analysis/ranges.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/passes.h"
#include "target/target.h"

enum { LIMIT = 1 << 23 };

static bool has_small_factors(const burin_module *m, burin_ref product)
{
    const unsigned count = burin_value_info(m, product).rows;
    for (unsigned i = 0; i < 2 * count; i++)
        if (burin_bounds_of(m, burin_arg(m, product, i % 2), i / 2).most >= LIMIT)
            return false;
    return count > 0;
}

static bool lacks_robust_access(uint32_t storage)
{
    return storage == BURIN_STORAGE_CLASS_FUNCTION || storage == BURIN_STORAGE_CLASS_PRIVATE ||
           storage == BURIN_STORAGE_CLASS_WORKGROUP;
}

static void find_large_indices(const burin_module *m, burin_side_table *needs_all_bits,
                               burin_ref deref)
{
    const burin_ref base = burin_arg(m, deref, 0);
    burin_ref type = lacks_robust_access(burin_storage_of(m, base)) ? burin_pointee_of(m, base) : 0;
    for (uint32_t i = 1; i < burin_arg_count(m, deref); i++) {
        const uint32_t length = type ? burin_member_count(m, type) : 0;
        uint32_t index = 0;
        if (!burin_known_index(m, burin_arg(m, deref, i), &index) && (!length || length >= LIMIT))
            burin_side_set(m, needs_all_bits, burin_arg(m, deref, i), true);
        type = type ? burin_member_type(m, type, index) : 0;
    }
}

/* True for an access to shared or scratch memory at machine level. Its first source is its offset.
 */
static bool has_small_offset(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_is_memory_intrinsic(op) &&
           burin_intrinsic_mode(op) & (BURIN_MODE_SHARED | BURIN_MODE_LOCAL);
}

/* The walk runs backward, so every use of `ref` has been seen. An amul guarantees that an address
 * is no smaller than the products that it sums. */
static bool resolve(burin_module *m, burin_side_table *needs_all_bits, burin_ref ref,
                    bool has_short_multiply)
{
    const burin_op op = burin_op_of(m, ref);
    const bool is_small =
        !burin_side_get(needs_all_bits, ref) && (op == BURIN_OP_AMUL || op == BURIN_OP_IADD);
    if (op == BURIN_OP_DEREF)
        find_large_indices(m, needs_all_bits, ref);
    else if (!is_small && !burin_is(m, ref, BURIN_IS_DEBUG))
        burin_for_args(arg, m, ref)
            if (arg != burin_args(m, ref) || !has_small_offset(m, ref))
                burin_side_set(m, needs_all_bits, *arg, true);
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
    burin_side_table needs_all_bits = {0};
    burin_for_functions(func, m) {
        const burin_ref body = burin_body(m, func);
        for (burin_ref ref = burin_peer(m, body); ref != body; ref = burin_prev(m, ref))
            changed |= resolve(m, &needs_all_bits, ref, has_short_multiply);
    }
    return changed;
}
