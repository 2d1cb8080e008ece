/* Sparse constant propagation in a loaded shader, which visits only the instructions that its
 * constants reach. Many constants are just a gain or a count. Once those are folded, the code has
 * the same shape and order as when it was loaded, and no pass needs to walk it. */
#include "passes/opt/algebra/prefilter.h"
#include "passes/opt/simplify/simplify.h"
#include "passes/opt/specialize.h"

static bool has_only_constants(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (!burin_is(m, *arg, BURIN_IS_CONSTANT))
            return false;
    return true;
}

/* Rules remove work only for 0, 1 and -1, or where they know an integer's bits. */
static bool is_ordinary_operand(const burin_module *m, burin_op op, burin_ref constant)
{
    if (burin_op_of(m, constant) == BURIN_OP_CONST_COMPOSITE)
        constant = burin_arg(m, constant, 0);
    if (burin_op_of(m, constant) != BURIN_OP_CONST)
        return false;
    const burin_type_info info = burin_value_info(m, constant);
    const bool counts = op == BURIN_OP_IADD || op == BURIN_OP_ISUB ||
                        burin_category_of(op) == BURIN_CATEGORY_COMPARISON;
    return (info.kind == BURIN_CLASS_FLOAT || (burin_is_integer(info) && counts)) &&
           burin_number_of(info.kind, info.bits, burin_const_bits(m, constant)) ==
               BURIN_OTHER_NUMBER;
}

/* True if nothing follows from operand `index` having become a constant. */
static bool just_takes(const burin_module *m, burin_ref ref, uint32_t index)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is_arithmetic(op))
        return is_ordinary_operand(m, op, burin_arg(m, ref, index));
    if (burin_is_edge(m, ref))
        return index >= burin_first_value(m, ref);
    return op == BURIN_OP_CONSTRUCT || op == BURIN_OP_STORE;
}

/* A declared composite changes in place. */
static bool may_have_changed(const burin_module *original, burin_ref was, burin_ref now)
{
    return now != was || (burin_is_ref(was) && burin_is(original, was, BURIN_IS_SPECIALIZABLE) &&
                          burin_op_of(original, was) != BURIN_OP_SPEC_CONST &&
                          burin_has_flag(original, was, BURIN_DECLARED));
}

/* True if an instruction that cannot be folded gives a pass nothing to do. */
static bool is_final(const burin_module *m, const burin_module *original, burin_ref ref)
{
    const burin_inst *now = burin_at(m, ref);
    const burin_inst *was = burin_at(original, ref);
    if (now->op == BURIN_OP_DEBUG)
        return true;
    if (now->op != was->op || (now->type != was->type && now->op != BURIN_OP_DEREF))
        return false;
    for (uint32_t i = 0; i < now->count; i++)
        if (may_have_changed(original, burin_arg(original, ref, i), burin_arg(m, ref, i)) &&
            !just_takes(m, ref, i))
            return false;
    return true;
}

static bool try_fold(burin_pass_context *c, burin_ref ref)
{
    const burin_ref value = burin_use_constants(c, ref);
    if (!value || !burin_is(c->m, value, BURIN_IS_CONSTANT))
        return false;
    burin_replace(c->m, ref, value);
    return true;
}

bool burin_propagate_spec_constants(burin_pass_context *c)
{
    burin_module *m = c->m;
    const burin_constant_reach *reach = c->reach;
    bool is_done = true;
    burin_for_items(i, reach->users) {
        const burin_ref ref = reach->users.items[i];
        burin_resolve_args(m, ref);
        /* What follows a branch may be dead, so the rest is left to the walk that prunes it. */
        if (!is_done || burin_failed(m))
            continue;
        is_done = reach->of[ref] == BURIN_REACHED && has_only_constants(m, ref)
                      ? try_fold(c, ref)
                      : is_final(m, reach->original, ref);
    }
    return is_done;
}
