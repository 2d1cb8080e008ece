/* explicit-layout and vars-to-scratch, which decide where variables go.
 *
 * A variable's `place` note holds its offset and the rule for its parts, so no type has to change.
 * Private and local variables share scratch memory; no function recurs, so each has one place. One
 * that is only ever read, from its initialiser, is left for lower-explicit-io to make constant
 * data.
 *
 * A variable's mark says how it is used. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/scopes.h"
#include "passes/machine/addresses.h"
#include "passes/passes.h"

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

/* Lists the variables of these modes that have no place yet. */
static burin_refs survey(burin_module *m, unsigned modes)
{
    burin_refs found = {0};
    burin_for_declared(var, m, BURIN_OP_VAR) {
        burin_at(m, var)->mark = 0;
        burin_push(m->scratch, found, var);
    }
    if (modes & BURIN_SCRATCH_MODES)
        burin_for_functions(func, m)
            burin_for_body(ref, m, func) {
                burin_at(m, ref)->mark = 0;
                if (burin_op_of(m, ref) == BURIN_OP_VAR)
                    burin_push(m->scratch, found, ref);
                burin_for_args(arg, m, ref)
                    if (burin_is_pointer(m, *arg))
                        burin_at(m, burin_root_of(m, *arg))->mark |=
                            use_of(m, ref, (uint32_t)(arg - burin_args(m, ref)));
            }
    uint32_t kept = 0;
    burin_for_items(i, found) {
        const burin_ref var = found.items[i];
        if (burin_mode_of(m, var) & modes && !burin_place_of(m, var) &&
            !(burin_info(m, burin_pointee_of(m, var)).traits & BURIN_HOLDS_HANDLE))
            found.items[kept++] = var;
    }
    found.count = kept;
    return found;
}

static bool is_table(const burin_module *m, burin_ref var)
{
    return burin_arg_count(m, var) && !(burin_at(m, var)->mark & (IS_WRITTEN | ESCAPES)) &&
           burin_is_plain_constant(m, burin_arg(m, var, 0));
}

static void lay_out(burin_module *m, const burin_refs *vars, burin_layout_rule rule)
{
    burin_layout_cache ruler = {.m = m, .type_count = m->count};
    uint32_t shared = burin_declared_number(m, BURIN_OP_SHARED_SIZE);
    uint32_t scratch = burin_declared_number(m, BURIN_OP_SCRATCH_SIZE);
    uint32_t constant = burin_constant_data_size(m);
    for (uint32_t i = 0; i < vars->count && !burin_failed(m); i++) {
        const burin_ref var = vars->items[i];
        if (burin_mode_of(m, var) == BURIN_MODE_SHARED) {
            burin_allot(&ruler, var, burin_is_temporary(m, var) ? rule : BURIN_LAYOUT_DECLARED,
                        &shared);
        } else if (is_table(m, var)) {
            burin_allot(&ruler, var, rule, &constant);
            constant = burin_declare_table(&ruler, var);
        } else {
            burin_allot(&ruler, var, rule, &scratch);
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
    const burin_ref *entries = burin_find_entries(m);
    if (!entries)
        return;
    burin_for_functions(func, m) {
        if (!entries[func])
            continue;
        const burin_site s = burin_site_at_start(m, func);
        burin_ref word = 0;
        const burin_site body = burin_site_share_out(c->target, &s, entries[func],
                                                     burin_const_u32(m, (end - start) / 4), &word);
        const burin_ref offset =
            burin_site_add_constant(&body, burin_site_add_scaled(&body, 0, word, 4), start);
        const burin_ref store = burin_site_intrinsic(&body, BURIN_OP_STORE_SHARED, 0,
                                                     BURIN_SOURCES(offset, burin_const_u32(m, 0)));
        burin_set_index(m, store, BURIN_INDEX_ALIGN, 4);
        const burin_ref scope = burin_const_u32(m, BURIN_SCOPE_WORKGROUP);
        const burin_ref barrier =
            burin_emit(m, s.before, BURIN_OP_CONTROL_BARRIER, 0, scope, scope);
        burin_append(
            m, barrier,
            burin_const_u32(m, BURIN_SEMANTICS_ACQUIRE_RELEASE | BURIN_SEMANTICS_WORKGROUP));
    }
}

bool burin_explicit_layout(burin_pass_context *c, const burin_explicit_layout_options *options)
{
    burin_module *m = c->m;
    const unsigned modes = options->modes;
    const burin_refs vars = survey(m, modes & (BURIN_SCRATCH_MODES | BURIN_MODE_SHARED));
    if (!vars.count)
        return false;
    lay_out(m, &vars, (burin_layout_rule)options->layout);
    burin_record_steps(m, BURIN_DID_EXPLICIT_LAYOUT, 0);
    return true;
}

bool burin_vars_to_scratch(burin_pass_context *c, const burin_vars_to_scratch_options *options)
{
    burin_module *m = c->m;
    const uint32_t above = options->above;
    burin_layout_cache ruler = {.m = m, .type_count = m->count};
    burin_refs vars = survey(m, BURIN_SCRATCH_MODES);
    uint32_t kept = 0;
    burin_for_items(i, vars) {
        const burin_ref var = vars.items[i];
        const uint64_t size =
            burin_layout_of_type(&ruler, burin_pointee_of(m, var), BURIN_LAYOUT_SCALAR)->size;
        if ((burin_at(m, var)->mark & (IS_INDEXED | ESCAPES)) == IS_INDEXED && size > above &&
            size <= BURIN_MAX_BYTES && burin_is_temporary(m, var))
            vars.items[kept++] = var;
    }
    vars.count = kept;
    if (!kept)
        return false;
    lay_out(m, &vars, (burin_layout_rule)options->layout);
    burin_lower_variables(c, &vars);
    burin_record_steps(m, BURIN_DID_EXPLICIT_IO, 0);
    return true;
}
