/* lower-mesh: the payloads, launches and outputs of task and mesh shaders become intrinsics. A
 * payload is memory with the scalar layout, or the one that it declares, so two stages that declare
 * the same type agree on it. The shaders of SPV_NV_mesh_shader get the same intrinsics. */
#include "passes/machine/mesh.h"

#include "analysis/pointers.h"
#include "ir/admit.h"
#include "ir/calls.h"
#include "passes/machine/addresses.h"
#include "passes/machine/wide_accesses.h"
#include "passes/passes.h"

enum { WORD = 4, AXES = 3 };

uint32_t burin_reserve_shared(burin_module *m, uint64_t size)
{
    const uint64_t start =
        burin_round_up(burin_declared_number(m, BURIN_OP_SHARED_SIZE), BURIN_START_ALIGNMENT);
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_WORKGROUP && !burin_place_of(m, var))
            return burin_too_early(m, "lower-mesh", "explicit-layout");
    if (start + size > BURIN_MAX_BYTES)
        return burin_fail_unsupported(m, "a mesh's outputs or payload do not fit in shared memory");
    burin_declare_number(m, BURIN_OP_SHARED_SIZE, (uint32_t)(start + size));
    return (uint32_t)start;
}

uint32_t burin_reserve_counts(burin_module *m, burin_ref func, uint32_t count)
{
    const uint32_t start = burin_reserve_shared(m, (uint64_t)WORD * count);
    burin_builder builder = burin_builder_at_start(m, func), *b = &builder;
    for (uint32_t i = 0; i < count; i++)
        burin_store_shared(b, burin_u32(b, start + WORD * i), burin_u32(b, 0), .align = WORD);
    burin_wait_for_workgroup(b);
    return start;
}

static bool is_exit(burin_op op)
{
    return op == BURIN_OP_RETURN || op == BURIN_OP_EMIT_MESH_TASKS_EXT;
}

burin_builder burin_join_exits(burin_module *m, burin_ref func, burin_ref *groups)
{
    const burin_ref end = burin_end_of(m, burin_body(m, func));
    burin_builder builder = burin_builder_at_start(m, func), *b = &builder;
    const burin_ref first = b->before;
    const burin_ref block = burin_empty_construct(b, BURIN_OP_BLOCK, 0);
    const burin_ref label = burin_end_of(m, block);
    if (burin_failed(m))
        return builder;
    burin_move_range(m, first, burin_prev(m, end), label);
    const burin_ref word = burin_uint_type(m, 32, 1);
    for (uint32_t i = 0; groups && i < AXES; i++)
        groups[i] = burin_add_param(m, label, word);
    burin_for_insts(ref, m, first, label) {
        if (!is_exit(burin_op_of(m, ref)))
            continue;
        burin_ref counts[AXES] = {0};
        burin_move_builder(b, ref);
        for (uint32_t i = 0; groups && i < AXES; i++)
            counts[i] = burin_op_of(m, ref) == BURIN_OP_RETURN
                            ? burin_u32(b, 0)
                            : burin_cast(b, word, burin_arg(m, ref, i));
        burin_break(b, block, counts[0], counts[1], counts[2]);
        burin_remove(m, ref);
    }
    burin_move_builder(b, end);
    return burin_builder_before(m, burin_build(b, BURIN_OP_RETURN, 0));
}

/* Payloads. */

static void lower_payloads(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_layout_cache layouts = {.m = m, .type_count = m->count};
    burin_refs vars = {0};
    uint64_t size = 0;
    burin_for_declared(var, m, BURIN_OP_VAR) {
        if (!burin_is_task_payload(m, var))
            continue;
        const burin_layout_rule rule =
            burin_storage_of(m, var) == BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT
                ? BURIN_LAYOUT_SCALAR
                : BURIN_LAYOUT_DECLARED;
        const uint64_t own = burin_layout_of_type(&layouts, burin_pointee_of(m, var), rule)->size;
        if (own > BURIN_MAX_BYTES)
            burin_fail_unsupported(m,
                                   "the payload '%.60s' does not fit in 2 GiB, or has a length "
                                   "that is still to be specialised",
                                   burin_name_of_variable(m, var));
        size = own > size ? own : size;
        burin_set_place(m, var, 0, rule);
        burin_push(m->scratch, vars, var);
    }
    if (!vars.count || burin_failed(m))
        return;
    burin_declare_number(m, BURIN_OP_PAYLOAD_SIZE, (uint32_t)burin_round_up(size, WORD));
    burin_lower_variables(c, &vars);
    burin_record_steps(m, BURIN_DID_EXPLICIT_IO, 0);
}

