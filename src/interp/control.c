/* Executes control flow with lane masks, as a SIMT machine does. A subgroup walks a function's list
 * from top to bottom. Lanes that jump wait at their label until the walk reaches it, so they
 * reconverge exactly where the control tree says. */
#include "interp/memory.h"
#include "ir/location.h"

#include <inttypes.h>
#include <stdio.h>

enum { SCOPE_SUBGROUP = 3 };

void burin_fault(burin_machine *x, const burin_fact *f, uint64_t lane, burin_fault_kind kind,
                 const char *detail)
{
    static const char *const words[] = {"reads ",
                                        "writes ",
                                        "branches on an undefined value",
                                        "reaches unreachable code",
                                        "miscounts ",
                                        "breaks the promise "};
    burin_trace *trace = x->trace;
    if (kind != BURIN_OUT_OF_BOUNDS_LOAD) {
        x->subgroup->faulted |= burin_lane_bit((unsigned)lane);
        trace->has_severe_fault = true;
    }
    if (trace->faults++)
        return;
    char where[80];
    burin_format_location(x->m, f->ref, where, sizeof where);
    snprintf(trace->first_fault, sizeof trace->first_fault,
             "%sinvocation %" PRIu64 " of group %" PRIu32 " %s%s", where, x->subgroup->first + lane,
             x->group, words[kind], detail);
}

/* Plans to give the params of `label` the operands of `edge` from `first` on. */
static void pass_values(burin_machine *x, const burin_fact *edge, uint32_t first, burin_ref label)
{
    burin_for_params(param, x->m, label) {
        const burin_fact *value = burin_operand(x, edge, first++);
        burin_add_move(x, edge,
                       (burin_move){&x->facts[param].value, &value->value, 0, 0, value->size});
    }
}

static void repeat(burin_machine *x, const burin_fact *f)
{
    burin_move_active(x, f);
    x->subgroup->next = x->facts[f->args[0]].next;
}

/* A loop's params may be given each other. If any is, all the values go by way of the
 * jump's own register. */
static burin_handler *plan_repeat(burin_machine *x, const burin_fact *f)
{
    burin_register *staged = &x->facts[f->ref].value;
    uint32_t cells = 0;
    bool has_param = false;
    for (uint32_t i = 1; i < f->count; i++) {
        const burin_fact *value = burin_operand(x, f, i);
        has_param |= (value->owner ? &x->facts[value->owner] : value)->parent == f->args[0];
    }
    if (!has_param) {
        pass_values(x, f, 1, f->args[0]);
        return repeat;
    }
    for (uint32_t i = 1; i < f->count; i++) {
        const burin_fact *value = burin_operand(x, f, i);
        burin_add_move(x, f, (burin_move){staged, &value->value, cells, 0, value->size});
        cells += value->size;
    }
    cells = 0;
    burin_for_params(param, x->m, f->args[0]) {
        const burin_fact *value = &x->facts[param];
        burin_add_move(x, f, (burin_move){&value->value, staged, 0, cells, value->size});
        cells += value->size;
    }
    burin_reserve_register(x, staged, cells);
    return repeat;
}

static void wait_at(const burin_machine *x, burin_ref label, uint64_t lanes)
{
    x->subgroup->waiting[x->facts[label].label] |= lanes;
    x->subgroup->active &= ~lanes;
}

static uint64_t decide(burin_machine *x, const burin_fact *f, burin_cell cell, uint64_t lane)
{
    if (BURIN_RARELY(cell.unknown != 0))
        burin_fault(x, f, lane, BURIN_UNDEFINED_BRANCH, "");
    return cell.bits;
}

static inline uint64_t lanes_where(burin_machine *x, const burin_fact *f, uint32_t operand,
                                   bool wanted)
{
    const burin_register condition = x->facts[f->args[operand]].value;
    const burin_cell *cells = burin_slot_cells(&condition, x->subgroup->slot);
    uint64_t lanes = 0;
    uint64_t unknown = 0;
    burin_for_active(lane, x) {
        lanes |= (uint64_t)(cells[lane * condition.stride].bits == wanted) << lane;
        unknown |= cells[lane * condition.stride].unknown;
    }
    burin_for_mask(lane, BURIN_RARELY(unknown) ? x->subgroup->active : 0)
        decide(x, f, cells[lane * condition.stride], lane);
    return lanes;
}

void burin_do_nothing(burin_machine *x, const burin_fact *f)
{
    (void)x;
    (void)f;
}

