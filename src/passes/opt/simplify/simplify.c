/* The forward walk, which fuses mem2reg, GVN, copy propagation, constant folding, branch folding
 * and memory forwarding. This file tracks constructs and edges, and hands each instruction to the
 * sub-passes that are enabled. */
#include "passes/opt/simplify/simplify.h"

#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "passes/opt/parts.h"
#include "passes/opt/simplify/constant_fold.h"

/* A param comes just before the other values of its region. */
static uint32_t definition_time(uint32_t clock, bool is_param)
{
    return 2 * clock + !is_param;
}

static BURIN_NOINLINE burin_ref improve_any(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    burin_ref better = 0;
    if (BURIN_HAS_ALL_FAST_PATHS && burin_moves_minimally(m, ref))
        return 0;
    if (w->sub_passes & BURIN_COPY_PROP)
        better = burin_forward_copies(m, ref);
    if (!better && w->sub_passes & BURIN_COPY_PROP)
        better = burin_fold_composite(w->c, ref);
    if (!better && w->sub_passes & BURIN_CONSTANT_FOLD)
        better = burin_use_constants(w->c, ref);
    if (!better && w->sub_passes & BURIN_OPT_UNDEF)
        better = burin_exploit_undef(m, ref);
    return better;
}

static burin_ref improve(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    if (burin_is_settled(w->c, ref))
        return 0;
    if (op == BURIN_OP_DEREF)
        return w->sub_passes & BURIN_OPT_DEREF ? burin_shorten_deref(m, ref) : 0;
    burin_ref better = 0;
    /* Of the sub-passes in improve_any(), only constant folding applies to componentwise
     * arithmetic. */
    if (!burin_is_arithmetic(op) || !burin_is(m, ref, BURIN_COMPONENTWISE))
        better = improve_any(w, ref);
    else if (w->sub_passes & BURIN_CONSTANT_FOLD &&
             burin_is(m, burin_arg(m, ref, 0), BURIN_IS_CONSTANT))
        better = burin_fold_constant(w->c, ref);
    return !better && w->rewriter.rewrite ? w->rewriter.rewrite(w, ref) : better;
}

/* GVN goes first: an equivalent value has already been simplified, and finding one is far cheaper
 * than matching rules. */
static inline burin_ref simplify_pure(burin_walk *w, burin_ref ref)
{
    const bool numbers = w->sub_passes & BURIN_CSE;
    for (; !burin_failed(w->m); w->changed = true) {
        uint32_t hash = 0;
        burin_ref better = numbers ? burin_find_equivalent(w, ref, &hash) : 0;
        better = better ? better : improve(w, ref);
        if (!better && numbers)
            burin_remember_value(w, ref, hash);
        if (better != ref)
            return better;
    }
    return 0;
}

/* A derivative depends on nothing but its operands in the quad, and where an equal one dominates
 * it, at least as much of the quad was active. */
static bool needs_only_quad(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_category_of(op) == BURIN_CATEGORY_DERIVATIVE ||
           (burin_has_variant(op, BURIN_VARIANT_IMPLICIT_LOD) &&
            !burin_reads_changing_state(m, ref));
}

static burin_ref simplify_impure(burin_walk *w, burin_ref ref)
{
    if (!w->modes && !(w->sub_passes & BURIN_CSE))
        return 0;
    const bool is_fixed = burin_is(w->m, ref, BURIN_CONVERGENT)
                              ? needs_only_quad(w->m, ref)
                              : burin_loads_fixed_state(w->m, ref);
    if (is_fixed && w->sub_passes & BURIN_CSE) {
        uint32_t hash = 0;
        const burin_ref equivalent = burin_find_equivalent(w, ref, &hash);
        if (equivalent)
            return equivalent;
        burin_remember_value(w, ref, hash);
    }
    return w->modes && burin_op_of(w->m, ref) == BURIN_OP_LOAD ? burin_log_load(w, ref, is_fixed)
                                                               : 0;
}

/* `is_pure` is what burin_is_reorderable() says of the instruction. */
static inline burin_ref simplify_as(burin_walk *w, burin_ref ref, bool is_pure)
{
    burin_module *m = w->m;
    burin_at(m, ref)->mark = definition_time(w->clock, burin_op_of(m, ref) == BURIN_OP_PARAM);
    const burin_ref better = is_pure ? simplify_pure(w, ref) : simplify_impure(w, ref);
    if (!better)
        return ref;
    burin_replace(m, ref, better);
    w->changed = true;
    return better;
}

