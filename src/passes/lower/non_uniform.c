/* Non-uniform access lowering: a waterfall loop serves one descriptor in each iteration.
 *
 *     loop {
 *         first = broadcast_first index
 *         value = if first == index { access(first) } else { 0 }
 *         break_if first == index (value)
 *     }
 *
 * The access stays inside the loop, where `first` is the same in all that run it. In an arm that
 * broke out, a compiler that sees only a flow graph would take it to be after the loop. Where a
 * quad may be served in several iterations, an implicit level of detail becomes gradients, taken
 * beforehand. */
#include "analysis/alias.h"
#include "analysis/divergence.h"
#include "analysis/pointers.h"
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "ir/side_table.h"
#include "passes/driver_hooks.h"
#include "passes/lower/access.h"
#include "passes/lower/gradients.h"

#include "passes/passes.h"
#include "target/target.h"

/* As BURIN_RESOURCE_NAMES, and then all that has no name there. */
enum { UNIFORM = 1, STORAGE = 2, TEXTURE = 4, IMAGE = 8, OTHER = 16 };
enum { COMPARES_RESOURCE = 1, COMPARES_SAMPLER = 2 };
enum {
    IMAGE_SAMPLED = 5,
    USED_WITHOUT_SAMPLER = 2,
    HAS_SUBGROUPS = 0x10300,
    MAX_SUBGROUP_SIZE = 128
};
enum { NON_UNIFORM_FLAGS = BURIN_NON_UNIFORM | BURIN_NON_UNIFORM_TEXTURE };

/* The latest waterfall loop, while later loads can still join it. */
typedef struct waterfall {
    burin_ref loop, branch, exit;
    burin_ref index, first; /* What it compares, and what stands for that inside. */
    uint32_t components;    /* Of its results. */
} waterfall;

typedef struct lowering {
    const burin_pass_context *c;
    burin_module *m;
    unsigned resources, compared;
    unsigned remaining; /* The kinds that still have a NonUniform access. */
    burin_divergence in_primitive;
    uint32_t max_shared_components;
    waterfall latest;
    burin_side_table follows; /* For a value: the loop that was the latest when it was defined. */
} lowering;

#define INDEXING(name)                                                                             \
    BURIN_CAPABILITY_##name##_ARRAY_NON_UNIFORM_INDEXING,                                          \
        BURIN_CAPABILITY_##name##_ARRAY_DYNAMIC_INDEXING

static const struct {
    unsigned kind;
    uint32_t non_uniform, dynamic;
} capabilities[] = {
    {UNIFORM, INDEXING(UNIFORM_BUFFER)}, {STORAGE, INDEXING(STORAGE_BUFFER)},
    {TEXTURE, INDEXING(SAMPLED_IMAGE)},  {TEXTURE, INDEXING(UNIFORM_TEXEL_BUFFER)},
    {IMAGE, INDEXING(STORAGE_IMAGE)},    {IMAGE, INDEXING(STORAGE_TEXEL_BUFFER)},
    {IMAGE, INDEXING(INPUT_ATTACHMENT)},
};

/* Returns the kind of descriptor behind a pointer or a handle, or 0 if there is none. */
static unsigned kind_of(const burin_module *m, burin_ref value)
{
    burin_ref type = burin_type_of(m, value);
    if (burin_is_pointer_type(m, type)) {
        const unsigned mode = burin_mode_of(m, value);
        if (burin_storage_of(m, value) == BURIN_STORAGE_CLASS_IMAGE)
            return IMAGE;
        if (burin_storage_of(m, value) != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
            return mode == BURIN_MODE_STORAGE ? STORAGE : mode == BURIN_MODE_UNIFORM ? UNIFORM : 0;
        type = burin_pointee_of(m, value);
    }
    type = burin_without_arrays(m, type);
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_IMAGE:
        return burin_literal_arg(m, type, IMAGE_SAMPLED) == USED_WITHOUT_SAMPLER ? IMAGE : TEXTURE;
    case BURIN_OP_TYPE_SAMPLER:
    case BURIN_OP_TYPE_SAMPLED_IMAGE:
        return TEXTURE;
    default:
        return !type || burin_info(m, type).traits & BURIN_HOLDS_HANDLE ? OTHER : 0;
    }
}

static bool is_decorated_non_uniform(const burin_module *m, const burin_access_chain *chain)
{
    bool is_decorated = burin_has_flag(m, chain->access, NON_UNIFORM_FLAGS);
    for (uint32_t i = 0; i < chain->link_count; i++)
        is_decorated |= burin_has_flag(m, chain->links[i], BURIN_NON_UNIFORM);
    for (uint32_t i = 0; i < chain->index_count; i++)
        is_decorated |= burin_has_flag(m, chain->indices[i].value, BURIN_NON_UNIFORM);
    burin_for_args(arg, m, chain->access)
        is_decorated |= burin_has_flag(m, *arg, BURIN_NON_UNIFORM) && kind_of(m, *arg);
    return is_decorated;
}