static burin_op shared_form_of(burin_op op)
{
    return op == BURIN_OP_LOAD_PAYLOAD          ? BURIN_OP_LOAD_SHARED
           : op == BURIN_OP_STORE_PAYLOAD       ? BURIN_OP_STORE_SHARED
           : op == BURIN_OP_PAYLOAD_ATOMIC      ? BURIN_OP_SHARED_ATOMIC
           : op == BURIN_OP_PAYLOAD_ATOMIC_SWAP ? BURIN_OP_SHARED_ATOMIC_SWAP
                                                : BURIN_OP_NONE;
}

/* legalize-accesses may need atomics to store part of a word. */
static bool needs_payload_atomics(const burin_module *m, burin_ref func)
{
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_PAYLOAD_ATOMIC || op == BURIN_OP_PAYLOAD_ATOMIC_SWAP ||
            (op == BURIN_OP_STORE_PAYLOAD &&
             burin_value_info(m, burin_data_of_access(m, ref)).bits < 32))
            return true;
    }
    return false;
}

/* Builds the payload in shared memory, and has the workgroup copy it out at `end`. */
static void stage_payload(burin_pass_context *c, burin_ref entry, burin_builder *end)
{
    burin_module *m = c->m;
    const uint32_t size = burin_declared_number(m, BURIN_OP_PAYLOAD_SIZE);
    const uint32_t start = burin_reserve_shared(m, size);
    burin_for_body(ref, m, burin_entry_function(m, entry)) {
        const burin_op op = shared_form_of(burin_op_of(m, ref));
        if (op == BURIN_OP_NONE)
            continue;
        burin_builder b = burin_builder_before(m, ref);
        const burin_ref offset = burin_add_constant(&b, burin_arg(m, ref, 0),
                                                    start + burin_index(m, ref, BURIN_INDEX_BASE));
        burin_set_arg(m, ref, 0, offset);
        burin_set_index(m, ref, BURIN_INDEX_BASE, 0);
        burin_change_op(m, ref, op);
        burin_complete_indices(m, ref);
    }
    burin_wait_for_workgroup(end);
    const burin_workgroup_loop loop =
        burin_begin_workgroup_loop(end, c->target, entry, burin_u32(end, size / WORD));
    const burin_ref offset = burin_add_scaled(end, 0, loop.number, WORD);
    const burin_ref word = burin_load_shared(end, burin_uint_type(m, 32, 1),
                                             burin_add_constant(end, offset, start), .align = WORD);
    burin_store_payload(end, offset, word, .align = WORD);
    burin_end_workgroup_loop(end, loop);
    burin_wait_for_workgroup(end);
}

/* The stages. */

/* The only output of a task shader is TaskCountNV, which any invocation may write. */
static void count_in_shared(burin_module *m, burin_ref func, burin_builder *end, burin_ref *groups)
{
    const burin_ref offset = burin_const_u32(m, burin_reserve_counts(m, func, 1));
    burin_for_body(ref, m, func) {
        burin_builder b = burin_builder_before(m, ref);
        if (burin_op_of(m, ref) == BURIN_OP_LOAD_OUTPUT) {
            burin_replace(m, ref,
                          burin_load_shared(&b, burin_type_of(m, ref), offset, .align = WORD));
        } else if (burin_op_of(m, ref) == BURIN_OP_STORE_OUTPUT) {
            burin_store_shared(&b, offset, burin_data_of_access(m, ref), .align = WORD);
            burin_remove(m, ref);
        }
    }
    burin_resolve_function(m, func);
    burin_wait_for_workgroup(end);
    groups[0] = burin_load_shared(end, burin_uint_type(m, 32, 1), offset, .align = WORD);
    groups[1] = groups[2] = burin_u32(end, 1);
}

