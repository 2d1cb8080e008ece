/* explicit-layout and vars-to-scratch, which give variables their offsets.
 *
 * A variable's `place` decoration holds its offset and its layout rule, so no type has to change.
 * Private and local variables share scratch memory; there is no recursion, so each has one place.
 * One that is only ever read, from its initializer, becomes constant data. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "passes/machine/addresses.h"
#include "passes/passes.h"

enum { MAX_SEARCHED_TABLE = 16 }; /* In bytes. */

enum { IS_WRITTEN = 1 << 0, IS_INDEXED = 1 << 1, ESCAPES = 1 << 2 };

static unsigned use_of(const burin_module *m, burin_ref user, uint32_t operand)
{
    switch (burin_op_of(m, user)) {
    case BURIN_OP_DEREF:
        return burin_has_known_path(m, user) ? 0 : IS_INDEXED;
    case BURIN_OP_LOAD:
    case BURIN_OP_COPY:
    case BURIN_OP_DEBUG:
        return 0;
    case BURIN_OP_STORE:
        return operand ? ESCAPES : IS_WRITTEN;
    case BURIN_OP_COPY_MEMORY:
        return operand ? 0 : IS_WRITTEN;
    default:
        return ESCAPES;
    }
}

static bool needs_place(const burin_module *m, burin_ref var, unsigned modes)
{
    return burin_mode_of(m, var) & modes && !burin_place_of(m, var) &&
           !(burin_info(m, burin_pointee_of(m, var)).traits & BURIN_HOLDS_HANDLE);
}

/* Lists the variables of these modes that have no place yet, and finds how those for scratch memory
 * are used. */
static burin_refs survey(burin_module *m, unsigned modes, burin_side_table *uses)
{
    burin_refs found = {0};
    bool may_need_scratch = m->may_have_locals;
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (needs_place(m, var, modes) && burin_push(m->scratch, found, var))
            may_need_scratch |= burin_mode_of(m, var) != BURIN_MODE_SHARED;
    if (!may_need_scratch || !(modes & BURIN_SCRATCH_MODES))
        return found;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (burin_takes_no_pointer(burin_op_of(m, ref)))
                continue;
            if (burin_op_of(m, ref) == BURIN_OP_VAR && needs_place(m, ref, modes))
                burin_push(m->scratch, found, ref);
            burin_for_args(arg, m, ref) {
                if (!burin_is_pointer(m, *arg))
                    continue;
                const burin_ref root = burin_root_of(m, *arg);
                const unsigned use = use_of(m, ref, (uint32_t)(arg - burin_args(m, ref)));
                burin_side_set(m, uses, root, burin_side_get(uses, root) | use);
            }
        }
    return found;
}

static bool is_table(const burin_module *m, burin_ref var, unsigned uses)
{
    return burin_arg_count(m, var) && !(uses & (IS_WRITTEN | ESCAPES)) &&
           burin_is_plain_constant(m, burin_arg(m, var, 0));
}

void burin_set_place(burin_module *m, burin_ref var, uint32_t offset, burin_layout_rule rule)
{
    burin_ref decoration = burin_start_decoration(m, BURIN_OP_PLACE, burin_at(m, var)->decorations);
    burin_append(m, decoration, burin_literal(m, offset));
    burin_append(m, decoration, burin_literal(m, rule));
    decoration = burin_finish_decoration(m, decoration);
    burin_at(m, var)->decorations = decoration;
}

/* Places a variable at the first aligned offset from `*end` on, and advances `*end` past it. */
static void allot(burin_layout_cache *cache, burin_ref var, burin_layout_rule rule, uint32_t *end)
{
    burin_module *m = cache->m;
    const burin_type_layout *layout = burin_layout_of_type(cache, burin_pointee_of(m, var), rule);
    const uint64_t start = rule == BURIN_LAYOUT_DECLARED ? 0 : burin_round_up(*end, layout->align);
    if (start + layout->size > BURIN_MAX_BYTES) {
        burin_fail_unsupported(
            m,
            "the variable '%.60s' does not fit in 2 GiB, or has a length that is still to "
            "be specialised",
            burin_name_of_variable(m, var));
        return;
    }
    burin_set_place(m, var, (uint32_t)start, rule);
    *end = start + layout->size > *end ? (uint32_t)(start + layout->size) : *end;
}

/* Variables of different entry points never live at once, so they may lie over one another. */
typedef struct overlay {
    BURIN_VECTOR(struct user {
        burin_ref func;
        uint32_t next;
    })
    users;                        /* Lists, linked from 1. */
    burin_side_table first_users; /* For a variable. */
    /* For a function: where its variables in shared memory, and in scratch memory, end so far. */
    burin_side_table ends[2];
} overlay;

static void add_user(const burin_module *m, overlay *o, burin_ref var, burin_ref func)
{
    const uint32_t first = burin_side_get(&o->first_users, var);
    if ((!first || o->users.items[first - 1].func != func) &&
        burin_push(m->scratch, o->users, (struct user){func, first}))
        burin_side_set(m, &o->first_users, var, o->users.count);
}

/* Finds no users if a function calls another, or a variable points to another. */
static overlay find_users(const burin_module *m)
{
    overlay o = {0};
    if (burin_single_entry_point(m, BURIN_ANY_MODEL))
        return o;
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_arg_count(m, var) && burin_is_pointer(m, burin_arg(m, var, 0)))
            return o;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (burin_function_used_by(m, ref))
                return (overlay){0};
            burin_for_args(arg, m, ref)
                if (burin_op_of(m, *arg) == BURIN_OP_VAR)
                    add_user(m, &o, *arg, func);
        }
    return o;
}

