/* Sees through the local copies that HLSL's front ends make of every argument. */
#include "analysis/uses.h"
#include "passes/lower/hlsl/hlsl.h"

enum { MAX_ROUNDS = 8, MAX_DEREF_DEPTH = 32 };

/* True if `store` is the only instruction that may write through the pointer. */
static bool is_only_read(const burin_module *m, const burin_use_index *index, burin_ref pointer,
                         burin_ref store, unsigned depth)
{
    const burin_use_list uses = burin_users_of(index, pointer);
    burin_for_items(i, uses) {
        const burin_ref user = uses.items[i].user;
        const burin_op op = burin_op_of(m, user);
        if (user != store && op != BURIN_OP_LOAD && op != BURIN_OP_IMAGE_TEXEL_POINTER &&
            (op != BURIN_OP_DEREF || !depth || !is_only_read(m, index, user, 0, depth - 1)))
            return false;
    }
    return true;
}

/* True for a global variable, or a constant path into one, which can be named anywhere. */
static bool is_fixed_address(const burin_module *m, burin_ref pointer)
{
    if (burin_op_of(m, pointer) != BURIN_OP_DEREF)
        return burin_has_flag(m, pointer, BURIN_GLOBAL);
    burin_for_args(arg, m, pointer)
        if (!burin_has_flag(m, *arg, BURIN_GLOBAL))
            return false;
    return true;
}

static void move_to_storage(burin_module *m, const burin_use_index *index, burin_ref deref,
                            uint32_t storage)
{
    if (burin_op_of(m, deref) != BURIN_OP_DEREF)
        return;
    const burin_ref type = burin_pointer_type(m, storage, burin_pointee_of(m, deref));
    burin_at(m, deref)->type = type;
    const burin_use_list uses = burin_users_of(index, deref);
    burin_for_items(i, uses)
        move_to_storage(m, index, uses.items[i].user, storage);
}

static bool forward_copy(burin_module *m, const burin_use_index *index, burin_ref store,
                         uint32_t storage)
{
    const burin_ref var = burin_arg(m, store, 0);
    const burin_ref load = burin_arg(m, store, 1);
    if (burin_op_of(m, var) != BURIN_OP_VAR || !burin_is_local_pointer(m, var) ||
        burin_arg_count(m, var) || burin_op_of(m, load) != BURIN_OP_LOAD)
        return false;
    const burin_ref source = burin_arg(m, load, 0);
    if (burin_storage_of(m, source) != storage || !is_fixed_address(m, source) ||
        burin_pointee_of(m, source) != burin_pointee_of(m, var) ||
        !is_only_read(m, index, var, store, MAX_DEREF_DEPTH))
        return false;
    const burin_use_list uses = burin_users_of(index, var);
    burin_for_items(i, uses) {
        const burin_ref user = uses.items[i].user;
        if (user == store)
            continue;
        burin_ref pointer = source;
        if (burin_op_of(m, source) == BURIN_OP_DEREF) {
            pointer = burin_duplicate(m, source);
            burin_insert_before(m, pointer, user);
        }
        burin_set_arg(m, user, 0, pointer);
        move_to_storage(m, index, user, storage);
    }
    burin_remove(m, store);
    return true;
}

bool burin_forward_read_only_copies(burin_module *m, uint32_t storage)
{
    const burin_use_index index = burin_index_uses(m);
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_op_of(m, ref) == BURIN_OP_STORE)
                changed |= forward_copy(m, &index, ref, storage);
    return changed;
}

void burin_promote_locals(burin_pass_context *c)
{
    const bool prefers_small = c->prefers_small;
    c->prefers_small = false;
    burin_inline(c, burin_inline_defaults(c));
    c->prefers_small = prefers_small;
    burin_globals_to_locals(c);
    c->may_split_more = true;
    for (unsigned i = 0; i < MAX_ROUNDS && c->may_split_more && !burin_failed(c->m); i++) {
        burin_split_vars(c);
        c->may_split_more = false;
        /* The memory behind a resource that is not resolved yet may alias anything. */
        burin_simplify_with_rules(c, burin_simplify_defaults(c, .cse = false, .memory = false));
        burin_sweep(c);
    }
}
