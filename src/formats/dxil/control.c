/* Control flow: the tree of constructs becomes blocks, and the params of labels become phis.
 *
 * Blocks are laid out in the order of the IR, in which every value precedes its uses. All the edges
 * to a label have been seen when the label is reached, but for a loop's back edge. A label without
 * edges is left out, with all that only it leads to. */
#include "analysis/loops.h"
#include "formats/dxil/code.h"

/* SPIR-V's Selection Control, and DXIL's hints. */
enum { FLATTEN = 1 << 0, DONT_FLATTEN = 1 << 1, HINT_BRANCH = 1, HINT_FLATTEN = 2 };

typedef struct edge {
    burin_ref values; /* The instruction that gives them, or 0 if the edge is never taken. */
    burin_llvm_block from;
    uint32_t next;
} edge;

typedef struct label {
    burin_llvm_block block;
    uint32_t last_edge, edge_count;
    uint32_t depth; /* How many loops it is in. */
} label;

typedef struct loop {
    burin_ref marker;
    uint32_t exit_depth; /* The least depth that a jump from inside has gone to. */
    uint32_t wave_ops;   /* How many had been written when it began. */
    bool is_continuing;
} loop;

typedef struct flow {
    burin_dxil_writer *w;
    const burin_module *m;
    burin_llvm *l;
    BURIN_VECTOR(label) labels; /* A marker's entry in `w->rows` is its position here. */
    BURIN_VECTOR(edge) edges;
    BURIN_VECTOR(loop) loops;
    BURIN_VECTOR(uint32_t) cases;
    uint32_t wave_ops;
    bool is_reachable;
} flow;

static label *label_of(const flow *f, burin_ref marker)
{
    return &f->labels.items[f->w->rows[marker]];
}

static void add_label(flow *f, burin_ref marker, uint32_t depth)
{
    if (burin_push(f->m->scratch, f->labels, (label){burin_llvm_new_block(f->l), .depth = depth}))
        f->w->rows[marker] = f->labels.count - 1;
}

static void add_labels(flow *f, burin_ref opener)
{
    const uint32_t inner = f->loops.count + (burin_op_of(f->m, opener) == BURIN_OP_LOOP);
    burin_for_parts(part, f->m, opener)
        add_label(f, part, burin_op_of(f->m, part) == BURIN_OP_END ? f->loops.count : inner);
    add_label(f, opener, inner);
}

static void leave_to_depth(flow *f, uint32_t depth)
{
    if (f->loops.count && depth < burin_top(f->loops).exit_depth)
        burin_top(f->loops).exit_depth = depth;
}

/* Records an edge from the current block, and returns the block that it leads to. */
static burin_llvm_block add_edge(flow *f, burin_ref marker, burin_ref values)
{
    label *to = label_of(f, marker);
    leave_to_depth(f, to->depth);
    if (burin_push(f->m->scratch, f->edges,
                   (edge){values, burin_llvm_current_block(f->l), to->last_edge})) {
        to->last_edge = f->edges.count - 1;
        to->edge_count++;
    }
    return to->block;
}

static burin_llvm_block add_jump(flow *f, burin_ref jump)
{
    return add_edge(f, burin_target_of(f->m, jump), jump);
}

/* Phis. */

/* One scalar of a param, which is the label's at `position`. */
typedef struct slot {
    burin_ref param;
    uint32_t position, index;
} slot;

static burin_llvm_value incoming(const flow *f, const edge *e, slot s)
{
    return e->values ? burin_dxil_get(f->w, burin_edge_value(f->m, e->values, s.position), s.index)
                     : burin_dxil_zero(f->w, burin_type_of(f->m, s.param), s.index);
}

static void add_incoming(const flow *f, burin_llvm_value phi, const edge *e, slot s)
{
    const burin_llvm_value value = incoming(f, e, s);
    if (burin_dxil_may_merge(f->w, value))
        burin_llvm_add_incoming(f->l, phi, value, e->from);
}