/* Places a variable from `start` on, past the others of its entry points. Raises `*size` to hold
 * it. */
static void allot_in_overlay(burin_layout_cache *layouts, overlay *o, burin_ref var,
                             burin_layout_rule rule, uint32_t start, uint32_t *size)
{
    const burin_module *m = layouts->m;
    burin_side_table *ends = &o->ends[burin_mode_of(m, var) != BURIN_MODE_SHARED];
    const uint32_t first = burin_side_get(&o->first_users, var);
    uint32_t end = o->users.count ? start : *size;
    for (uint32_t i = first; i; i = o->users.items[i - 1].next) {
        const uint32_t taken = burin_side_get(ends, o->users.items[i - 1].func);
        end = taken > end ? taken : end;
    }
    allot(layouts, var, rule, &end);
    for (uint32_t i = first; i; i = o->users.items[i - 1].next)
        burin_side_set(m, ends, o->users.items[i - 1].func, end);
    *size = end > *size ? end : *size;
}

static void lay_out(burin_module *m, const burin_refs *vars, const burin_side_table *uses,
                    burin_layout_rule rule)
{
    burin_layout_cache layouts = {.m = m, .type_count = m->count};
    const uint32_t shared_start = burin_declared_number(m, BURIN_OP_SHARED_SIZE);
    const uint32_t scratch_start = burin_declared_number(m, BURIN_OP_SCRATCH_SIZE);
    uint32_t shared = shared_start;
    uint32_t scratch = scratch_start;
    overlay o = find_users(m);
    uint32_t constant = burin_constant_data_size(m);
    for (uint32_t i = 0; i < vars->count && !burin_failed(m); i++) {
        const burin_ref var = vars->items[i];
        if (burin_mode_of(m, var) == BURIN_MODE_SHARED) {
            allot_in_overlay(&layouts, &o, var,
                             burin_is_temporary(m, var) ? rule : BURIN_LAYOUT_DECLARED,
                             shared_start, &shared);
        } else if (is_table(m, var, burin_side_get(uses, var))) {
            allot(&layouts, var, rule, &constant);
            constant = burin_declare_table(&layouts, var);
        } else {
            allot_in_overlay(&layouts, &o, var, rule, scratch_start, &scratch);
        }
    }
    burin_declare_number(m, BURIN_OP_SHARED_SIZE, shared);
    burin_declare_number(m, BURIN_OP_SCRATCH_SIZE, scratch);
}

/* Whole words may cover a neighbour's bytes, which nothing has written yet. */
void burin_zero_shared(burin_pass_context *c, uint32_t start, uint32_t end)
{
    burin_module *m = c->m;
    start = start / 4 * 4;
    end = (uint32_t)burin_round_up(end, 4);
    if (end > burin_declared_number(m, BURIN_OP_SHARED_SIZE))
        burin_declare_number(m, BURIN_OP_SHARED_SIZE, end);
    const burin_ref *entries = burin_entry_points_by_function(m);
    if (!entries)
        return;
    burin_for_functions(func, m) {
        if (!entries[func])
            continue;
        burin_builder builder = burin_builder_at_start(m, func), *b = &builder;
        const burin_workgroup_loop loop = burin_begin_workgroup_loop(
            b, c->target, entries[func], burin_u32(b, (end - start) / 4));
        const burin_ref offset =
            burin_add_constant(b, burin_add_scaled(b, 0, loop.number, 4), start);
        burin_store_shared(b, offset, burin_u32(b, 0), .align = 4);
        burin_end_workgroup_loop(b, loop);
        burin_wait_for_workgroup(b);
    }
}

bool burin_explicit_layout(burin_pass_context *c, const burin_explicit_layout_options *options)
{
    burin_module *m = c->m;
    const unsigned modes = options->modes;
    burin_side_table uses = {0};
    const burin_refs vars = survey(m, modes & (BURIN_SCRATCH_MODES | BURIN_MODE_SHARED), &uses);
    if (!vars.count)
        return false;
    lay_out(m, &vars, &uses, (burin_layout_rule)options->layout);
    burin_record_steps(m, BURIN_DID_EXPLICIT_LAYOUT, 0);
    return true;
}

bool burin_vars_to_scratch(burin_pass_context *c, const burin_vars_to_scratch_options *options)
{
    burin_module *m = c->m;
    const uint32_t above = options->above;
    burin_layout_cache layouts = {.m = m, .type_count = m->count};
    burin_side_table uses = {0};
    burin_refs vars = survey(m, BURIN_SCRATCH_MODES, &uses);
    uint32_t kept = 0;
    burin_for_items(i, vars) {
        const burin_ref var = vars.items[i];
        const uint64_t size =
            burin_layout_of_type(&layouts, burin_pointee_of(m, var), BURIN_LAYOUT_SCALAR)->size;
        const unsigned use = burin_side_get(&uses, var);
        /* A table costs no scratch memory, and one load is cheaper than all but the shortest
         * search. */
        const bool is_large = size > above || (size > MAX_SEARCHED_TABLE && is_table(m, var, use));
        if ((use & (IS_INDEXED | ESCAPES)) == IS_INDEXED && is_large && size <= BURIN_MAX_BYTES &&
            burin_is_temporary(m, var))
            vars.items[kept++] = var;
    }
    vars.count = kept;
    if (!kept)
        return false;
    lay_out(m, &vars, &uses, (burin_layout_rule)options->layout);
    burin_lower_variables(c, &vars);
    burin_record_steps(m, BURIN_DID_EXPLICIT_IO, 0);
    return true;
}
