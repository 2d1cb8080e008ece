/* If-conversion: flattens an if/else whose arms are small and speculatable. Both arms then run, and
 * selects choose the results. Inner ones go first, so a chain of them flattens in one walk. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/passes.h"

enum {
    /* Bounds the search, and what the Flatten hint can ask for. */
    MAX_INSTRUCTIONS = 64,
    /* From this version on, one condition can choose between composites. */
    SELECTS_COMPOSITES = 0x10400,
};

typedef struct flattener {
    burin_pass_context *c;
    burin_module *m;
    uint32_t limit, max_components;
    bool allows_indirect, allows_expensive, takes_switches;
} flattener;

static bool only_moves(burin_op op)
{
    return op == BURIN_OP_COPY || op == BURIN_OP_CONSTRUCT || op == BURIN_OP_EXTRACT ||
           op == BURIN_OP_INSERT || op == BURIN_OP_SHUFFLE || op == BURIN_OP_BITCAST ||
           op == BURIN_OP_DEREF;
}

static bool is_expensive(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_TRANSCENDENTAL ||
           burin_category_of(op) == BURIN_CATEGORY_FLOAT_DIVISION ||
           (burin_category_of(op) == BURIN_CATEGORY_LINEAR_ALGEBRA &&
            op != BURIN_OP_VECTOR_TIMES_SCALAR && op != BURIN_OP_MATRIX_TIMES_SCALAR &&
            op != BURIN_OP_DOT) ||
           op == BURIN_OP_SMOOTHSTEP;
}

/* True for an indexed load that the `indirect` option allows to be speculated. That option asserts
 * that an out-of-bounds index into read-only memory is harmless. It does not cover descriptor
 * indices, or push constant indices, which must be uniform. */
static bool is_indirect_load(const burin_module *m, burin_ref ref)
{
    burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_DEREF && !(op == BURIN_OP_LOAD && burin_loads_fixed_state(m, ref)))
        return false;
    burin_ref root = burin_root_of(m, burin_arg(m, ref, 0));
    unsigned mode = burin_mode_of(m, root);
    return burin_op_of(m, root) == BURIN_OP_VAR &&
           ((mode == BURIN_MODE_INPUT && !burin_is_guarded_input(m, root)) ||
            (mode == BURIN_MODE_UNIFORM &&
             burin_op_of(m, burin_pointee_of(m, root)) == BURIN_OP_TYPE_STRUCT));
}

/* Adds the arm's cost. False if it cannot be flattened. */
static bool add_arm_cost(const flattener *f, burin_ref marker, burin_ref end, uint32_t *cost)
{
    const burin_module *m = f->m;
    const burin_ref last = burin_prev(m, burin_peer(m, marker));
    uint32_t count = 0;
    burin_for_insts(ref, m, burin_next(m, marker), last) {
        burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_DEBUG)
            continue;
        if (++count > MAX_INSTRUCTIONS || (is_expensive(op) && !f->allows_expensive) ||
            !(burin_can_speculate(m, ref) || (f->allows_indirect && is_indirect_load(m, ref))))
            return false;
        *cost += !only_moves(op);
    }
    return burin_op_of(m, last) == BURIN_OP_JUMP && burin_arg(m, last, 0) == end;
}

/* Returns the results' total number of components, or UINT64_MAX if one cannot be selected. */
static uint64_t count_components(const burin_module *m, burin_ref end)
{
    uint64_t components = 0;
    burin_for_params(param, m, end) {
        burin_type_info info = burin_value_info(m, param);
        if (info.kind == BURIN_CLASS_OTHER || info.kind == BURIN_CLASS_ENCODED_FLOAT ||
            !burin_is_plain_data(m, burin_type_of(m, param)) ||
            (info.columns && m->version < SELECTS_COMPOSITES))
            return UINT64_MAX;
        components += (uint64_t)info.rows * (info.columns ? info.columns : 1U);
    }
    return components;
}

static burin_ref condition_for(burin_module *m, burin_ref condition, burin_ref param,
                               burin_ref before)
{
    uint32_t components = burin_value_info(m, param).rows;
    if (components == 1 || m->version >= SELECTS_COMPOSITES)
        return condition;
    burin_builder builder = burin_builder_before(m, before), *b = &builder;
    /* Unlike burin_splat(), this gives a constant condition an instruction too. */
    const burin_ref copies[BURIN_MAX_COMPONENTS] = {condition, condition, condition, condition};
    return burin_construct_array(b, 0, copies, components);
}

/* The params become the selects, so their uses need no change. */
static void flatten(burin_module *m, burin_ref opener, burin_ref end)
{
    const burin_ref otherwise = burin_peer(m, opener);
    const burin_ref yields[] = {burin_prev(m, otherwise), burin_prev(m, end)};
    uint32_t index = 0;
    burin_evict_debug(m, opener, end, burin_after_params(m, end));
    burin_for_params(param, m, end) {
        burin_at(m, param)->location = burin_at(m, opener)->location;
        burin_ref condition = condition_for(m, burin_arg(m, opener, 0), param, param);
        burin_morph(m, param, BURIN_OP_SELECT);
        burin_append(m, param, condition);
        burin_append(m, param, burin_edge_value(m, yields[0], index));
        burin_append(m, param, burin_edge_value(m, yields[1], index++));
    }
    burin_remove(m, opener);
    burin_remove_range(m, yields[0], otherwise);
    burin_remove_range(m, yields[1], end);
}

