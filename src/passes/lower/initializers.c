/* Turns initialisers into stores: a local's where it stands, and a Private variable's or an
 * output's at the start of each entry point that can use it. Outputs that invocations share keep
 * theirs, since one's store could land on what another has already written. A workgroup's memory is
 * zeroed by all together, and a barrier follows.
 *
 * Older modules do not list their Private variables. One that a single entry point reaches is
 * stored there. The rest are stored by all, through one function if that would take many stores.
 *
 * A global's mark is 0 unless it is lowered, and may then say which entry point uses it. */
#include "analysis/alias.h"
#include "ir/calls.h"
#include "ir/ir.h"
#include "passes/lower/zero_shared.h"
#include "passes/opt/parts.h"

/* Marks, besides the ref of an entry point. */
enum { NO_USER = 1, MANY_USERS = 2 };

enum { MAX_REPEATED_STORES = 64 };

static bool has_initialiser(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR && burin_arg_count(m, ref);
}

static bool has_own_outputs(const burin_module *m, burin_ref entry)
{
    uint32_t model = burin_literal_arg(m, entry, BURIN_ENTRY_MODEL);
    return model <= BURIN_EXECUTION_MODEL_FRAGMENT &&
           model != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL;
}

/* False if some code may start anywhere but at an entry point with a function of its own. */
static bool choose_globals(burin_module *m, unsigned modes)
{
    burin_for_declarations(ref, m) {
        burin_at(m, ref)->mark =
            has_initialiser(m, ref) &&
            burin_mode_of(m, ref) & modes & (BURIN_MODE_PRIVATE | BURIN_MODE_OUTPUT);
    }
    burin_for_declarations(entry, m) {
        if (burin_op_of(m, entry) != BURIN_OP_ENTRY_POINT)
            continue;
        if (burin_at(m, burin_arg(m, entry, BURIN_ENTRY_FUNCTION))->mark++)
            return false;
        burin_for_args(var, m, entry)
            if (has_initialiser(m, *var) && !has_own_outputs(m, entry) &&
                burin_storage_of(m, *var) == BURIN_STORAGE_CLASS_OUTPUT)
                burin_at(m, *var)->mark = false;
    }
    return burin_may_contain(m, BURIN_OP_ENTRY_POINT) &&
           !burin_may_be_decorated(m, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
}

static bool is_chosen(const burin_module *m, burin_ref ref)
{
    return has_initialiser(m, ref) && burin_at(m, ref)->mark;
}

static void store_initialiser(burin_module *m, burin_ref var, burin_ref before)
{
    burin_emit(m, before, BURIN_OP_STORE, 0, var, burin_arg(m, var, 0));
}

static burin_ref start_of(const burin_module *m, burin_ref entry)
{
    return burin_after_params(m, burin_body(m, burin_arg(m, entry, BURIN_ENTRY_FUNCTION)));
}

static void add_user(const burin_module *m, burin_ref ref, uint32_t user)
{
    uint32_t *mark = &burin_at(m, ref)->mark;
    if (*mark && user != NO_USER)
        *mark = *mark == NO_USER || *mark == user ? user : MANY_USERS;
}

static void find_users(burin_module *m)
{
    burin_refs order = {0};
    burin_order_functions(m, &order);
    burin_for_items(i, order)
        burin_at(m, order.items[i])->mark = NO_USER;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            add_user(m, burin_arg(m, ref, BURIN_ENTRY_FUNCTION), ref);
        else if (has_initialiser(m, ref) && burin_op_of(m, burin_arg(m, ref, 0)) == BURIN_OP_VAR)
            add_user(m, burin_arg(m, ref, 0), MANY_USERS);
    }
    for (uint32_t i = order.count; i-- > 0;)
        burin_for_body(ref, m, order.items[i])
            burin_for_args(arg, m, ref)
                if (burin_has_flag(m, *arg, BURIN_DECLARED) && !burin_is(m, ref, BURIN_IS_DEBUG))
                    add_user(m, *arg, burin_at(m, order.items[i])->mark);
}

static burin_ref function_that_stores(burin_module *m, const burin_refs *vars, burin_ref like)
{
    const burin_ref func = burin_create_function(m, burin_at(m, like)->func.signature, 0);
    if (burin_failed(m))
        return func;
    const burin_ref last =
        burin_emit(m, burin_peer(m, burin_body(m, func)), BURIN_OP_RETURN, 0, 0, 0);
    burin_for_items(i, *vars)
        store_initialiser(m, vars->items[i], last);
    burin_declare(m, func, BURIN_DECLARATIONS);
    return func;
}

static void initialise_unlisted(burin_module *m, const burin_refs *entries)
{
    burin_refs common = {0};
    if (entries->count > 1)
        find_users(m);
    burin_for_declarations(ref, m) {
        if (!is_chosen(m, ref) || burin_storage_of(m, ref) != BURIN_STORAGE_CLASS_PRIVATE)
            continue;
        if (burin_at(m, ref)->mark > MANY_USERS)
            store_initialiser(m, ref, start_of(m, burin_at(m, ref)->mark));
        else
            burin_push(m->scratch, common, ref);
    }
    const burin_ref shared =
        (uint64_t)common.count * (entries->count - 1) > MAX_REPEATED_STORES && common.count > 1
            ? function_that_stores(m, &common,
                                   burin_arg(m, entries->items[0], BURIN_ENTRY_FUNCTION))
            : 0;
    burin_for_items(i, *entries) {
        const burin_ref start = start_of(m, entries->items[i]);
        if (shared)
            burin_emit(m, start, BURIN_OP_CALL, burin_type_of(m, shared), shared, 0);
        else
            burin_for_items(k, common)
                store_initialiser(m, common.items[k], start);
    }
}

static void initialise_listed(burin_module *m, burin_ref entry)
{
    const burin_ref start = start_of(m, entry);
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
        if (is_chosen(m, burin_arg(m, entry, i)))
            store_initialiser(m, burin_arg(m, entry, i), start);
}

static bool lower_globals(burin_module *m, unsigned modes)
{
    if (!choose_globals(m, modes))
        return false;
    burin_refs entries = {0};
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            burin_push(m->scratch, entries, ref);
    if (m->version < BURIN_LISTS_ALL_GLOBALS && entries.count)
        initialise_unlisted(m, &entries);
    burin_for_items(i, entries)
        initialise_listed(m, entries.items[i]);
    bool changed = false;
    burin_for_declarations(ref, m) {
        changed |= is_chosen(m, ref);
        if (is_chosen(m, ref))
            burin_truncate(m, ref, 0);
    }
    return changed;
}

bool burin_lower_initializers(burin_pass_context *c,
                              const burin_lower_initializers_options *options)
{
    burin_module *m = c->m;
    const unsigned modes = options->modes;
    bool changed = lower_globals(m, modes);
    changed |= modes & BURIN_MODE_SHARED && burin_zero_shared_memory(m);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (!has_initialiser(m, ref) || !(modes & BURIN_MODE_LOCAL))
                continue;
            store_initialiser(m, ref, burin_next(m, ref));
            burin_truncate(m, ref, 0);
            changed = true;
        }
    return changed;
}