static void enter_if(burin_machine *x, const burin_fact *f)
{
    wait_at(x, burin_peer(x->m, f->ref), lanes_where(x, f, 0, false));
}

static burin_ref case_for(const burin_module *m, burin_ref opener, uint64_t selector)
{
    burin_ref otherwise = 0;
    burin_for_parts(part, m, opener) {
        if (burin_op_of(m, part) != BURIN_OP_CASE)
            continue;
        burin_for_args(value, m, burin_arg(m, part, 0))
            if (burin_const_bits(m, *value) == selector)
                return part;
        otherwise = burin_has_flag(m, part, BURIN_DEFAULT) ? part : otherwise;
    }
    return otherwise;
}

static void enter_switch(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        const burin_cell selector = burin_get(x, burin_operand(x, f, 0), lane, 0);
        burin_ref chosen = case_for(x->m, f->ref, decide(x, f, selector, lane));
        burin_make_moves(x, &x->facts[chosen], burin_lane_bit((unsigned)lane));
        wait_at(x, chosen, burin_lane_bit((unsigned)lane));
    }
}

static void jump(burin_machine *x, const burin_fact *f)
{
    const uint64_t lanes = x->subgroup->active;
    wait_at(x, f->args[0], lanes);
    burin_make_moves(x, f, lanes);
}

static void jump_if(burin_machine *x, const burin_fact *f)
{
    uint64_t lanes = lanes_where(x, f, 1, !burin_has_flag(x->m, f->ref, BURIN_NEGATED));
    wait_at(x, f->args[0], lanes);
    burin_make_moves(x, f, lanes);
}

/* The `waiting` entry of a `body` holds its caller, in place of a mask of lanes. */
static uint64_t *caller_of(const burin_machine *x, burin_ref body)
{
    return &x->subgroup->waiting[x->facts[body].label];
}

static void call(burin_machine *x, const burin_fact *f)
{
    burin_ref body = burin_body(x->m, f->args[0]);
    burin_move_active(x, f);
    *caller_of(x, body) = f->ref;
    x->subgroup->next = &x->facts[body];
}

static void leave(burin_machine *x, const burin_fact *f)
{
    const burin_fact *end = f->skip;
    while (end->skip)
        end = end->skip;
    const burin_fact *caller = &x->facts[*caller_of(x, burin_peer(x->m, end->ref))];
    const burin_fact *value = burin_operand(x, f, 0);
    if (f->count && caller->size)
        burin_copy_lanes(burin_cells(x, caller, 0), caller->value.stride, burin_cells(x, value, 0),
                         value->value.stride, caller->size, x->subgroup->active);
    wait_at(x, end->ref, x->subgroup->active);
}

static void end_function(burin_machine *x, const burin_fact *f)
{
    x->subgroup->next = x->facts[*caller_of(x, burin_peer(x->m, f->ref))].next;
}

static void reach_unreachable(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        burin_fault(x, f, lane, BURIN_REACHED_UNREACHABLE, "");
    x->subgroup->active = 0;
}

static void demote(burin_machine *x, const burin_fact *f)
{
    (void)f;
    x->subgroup->helpers |= x->subgroup->active;
}

static void terminate(burin_machine *x, const burin_fact *f)
{
    demote(x, f);
    x->subgroup->active = 0;
}

static void is_helper(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        burin_put(x, f, lane, 0, burin_known(x->subgroup->helpers >> lane & 1));
}

static void pass_barrier(burin_machine *x, const burin_fact *f)
{
    (void)f;
    x->barriers_met++;
}

static void meet(burin_machine *x, const burin_fact *f)
{
    pass_barrier(x, f);
    x->subgroup->at_barrier = true;
}

static burin_handler *barrier_handler(burin_machine *x, const burin_fact *f)
{
    const burin_fact *scope = burin_operand(x, f, 0);
    bool is_narrow = scope->is_constant && scope->value.cells->bits >= SCOPE_SUBGROUP;
    x->sees_subgroups |= is_narrow;
    x->has_barrier |= !is_narrow;
    return is_narrow ? pass_barrier : meet;
}