/* A loop's phis have room for one more edge, which they get when it repeats. */
static burin_llvm_value merge(const flow *f, const label *to, slot s, bool is_loop)
{
    const edge *edges = f->edges.items;
    const burin_llvm_value last = incoming(f, &edges[to->last_edge], s);
    bool is_same = !is_loop;
    for (uint32_t e = edges[to->last_edge].next; e && is_same; e = edges[e].next)
        is_same = incoming(f, &edges[e], s) == last;
    if (is_same)
        return last;
    const burin_llvm_value phi =
        burin_llvm_phi(f->l, burin_llvm_type_of(f->l, last), to->edge_count + is_loop);
    for (uint32_t e = to->last_edge; e; e = edges[e].next)
        add_incoming(f, phi, &edges[e], s);
    return phi;
}

/* Gives a label's params their values, or those of the back edge that has just been added. */
static void arrive(const flow *f, burin_ref marker)
{
    burin_dxil_writer *w = f->w;
    const label *to = label_of(f, marker);
    const bool is_loop = burin_op_of(f->m, marker) == BURIN_OP_LOOP;
    uint32_t position = 0;
    burin_for_params(param, f->m, marker) {
        w->current = param;
        const uint32_t length = burin_dxil_row_length(w, burin_type_of(f->m, param));
        for (slot s = {param, position, 0}; s.index < length && !burin_failed(f->m); s.index++) {
            if (!burin_dxil_is_read(w, param, s.index))
                continue;
            if (is_loop && to->edge_count > 1)
                add_incoming(f, burin_dxil_get(w, param, s.index), &f->edges.items[to->last_edge],
                             s);
            else
                burin_dxil_set(w, param, s.index, merge(f, to, s, is_loop));
        }
        position++;
    }
}

/* Hints. */

static void hint_selection(const flow *f, burin_ref opener)
{
    const burin_ref decoration = burin_at(f->m, opener)->decorations;
    const uint32_t hints = burin_op_of(f->m, decoration) == BURIN_OP_SELECTION_CONTROL
                               ? burin_literal_arg(f->m, decoration, 1)
                               : 0;
    if (!(hints & (FLATTEN | DONT_FLATTEN)))
        return;
    const char *kind = "dx.controlflow.hints";
    burin_llvm_attach(
        f->l, kind,
        burin_llvm_distinct_node(
            f->l, BURIN_LIST(
                      burin_llvm_string(f->l, kind),
                      burin_dxil_number(f->w, hints & DONT_FLATTEN ? HINT_BRANCH : HINT_FLATTEN))));
}

static void hint_loop(const flow *f, burin_ref marker)
{
    const uint32_t hints = burin_loop_hints(f->m, marker);
    if (!(hints & (BURIN_UNROLL_HINT | BURIN_DONT_UNROLL_HINT)))
        return;
    const burin_llvm_metadata name =
        burin_llvm_string(f->l, hints & BURIN_DONT_UNROLL_HINT ? "llvm.loop.unroll.disable"
                                                               : "llvm.loop.unroll.full");
    burin_llvm_attach(f->l, "llvm.loop",
                      burin_llvm_distinct_node(f->l, BURIN_LIST(burin_llvm_node(f->l, &name, 1))));
}

/* Branches. */

/* Drivers find loops in the graph, where the code on the way to a `break` is not in the loop, and
 * so may run once the wave has reconverged. DXC keeps it in with an edge to the next iteration that
 * is never taken, on a condition that drivers know by this name. */
static void stay_in_loop(flow *f, burin_llvm_block exit)
{
    burin_llvm *l = f->l;
    if (!f->w->break_condition) {
        const burin_llvm_type type = burin_llvm_array_type(l, BURIN_LLVM_I32, 1);
        f->w->break_condition = burin_llvm_global(l, "dx.break.cond", type, BURIN_LLVM_PRIVATE,
                                                  burin_llvm_data(l, type, BURIN_LIST(0)), 4);
    }
    const burin_llvm_value zero = burin_dxil_i32(f->w, 0);
    const burin_llvm_value loaded =
        burin_llvm_load(l, burin_llvm_element(l, f->w->break_condition, &zero, 1));
    const burin_llvm_value always = burin_llvm_compare(l, BURIN_LLVM_EQ, loaded, zero);
    burin_llvm_branch_if(l, always, exit,
                         add_edge(f, burin_peer(f->m, burin_top(f->loops).marker), 0));
}

