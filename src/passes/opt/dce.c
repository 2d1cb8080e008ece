/* Aggressive dead code elimination (ADCE): removes everything that no side effect depends on. That
 * covers instructions, block parameters and single vector components and, on request, constructs,
 * variables and the stores to them. A loop without effects is assumed to terminate, as Vulkan
 * requires, unless it has no exit or may be waiting for another invocation or for the clock. */
#include "analysis/alias.h"
#include "analysis/demand.h"
#include "analysis/pointers.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"
#include "passes/opt/simplify/debug_values.h"

enum {
    TEMPORARY_MODES = BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE | BURIN_MODE_SHARED,
    /* Outputs and payloads are not among these, since another stage may need them to match. */
    TRIMMED_MODES = BURIN_MODE_INPUT | BURIN_MODE_UNIFORM | BURIN_MODE_PUSH | BURIN_MODE_STORAGE,
};

/* The bits of the `keep` option, in its row's order. */
enum { KEEP_BUILT_INS = 1 << 0, KEEP_NAMED = 1 << 1 };

typedef struct sweep {
    burin_pass_context *c;
    burin_module *m;
    unsigned modes, keeps; /* Which variables may be removed. */
    bool drops_constructs, narrows, narrows_vectors;
    burin_demand demand;
    uint32_t narrowed_vectors;
    bool changed, has_forwards, has_shrunk_aggregates;
    bool has_aggregate_loads, has_partial_loads, has_large_choices;
} sweep;

static bool is_dead(const burin_module *m, burin_ref ref)
{
    return !burin_demanded_components(m, ref) &&
           (!burin_has_flag(m, ref, BURIN_GLOBAL) || burin_op_of(m, ref) == BURIN_OP_VAR);
}

static bool must_keep(const sweep *s, burin_ref var)
{
    const burin_module *m = s->m;
    if (!(burin_mode_of(m, var) & s->modes & ~(unsigned)BURIN_MODE_OTHER))
        return true;
    return (s->keeps & KEEP_NAMED && burin_at(m, var)->name) ||
           (s->keeps & KEEP_BUILT_INS &&
            burin_is_decorated_anywhere(m, var, BURIN_DECORATION_BUILT_IN));
}

/* True if the variable's declaration has an effect even when nothing uses it. */
static bool matters_unused(const burin_module *m, burin_ref var)
{
    const uint32_t built_in = burin_built_in_of(m, var);
    /* Such an input makes the shader run for each sample. */
    if (burin_mode_of(m, var) == BURIN_MODE_INPUT)
        return built_in == BURIN_BUILT_IN_SAMPLE_ID || built_in == BURIN_BUILT_IN_SAMPLE_POSITION ||
               burin_is_decorated_anywhere(m, var, BURIN_DECORATION_SAMPLE);
    if (burin_mode_of(m, var) == BURIN_MODE_OUTPUT)
        return burin_arg_count(m, var) ||
               burin_is_decorated_anywhere(m, var, BURIN_DECORATION_XFB_BUFFER) ||
               burin_is_decorated_anywhere(m, var, BURIN_DECORATION_OFFSET);
    return burin_is_decorated(m, var, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
}

static void demand_operands(sweep *s, burin_ref ref)
{
    burin_for_args(arg, s->m, ref)
        burin_demand_components(&s->demand, *arg, BURIN_ALL_COMPONENTS);
}

static void demand_variable(sweep *s, burin_ref var)
{
    const burin_module *m = s->m;
    const bool stays = must_keep(s, var);
    if (!stays && burin_is_temporary(m, var))
        return;
    if (stays || matters_unused(m, var))
        burin_demand_components(&s->demand, var, BURIN_ALL_COMPONENTS);
    else
        burin_demand_stores(&s->demand, var);
    burin_for_decorations(decoration, m, var)
        if (burin_op_of(m, decoration) == BURIN_OP_DECORATE_ID)
            demand_operands(s, decoration);
}

static void demand_roots(sweep *s)
{
    burin_module *m = s->m;
    burin_demand *d = &s->demand;
    burin_demand_all(d, &d->effects);
    burin_demand_all(d, s->drops_constructs ? &d->waits : &d->constructs);
    burin_for_declarations(ref, m) {
        burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_VAR) {
            demand_variable(s, ref);
        } else if (op == BURIN_OP_FUNC) {
            burin_demand_components(d, burin_body(m, ref), BURIN_ALL_COMPONENTS);
            burin_for_params(param, m, burin_body(m, ref))
                burin_demand_components(d, param, BURIN_ALL_COMPONENTS);
        } else if (op != BURIN_OP_ENTRY_POINT && op != BURIN_OP_DEBUG) {
            demand_operands(s, ref);
        }
    }
    if (!(s->modes & BURIN_MODE_LOCAL) || s->keeps)
        burin_for_functions(func, m)
            burin_for_body(ref, m, func)
                if (burin_op_of(m, ref) == BURIN_OP_VAR && must_keep(s, ref))
                    burin_demand_stores(d, ref);
}

