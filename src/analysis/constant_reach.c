/* A forward data-flow analysis from the specialization constants. It must miss nothing, since a
 * node that it missed would keep an operand that is gone. */
#include "analysis/constant_reach.h"

#include "ir/ir.h"

#include <string.h>

/* A global mostly comes after those that it refers to, so few sweeps are needed. */
enum { MAX_SWEEPS = 16 };

static bool is_reached(const uint8_t *of, burin_ref ref)
{
    return of[ref] == BURIN_REACHED;
}

static bool refers_to_reached(const burin_module *m, const uint8_t *of, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    bool found = is_reached(of, inst->decorations) || is_reached(of, inst->location) ||
                 (burin_is(m, ref, BURIN_HAS_TYPE) && is_reached(of, inst->type));
    burin_for_args(arg, m, ref)
        found |= is_reached(of, *arg);
    return found;
}

static bool spread_among_globals(const burin_module *m, uint8_t *of)
{
    bool changed = false;
    for (burin_ref ref = BURIN_DECLARATIONS + 1; ref < m->count; ref++) {
        if (is_reached(of, ref) || !burin_has_flag(m, ref, BURIN_GLOBAL))
            continue;
        if (burin_is(m, ref, BURIN_IS_SPECIALIZABLE) || refers_to_reached(m, of, ref)) {
            of[ref] = BURIN_REACHED;
            changed = true;
        }
    }
    return changed;
}

static bool has_reached_type(const burin_module *m, const uint8_t *of, burin_ref ref)
{
    return burin_is(m, ref, BURIN_HAS_TYPE) && is_reached(of, burin_type_of(m, ref));
}

static bool uses_reached_type(const burin_module *m, const uint8_t *of, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (has_reached_type(m, of, *arg))
            return true;
    return false;
}

static bool may_fold(const burin_module *m, const uint8_t *of, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (burin_has_flag(m, *arg, BURIN_GLOBAL)
                ? !burin_is(m, *arg, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE)
                : !is_reached(of, *arg))
            return false;
    return burin_is(m, ref, BURIN_REORDERABLE);
}

static void spread_in_function(const burin_module *m, burin_constant_reach *reach, uint8_t *of,
                               burin_ref func)
{
    uint32_t loops = 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        loops += op == BURIN_OP_LOOP;
        loops -= op == BURIN_OP_END && burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP;
        if (!refers_to_reached(m, of, ref) && !uses_reached_type(m, of, ref))
            continue;
        burin_push(m->scratch, reach->users, ref);
        of[ref] = may_fold(m, of, ref) ? BURIN_REACHED : BURIN_USES_REACHED;
        const bool may_count = op == BURIN_OP_LOOP || op == BURIN_OP_JUMP_IF ||
                               burin_category_of(op) == BURIN_CATEGORY_COMPARISON;
        reach->reaches_loop |= loops && may_count && !is_reached(of, ref);
        reach->reaches_type |= has_reached_type(m, of, ref) && !burin_is_pointer(m, ref);
    }
}

bool burin_find_constant_reach(const burin_module *m, burin_constant_reach *reach)
{
    uint8_t *of = burin_arena_zeroed(m->scratch, m->count, sizeof *of);
    *reach = (burin_constant_reach){.original = m, .of = of};
    if (!of)
        return false;
    for (unsigned sweeps = 1; spread_among_globals(m, of); sweeps++)
        if (sweeps == MAX_SWEEPS)
            return false;
    burin_for_declarations(ref, m)
        if (is_reached(of, ref))
            burin_push(m->scratch, reach->declarations, ref);
    burin_for_functions(func, m)
        spread_in_function(m, reach, of, func);
    return !burin_failed(m);
}

static inline bool is_unchanged(const burin_constant_reach *reach, const burin_module *m,
                                burin_ref ref)
{
    if (ref >= reach->original->count || reach->of[ref] != BURIN_NOT_REACHED)
        return false;
    const burin_inst *now = burin_at(m, ref);
    const burin_inst *was = burin_at(reach->original, ref);
    if (now->op != was->op || now->count != was->count)
        return false;
    if (now->count <= BURIN_INLINE_ARGS)
        return memcmp(now->args, was->args, sizeof now->args) == 0;
    return memcmp(burin_args(m, ref), burin_args(reach->original, ref),
                  now->count * sizeof(burin_ref)) == 0;
}

bool burin_is_as_loaded(const burin_constant_reach *reach, const burin_module *m, burin_ref ref)
{
    if (!is_unchanged(reach, m, ref))
        return false;
    /* An operand's range may now decide a comparison, and with it a branch. */
    if (burin_category_of(burin_op_of(m, ref)) == BURIN_CATEGORY_COMPARISON)
        burin_for_args(arg, m, ref)
            if (!is_unchanged(reach, m, *arg))
                return false;
    return true;
}