burin_handler *burin_control_handler(burin_machine *x, const burin_fact *f)
{
    switch (f->op) {
    case BURIN_OP_CASE:
        pass_values(x, f, 1, f->ref);
        return burin_do_nothing;
    case BURIN_OP_BODY:
    case BURIN_OP_BLOCK:
    case BURIN_OP_ELSE:
    case BURIN_OP_CONTINUE:
    case BURIN_OP_ASSUME_TRUE_KHR:
    case BURIN_OP_BEGIN_INVOCATION_INTERLOCK_EXT:
    case BURIN_OP_END_INVOCATION_INTERLOCK_EXT:
        return burin_do_nothing;
    case BURIN_OP_END:
        return burin_op_of(x->m, burin_peer(x->m, f->ref)) == BURIN_OP_BODY ? end_function
                                                                            : burin_do_nothing;
    case BURIN_OP_IF:
        return enter_if;
    case BURIN_OP_LOOP:
        pass_values(x, f, 0, f->ref);
        return burin_move_active;
    case BURIN_OP_SWITCH:
        return enter_switch;
    case BURIN_OP_JUMP:
        if (burin_op_of(x->m, f->args[0]) == BURIN_OP_LOOP)
            return plan_repeat(x, f);
        pass_values(x, f, 1, f->args[0]);
        return jump;
    case BURIN_OP_JUMP_IF:
        pass_values(x, f, 2, f->args[0]);
        return jump_if;
    case BURIN_OP_CALL:
        pass_values(x, f, 1, burin_body(x->m, f->args[0]));
        return call;
    case BURIN_OP_RETURN:
        return leave;
    case BURIN_OP_UNREACHABLE:
        return reach_unreachable;
    case BURIN_OP_KILL:
    case BURIN_OP_TERMINATE_INVOCATION:
        return terminate;
    case BURIN_OP_DEMOTE_TO_HELPER_INVOCATION:
        return demote;
    case BURIN_OP_IS_HELPER_INVOCATION_EXT:
        return is_helper;
    case BURIN_OP_MEMORY_BARRIER:
        return pass_barrier;
    case BURIN_OP_CONTROL_BARRIER:
        return barrier_handler(x, f);
    default:
        return NULL;
    }
}

bool burin_ends_block(const burin_fact *f)
{
    switch (f->op) {
    case BURIN_OP_IF:
    case BURIN_OP_SWITCH:
    case BURIN_OP_JUMP_IF:
    case BURIN_OP_CALL:
    case BURIN_OP_CONTROL_BARRIER:
    case BURIN_OP_COPY_MEMORY:
        return true;
    default:
        return burin_op_is(f->op, BURIN_IS_TERMINATOR) || f->handler == terminate;
    }
}

static void run_out(burin_machine *x, const burin_fact *f)
{
    char where[80];
    burin_format_location(x->m, f->ref, where, sizeof where);
    x->trace->reached_step_limit = true;
    burin_fail_to_interpret(x, "%sthe shader is still running after %" PRIu64 " steps", where,
                            x->run_options->max_steps);
}

/* Notes that the instructions from `first` to `last` have run. */
static void cover(burin_machine *x, const burin_fact *first, const burin_fact *last)
{
    uint8_t *seen = x->run_options->seen[x->stage];
    for (const burin_fact *f = first; f != last->next; f = f->next)
        if (seen[f->ref])
            seen[f->ref] = BURIN_RAN;
    x->facts[first->ref].is_covered = last == first->last;
}

/* Runs a basic block at a time, unless the run is watched or the step limit falls in the block. */
void burin_resume(burin_machine *x)
{
    burin_subgroup *s = x->subgroup;
    const burin_run_options *run_options = x->run_options;
    uint64_t counted = 0;
    uint64_t lane_count = 0;
    s->at_barrier = false;
    while (s->next && !s->at_barrier && !burin_stopped(x)) {
        const burin_fact *f = s->next;
        if (f->is_label) {
            s->active = s->waiting[f->label];
            s->waiting[f->label] = 0;
        }
        if (!s->active && f->skip) {
            s->next = f->skip;
            continue;
        }
        if (s->active != counted) {
            counted = s->active;
            lane_count = burin_count_lanes(counted);
        }
        const burin_fact *last = f->last;
        uint64_t steps = x->trace->steps + f->block_cost * lane_count;
        if (BURIN_RARELY(steps > run_options->max_steps || run_options->watch)) {
            last = f;
            steps = x->trace->steps + f->cost * lane_count;
            if (run_options->watch)
                run_options->watch(run_options->watcher, x, f);
        }
        if (BURIN_RARELY(!f->is_covered && run_options->seen))
            cover(x, f, last);
        if (BURIN_RARELY(f->has_guarantee))
            burin_check_guarantee(x, f);
        s->next = last->next;
        x->trace->steps = steps;
        if (BURIN_RARELY(steps > run_options->max_steps)) {
            run_out(x, f);
            return;
        }
        for (; f != last; f = f->next_effect)
            f->handler(x, f);
        last->handler(x, last);
    }
}