/* Returns the value, or an undef if none of its components is demanded. */
static burin_ref surviving(burin_module *m, burin_ref value)
{
    value = burin_resolve(m, value);
    return is_dead(m, value) ? burin_undef(m, burin_type_of(m, value)) : value;
}

static void sweep_edge(burin_module *m, burin_ref edge, burin_ref label)
{
    uint32_t from = burin_first_value(m, edge);
    uint32_t kept = from;
    burin_for_params(param, m, label) {
        burin_ref value = burin_arg(m, edge, from++);
        if (!is_dead(m, param))
            burin_set_arg(m, edge, kept++, surviving(m, value));
    }
    burin_truncate(m, edge, kept);
}

/* Removes the label's dead params. The sweep has already passed every edge into it. */
static void sweep_label(sweep *s, burin_ref label)
{
    burin_module *m = s->m;
    if (burin_op_of(m, burin_next(m, label)) != BURIN_OP_PARAM)
        return;
    burin_for_links(link, &s->demand, label)
        sweep_edge(m, link->ref, label);
    burin_for_params(param, m, label) {
        s->changed |= is_dead(m, param);
        if (is_dead(m, param))
            burin_remove(m, param);
    }
}

static void sweep_gather(sweep *s, burin_ref ref)
{
    burin_module *m = s->m;
    if (!burin_is_vector(burin_value_info(m, ref)) ||
        burin_is_storage_only(m, burin_type_of(m, ref)))
        return;
    if (burin_op_of(m, ref) == BURIN_OP_INSERT && burin_arg_count(m, ref) == 3 &&
        !(burin_demanded_components(m, ref) >> burin_literal_arg(m, ref, 2) & 1)) {
        burin_replace(m, ref, surviving(m, burin_arg(m, ref, 1)));
        s->changed = s->has_forwards = true;
        return;
    }
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && burin_is_ref(burin_arg(m, ref, i)); i++)
        if (BURIN_RARELY(!burin_demanded_components(m, burin_arg(m, ref, i))))
            burin_set_arg(m, ref, i, surviving(m, burin_arg(m, ref, i)));
}

/* Removes a dead construct, or a live one's dead params. Returns the last instruction that it
 * handled. */
static burin_ref sweep_marker(sweep *s, burin_ref marker)
{
    burin_module *m = s->m;
    burin_op op = burin_op_of(m, marker);
    if (is_dead(m, marker)) {
        burin_ref last = burin_prev(m, burin_after_params(m, burin_end_of(m, marker)));
        burin_evict_debug(m, marker, last, burin_next(m, last));
        burin_remove_range(m, marker, last);
        s->changed = true;
        return last;
    }
    if (op == BURIN_OP_END && burin_op_of(m, burin_peer(m, marker)) == BURIN_OP_LOOP)
        sweep_label(s, burin_peer(m, marker));
    if (!burin_opens_construct(op))
        sweep_label(s, marker);
    return marker;
}

/* Notes what may be worth loading or choosing member by member. */
static void note_aggregate(sweep *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_LOAD) {
        s->has_aggregate_loads = true;
        s->has_partial_loads |= burin_demanded_components(m, ref) == BURIN_SOME_MEMBERS;
    } else if ((op == BURIN_OP_PARAM || op == BURIN_OP_SELECT) && s->narrows &&
               !s->has_large_choices && burin_value_info(m, ref).kind == BURIN_CLASS_OTHER) {
        s->has_large_choices = burin_is_large(m, burin_type_of(m, ref));
    }
}

static bool stores_only_constants(const sweep *s, burin_ref var)
{
    burin_for_links(link, &s->demand, var)
        if (!burin_is(s->m, burin_arg(s->m, link->ref, 1), BURIN_IS_CONSTANT))
            return false;
    return true;
}

static void note_local(sweep *s, burin_ref var)
{
    burin_module *m = s->m;
    m->may_have_locals = true;
    if (!BURIN_HAS_ALL_FAST_PATHS)
        return;
    const burin_ref last_store = s->demand.links.items[burin_node_of(&s->demand, var)->links].ref;
    s->c->lacks_constant_locals &= !stores_only_constants(s, var);
    s->c->lacks_copied_locals &=
        !last_store || !burin_may_come_from_memory(m, burin_arg(m, last_store, 1));
}

