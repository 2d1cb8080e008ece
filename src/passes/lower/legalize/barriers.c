/* WGSL's barriers all make the whole workgroup wait, and must stand where its static analysis
 * proves that the whole workgroup arrives. This pass joins or widens the other barriers, and then
 * repeats that analysis: it builds the graph of what each value and each point of control depends
 * on, and searches it from the barriers.
 *
 * The analysis takes any load of writable memory as varying. One that every invocation makes from
 * the same place gives them all the same value, or else races, and then any one of those values is
 * a valid result. So such a load is made once and shared, which the analysis does accept. */
#include "analysis/pointers.h"
#include "analysis/resource_uses.h"
#include "ir/built_ins.h"
#include "ir/scopes.h"
#include "passes/lower/access.h"
#include "passes/lower/legalize/legalize.h"
#include "passes/lower/variables.h"

enum {
    ORDERINGS = 0x1e,
    ALL_MEMORY = BURIN_SEMANTICS_BUFFERS | BURIN_SEMANTICS_WORKGROUP | BURIN_SEMANTICS_IMAGES,
    WRITES = BURIN_USE_WRITTEN | BURIN_USE_ATOMIC,
    /* How far a memory barrier looks for the control barrier beside it. */
    MAX_DISTANCE = 16,
};

/* The first nodes are the module's records; those after them are points of control. */
typedef struct node {
    uint32_t first_edge;
    uint32_t depth; /* Of a label, while its construct is open. */
    bool is_varying, is_shared_load, is_seen;
} node;

typedef struct edge {
    uint32_t on, next;
} edge;

typedef struct construct {
    uint32_t before;   /* Control on the way in. */
    uint32_t inside;   /* And at the start of each region. */
    uint32_t leaving;  /* Depends on control at the end of every region. */
    uint32_t farthest; /* The least depth that anything inside jumps to. */
} construct;

typedef struct analysis {
    burin_module *m;
    burin_resource_uses uses;
    BURIN_VECTOR(node) nodes;
    BURIN_VECTOR(edge) edges;
    BURIN_VECTOR(construct) open;
    uint32_t control;
    burin_refs barriers, shared_loads, stack;
} analysis;

static uint32_t constant_arg(const burin_module *m, burin_ref inst, uint32_t index,
                             uint32_t otherwise)
{
    uint32_t value = 0;
    return burin_known_index(m, burin_arg(m, inst, index), &value) ? value : otherwise;
}

static burin_ref semantics_for(burin_module *m, uint32_t memory)
{
    return burin_const_u32(m, memory & ALL_MEMORY ? (memory & ~(uint32_t)ORDERINGS) |
                                                        BURIN_SEMANTICS_ACQUIRE_RELEASE
                                                  : 0);
}

/* The control barrier that only arithmetic and memory barriers part from this one, or 0. */
static burin_ref find_neighbor(const burin_module *m, burin_ref barrier, bool looks_ahead)
{
    for (uint32_t distance = 0; distance < MAX_DISTANCE; distance++) {
        barrier = looks_ahead ? burin_next(m, barrier) : burin_prev(m, barrier);
        const burin_op op = burin_op_of(m, barrier);
        if (op == BURIN_OP_CONTROL_BARRIER)
            return barrier;
        if (op != BURIN_OP_MEMORY_BARRIER && op != BURIN_OP_DEBUG &&
            !burin_is_reorderable(m, barrier))
            break;
    }
    return 0;
}