/* Returns the kinds of descriptor that reach `user` other than through links from a variable. */
static unsigned untraced_kinds(const burin_module *m, burin_ref user)
{
    unsigned kinds = 0;
    burin_for_args(arg, m, user)
        if (burin_is_value(m, *arg) && !burin_has_flag(m, *arg, BURIN_GLOBAL) &&
            !burin_is_chain_link(m, *arg))
            kinds |= kind_of(m, *arg);
    return kinds;
}

/* Returns the kinds of the descriptors that it has chosen to compare. */
static unsigned choose_indices(lowering *l, burin_access_chain *chain)
{
    const burin_module *m = l->m;
    unsigned chosen = 0;
    unsigned implied = 0;
    for (uint32_t i = 0; i < chain->index_count; i++) {
        burin_dynamic_index *index = &chain->indices[i];
        const unsigned kind = kind_of(m, index->root);
        if (!kind || !index->is_outermost || burin_op_of(m, index->root) != BURIN_OP_VAR ||
            burin_has_flag(m, index->value, BURIN_GLOBAL))
            continue;
        const bool is_sampler =
            burin_op_of(m, burin_without_arrays(m, index->container)) == BURIN_OP_TYPE_SAMPLER;
        index->is_chosen = kind & l->resources &&
                           l->compared & (is_sampler ? COMPARES_SAMPLER : COMPARES_RESOURCE);
        *(index->is_chosen ? &chosen : &implied) |= kind;
    }
    l->remaining |= implied & ~chosen;
    return chosen;
}

static burin_ref broadcast_first(burin_builder *b, burin_ref value)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, value);
    if (m->version < HAS_SUBGROUPS)
        return burin_subgroup_first_invocation_khr(b, type, value);
    return burin_subgroup_broadcast_first(b, burin_u32(b, BURIN_SCOPE_SUBGROUP), value);
}

/* Gives the chain the first invocation's indices, and returns whether they are this one's too. */
static burin_ref match_first_invocation(burin_builder *b, burin_access_chain *chain)
{
    burin_ref all_match = 0;
    for (uint32_t i = 0; i < chain->index_count; i++) {
        burin_dynamic_index *index = &chain->indices[i];
        if (!index->is_chosen)
            continue;
        const burin_ref given = index->value;
        burin_ref word = given;
        if (burin_value_info(b->m, word).bits != 32)
            word = burin_u2u(b, burin_uint_type(b->m, 32, 1), word);
        const burin_ref first = broadcast_first(b, word);
        const burin_ref matches = burin_ieq(b, first, word);
        all_match = all_match ? burin_and(b, all_match, matches) : matches;
        for (uint32_t k = i; k < chain->index_count; k++)
            if (chain->indices[k].value == given) {
                chain->indices[k].value = first;
                chain->indices[k].is_chosen = false;
            }
    }
    return all_match;
}

/* Ends the `if` that holds the access, and returns the jump that leaves the loop. */
static burin_ref leave_when_served(burin_builder *b, burin_ref loop, burin_ref matches,
                                   burin_ref served)
{
    burin_module *m = b->m;
    const burin_ref type = burin_is_value(m, served) ? burin_type_of(m, served) : 0;
    if (type && !burin_is_plain_data(m, type)) {
        /* Such a value cannot be merged with a placeholder, so it leaves the loop at once. */
        const burin_ref exit = burin_break(b, loop, served);
        burin_end_if(b);
        return exit;
    }
    if (type) {
        burin_yield(b, served);
        burin_else(b);
        burin_yield(b, burin_info(m, type).rows ? burin_const_null(m, type) : burin_undef(m, type));
    }
    const burin_ref result = burin_end_if(b);
    return burin_break_if(b, loop, matches, result);
}

/* A device may leave helpers out of a broadcast, and then they are never served. So the loop also
 * ends after one iteration for each invocation. Returns the next iteration's number. */
static burin_ref limit_iterations(burin_builder *b, burin_ref loop, burin_ref exit)
{
    burin_module *m = b->m;
    const burin_ref iteration = burin_loop_param(b, loop, burin_u32(b, 1));
    burin_builder test = burin_builder_before(m, exit);
    const burin_ref is_last = burin_uge(&test, iteration, burin_u32(b, MAX_SUBGROUP_SIZE));
    burin_set_arg(m, exit, 1, burin_or(&test, burin_arg(m, exit, 1), is_last));
    return burin_iadd(b, iteration, burin_u32(b, 1));
}

