/* split-patch-function: makes two functions of a tessellation control shader, as Direct3D has them.
 * In the first, each invocation computes its control point alone. The second runs once, after
 * those, and computes the patch's own outputs.
 *
 * Each is a copy of the shader without the other's stores, from which dead code is later removed.
 * Where one needs what other invocations computed, it plays all of them: a loop for each phase
 * between barriers, with outputs and the values that outlive a phase kept in arrays. */
#include "ir/scopes.h"
#include "passes/machine/output_shadows.h"
#include "passes/machine/patch_plan.h"
#include "passes/passes.h"

typedef struct copying {
    const burin_patch_plan *plan;
    burin_module *m;
    burin_builder builder;
    burin_ref *map;
    burin_output_shadows shadows;

    bool is_patch, plays_all;
    burin_ref own_id; /* Of the invocation that runs the copy. */
    burin_ref id;     /* Of the one that it plays. */
    uint32_t phase;
} copying;

static void rewrite_load(const copying *k, burin_builder *b, burin_ref load)
{
    const bool is_final = burin_accesses_vertex_output(burin_op_of(k->m, load)) &&
                          k->phase > k->plan->last_vertex_phase;
    if (!(k->is_patch && is_final))
        burin_replace(k->m, load, burin_load_output_shadows(b, &k->shadows, load));
}

static void rewrite_store(const copying *k, burin_builder *b, burin_ref store)
{
    burin_module *m = k->m;
    burin_store_output_shadows(b, &k->shadows, store);
    if (k->is_patch == burin_accesses_vertex_output(burin_op_of(m, store))) {
        burin_remove(m, store);
    } else if (!k->is_patch && k->plays_all) {
        burin_begin_if(b, burin_ieq(b, k->id, k->own_id));
        const burin_ref copy = burin_duplicate(m, store);
        burin_set_arg(m, copy, 0, k->own_id);
        burin_insert_before(m, copy, b->before);
        burin_end_if(b);
        burin_remove(m, store);
    }
}

/* `exit` is the block that stands for the whole function. */
static void rewrite(copying *k, burin_ref inst, burin_ref exit)
{
    burin_module *m = k->m;
    const burin_op op = burin_op_of(m, inst);
    burin_builder builder = burin_builder_before(m, inst), *b = &builder;
    burin_resolve_args(m, inst);
    if (burin_is_invocation_id(m, inst)) {
        burin_replace(m, inst, burin_cast(b, burin_type_of(m, inst), k->id));
    } else if (burin_category_of(op) == BURIN_CATEGORY_BARRIER) {
        k->phase += op == BURIN_OP_CONTROL_BARRIER;
        burin_remove(m, inst);
    } else if (op == BURIN_OP_RETURN) {
        burin_break(b, exit, 0);
        burin_remove(m, inst);
    } else if (burin_accesses_output(op)) {
        (burin_is_value(m, inst) ? rewrite_load : rewrite_store)(k, b, inst);
    } else if (burin_has_outside_effect(m, inst) && k->is_patch == k->plan->vertices_have_effects) {
        if (burin_is_value(m, inst))
            burin_replace(m, inst, burin_undef(m, burin_type_of(m, inst)));
        else
            burin_remove(m, inst);
    }
}

/* Copies what lies after `start`, up to and including `last`, to the insertion point. */
static void clone(const copying *k, burin_ref start, burin_ref last)
{
    if (start != last)
        burin_clone_range(k->m, burin_next(k->m, start), last, k->builder.before, k->map);
}

/* Rewrites all that a block holds, and ends it. */
static void finish_block(copying *k, burin_ref block)
{
    burin_for_insts(inst, k->m, burin_next(k->m, block), k->builder.before)
        rewrite(k, inst, block);
    burin_end_block(&k->builder);
}

/* Brings into this phase the values of earlier ones. `homes` has an array for each. */
static void restore_carried(copying *k, const burin_ref *homes)
{
    burin_module *m = k->m;
    burin_for_items(i, k->plan->carried) {
        const burin_ref value = k->plan->carried.items[i];
        if (k->plan->phases[value] >= k->phase)
            return;
        if (!homes[i]) {
            clone(k, burin_prev(m, value), value);
            continue;
        }
        const burin_ref home = burin_deref(&k->builder, homes[i], k->id);
        k->map[value] =
            burin_op_of(m, value) == BURIN_OP_VAR ? home : burin_load(&k->builder, home);
        burin_set_flag(m, k->map[value], burin_at(m, value)->flags & BURIN_NON_UNIFORM);
    }
}

static void save_carried(copying *k, const burin_ref *homes, bool is_last)
{
    burin_module *m = k->m;
    burin_for_items(i, k->plan->carried) {
        const burin_ref value = k->plan->carried.items[i];
        if (k->plan->phases[value] != k->phase || !homes[i] || is_last)
            continue;
        const burin_ref copy = k->map[value];
        if (burin_op_of(m, value) != BURIN_OP_VAR) {
            burin_store(&k->builder, burin_deref(&k->builder, homes[i], k->id), copy);
            continue;
        }
        burin_builder at = burin_builder_before(m, copy);
        const burin_ref home = burin_deref(&at, homes[i], k->id);
        if (burin_arg_count(m, copy))
            burin_store(&at, home, burin_arg(m, copy, 0));
        burin_replace(m, copy, home);
    }
}