burin_ref burin_simplify_value(burin_walk *w, burin_ref ref)
{
    return burin_failed(w->m) ? BURIN_POISON : simplify_as(w, ref, burin_is_reorderable(w->m, ref));
}

static void add_edge(burin_walk *w, burin_ref ref)
{
    burin_label *label = burin_label_of(w, burin_target_of(w->m, ref));
    burin_edge edge = {.ref = ref, .previous = label->edges};
    if (w->trail.count && burin_is(w->m, ref, BURIN_IS_JUMP))
        burin_send_variables(w, &edge);
    if (burin_push(w->m->scratch, w->edges, edge))
        label->edges = w->edges.count - 1;
}

static void start_label(burin_walk *w, burin_ref label, uint32_t scope)
{
    burin_label *found = burin_label_of(w, label);
    found->scope = scope;
    found->trail = w->trail.count;
    found->numbered = w->numbered.count;
    found->remembered = w->remembered.count;
    found->conditions = w->conditions.count;
    if (burin_is_edge(w->m, label))
        add_edge(w, label);
}

static void open_loop(burin_walk *w, burin_ref loop)
{
    start_label(w, loop, definition_time(w->clock, true));
    burin_carry_variables(w, loop);
    start_label(w, burin_peer(w->m, loop), definition_time(w->clock, false));
    burin_top(w->open).trail = w->trail.count;
    /* Older shaders wait on shared memory with no barrier. */
    burin_clobber(w, burin_label_of(w, loop)->written | BURIN_MODE_SHARED);
}

static void open_construct(burin_walk *w, burin_ref opener)
{
    burin_module *m = w->m;
    if (burin_op_of(m, opener) == BURIN_OP_SWITCH)
        burin_for_parts(part, m, opener)
            burin_resolve_args(m, part);
    if (burin_op_of(m, opener) == BURIN_OP_IF)
        burin_use_known_condition(w, opener, 0);
    if (w->sub_passes & BURIN_DEAD_CF)
        burin_resolve_branch(w, opener);
    burin_frame frame = {opener, burin_peer(m, opener), w->trail.count, w->accesses.count};
    if (burin_failed(m) || !burin_push(m->scratch, w->open, frame))
        return;
    burin_for_parts(part, m, opener)
        start_label(w, part, definition_time(w->clock, true));
    if (burin_op_of(m, opener) == BURIN_OP_IF)
        burin_learn_condition(w, burin_arg(m, opener, 0), true);
    else if (burin_op_of(m, opener) == BURIN_OP_LOOP)
        open_loop(w, opener);
}

static void close_loop(burin_walk *w, burin_ref loop)
{
    bool repeats = w->edges.items[burin_label_of(w, loop)->edges].previous != 0;
    if (!repeats && w->sub_passes & BURIN_DEAD_CF)
        burin_unwrap_loop(w, loop);
    else if (w->sub_passes & BURIN_REMOVE_PHIS)
        burin_remove_trivial_params(w, loop);
}

static void leave_region(burin_walk *w, const burin_label *next)
{
    burin_restore_variables(w, next->trail);
    burin_forget_values(w, next->numbered);
    burin_forget_accesses(w, next->remembered);
    w->conditions.count = next->conditions;
}

static void enter_region(burin_walk *w, burin_ref part)
{
    burin_module *m = w->m;
    const burin_op op = burin_op_of(m, part);
    const burin_op construct = burin_op_of(m, burin_top(w->open).opener);
    const bool prunes = w->sub_passes & BURIN_DEAD_CF;
    /* Nothing follows the function's end, so its scopes need no unwinding. */
    if (construct == BURIN_OP_BODY)
        return;
    if (construct == BURIN_OP_BLOCK && prunes && burin_dissolve_block(w, part))
        return;
    if (construct == BURIN_OP_LOOP && op == BURIN_OP_END)
        close_loop(w, burin_peer(m, part));

    const burin_label *label = burin_label_of(w, part);
    leave_region(w, label);
    if (op == BURIN_OP_END) {
        w->open.count--;
    } else {
        burin_top(w->open).closer = burin_peer(m, part);
        burin_top(w->open).accesses = w->accesses.count;
    }
    if (op == BURIN_OP_ELSE)
        burin_learn_condition(w, burin_arg(m, burin_top(w->open).opener, 0), false);
    if (op == BURIN_OP_ELSE || burin_failed(m))
        return;

    if (!label->edges && prunes)
        burin_empty_region(w, part);
    if (w->changes.count)
        burin_merge_variables(w, part);
    if (w->sub_passes & BURIN_REMOVE_PHIS)
        burin_remove_trivial_params(w, part);
}