/* Returns the result of the access, or 0 if it has none. */
static burin_ref build_waterfall_loop(burin_builder *b, burin_access_chain *chain, waterfall *built)
{
    burin_module *m = b->m;
    const burin_ref loop = burin_begin_loop(b);
    const burin_ref matches = match_first_invocation(b, chain);
    const burin_ref branch = burin_begin_if(b, matches);
    if (burin_failed(m))
        return BURIN_POISON;
    const burin_ref served = burin_rematerialize_access(m, chain, b->before);
    burin_for_insts(copy, m, branch, b->before)
        burin_at(m, copy)->flags &= (uint16_t)~NON_UNIFORM_FLAGS;
    const burin_ref exit = leave_when_served(b, loop, matches, served);
    *built = (waterfall){.loop = loop, .branch = branch, .exit = exit};
    burin_begin_continue(b);
    const bool may_have_helpers = burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    return burin_end_loop(b, may_have_helpers ? limit_iterations(b, loop, exit) : 0);
}

/* Returns the one chosen index of a load that may share a loop, or NULL. */
static burin_dynamic_index *index_to_share(const burin_module *m, burin_access_chain *chain)
{
    const burin_ref load = chain->access;
    burin_dynamic_index *found = NULL;
    if (burin_op_of(m, load) != BURIN_OP_LOAD || burin_read_has_effect(m, load) ||
        burin_is_coherent(m, load) || !burin_value_info(m, load).rows ||
        !burin_is_plain_data(m, burin_type_of(m, load)))
        return NULL;
    for (uint32_t i = 0; i < chain->index_count; i++) {
        if (chain->indices[i].is_chosen && found)
            return NULL;
        found = chain->indices[i].is_chosen ? &chain->indices[i] : found;
    }
    return found;
}

static uint32_t components_of(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    return info.rows * (info.columns ? info.columns : 1U);
}

/* Returns true if `value` is defined before the latest loop, where it moves if that is simple. */
static bool make_available(lowering *l, burin_ref value, unsigned depth)
{
    burin_module *m = l->m;
    if (burin_side_get(&l->follows, value) != l->latest.loop)
        return true;
    if (!depth || !burin_can_speculate(m, value))
        return false;
    burin_for_args(arg, m, value)
        if (!make_available(l, *arg, depth - 1))
            return false;
    burin_move_range(m, value, value, l->latest.loop);
    burin_side_set(m, &l->follows, value, 0);
    return true;
}

/* Moves a load into the latest loop, and returns its result; or returns 0 if it cannot join. */
static burin_ref join_latest(lowering *l, burin_access_chain *chain, burin_dynamic_index *shared)
{
    enum { MAX_MOVED_DEPTH = 3 };
    burin_module *m = l->m;
    waterfall *w = &l->latest;
    if (!shared || shared->value != w->index ||
        w->components + components_of(m, chain->access) > l->max_shared_components)
        return 0;
    for (uint32_t i = 0; i < chain->index_count; i++)
        if (!make_available(l, chain->indices[i].value, MAX_MOVED_DEPTH))
            return 0;
    shared->value = w->first;
    w->components += components_of(m, chain->access);
    const burin_ref type = burin_type_of(m, chain->access);
    const burin_ref merge = burin_end_of(m, w->branch);
    const burin_ref yield = burin_prev(m, burin_peer(m, w->branch));
    const burin_ref last = burin_prev(m, yield);
    burin_append(m, yield, burin_rematerialize_access(m, chain, yield));
    burin_for_insts(copy, m, last, yield)
        burin_at(m, copy)->flags &= (uint16_t)~NON_UNIFORM_FLAGS;
    burin_append(m, burin_prev(m, merge), burin_const_null(m, type));
    burin_append(m, w->exit, burin_add_param(m, merge, type));
    return burin_add_param(m, burin_end_of(m, w->loop), type);
}

static burin_ref serve_access(lowering *l, burin_builder *b, burin_access_chain *chain)
{
    burin_dynamic_index *shared = l->max_shared_components ? index_to_share(l->m, chain) : NULL;
    burin_ref result = join_latest(l, chain, shared);
    if (!result) {
        const burin_ref index = shared ? shared->value : 0;
        result = build_waterfall_loop(b, chain, &l->latest);
        l->latest.index = index;
        l->latest.first = shared ? shared->value : 0;
        l->latest.components = components_of(l->m, chain->access);
    }
    if (shared)
        burin_side_set(l->m, &l->follows, result, l->latest.loop);
    return result;
}

static bool keeps_quads_whole(const lowering *l, const burin_access_chain *chain)
{
    for (uint32_t i = 0; i < chain->index_count; i++)
        if (chain->indices[i].is_chosen &&
            burin_is_divergent(&l->in_primitive, chain->indices[i].value))
            return false;
    return burin_is(l->m, chain->access, BURIN_IS_TEXTURE);
}

/* Returns whether the access may run in a waterfall loop. A level-of-detail query cannot take
 * gradients, but it is right where a quad shares its descriptor, and only there does Vulkan define
 * it on every device. */