/* An exit that is all of an `if`'s first arm has no code of its own. */
static bool must_stay_in_loop(const flow *f, burin_ref exit, uint32_t depth)
{
    return depth < f->loops.count && !burin_top(f->loops).is_continuing &&
           burin_top(f->loops).wave_ops != f->wave_ops &&
           burin_op_of(f->m, burin_prev(f->m, exit)) != BURIN_OP_IF;
}

static void write_return(flow *f, burin_ref inst)
{
    if (must_stay_in_loop(f, inst, 0)) {
        const burin_llvm_block exit = burin_llvm_new_block(f->l);
        stay_in_loop(f, exit);
        burin_llvm_begin_block(f->l, exit);
    }
    leave_to_depth(f, 0);
    burin_llvm_return(f->l);
    f->is_reachable = false;
}

/* Ends the block with a jump. If there is a condition, `other` is where it goes instead when that
 * has the value `when`. */
static void branch(flow *f, burin_ref jump, burin_llvm_value condition, bool when,
                   burin_llvm_block other)
{
    const burin_llvm_block target = add_jump(f, jump);
    if (condition)
        burin_llvm_branch_if(f->l, condition, when ? other : target, when ? target : other);
    else
        burin_llvm_branch(f->l, target);
    if (burin_is_back_edge(f->m, jump)) {
        hint_loop(f, burin_arg(f->m, jump, 0));
        arrive(f, burin_arg(f->m, jump, 0));
    }
    f->is_reachable = false;
}

/* The validator refuses a loop without an exit, so it gets one that is never taken. */
static void repeat_for_ever(flow *f, burin_ref jump)
{
    const burin_llvm_block exit = burin_llvm_new_block(f->l);
    branch(f, jump, burin_dxil_i1(f->w, true), false, exit);
    burin_llvm_begin_block(f->l, exit);
    write_return(f, jump);
}

static void write_jump(flow *f, burin_ref jump)
{
    const burin_ref target = burin_arg(f->m, jump, 0);
    if (must_stay_in_loop(f, jump, label_of(f, target)->depth)) {
        stay_in_loop(f, add_jump(f, jump));
        f->is_reachable = false;
    } else if (burin_is_back_edge(f->m, jump) && burin_top(f->loops).exit_depth >= f->loops.count) {
        repeat_for_ever(f, jump);
    } else if (target == burin_next(f->m, jump) && !label_of(f, target)->edge_count) {
        /* The only way to the label is from just above, so the block goes on. */
        add_jump(f, jump);
    } else {
        branch(f, jump, 0, false, 0);
    }
}

/* Returns the last instruction that it has written. */
static burin_ref write_conditional_jump(flow *f, burin_ref jump)
{
    const burin_module *m = f->m;
    const burin_llvm_value condition = burin_dxil_arg(f->w, jump, 1, 0);
    const bool when = !burin_has_flag(m, jump, BURIN_NEGATED);
    const burin_llvm_block taken = add_jump(f, jump);
    const burin_ref next = burin_next(m, jump);
    if (burin_is_back_edge(m, next)) {
        branch(f, next, condition, when, taken);
        return next;
    }
    const burin_llvm_block rest = burin_llvm_new_block(f->l);
    burin_llvm_branch_if(f->l, condition, when ? taken : rest, when ? rest : taken);
    burin_llvm_begin_block(f->l, rest);
    return jump;
}

/* Constructs. */

static void write_if(flow *f, burin_ref opener)
{
    const burin_module *m = f->m;
    const burin_ref other = burin_peer(m, opener);
    const burin_ref first = burin_next(m, other);
    const bool has_empty_else =
        burin_op_of(m, first) == BURIN_OP_JUMP && burin_arg(m, first, 0) == burin_peer(m, other);
    const burin_llvm_block then = label_of(f, opener)->block;
    burin_llvm_branch_if(f->l, burin_dxil_arg(f->w, opener, 0, 0), then,
                         has_empty_else ? add_jump(f, first) : add_edge(f, other, 0));
    hint_selection(f, opener);
    burin_llvm_begin_block(f->l, then);
}