/* False unless every case is short, and leaves the switch by its end. Each value costs a test. */
static bool add_switch_cost(const flattener *f, burin_ref opener, burin_ref end, uint32_t *cost)
{
    const burin_module *m = f->m;
    bool has_default = false;
    for (burin_ref label = burin_peer(m, opener); label != end; label = burin_peer(m, label)) {
        has_default |= burin_has_flag(m, label, BURIN_DEFAULT);
        *cost += burin_arg_count(m, burin_arg(m, label, 0));
        if (*cost > MAX_INSTRUCTIONS || burin_arg_count(m, label) > 1 ||
            !add_arm_cost(f, label, end, cost))
            return false;
    }
    return has_default;
}

static burin_ref build_case_test(burin_builder *b, burin_ref selector, burin_ref label)
{
    const burin_ref values = burin_arg(b->m, label, 0);
    burin_ref matches = burin_const_bool(b->m, false);
    for (uint32_t i = 0; i < burin_arg_count(b->m, values); i++) {
        const burin_ref is_equal = burin_ieq(b, selector, burin_arg(b->m, values, i));
        matches = i ? burin_or(b, matches, is_equal) : is_equal;
    }
    return matches;
}

/* Each result starts as the default's, and a select for each other case may replace it. */
static void flatten_switch(burin_module *m, burin_ref opener, burin_ref end)
{
    burin_ref fallback = burin_peer(m, opener);
    while (!burin_has_flag(m, fallback, BURIN_DEFAULT))
        fallback = burin_peer(m, fallback);
    burin_evict_debug(m, opener, end, burin_after_params(m, end));
    burin_builder builder = burin_builder_before(m, opener), *b = &builder;
    for (burin_ref label = burin_peer(m, opener); label != end; label = burin_peer(m, label)) {
        const burin_ref yield = burin_prev(m, burin_peer(m, label));
        if (burin_next(m, label) != yield)
            burin_move_range(m, burin_next(m, label), burin_prev(m, yield), opener);
    }
    const burin_ref result = burin_next(m, fallback);
    for (burin_ref label = burin_peer(m, opener); label != end; label = burin_peer(m, label)) {
        const burin_ref matches =
            label == fallback ? 0 : build_case_test(b, burin_arg(m, opener, 0), label);
        for (uint32_t i = 1; matches && i < burin_arg_count(m, result); i++)
            burin_set_arg(m, result, i,
                          burin_select(b, matches, burin_arg(m, burin_next(m, label), i),
                                       burin_arg(m, result, i)));
    }
    uint32_t index = 0;
    burin_for_params(param, m, end) {
        burin_morph(m, param, BURIN_OP_COPY);
        burin_append(m, param, burin_edge_value(m, result, index++));
    }
    burin_remove_range(m, opener, end);
}

static bool try_flatten(const flattener *f, burin_ref end)
{
    burin_module *m = f->m;
    const burin_ref opener = burin_peer(m, end);
    const burin_ref decoration = burin_at(m, opener)->decorations;
    const uint32_t hints = burin_op_of(m, decoration) == BURIN_OP_SELECTION_CONTROL
                               ? burin_literal_arg(m, decoration, 1)
                               : 0;
    uint32_t cost = 0;
    const bool is_switch = burin_op_of(m, opener) == BURIN_OP_SWITCH && f->takes_switches;
    if ((burin_op_of(m, opener) != BURIN_OP_IF && !is_switch) ||
        hints & BURIN_SELECTION_CONTROL_DONT_FLATTEN ||
        burin_has_flag(m, opener, BURIN_INVARIANT) || count_components(m, end) > f->max_components)
        return false;
    const bool can_flatten = is_switch ? add_switch_cost(f, opener, end, &cost)
                                       : add_arm_cost(f, opener, end, &cost) &&
                                             add_arm_cost(f, burin_peer(m, opener), end, &cost);
    if (!can_flatten || (cost > f->limit && !(hints & BURIN_SELECTION_CONTROL_FLATTEN)))
        return false;
    (is_switch ? flatten_switch : flatten)(m, opener, end);
    f->c->gains++;
    return true;
}

bool burin_peephole_select(burin_pass_context *c, const burin_peephole_select_options *options)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_IF) && !options->switches)
        return false;
    const flattener f = {c,
                         m,
                         options->limit,
                         options->lanes,
                         options->indirect,
                         options->expensive,
                         options->switches};
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            changed |= burin_op_of(m, ref) == BURIN_OP_END && try_flatten(&f, ref);
    return changed;
}