static void play_all(copying *k, uint32_t last_phase, burin_ref last)
{
    burin_module *m = k->m;
    burin_builder *b = &k->builder;
    const burin_patch_plan *p = k->plan;
    burin_ref *homes = burin_arena_zeroed(m->scratch, p->carried.count + 1, sizeof *homes);
    if (!homes)
        return;
    for (uint32_t i = 0; i < p->carried.count; i++) {
        const burin_ref value = p->carried.items[i];
        if (burin_op_of(m, value) == BURIN_OP_VAR)
            homes[i] = burin_local_array(b, burin_pointee_of(m, value), p->size);
        else if (!burin_is_recomputed(m, value))
            homes[i] = burin_local_array(b, burin_type_of(m, value), p->size);
    }
    for (k->phase = 0; k->phase <= last_phase && !burin_failed(m); k->phase++) {
        const bool is_last = k->phase == last_phase;
        const burin_ref loop = burin_begin_loop(b);
        k->id = burin_loop_param(b, loop, burin_u32(b, 0));
        burin_break_if(b, loop, burin_uge(b, k->id, burin_u32(b, p->size)));
        const burin_ref block = burin_begin_block(b);
        restore_carried(k, homes);
        clone(k, p->bounds[k->phase], is_last ? last : burin_prev(m, p->bounds[k->phase + 1]));
        save_carried(k, homes, is_last);
        finish_block(k, block);
        burin_end_loop(b, burin_iadd(b, k->id, burin_u32(b, 1)));
    }
}

static void copy_shader(copying *k, uint32_t last_phase, burin_ref last)
{
    burin_declare_output_shadows(&k->builder, &k->shadows, k->plays_all ? k->plan->size : 0);
    if (k->plays_all) {
        play_all(k, last_phase, last);
        return;
    }
    k->id = k->own_id;
    k->phase = 0;
    const burin_ref block = burin_begin_block(&k->builder);
    clone(k, k->plan->bounds[0], last);
    finish_block(k, block);
}

static burin_ref make_patch_function(copying *k, burin_ref last)
{
    burin_module *m = k->m;
    const burin_ref func = burin_create_function(m, burin_at(m, k->plan->func)->func.signature, 0);
    burin_declare(m, func, BURIN_DECLARATIONS);
    if (burin_failed(m))
        return func;
    k->builder = burin_builder_before(m, burin_peer(m, burin_body(m, func)));
    k->is_patch = true;
    k->plays_all = k->plan->patch_needs_all;
    k->own_id = burin_const_u32(m, 0);
    copy_shader(k, k->plan->phase_count - 1, last);
    burin_build(&k->builder, BURIN_OP_RETURN, 0);
    return func;
}

static void split(copying *k)
{
    burin_module *m = k->m;
    const burin_patch_plan *p = k->plan;
    const burin_ref end = p->bounds[p->phase_count], last = burin_prev(m, end);
    const burin_ref patch = make_patch_function(k, last);
    burin_builder *b = &k->builder;
    *b = burin_builder_before(m, end);
    k->is_patch = false;
    k->plays_all = p->vertices_need_all;
    k->own_id =
        burin_system_value(b, burin_uint_type(m, 32, 1), .built_in = BURIN_BUILT_IN_INVOCATION_ID);
    if (p->last_vertex_store)
        copy_shader(k, p->last_vertex_phase,
                    p->vertices_have_effects ? last : p->last_vertex_store);
    burin_control_barrier(b, burin_u32(b, BURIN_SCOPE_WORKGROUP),
                          burin_u32(b, BURIN_SCOPE_INVOCATION), burin_u32(b, 0));
    burin_begin_if(b, burin_ieq(b, k->own_id, burin_u32(b, 0)));
    burin_build(b, BURIN_OP_CALL, burin_void_type(m), patch);
    burin_end_if(b);
    burin_build(b, BURIN_OP_RETURN, 0);
    if (!burin_failed(m))
        burin_remove_range(m, burin_next(m, p->bounds[0]), last);
}

bool burin_split_patch_function(burin_pass_context *c)
{
    burin_module *m = c->m;
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    if (!burin_entry_has_model(m, entry, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) ||
        burin_steps_done(m) & BURIN_DID_PATCH_FUNCTION)
        return false;
    const burin_ref size =
        burin_find_execution_mode(m, entry, BURIN_EXECUTION_MODE_OUTPUT_VERTICES);
    burin_patch_plan plan = {
        .m = m,
        .func = burin_entry_function(m, entry),
        .size = size       ? burin_literal_arg(m, size, 2)
                : c->state ? c->state->tessellation[BURIN_TESSELLATION_OUTPUT_VERTICES]
                           : 0,
    };
    burin_for_body(inst, m, plan.func) {
        if (burin_is(m, inst, BURIN_IS_DEBUG))
            burin_remove(m, inst);
        if (burin_op_of(m, inst) == BURIN_OP_STORE &&
            burin_storage_of(m, burin_arg(m, inst, 0)) == BURIN_STORAGE_CLASS_PRIVATE)
            return burin_too_early(m, "split-patch-function", "globals-to-locals");
    }
    copying k = {.plan = &plan, .m = m};
    if (!burin_plan_patch(&plan) ||
        !burin_list_output_shadows(m, plan.func, "split-patch-function", &k.shadows))
        return false;
    k.map = burin_arena_zeroed(m->scratch, m->count, sizeof *k.map);
    if (k.map)
        split(&k);
    burin_record_steps(m, BURIN_DID_PATCH_FUNCTION, 0);
    return true;
}
