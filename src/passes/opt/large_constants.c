/* Constant table promotion: finds local aggregates in which each element is only ever assigned one
 * constant. A load before the store reads an undefined value, for which that constant is a legal
 * choice, so the table can be filled once. Equal tables become one initialized variable or, given a
 * binding, part of one buffer. */
#include "analysis/alias.h"
#include "analysis/locals.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/constant_buffer.h"
#include "passes/opt/debug_calls.h"
#include "passes/passes.h"

/* Keeps a table with few stores from costing as much as its type. */
enum { MAX_CELLS_PER_STORE = 16 };

typedef struct cell {
    burin_ref value;
    struct cell *members;
} cell;

static bool fill(burin_module *m, cell *at, burin_ref store, uint64_t *spare_cells)
{
    burin_path path;
    burin_find_path(m, burin_arg(m, store, 0), &path);
    burin_ref type = burin_pointee_of(m, path.root);
    for (uint32_t i = 0, index = 0; i < path.length; i++) {
        const uint32_t count = burin_member_count(m, type);
        if (path.length > BURIN_MAX_PATH_LENGTH || at->value ||
            !burin_known_index(m, path.indices[i], &index) || index >= count)
            return false;
        if (!at->members && count <= *spare_cells && count <= BURIN_MAX_CONSTITUENTS) {
            *spare_cells -= count;
            at->members = burin_arena_zeroed(m->scratch, count, sizeof *at->members);
        }
        if (!at->members)
            return false;
        at = &at->members[index];
        type = burin_member_type(m, type, index);
    }
    const burin_ref value = burin_arg(m, store, 1);
    const bool agrees = !at->members && (!at->value || at->value == value);
    at->value = value;
    return agrees && burin_is(m, value, BURIN_IS_CONSTANT) &&
           burin_has_flag(m, value, BURIN_INTERNED);
}

static burin_ref constant_of(burin_module *m, const cell *at, burin_ref type)
{
    if (!at->members)
        return at->value ? at->value : burin_const_null(m, type);
    const uint32_t count = burin_member_count(m, type);
    burin_ref *members = burin_arena_allocate(m->scratch, count, sizeof *members);
    for (uint32_t i = 0; members && i < count; i++)
        members[i] = constant_of(m, &at->members[i], burin_member_type(m, type, i));
    return members ? burin_const_composite(m, type, members, count) : BURIN_POISON;
}

/* A device address has no null constant. */
static bool holds_only_numbers(const burin_module *m, burin_ref type, uint32_t *steps)
{
    type = burin_without_arrays(m, type);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT)
        return burin_info(m, type).kind != BURIN_CLASS_OTHER;
    burin_for_args(member, m, type)
        if (!--*steps || !holds_only_numbers(m, *member, steps))
            return false;
    return true;
}

/* Returns the constant that the local holds, or 0 if it is no constant table. */
static burin_ref contents_of(burin_module *m, const burin_local *local, bool merges_member_stores)
{
    const burin_ref type = burin_pointee_of(m, local->var);
    cell whole = {.value = burin_arg(m, local->var, 0)};
    uint64_t spare_cells = (uint64_t)local->stores.count * MAX_CELLS_PER_STORE;
    uint32_t steps = BURIN_MAX_TYPE_DEPTH;
    if (local->has_other_uses || (!whole.value && !local->stores.count) ||
        !holds_only_numbers(m, type, &steps) ||
        (whole.value && !burin_is(m, whole.value, BURIN_IS_CONSTANT)))
        return 0;
    burin_for_items(i, local->stores)
        if (!fill(m, &whole, local->stores.items[i], &spare_cells) ||
            (whole.members && !merges_member_stores))
            return 0;
    return constant_of(m, &whole, type);
}

/* The initialized tables of one function, which gather at its start. */
typedef struct shared_tables {
    burin_ref func;
    burin_ref top;            /* The first instruction after them. */
    burin_side_table holders; /* For a constant: the last variable that it initializes. */
    burin_side_table owners;  /* For such a variable: its function. */
} shared_tables;

/* Replaces `var` by an equal table, or else initializes it and moves it to the function's start.
 * Returns true if it was replaced or moved. */
static bool share_variable(burin_module *m, shared_tables *tables, burin_ref var,
                           burin_ref contents)
{
    burin_ref *top = &tables->top;
    const burin_ref equivalent = burin_side_get(&tables->holders, contents);
    if (burin_side_get(&tables->owners, equivalent) == tables->func &&
        burin_at(m, equivalent)->flags == burin_at(m, var)->flags &&
        burin_type_of(m, equivalent) == burin_type_of(m, var)) {
        *top = *top == var ? burin_next(m, var) : *top;
        burin_replace(m, var, equivalent);
        return true;
    }
    burin_side_set(m, &tables->holders, contents, var);
    burin_side_set(m, &tables->owners, var, tables->func);
    burin_truncate(m, var, 0);
    burin_append(m, var, contents);
    const bool moves = var != *top;
    if (moves)
        burin_move_range(m, var, var, *top);
    else
        *top = burin_next(m, var);
    return moves;
}

static void remove_stores(burin_pass_context *c, const burin_local *local)
{
    burin_module *m = c->m;
    burin_for_items(i, local->stores) {
        c->has_dead_code |= burin_arg(m, local->stores.items[i], 0) != local->var;
        burin_remove(m, local->stores.items[i]);
    }
}

bool burin_large_constants(burin_pass_context *c, const burin_large_constants_options *options)
{
    burin_module *m = c->m;
    const uint32_t min_length = options->least;
    const bool merges_member_stores = options->parts;
    burin_constant_buffer buffer = {
        .m = m, .set = options->set, .binding = options->binding, .pads_vectors = options->layout};
    shared_tables tables = {0};
    bool changed = false;
    if (!m->may_have_locals)
        return false;
    burin_for_functions(func, m) {
        const burin_locals locals = burin_list_locals(m, func);
        const uint32_t replaced = m->replaced_count;
        tables.func = func;
        tables.top = burin_after_params(m, burin_body(m, func));
        burin_for_items(i, locals) {
            const burin_local *local = &locals.items[i];
            burin_ref contents =
                burin_member_count(m, burin_pointee_of(m, local->var)) >= min_length
                    ? contents_of(m, local, merges_member_stores)
                    : 0;
            if (!contents || burin_failed(m))
                continue;
            remove_stores(c, local);
            changed |= local->stores.count > 0;
            changed |= burin_move_to_buffer(&buffer, local, contents) ||
                       share_variable(m, &tables, local->var, contents);
        }
        if (m->replaced_count != replaced)
            burin_resolve_function(m, func);
        if (changed && buffer.binding != BURIN_NO_BINDING)
            burin_for_body(ref, m, func)
                if (burin_op_of(m, ref) == BURIN_OP_DEBUG)
                    burin_adopt_debug(m, ref, func);
    }
    burin_finish_constant_buffer(&buffer);
    return changed;
}