static bool extracts_from_load(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_EXTRACT &&
           burin_op_of(m, burin_arg(m, ref, 0)) == BURIN_OP_LOAD &&
           burin_is_aggregate(m, burin_type_of(m, burin_arg(m, ref, 0)));
}

static void sweep_live(sweep *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_INSERT || op == BURIN_OP_SHUFFLE || op == BURIN_OP_CONSTRUCT)
        sweep_gather(s, ref);
    else if (op == BURIN_OP_VAR)
        note_local(s, ref);
    else if (burin_is_aggregate(m, burin_type_of(m, ref)))
        note_aggregate(s, ref);
    else if (s->narrows_vectors && burin_is_vector(burin_value_info(m, ref)) &&
             !extracts_from_load(m, ref))
        s->narrowed_vectors += burin_narrow_vector(m, ref);
}

static void sweep_function(sweep *s, burin_ref func)
{
    burin_module *m = s->m;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        if (s->has_forwards && op != BURIN_OP_DEBUG)
            burin_resolve_args(m, ref);
        if (burin_is(m, ref, BURIN_IS_MARKER)) {
            ref = sweep_marker(s, ref);
        } else if (burin_demanded_components(m, ref)) {
            s->c->live_count++;
            sweep_live(s, ref);
        } else if (op == BURIN_OP_DEBUG) {
            s->changed |= burin_sweep_debug(m, ref);
        } else if (op != BURIN_OP_PARAM && op != BURIN_OP_UNREACHABLE) {
            burin_remove(m, ref);
            s->changed = true;
        }
    }
}

static bool undeclare_dead_variables(burin_module *m)
{
    bool changed = false;
    burin_for_declarations(ref, m) {
        changed |= is_dead(m, ref);
        if (is_dead(m, ref))
            burin_undeclare(m, ref);
    }
    if (changed)
        burin_forget_undeclared(m);
    return changed;
}

static bool eliminate(sweep s)
{
    burin_module *m = s.m;
    burin_start_demand(&s.demand, m);
    if (burin_failed(m))
        return false;
    demand_roots(&s);
    burin_finish_demand(&s.demand);
    m->may_have_locals = false;
    s.c->lacks_constant_locals = s.c->lacks_copied_locals = BURIN_HAS_ALL_FAST_PATHS;
    s.c->live_count = 0;
    burin_for_functions(func, m)
        sweep_function(&s, func);
    burin_for_functions(func, m)
        s.has_shrunk_aggregates |=
            s.narrows && s.has_partial_loads && burin_shrink_aggregate_loads(s.c, func);
    s.changed |= !burin_failed(m) && undeclare_dead_variables(m);
    if (s.has_aggregate_loads && s.has_large_choices && burin_split_choices(m)) {
        burin_shrink_loads_again(s.c);
        s.has_shrunk_aggregates = true;
        s.c->gains = BURIN_SURE_GAIN;
    }
    /* Each narrowed vector leaves about two shuffles for the next round to fold. Lowering to
     * machine level has a round of its own. */
    s.c->gains += s.c->target->machine ? 0 : 2 * s.narrowed_vectors;
    return !burin_failed(m) && (s.changed || s.has_shrunk_aggregates || s.narrowed_vectors);
}

bool burin_dce(burin_pass_context *c)
{
    burin_module *m = c->m;
    return eliminate((sweep){.c = c, .m = m});
}

bool burin_remove_dead_constructs(burin_pass_context *c)
{
    burin_module *m = c->m;
    return eliminate((sweep){.c = c, .m = m, .drops_constructs = true});
}

bool burin_remove_dead_vars(burin_pass_context *c, const burin_remove_dead_vars_options *options)
{
    burin_module *m = c->m;
    return eliminate((sweep){.c = c, .m = m, .modes = options->modes, .keeps = options->keep});
}

bool burin_trim_interface(burin_pass_context *c)
{
    burin_module *m = c->m;
    return eliminate((sweep){.c = c, .m = m, .modes = TEMPORARY_MODES | TRIMMED_MODES});
}

bool burin_sweep(burin_pass_context *c)
{
    burin_module *m = c->m;
    return eliminate((sweep){.c = c, .m = m, .modes = TEMPORARY_MODES, .drops_constructs = true});
}

bool burin_sweep_and_shrink(burin_pass_context *c, const burin_shrink_vectors_options *options)
{
    burin_module *m = c->m;
    return eliminate((sweep){.c = c,
                             .m = m,
                             .modes = TEMPORARY_MODES,
                             .drops_constructs = true,
                             .narrows = true,
                             .narrows_vectors = options->vectors});
}
