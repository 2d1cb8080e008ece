/* Variable initializer lowering. An initializer becomes a store: a local's where it is declared,
 * and a Private variable's or an output's at the start of each entry point that can use it. Outputs
 * that invocations share keep their initializers, since one invocation's store could overwrite
 * another's result. zero_shared.c handles workgroup memory.
 *
 * Before SPIR-V 1.4, entry points do not list their Private variables. One that a single entry
 * point reaches is stored there. All entry points store the rest, through one function if that
 * would take many stores. */
#include "analysis/alias.h"
#include "ir/builder.h"
#include "ir/calls.h"
#include "ir/side_table.h"
#include "passes/lower/zero_shared.h"
#include "passes/passes.h"

/* The table `users` has 0 for a global that is not lowered. For one that is, and for a function, it
 * has the only entry point that uses it, or one of these. */
enum { NO_USER = 1, MANY_USERS = 2 };

enum { MAX_REPEATED_STORES = 64 };

static bool has_initializer(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR && burin_arg_count(m, ref);
}

static bool has_private_outputs(const burin_module *m, burin_ref entry)
{
    uint32_t model = burin_entry_model(m, entry);
    return model <= BURIN_EXECUTION_MODEL_FRAGMENT &&
           model != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL;
}

/* Returns false if there is none, if entry points share a function, or code may start anywhere
 * else. */
static bool choose_globals(burin_module *m, burin_side_table *users, unsigned modes)
{
    burin_for_declarations(ref, m)
        if (has_initializer(m, ref) &&
            burin_mode_of(m, ref) & modes & (BURIN_MODE_PRIVATE | BURIN_MODE_OUTPUT))
            burin_side_set(m, users, ref, NO_USER);
    if (!users->count)
        return false;
    burin_for_entry_points(entry, m)
        burin_for_args(var, m, entry)
            if (has_initializer(m, *var) && !has_private_outputs(m, entry) &&
                burin_storage_of(m, *var) == BURIN_STORAGE_CLASS_OUTPUT)
                burin_side_set(m, users, *var, 0);
    return burin_may_contain(m, BURIN_OP_ENTRY_POINT) && burin_can_add_prologues(m);
}

static bool is_chosen(const burin_module *m, const burin_side_table *users, burin_ref ref)
{
    return has_initializer(m, ref) && burin_side_get(users, ref);
}

static void store_initializer(burin_module *m, burin_ref var, burin_ref before)
{
    burin_builder b = burin_builder_before(m, before);
    burin_store(&b, var, burin_arg(m, var, 0));
}

static burin_ref start_of(const burin_module *m, burin_ref entry)
{
    return burin_after_params(m, burin_body(m, burin_entry_function(m, entry)));
}

static void add_user(const burin_module *m, burin_side_table *users, burin_ref ref, uint32_t user)
{
    const uint32_t old = burin_side_get(users, ref);
    if (old && user != NO_USER)
        burin_side_set(m, users, ref, old == NO_USER || old == user ? user : MANY_USERS);
}

static void find_users(burin_module *m, burin_side_table *users)
{
    burin_refs order = {0};
    burin_order_functions(m, &order);
    burin_for_items(i, order)
        burin_side_set(m, users, order.items[i], NO_USER);
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            add_user(m, users, burin_entry_function(m, ref), ref);
        else if (has_initializer(m, ref) && burin_op_of(m, burin_arg(m, ref, 0)) == BURIN_OP_VAR)
            add_user(m, users, burin_arg(m, ref, 0), MANY_USERS);
    }
    for (uint32_t i = order.count; i-- > 0;)
        burin_for_body(ref, m, order.items[i])
            burin_for_args(arg, m, ref)
                if (burin_has_flag(m, *arg, BURIN_DECLARED) && !burin_is(m, ref, BURIN_IS_DEBUG))
                    add_user(m, users, *arg, burin_side_get(users, order.items[i]));
}

static burin_ref function_that_stores(burin_module *m, const burin_refs *vars, burin_ref like)
{
    const burin_ref func = burin_create_function(m, burin_at(m, like)->func.signature, 0);
    if (burin_failed(m))
        return func;
    burin_builder b = burin_builder_at_start(m, func);
    const burin_ref last = burin_return(&b, 0);
    burin_for_items(i, *vars)
        store_initializer(m, vars->items[i], last);
    burin_declare(m, func, BURIN_DECLARATIONS);
    return func;
}

static void initialize_unlisted(burin_module *m, burin_side_table *users, const burin_refs *entries)
{
    burin_refs common = {0};
    if (entries->count > 1)
        find_users(m, users);
    burin_for_declarations(ref, m) {
        if (!is_chosen(m, users, ref) || burin_storage_of(m, ref) != BURIN_STORAGE_CLASS_PRIVATE)
            continue;
        if (burin_side_get(users, ref) > MANY_USERS)
            store_initializer(m, ref, start_of(m, burin_side_get(users, ref)));
        else
            burin_push(m->scratch, common, ref);
    }
    const burin_ref shared =
        (uint64_t)common.count * (entries->count - 1) > MAX_REPEATED_STORES && common.count > 1
            ? function_that_stores(m, &common, burin_entry_function(m, entries->items[0]))
            : 0;
    burin_for_items(i, *entries) {
        const burin_ref start = start_of(m, entries->items[i]);
        burin_builder b = burin_builder_before(m, start);
        if (shared)
            burin_call(&b, shared);
        else
            burin_for_items(k, common)
                store_initializer(m, common.items[k], start);
    }
}

static void initialize_listed(burin_module *m, const burin_side_table *users, burin_ref entry)
{
    const burin_ref start = start_of(m, entry);
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
        if (is_chosen(m, users, burin_arg(m, entry, i)))
            store_initializer(m, burin_arg(m, entry, i), start);
}

static bool lower_globals(burin_module *m, unsigned modes)
{
    burin_side_table table = {0}, *users = &table;
    if (!choose_globals(m, users, modes))
        return false;
    burin_refs entries = {0};
    burin_for_entry_points(entry, m)
        burin_push(m->scratch, entries, entry);
    if (m->version < BURIN_LISTS_ALL_GLOBALS && entries.count)
        initialize_unlisted(m, users, &entries);
    burin_for_items(i, entries)
        initialize_listed(m, users, entries.items[i]);
    bool changed = false;
    burin_for_declarations(ref, m) {
        changed |= is_chosen(m, users, ref);
        if (is_chosen(m, users, ref))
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
    if (!(modes & BURIN_MODE_LOCAL))
        return changed;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (!has_initializer(m, ref))
                continue;
            store_initializer(m, ref, burin_next(m, ref));
            burin_truncate(m, ref, 0);
            changed = true;
        }
    return changed;
}