static bool prepare_for_divergence(const lowering *l, const burin_access_chain *chain)
{
    burin_module *m = l->m;
    const burin_ref access = chain->access;
    /* A helper that is never served would have no such result to leave with. */
    const bool may_have_helpers = burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    const unsigned unmergeable = BURIN_HOLDS_HANDLE | (may_have_helpers ? m->storage_only : 0);
    if (burin_is_value(m, access) && burin_value_info(m, access).traits & unmergeable)
        return false;
    return burin_can_diverge(m, access) || keeps_quads_whole(l, chain) ||
           burin_op_of(m, access) == BURIN_OP_IMAGE_QUERY_LOD ||
           burin_make_gradients_explicit(m, access);
}

static burin_ref lower_access(burin_builder *b, burin_ref ref, void *state)
{
    lowering *l = state;
    burin_module *m = l->m;
    burin_access_chain chain;
    /* A load moves up only within its block, and past nothing that could change what it reads. */
    if (!burin_is(m, ref, BURIN_ELIMINABLE | BURIN_IS_DEBUG) ||
        (burin_op_of(m, ref) == BURIN_OP_LOAD && burin_read_has_effect(m, ref)))
        l->latest = (waterfall){0};
    burin_side_set(m, &l->follows, ref, l->latest.loop);
    if (burin_is_chain_link(m, ref) || burin_is(m, ref, BURIN_IS_DEBUG))
        return 0;
    if (!burin_trace_access(m, ref, &chain)) {
        l->remaining = ~0U;
        return 0;
    }
    if (!is_decorated_non_uniform(m, &chain))
        return 0;
    unsigned untraced = untraced_kinds(m, ref);
    for (uint32_t i = 0; i < chain.link_count; i++)
        untraced |= untraced_kinds(m, chain.links[i]);
    const unsigned chosen = choose_indices(l, &chain);
    if (untraced || !chosen || !burin_may_lower(l->c, "lower-non-uniform", ref) ||
        !prepare_for_divergence(l, &chain)) {
        l->remaining |= untraced | chosen;
        return 0;
    }
    const burin_ref result = serve_access(l, b, &chain);
    if (!result)
        burin_remove(m, ref);
    return result ? result : ref;
}

static bool drop_flags(const burin_module *m, burin_ref ref)
{
    const bool had = burin_has_flag(m, ref, NON_UNIFORM_FLAGS);
    burin_at(m, ref)->flags &= (uint16_t)~NON_UNIFORM_FLAGS;
    return had;
}

static bool drop_capability(burin_module *m, uint32_t capability)
{
    bool changed = false;
    for (burin_ref found; (found = burin_find_capability(m, capability)) != 0; changed = true)
        burin_undeclare(m, found);
    return changed;
}

/* What is no longer indexed in a non-uniform way is still indexed dynamically. */
static bool weaken_capabilities(const lowering *l)
{
    burin_module *m = l->m;
    bool changed = false;
    bool needs_flags = l->remaining;
    for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++) {
        if (!(capabilities[i].kind & l->resources & ~l->remaining)) {
            needs_flags |= burin_find_capability(m, capabilities[i].non_uniform) != 0;
        } else if (drop_capability(m, capabilities[i].non_uniform)) {
            burin_require_capability(m, capabilities[i].dynamic);
            changed = true;
        }
    }
    if (needs_flags) {
        if (changed)
            burin_require_capability(m, BURIN_CAPABILITY_SHADER_NON_UNIFORM);
        return changed;
    }
    burin_for_declarations(ref, m)
        changed |= drop_flags(m, ref);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            changed |= drop_flags(m, ref);
    return drop_capability(m, BURIN_CAPABILITY_SHADER_NON_UNIFORM) || changed;
}

static void require_broadcast(burin_module *m)
{
    if (m->version >= HAS_SUBGROUPS) {
        burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
        return;
    }
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT_KHR);
    burin_require_extension(m, "SPV_KHR_shader_ballot");
}

bool burin_lower_non_uniform(burin_pass_context *c, const burin_lower_non_uniform_options *options)
{
    burin_module *m = c->m;

    lowering l = {.c = c,
                  .m = m,
                  .resources = options->resources,
                  .compared = options->compare,
                  .max_shared_components = options->shared_loads};
    if (!l.resources)
        return false;
    if (l.resources & TEXTURE && burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        l.in_primitive =
            burin_find_divergence(m, (burin_divergence_query){.has_one_primitive = true});
    const bool changed = burin_replace_each(m, lower_access, &l, BURIN_INHERIT_NO_FLAGS);
    if (changed) {
        require_broadcast(m);
        burin_dce(c);
    }
    return (!burin_failed(m) && weaken_capabilities(&l)) || changed;
}
