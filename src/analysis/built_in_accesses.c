/* Finds the accesses to a built-in by following pointers forward from its variable. */
#include "analysis/built_in_accesses.h"

#include "analysis/pointers.h"
#include "ir/ir.h"

/* Where the built-in lies. */
typedef struct place {
    burin_ref var;
    uint32_t depth;  /* How many indices lead to it, */
    uint32_t member; /* of which the last is this, if it is in a block. */
    bool is_member;
} place;

static bool locate(const burin_module *m, burin_ref var, uint32_t built_in, place *found)
{
    *found = (place){.var = var};
    burin_ref type = burin_pointee_of(m, var);
    for (; burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY; type = burin_arg(m, type, 0))
        found->depth++;
    burin_for_decorations(decoration, m, type)
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_DECORATE &&
            burin_decoration_kind(m, decoration) == BURIN_DECORATION_BUILT_IN &&
            burin_literal_arg(m, decoration, 3) == built_in) {
            *found = (place){var, found->depth + 1, burin_literal_arg(m, decoration, 1), true};
            return true;
        }
    return burin_built_in_of(m, var) == built_in;
}

/* For each pointer that may lead to the built-in, `depths` holds one more than its indices. */
static void follow(burin_module *m, burin_ref ref, const place *at, uint32_t *depths,
                   burin_built_in_accesses *accesses)
{
    const burin_op op = burin_op_of(m, ref);
    burin_for_args(arg, m, ref) {
        if (!depths[*arg] || op == BURIN_OP_DEBUG)
            continue;
        const uint32_t depth = depths[*arg] - 1;
        const bool is_plain = (op == BURIN_OP_LOAD || op == BURIN_OP_STORE) &&
                              arg == burin_args(m, ref) && !burin_is_volatile(m, ref);
        if (burin_narrows_pointer(op)) {
            const uint32_t count = burin_arg_count(m, ref) - 1;
            bool chooses = at->is_member && depth < at->depth && depth + count >= at->depth;
            if (!chooses || burin_const_bits(m, burin_arg(m, ref, at->depth - depth)) == at->member)
                depths[ref] = depth + count + 1;
        } else if (is_plain && depth == at->depth) {
            burin_refs *list = op == BURIN_OP_LOAD ? &accesses->loads : &accesses->stores;
            burin_push(m->scratch, *list, ref);
        } else {
            accesses->has_others = true;
        }
    }
}

burin_built_in_accesses burin_find_built_in_accesses(burin_module *m, burin_ref entry,
                                                     uint32_t storage, uint32_t built_in)
{
    burin_built_in_accesses accesses = {0};
    place at = {0};
    burin_for_args(var, m, entry) {
        place found;
        if (burin_op_of(m, *var) != BURIN_OP_VAR || burin_storage_of(m, *var) != storage ||
            !locate(m, *var, built_in, &found))
            continue;
        accesses.has_others |= at.var || burin_arg_count(m, *var);
        at = found;
    }
    uint32_t *depths = at.var ? burin_arena_zeroed(m->scratch, m->count, sizeof *depths) : NULL;
    if (!depths)
        return accesses;
    depths[at.var] = 1;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            follow(m, ref, &at, depths, &accesses);
    return accesses;
}

bool burin_writes_built_in(burin_module *m, burin_ref entry, uint32_t built_in)
{
    const burin_built_in_accesses found =
        burin_find_built_in_accesses(m, entry, BURIN_STORAGE_CLASS_OUTPUT, built_in);
    return found.stores.count || found.has_others;
}