static void finish_task(burin_pass_context *c, burin_ref entry, bool has_payload_atomics)
{
    burin_module *m = c->m;
    const burin_ref func = burin_entry_function(m, entry);
    const bool is_nv = burin_entry_model(m, entry) == BURIN_EXECUTION_MODEL_TASK_NV;
    burin_ref groups[AXES] = {0};
    burin_builder end = burin_join_exits(m, func, is_nv ? NULL : groups);
    if (is_nv)
        count_in_shared(m, func, &end, groups);
    if (!has_payload_atomics && needs_payload_atomics(m, func))
        stage_payload(c, entry, &end);
    burin_launch_meshes(&end, groups[0], groups[1], groups[2]);
}

static void finish_mesh(burin_pass_context *c, burin_ref entry, bool are_outputs_memory)
{
    burin_module *m = c->m;
    burin_for_body(ref, m, burin_entry_function(m, entry)) {
        if (burin_op_of(m, ref) == BURIN_OP_SET_MESH_OUTPUTS_EXT)
            burin_change_op(m, ref, BURIN_OP_SET_MESH_COUNTS);
        if (burin_op_of(m, ref) == BURIN_OP_LOAD_PAYLOAD)
            burin_set_index(m, ref, BURIN_INDEX_ACCESS,
                            burin_index(m, ref, BURIN_INDEX_ACCESS) | BURIN_ACCESS_NON_WRITABLE |
                                (burin_is_volatile(m, ref) ? 0 : BURIN_ACCESS_REORDERABLE));
        else if (shared_form_of(burin_op_of(m, ref)) != BURIN_OP_NONE)
            burin_fail_unsupported(m, "a mesh shader has %s, and may only load its payload",
                                   burin_op_name(m, ref));
    }
    burin_stage_mesh_outputs(c, entry, are_outputs_memory);
}

/* A launch need not name the payload, since an entry point has only one. */
static bool prepare_function(burin_module *m, burin_ref func)
{
    burin_for_body(ref, m, func) {
        if (burin_op_of(m, ref) == BURIN_OP_CALL)
            return burin_too_early(m, "lower-mesh", "inline(all)");
        if (burin_op_of(m, ref) == BURIN_OP_EMIT_MESH_TASKS_EXT)
            burin_truncate(m, ref, AXES);
    }
    return true;
}

bool burin_lower_mesh(burin_pass_context *c, const burin_lower_mesh_options *options)
{
    burin_module *m = c->m;
    const burin_ref *first_entries = burin_entry_points_by_function(m);
    burin_refs entries = {0};
    if (!first_entries || burin_steps_done(m) & BURIN_DID_MESH)
        return false;
    burin_for_entry_points(entry, m) {
        const uint32_t model = burin_entry_model(m, entry);
        const burin_ref func = burin_entry_function(m, entry);
        if ((burin_is_task_model(model) || burin_is_mesh_model(model)) &&
            first_entries[func] == entry && prepare_function(m, func))
            burin_push(m->scratch, entries, entry);
    }
    if (!entries.count || burin_failed(m))
        return false;
    burin_drop_unreached_functions(m);
    lower_payloads(c);
    burin_record_steps(m, BURIN_DID_MESH, 0);
    burin_assign_io_locations(
        c, &(burin_assign_io_locations_options){.modes = BURIN_MODE_OUTPUT, .linked = true});
    burin_lower_io(c, &(burin_lower_io_options){.modes = BURIN_MODE_OUTPUT, .split_64_bits = true});
    for (uint32_t i = 0; i < entries.count && !burin_failed(m); i++) {
        if (burin_is_task_model(burin_entry_model(m, entries.items[i])))
            finish_task(c, entries.items[i], options->payload_atomics);
        else
            finish_mesh(c, entries.items[i], options->output_memory);
    }
    return true;
}