static burin_ref widen_barrier(burin_builder *b, burin_ref inst, void *state)
{
    (void)state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if (op == BURIN_OP_CONTROL_BARRIER && constant_arg(m, inst, 0, 0) == BURIN_SCOPE_SUBGROUP) {
        burin_set_arg(m, inst, 0, burin_u32(b, BURIN_SCOPE_WORKGROUP));
        return inst;
    }
    if (op != BURIN_OP_MEMORY_BARRIER)
        return 0;
    burin_ref neighbor = find_neighbor(m, inst, true);
    neighbor = neighbor ? neighbor : find_neighbor(m, inst, false);
    const uint32_t memory = constant_arg(m, inst, 1, ALL_MEMORY);
    if (!neighbor) {
        burin_control_barrier(b, burin_u32(b, BURIN_SCOPE_WORKGROUP), burin_arg(m, inst, 0),
                              semantics_for(m, memory));
    } else {
        burin_set_arg(m, neighbor, 2,
                      semantics_for(m, memory | constant_arg(m, neighbor, 2, ALL_MEMORY)));
        const uint32_t scope = constant_arg(m, inst, 0, BURIN_SCOPE_DEVICE);
        if (scope != BURIN_SCOPE_SUBGROUP && scope != BURIN_SCOPE_INVOCATION &&
            (scope != BURIN_SCOPE_WORKGROUP ||
             constant_arg(m, neighbor, 1, 0) == BURIN_SCOPE_SUBGROUP))
            burin_set_arg(m, neighbor, 1, burin_arg(m, inst, 0));
    }
    burin_remove(m, inst);
    return inst;
}

/* The first instruction of the loop's body after which nothing leaves the loop; or 0 if the loop
 * has no barrier, or that tail no early `continue`. Markers inside the loop get it as their mark.
 */
static burin_ref find_tail(const burin_module *m, burin_ref loop)
{
    const burin_ref continuing = burin_peer(m, loop);
    burin_ref tail = burin_after_params(m, loop);
    uint32_t depth = 0;
    bool has_barrier = false;
    bool leaves = false;
    bool continues_early = false;
    burin_for_insts(ref, m, burin_next(m, loop), continuing) {
        const burin_op op = burin_op_of(m, ref);
        const burin_ref label = burin_is(m, ref, BURIN_IS_JUMP) ? burin_arg(m, ref, 0) : 0;
        if (burin_opens_construct(op)) {
            depth++;
            burin_at(m, ref)->mark = loop;
            burin_for_parts(part, m, ref)
                burin_at(m, part)->mark = loop;
        }
        depth -= op == BURIN_OP_END;
        has_barrier |= op == BURIN_OP_CONTROL_BARRIER;
        continues_early |= label == continuing && burin_next(m, ref) != continuing;
        if (label)
            leaves |= label != continuing && burin_at(m, label)->mark != loop;
        else
            leaves |= burin_is(m, ref, BURIN_IS_TERMINATOR) && op != BURIN_OP_UNREACHABLE;
        if (leaves && !depth) {
            tail = burin_after_params(m, ref);
            leaves = continues_early = false;
        }
    }
    return has_barrier && continues_early ? tail : 0;
}

/* To the analysis, a `continue` that only some take parts the workgroup for good. Leaving a block
 * around the rest of the body means the same, and does not. */
static burin_ref rejoin_before_continuing(burin_builder *b, burin_ref loop, void *state)
{
    (void)state;
    burin_module *m = b->m;
    const burin_ref continuing = burin_peer(m, loop);
    burin_at(m, loop)->mark = burin_at(m, continuing)->mark = 0;
    burin_at(m, burin_peer(m, continuing))->mark = 0;
    const burin_ref tail = find_tail(m, loop);
    if (!tail)
        return 0;
    burin_builder inside = burin_builder_before(m, tail);
    const burin_ref block = burin_empty_construct(&inside, BURIN_OP_BLOCK, 0);
    if (burin_failed(m))
        return 0;
    const burin_ref end = burin_peer(m, block);
    burin_move_range(m, tail, burin_prev(m, continuing), end);
    burin_for_insts(ref, m, block, end)
        if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == continuing)
            burin_set_arg(m, ref, 0, end);
    burin_builder after = burin_builder_before(m, continuing);
    const burin_ref onward = burin_build(&after, BURIN_OP_JUMP, 0, continuing);
    after.before = onward;
    burin_for_params(param, m, continuing) {
        const burin_ref result = burin_build(&after, BURIN_OP_PARAM, burin_type_of(m, param), 0);
        burin_at(m, result)->name = burin_at(m, param)->name;
        burin_append(m, onward, result);
    }
    return loop;
}

