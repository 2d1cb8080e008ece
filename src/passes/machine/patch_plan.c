/* Divides a tessellation control shader into phases at its barriers, and finds how much of it each
 * of its two kinds of output needs. */
#include "passes/machine/patch_plan.h"

#include "analysis/pointers.h"
#include "analysis/refusal.h"

#define REFUSE(m, ref, why) burin_refuse_to(m, "split", ref, why)

static bool is_local_access(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    return (op == BURIN_OP_LOAD || op == BURIN_OP_STORE || op == BURIN_OP_COPY_MEMORY) &&
           burin_is_local_storage(burin_storage_of(m, burin_arg(m, inst, 0)));
}

bool burin_has_outside_effect(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    return burin_op_is(op, BURIN_WRITES_POINTEE | BURIN_WRITES_IMAGES | BURIN_WRITES_ALL) &&
           !burin_is_io_intrinsic(op) && burin_category_of(op) != BURIN_CATEGORY_BARRIER &&
           !is_local_access(m, inst);
}

static bool may_read_effects(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    return burin_op_is(op, BURIN_READS_POINTEE | BURIN_READS_IMAGES | BURIN_READS_ALL) &&
           burin_is_value(m, inst) && !burin_is_io_intrinsic(op) && !is_local_access(m, inst) &&
           !(op == BURIN_OP_LOAD && burin_loads_fixed_state(m, inst));
}

static bool is_first_invocation(const burin_module *m, burin_ref condition)
{
    for (uint32_t i = 0, number = 0; i < 2 && burin_op_of(m, condition) == BURIN_OP_IEQ; i++)
        if (burin_is_invocation_id(m, burin_arg(m, condition, i)) &&
            burin_known_index(m, burin_arg(m, condition, 1 - i), &number) && !number)
            return true;
    return false;
}

/* Returns the last instruction of the statement that starts at `first`. */
static burin_ref end_of_statement(const burin_module *m, burin_ref first)
{
    if (!burin_opens_construct(burin_op_of(m, first)))
        return first;
    return burin_prev(m, burin_after_params(m, burin_end_of(m, first)));
}

static bool find_phases(burin_patch_plan *p)
{
    burin_module *m = p->m;
    const burin_ref body = burin_body(m, p->func);
    burin_ref statement = body, early_return = 0;
    p->bounds[0] = body;
    burin_for_insts(inst, m, burin_next(m, body), burin_peer(m, body)) {
        const burin_op op = burin_op_of(m, inst);
        const bool is_outermost = burin_prev(m, inst) == statement;
        if (is_outermost)
            statement = end_of_statement(m, inst);
        p->phases[inst] = (uint8_t)p->phase_count;
        if (op == BURIN_OP_CALL)
            return burin_too_early(m, "split-patch-function", "inline(all)");
        if (op == BURIN_OP_CONTROL_BARRIER) {
            if (!is_outermost || early_return || p->phase_count + 1 == BURIN_MAX_PHASES)
                return REFUSE(m, inst,
                              "a tessellation control shader can have up to 63 barriers, outside "
                              "any branch or loop and ahead of any return");
            p->bounds[++p->phase_count] = inst;
        }
        early_return = op == BURIN_OP_RETURN ? inst : early_return;
        if (op == BURIN_OP_STORE_PER_VERTEX_OUTPUT) {
            p->last_vertex_store = statement;
            p->last_vertex_phase = p->phase_count;
        }
    }
    p->bounds[++p->phase_count] = burin_peer(m, body);
    return !burin_failed(m);
}

/* Before the first barrier, an invocation can count on seeing only what it wrote itself. */
static void find_needs(burin_patch_plan *p)
{
    const burin_module *m = p->m;
    burin_ref guard_end = 0; /* Of a branch that only the first invocation takes. */
    bool is_before_last_store = p->last_vertex_store;
    burin_for_body(inst, m, p->func) {
        const burin_op op = burin_op_of(m, inst);
        const uint32_t phase = p->phases[inst];
        if (inst == guard_end)
            guard_end = 0;
        if (op == BURIN_OP_IF && !guard_end && is_first_invocation(m, burin_arg(m, inst, 0)))
            guard_end = burin_peer(m, inst);
        const bool reads_vertex = op == BURIN_OP_LOAD_PER_VERTEX_OUTPUT &&
                                  !burin_is_invocation_id(m, burin_arg(m, inst, 0));
        if (phase && is_before_last_store && (reads_vertex || op == BURIN_OP_LOAD_OUTPUT))
            p->vertices_need_all = true;
        if ((phase && reads_vertex && phase <= p->last_vertex_phase) ||
            (!guard_end && (op == BURIN_OP_STORE_OUTPUT || burin_has_outside_effect(m, inst))))
            p->patch_needs_all = true;
        is_before_last_store &= inst != p->last_vertex_store;
    }
}