static void write_switch(flow *f, burin_ref opener)
{
    const burin_module *m = f->m;
    const burin_llvm_value selector = burin_dxil_arg(f->w, opener, 0, 0);
    burin_llvm_block otherwise = 0;
    f->cases.count = 0;
    for (burin_ref marker = burin_peer(m, opener); burin_op_of(m, marker) == BURIN_OP_CASE;
         marker = burin_peer(m, marker)) {
        const burin_ref values = burin_arg(m, marker, 0);
        if (burin_has_flag(m, marker, BURIN_DEFAULT)) {
            otherwise = add_jump(f, marker);
            continue;
        }
        burin_for_args(value, m, values) {
            burin_push(m->scratch, f->cases,
                       burin_llvm_constant(f->l, burin_llvm_type_of(f->l, selector),
                                           burin_const_bits(m, *value)));
            burin_push(m->scratch, f->cases, add_jump(f, marker));
        }
    }
    if (!f->cases.count) {
        burin_llvm_branch(f->l, otherwise);
    } else {
        burin_llvm_switch(f->l, selector, otherwise, f->cases.items, f->cases.count / 2);
        hint_selection(f, opener);
    }
    f->is_reachable = false;
}

static void begin_loop(flow *f, burin_ref marker)
{
    const burin_llvm_block header = add_jump(f, marker);
    burin_llvm_branch(f->l, header);
    burin_llvm_begin_block(f->l, header);
    burin_push(f->m->scratch, f->loops, (loop){marker, UINT32_MAX, f->wave_ops, false});
    arrive(f, marker);
}

static void open_construct(flow *f, burin_ref opener)
{
    const burin_op op = burin_op_of(f->m, opener);
    add_labels(f, opener);
    if (burin_failed(f->m))
        return;
    if (op == BURIN_OP_IF)
        write_if(f, opener);
    else if (op == BURIN_OP_SWITCH)
        write_switch(f, opener);
    else if (op == BURIN_OP_LOOP)
        begin_loop(f, opener);
}

/* At a marker that divides or closes a construct. */
static void reach_label(flow *f, burin_ref marker)
{
    const burin_module *m = f->m;
    const label *here = label_of(f, marker);
    if (burin_op_of(m, marker) == BURIN_OP_CONTINUE)
        burin_top(f->loops).is_continuing = true;
    if (burin_op_of(m, marker) == BURIN_OP_END &&
        burin_op_of(m, burin_peer(m, marker)) == BURIN_OP_LOOP) {
        const loop inner = burin_pop(f->loops);
        leave_to_depth(f, inner.exit_depth);
    }
    if (!here->edge_count)
        return;
    if (!f->is_reachable)
        burin_llvm_begin_block(f->l, here->block);
    f->is_reachable = true;
    arrive(f, marker);
}

/* Returns the last instruction that it has dealt with. */
static burin_ref write_control(flow *f, burin_ref inst)
{
    const burin_op op = burin_op_of(f->m, inst);
    if (burin_opens_construct(op) && !f->is_reachable)
        return burin_end_of(f->m, inst);
    if (burin_opens_construct(op))
        open_construct(f, inst);
    else if (burin_op_is(op, BURIN_IS_MARKER))
        reach_label(f, inst);
    else if (!f->is_reachable || op == BURIN_OP_PARAM)
        return inst;
    else if (op == BURIN_OP_JUMP)
        write_jump(f, inst);
    else if (op == BURIN_OP_JUMP_IF)
        return write_conditional_jump(f, inst);
    else /* DXIL has no `unreachable`. */
        write_return(f, inst);
    return inst;
}

void burin_dxil_write_body(burin_dxil_writer *w, burin_ref func)
{
    const burin_module *m = w->m;
    const burin_ref body = burin_body(m, func);
    const burin_ref end = burin_end_of(m, body);
    flow f = {w, m, w->llvm, .is_reachable = true};
    burin_push(m->scratch, f.edges, (edge){0});
    burin_for_insts(inst, m, burin_next(m, body), end) {
        const burin_op op = burin_op_of(m, inst);
        /* In a hull shader, all that follows the barrier is the patch function's to do. */
        const bool ends_phase =
            op == BURIN_OP_CONTROL_BARRIER && w->patch_function && func != w->patch_function;
        if ((burin_is_control(op) && op != BURIN_OP_CALL) || ends_phase) {
            w->current = inst;
            inst = write_control(&f, inst);
        } else if (f.is_reachable && !burin_dxil_is_idle(w, inst)) {
            f.wave_ops += burin_dxil_is_wave_op(op);
            burin_dxil_write_instruction(w, inst);
        }
    }
}