static void depend(analysis *a, uint32_t dependent, uint32_t on)
{
    if (on && !burin_failed(a->m) &&
        burin_push(a->m->scratch, a->edges, (edge){on, a->nodes.items[dependent].first_edge}))
        a->nodes.items[dependent].first_edge = a->edges.count - 1;
}

static uint32_t control_from(analysis *a, uint32_t first, uint32_t second)
{
    if (!burin_push(a->m->scratch, a->nodes, (node){0}))
        return 0;
    depend(a, a->nodes.count - 1, first);
    depend(a, a->nodes.count - 1, second);
    return a->nodes.count - 1;
}

static void pass_values(analysis *a, burin_ref edge_inst, uint32_t control)
{
    const burin_module *m = a->m;
    uint32_t index = 0;
    burin_for_params(param, m, burin_target_of(m, edge_inst)) {
        depend(a, param, burin_edge_value(m, edge_inst, index++));
        depend(a, param, control);
    }
}

static void note_exit(analysis *a, uint32_t depth)
{
    construct *c = &burin_top(a->open);
    c->farthest = depth < c->farthest ? depth : c->farthest;
}

static void open_construct(analysis *a, burin_ref opener)
{
    const burin_module *m = a->m;
    const burin_op op = burin_op_of(m, opener);
    const bool chooses = op == BURIN_OP_IF || op == BURIN_OP_SWITCH;
    const uint32_t inside = control_from(a, a->control, chooses ? burin_arg(m, opener, 0) : 0);
    if (op == BURIN_OP_LOOP)
        pass_values(a, opener, a->control);
    if (!burin_push(m->scratch, a->open,
                    (construct){a->control, inside, control_from(a, 0, 0), UINT32_MAX}))
        return;
    a->nodes.items[opener].depth = a->open.count;
    burin_for_parts(part, m, opener)
        a->nodes.items[part].depth = a->open.count;
    a->control = inside;
}

/* Control is as it was before a construct, if that can be left only through its end. */
static void close_region(analysis *a, burin_ref marker)
{
    const burin_op op = burin_op_of(a->m, marker);
    const construct c = burin_top(a->open);
    depend(a, c.leaving, a->control);
    if (op == BURIN_OP_CASE)
        pass_values(a, marker, c.inside);
    if (op == BURIN_OP_ELSE || op == BURIN_OP_CASE)
        a->control = c.inside;
    if (op != BURIN_OP_END)
        return;
    if (burin_op_of(a->m, burin_peer(a->m, marker)) == BURIN_OP_LOOP)
        depend(a, c.inside, a->control);
    a->control = c.farthest < a->open.count ? c.leaving : c.before;
    if (--a->open.count)
        note_exit(a, c.farthest);
}

static bool is_uniform_built_in(uint32_t built_in)
{
    return built_in == BURIN_BUILT_IN_WORKGROUP_ID || built_in == BURIN_BUILT_IN_NUM_WORKGROUPS ||
           built_in == BURIN_BUILT_IN_SUBGROUP_SIZE || built_in == BURIN_BUILT_IN_NUM_SUBGROUPS;
}