static void visit_jump(burin_walk *w, burin_ref jump)
{
    burin_module *m = w->m;
    if (burin_op_of(m, jump) == BURIN_OP_JUMP_IF) {
        burin_use_known_condition(w, jump, 1);
        if (w->sub_passes & BURIN_DEAD_CF && !burin_resolve_jump_if(w, jump))
            return;
    }
    add_edge(w, jump);
    const burin_ref label = burin_arg(m, jump, 0);
    const bool is_conditional = burin_op_of(m, jump) == BURIN_OP_JUMP_IF;
    if (is_conditional)
        burin_learn_condition(w, burin_arg(m, jump, 1), burin_has_flag(m, jump, BURIN_NEGATED));
    if (is_conditional || burin_op_of(m, label) != BURIN_OP_END ||
        burin_peer(m, label) != burin_top(w->open).opener)
        w->last_exit = w->accesses.count;
}

static void visit_plain(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_STORE && w->sub_passes & BURIN_OPT_UNDEF && burin_stores_nothing(m, ref)) {
        burin_remove(m, ref);
        w->changed = true;
    } else if (op == BURIN_OP_STORE && w->modes) {
        burin_log_store(w, ref);
    } else {
        if (op == BURIN_OP_SELECT)
            burin_use_known_condition(w, ref, 0);
        else if (op != BURIN_OP_LOAD && !burin_is_reorderable(m, ref))
            burin_log_effects(w, ref);
        burin_simplify_value(w, ref);
    }
}

static void visit_any(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    burin_resolve_args(m, ref);
    if (burin_is(m, ref, BURIN_IS_MARKER)) {
        w->clock = burin_at(m, ref)->mark;
        if (burin_opens_construct(burin_op_of(m, ref)))
            open_construct(w, ref);
        else
            enter_region(w, ref);
    } else if (burin_is(m, ref, BURIN_IS_JUMP)) {
        visit_jump(w, ref);
    } else if (w->variables.count && burin_promote(w, ref)) {
        w->changed = true;
    } else {
        visit_plain(w, ref);
    }
}

/* Resolves an inline operand, which may be unused. */
static inline void resolve_arg(const burin_module *m, burin_inst *inst, unsigned index)
{
    if (burin_peek_arg(m, inst, index)->op == BURIN_OP_FORWARD)
        inst->args[index] = burin_resolve(m, inst->args[index]);
}

/* Promotes a load or a store if it can, and returns true if so. */
static inline bool try_promote(burin_walk *w, burin_ref access)
{
    burin_variable *variable = burin_variable_of(w, burin_at(w->m, access)->args[0]);
    if (!variable || variable->stays_in_memory)
        return false;
    burin_promote_access(w, access, variable);
    w->changed = true;
    return true;
}

/* The fast path, for the commonest instructions. Returns false for any other. */
static bool visit_common(burin_walk *w, burin_ref ref)
{
    const burin_module *m = w->m;
    burin_inst *inst = burin_at(m, ref);
    const burin_op op = inst->op;
    if (op == BURIN_OP_LOAD && inst->count == 1) {
        resolve_arg(m, inst, 0);
        if (!try_promote(w, ref))
            simplify_as(w, ref, false);
    } else if (op == BURIN_OP_STORE && inst->count == 2) {
        resolve_arg(m, inst, 0);
        resolve_arg(m, inst, 1);
        if (!try_promote(w, ref))
            visit_plain(w, ref);
    } else if (burin_always_reorders(op) && op != BURIN_OP_SELECT &&
               !(inst->mark & BURIN_MARK_VARIABLE)) {
        if (inst->count <= 2) {
            resolve_arg(m, inst, 0);
            resolve_arg(m, inst, 1);
        } else {
            burin_resolve_each_arg(m, ref);
        }
        simplify_as(w, ref, true);
    } else {
        return false;
    }
    return true;
}