/* An effect must happen once, so in one function. The other cannot see it, nor what an atomic
 * gives. Once such a value has gone into a branch or a variable, all that follows may depend on it.
 */
static bool place_effects(burin_patch_plan *p)
{
    burin_module *m = p->m;
    burin_ref effect = 0;
    burin_for_body(inst, m, p->func)
        effect = !effect && burin_has_outside_effect(m, inst) ? inst : effect;
    bool *is_seen = effect ? burin_arena_zeroed(m->scratch, m->count, sizeof *is_seen) : NULL;
    if (!is_seen)
        return !burin_failed(m);
    const bool reads_outputs = burin_may_contain(m, BURIN_OP_LOAD_OUTPUT) ||
                               burin_may_contain(m, BURIN_OP_LOAD_PER_VERTEX_OUTPUT);
    burin_ref statement = burin_body(m, p->func);
    bool has_spread = false, stores[2] = {0}, sees[2] = {0}; /* The patch's, a control point's. */
    burin_for_body(inst, m, p->func) {
        const burin_op op = burin_op_of(m, inst);
        if (burin_prev(m, inst) == statement) {
            statement = end_of_statement(m, inst);
            stores[0] = stores[1] = false;
        }
        burin_for_args(arg, m, inst)
            is_seen[inst] |= is_seen[*arg];
        is_seen[inst] |= may_read_effects(m, inst);
        const bool is_store = op == BURIN_OP_STORE_OUTPUT || op == BURIN_OP_STORE_PER_VERTEX_OUTPUT;
        has_spread |= is_seen[inst] && (burin_is_control(op) || is_local_access(m, inst) ||
                                        (is_store && reads_outputs));
        stores[op != BURIN_OP_STORE_OUTPUT] |= is_store;
        sees[op != BURIN_OP_STORE_OUTPUT] |= is_store && is_seen[inst];
        for (int i = 0; i < 2; i++)
            sees[i] |= stores[i] && has_spread;
    }
    p->vertices_have_effects = sees[1];
    return !sees[1] || (!sees[0] && p->phase_count == 1) ||
           REFUSE(m, effect,
                  "the control points depend on memory that the shader writes, and so do the "
                  "patch's own outputs or a later phase");
}

static bool find_carried(burin_patch_plan *p)
{
    burin_module *m = p->m;
    bool *is_carried = burin_arena_zeroed(m->scratch, m->count, sizeof *is_carried);
    const burin_ref body = burin_body(m, p->func);
    for (burin_ref inst = burin_peer(m, body); is_carried && inst != body;
         inst = burin_prev(m, inst)) {
        const bool is_redone = is_carried[inst] && burin_is_recomputed(m, inst);
        if (is_redone && burin_op_of(m, inst) == BURIN_OP_PARAM)
            return REFUSE(m, inst, "a pointer that was chosen by a branch is used past a barrier");
        burin_for_args(arg, m, inst)
            if (!burin_has_flag(m, *arg, BURIN_GLOBAL) && burin_is_value(m, *arg))
                is_carried[*arg] |= is_redone || p->phases[*arg] < p->phases[inst];
    }
    burin_for_body(inst, m, p->func)
        if (is_carried[inst])
            burin_push(m->scratch, p->carried, inst);
    return !burin_failed(m);
}

bool burin_plan_patch(burin_patch_plan *p)
{
    burin_module *m = p->m;
    p->phases = burin_arena_zeroed(m->scratch, m->count, sizeof *p->phases);
    if (!p->phases || !find_phases(p) || !place_effects(p))
        return false;
    find_needs(p);
    if (!p->vertices_need_all && !p->patch_needs_all)
        return true;
    if (p->size - 1 >= BURIN_MAX_PATCH_SIZE)
        return burin_fail_unsupported(m, "a tessellation control shader must give OutputVertices, "
                                         "from 1 to 32, to be split");
    return find_carried(p);
}