static void classify_load(analysis *a, burin_ref load)
{
    const burin_module *m = a->m;
    const burin_ref root = burin_root_of(m, burin_arg(m, load, 0));
    const uint32_t storage = burin_storage_of(m, root);
    node *n = &a->nodes.items[load];
    if (storage == BURIN_STORAGE_CLASS_INPUT)
        n->is_varying = !is_uniform_built_in(burin_built_in_of(m, root));
    else if (storage == BURIN_STORAGE_CLASS_PRIVATE || burin_op_of(m, root) != BURIN_OP_VAR)
        n->is_varying = true;
    else if (storage != BURIN_STORAGE_CLASS_FUNCTION &&
             storage != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
        n->is_shared_load =
            storage == BURIN_STORAGE_CLASS_WORKGROUP || a->uses.by_ref[root] & WRITES;
}

/* A local variable's node stands for all that is ever stored in it. */
static void visit_instruction(analysis *a, burin_ref inst)
{
    const burin_module *m = a->m;
    const burin_op op = burin_op_of(m, inst);
    depend(a, inst, a->control);
    burin_for_args(arg, m, inst) {
        if (op != BURIN_OP_CONTROL_BARRIER)
            depend(a, inst, *arg);
        const burin_ref root = burin_is_pointer(m, *arg) ? burin_root_of(m, *arg) : 0;
        if (root && !burin_has_flag(m, root, BURIN_GLOBAL) && !burin_is(m, inst, BURIN_ELIMINABLE))
            depend(a, root, inst);
    }
    if (op == BURIN_OP_CONTROL_BARRIER)
        burin_push(m->scratch, a->barriers, inst);
    else if (op == BURIN_OP_LOAD || op == BURIN_OP_ATOMIC_LOAD)
        classify_load(a, inst);
    else if (op != BURIN_OP_STORE && op != BURIN_OP_VAR)
        a->nodes.items[inst].is_varying = !burin_is(m, inst, BURIN_REORDERABLE);
}

static void visit(analysis *a, burin_ref ref)
{
    const burin_module *m = a->m;
    const burin_op op = burin_op_of(m, ref);
    if (burin_opens_construct(op)) {
        open_construct(a, ref);
    } else if (burin_is(m, ref, BURIN_IS_MARKER)) {
        close_region(a, ref);
    } else if (burin_is(m, ref, BURIN_IS_JUMP)) {
        if (op == BURIN_OP_JUMP_IF)
            a->control = control_from(a, a->control, burin_arg(m, ref, 1));
        pass_values(a, ref, a->control);
        note_exit(a, a->nodes.items[burin_arg(m, ref, 0)].depth);
    } else if (burin_is(m, ref, BURIN_IS_TERMINATOR)) {
        if (op != BURIN_OP_UNREACHABLE)
            note_exit(a, 0);
    } else if (op != BURIN_OP_PARAM && !burin_is(m, ref, BURIN_IS_DEBUG)) {
        visit_instruction(a, ref);
    }
}

static void search_from(analysis *a, burin_ref barrier)
{
    burin_module *m = a->m;
    burin_push(m->scratch, a->stack, barrier);
    while (a->stack.count && !burin_failed(m)) {
        const uint32_t index = burin_pop(a->stack);
        node *n = &a->nodes.items[index];
        if (n->is_seen)
            continue;
        n->is_seen = true;
        if (n->is_varying)
            burin_refuse(
                m, barrier,
                "WebGPU cannot prove that the whole workgroup reaches it; make the branches, loops "
                "and returns before it depend only on constants, buffers and the workgroup's id");
        if (n->is_shared_load)
            burin_push(m->scratch, a->shared_loads, index);
        for (uint32_t e = n->first_edge; e; e = a->edges.items[e].next)
            burin_push(m->scratch, a->stack, a->edges.items[e].on);
    }
}

static void wait_for_all(burin_builder *b, uint32_t memory)
{
    const burin_ref workgroup = burin_u32(b, BURIN_SCOPE_WORKGROUP);
    burin_control_barrier(b, workgroup, workgroup, semantics_for(b->m, memory));
}

/* The writer spells a barrier, a Uniform load of workgroup memory and a barrier as one function. */
static burin_ref load_uniformly(burin_builder *b, burin_ref pointer)
{
    wait_for_all(b, BURIN_SEMANTICS_WORKGROUP);
    const burin_ref value = burin_load(b, pointer);
    burin_decorate(b->m, value, BURIN_DECORATION_UNIFORM);
    wait_for_all(b, BURIN_SEMANTICS_WORKGROUP);
    return value;
}

/* WGSL cannot take the address of such a thing. */
static bool leads_to_component(const burin_module *m, burin_ref pointer)
{
    if (burin_op_of(m, pointer) != BURIN_OP_DEREF)
        return burin_op_of(m, pointer) != BURIN_OP_VAR;
    return burin_arg_count(m, pointer) == 1 ||
           burin_op_of(m, burin_last_indexed_type(m, pointer)) == BURIN_OP_TYPE_VECTOR;
}

static void share_load(burin_module *m, burin_ref load)
{
    burin_builder builder = burin_builder_before(m, load);
    burin_builder *b = &builder;
    burin_resolve_args(m, load);
    burin_ref pointer = burin_arg(m, load, 0);
    const bool is_shared = burin_storage_of(m, pointer) == BURIN_STORAGE_CLASS_WORKGROUP;
    if (!is_shared || burin_op_of(m, load) != BURIN_OP_LOAD || leads_to_component(m, pointer)) {
        const burin_ref index = burin_require_stage_input(m, BURIN_EXECUTION_MODEL_GL_COMPUTE,
                                                          BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX,
                                                          burin_uint_type(m, 32, 1));
        const burin_ref name = burin_name_text(m, "broadcast");
        pointer = burin_declare_beside(m, 0, BURIN_STORAGE_CLASS_WORKGROUP, burin_type_of(m, load));
        burin_at(m, pointer)->name = name;
        if (burin_op_of(m, load) != BURIN_OP_LOAD)
            wait_for_all(b, is_shared ? BURIN_SEMANTICS_WORKGROUP : BURIN_SEMANTICS_BUFFERS);
        burin_begin_if(b, burin_ieq(b, burin_load(b, index), burin_u32(b, 0)));
        const burin_ref own = burin_duplicate(m, load);
        burin_insert_before(m, own, b->before);
        burin_store(b, pointer, own);
        burin_end_if(b);
    }
    burin_replace_with_name(m, load, load_uniformly(b, pointer));
}

static bool is_shared_already(const burin_module *m, burin_ref load)
{
    return burin_is_decorated(m, load, BURIN_DECORATION_UNIFORM) &&
           burin_op_of(m, burin_prev(m, load)) == BURIN_OP_CONTROL_BARRIER &&
           burin_op_of(m, burin_next(m, load)) == BURIN_OP_CONTROL_BARRIER;
}

static void analyze(analysis *a)
{
    burin_module *m = a->m;
    const burin_ref *entries = burin_entry_points_by_function(m);
    if (!burin_find_resource_uses(m, &a->uses) ||
        !burin_reserve(m->scratch, a->nodes, m->count + m->count / 4))
        return;
    while (a->nodes.count < m->count)
        a->nodes.items[a->nodes.count++] = (node){0};
    burin_push(m->scratch, a->edges, (edge){0});
    burin_for_functions(func, m) {
        a->control = control_from(a, 0, 0);
        if (a->control)
            a->nodes.items[a->control].is_varying =
                !burin_entry_has_model(m, entries[func], BURIN_EXECUTION_MODEL_GL_COMPUTE);
        burin_for_body(ref, m, func)
            visit(a, ref);
    }
    burin_for_items(i, a->barriers)
        search_from(a, a->barriers.items[i]);
}

bool burin_legalize_barriers(burin_pass_context *c)
{
    burin_module *m = c->m;
    if ((!burin_may_contain(m, BURIN_OP_CONTROL_BARRIER) &&
         !burin_may_contain(m, BURIN_OP_MEMORY_BARRIER)) ||
        !burin_may_be_stage(m, BURIN_EXECUTION_MODEL_GL_COMPUTE))
        return false;
    bool changed = burin_replace_each(m, widen_barrier, NULL, 0);
    changed |= burin_replace_each_op(m, BURIN_OP_LOOP, rejoin_before_continuing, NULL);
    analysis a = {.m = m};
    analyze(&a);
    bool shares = false;
    for (uint32_t i = 0; i < a.shared_loads.count && !burin_failed(m); i++) {
        if (is_shared_already(m, a.shared_loads.items[i]))
            continue;
        share_load(m, a.shared_loads.items[i]);
        shares = true;
    }
    if (shares)
        burin_for_functions(func, m)
            burin_resolve_function(m, func);
    return changed || shares;
}