static bool simplify_function(burin_walk w, burin_ref func)
{
    burin_module *m = w.m;
    burin_start_numbering(&w, burin_scan_for_walk(&w, func));
    burin_push(m->scratch, w.edges, (burin_edge){0});
    burin_for_body(ref, m, func)
        if (!BURIN_HAS_ALL_FAST_PATHS || !visit_common(&w, ref))
            visit_any(&w, ref);
    if (w.keeps_variables)
        burin_review_variables(&w);
    if (w.has_late_forwards)
        burin_resolve_function(m, func);
    return w.changed;
}

static bool walk_functions(burin_walk start)
{
    burin_module *m = start.m;
    bool changed = false;
    burin_for_functions(func, m) {
        burin_arena_mark mark = m->scratch->top;
        changed |= simplify_function(start, func);
        burin_arena_release(m->scratch, mark);
    }
    return changed;
}

bool burin_walk_module(burin_pass_context *c, unsigned sub_passes, burin_rewriter rewriter)
{
    burin_module *m = c->m;
    return walk_functions(
        (burin_walk){.c = c,
                     .m = m,
                     .sub_passes = sub_passes,
                     .rewriter = rewriter,
                     .modes = sub_passes & BURIN_MEMORY_SUB_PASSES ? BURIN_ALL_MODES : 0,
                     .robust_modes = BURIN_ROBUST_MODES});
}

static bool walk_memory(burin_pass_context *c, unsigned sub_passes, uint32_t modes, uint32_t robust)
{
    burin_module *m = c->m;
    return walk_functions((burin_walk){
        .c = c, .m = m, .sub_passes = sub_passes, .modes = modes, .robust_modes = robust});
}

static bool walk_with(burin_pass_context *c, unsigned sub_passes)
{
    return burin_walk_module(c, sub_passes, (burin_rewriter){0});
}

bool burin_vars_to_ssa(burin_pass_context *c)
{
    return walk_with(c, BURIN_VARS_TO_SSA | BURIN_REMOVE_PHIS);
}

bool burin_copy_prop(burin_pass_context *c)
{
    return walk_with(c, BURIN_COPY_PROP);
}

bool burin_opt_deref(burin_pass_context *c)
{
    return walk_with(c, BURIN_OPT_DEREF);
}

bool burin_constant_fold(burin_pass_context *c)
{
    return walk_with(c, BURIN_CONSTANT_FOLD);
}

bool burin_opt_undef(burin_pass_context *c)
{
    return walk_with(c, BURIN_OPT_UNDEF);
}

bool burin_cse(burin_pass_context *c)
{
    return walk_with(c, BURIN_CSE);
}

bool burin_remove_phis(burin_pass_context *c)
{
    return walk_with(c, BURIN_REMOVE_PHIS);
}

bool burin_simplify_values(burin_pass_context *c)
{
    return walk_with(c, BURIN_VALUE_SUB_PASSES);
}

bool burin_dead_cf(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = walk_with(c, BURIN_DEAD_CF);
    return (!burin_failed(m) && burin_remove_dead_constructs(c)) || changed;
}

bool burin_opt_if(burin_pass_context *c, const burin_opt_if_options *options)
{
    bool changed =
        options->conditions && walk_with(c, BURIN_KNOWN_CONDITIONS | BURIN_OPPOSITE_CONDITIONS);
    return burin_tidy_ifs(c, options->exits) || changed;
}

bool burin_copy_prop_vars(burin_pass_context *c, const burin_copy_prop_vars_options *options)
{
    return walk_memory(c, BURIN_COPY_PROP_VARS, options->modes, options->robust);
}

bool burin_dead_writes(burin_pass_context *c, const burin_dead_writes_options *options)
{
    return walk_memory(c, BURIN_DEAD_WRITES, options->modes, options->robust);
}

bool burin_combine_stores(burin_pass_context *c, const burin_combine_stores_options *options)
{
    return walk_memory(c, BURIN_COMBINE_STORES | BURIN_COPY_PROP, options->modes, options->robust);
}
