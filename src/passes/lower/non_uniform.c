/* Serves an access whose descriptor is NonUniform one descriptor at a time:
 *
 *     loop {
 *         first = broadcast_first index
 *         value = if first == index { access(first) } else { 0 }
 *         break_if first == index (value)
 *     }
 *
 * The access stays inside the loop, where `first` is the same in all that run it. In an arm that
 * broke out, a compiler that sees only a flow graph would take it to be after the loop. Where a
 * quad may be served on several trips, an implicit level of detail becomes gradients, taken
 * beforehand. */
#include "analysis/alias.h"
#include "analysis/divergence.h"
#include "analysis/pointers.h"
#include "ir/capabilities.h"
#include "ir/scopes.h"
#include "passes/lower/access.h"
#include "passes/lower/gradients.h"
#include "passes/lower/site.h"
#include "passes/opt/parts.h"
#include "passes/passes.h"
#include "target/target.h"

/* As BURIN_RESOURCE_NAMES, and then all that has no name there. */
enum { UNIFORM = 1, STORAGE = 2, TEXTURE = 4, IMAGE = 8, OTHER = 16 };
enum { COMPARES_RESOURCE = 1, COMPARES_SAMPLER = 2 };
enum {
    IMAGE_SAMPLED = 5,
    USED_WITHOUT_SAMPLER = 2,
    HAS_SUBGROUPS = 0x10300,
    LARGEST_SUBGROUP = 128
};
enum { NON_UNIFORM_FLAGS = BURIN_NON_UNIFORM | BURIN_NON_UNIFORM_TEXTURE };

typedef struct lowering {
    burin_module *m;
    unsigned resources, compared;
    unsigned remaining; /* The kinds that still have a NonUniform access. */
    burin_divergence in_primitive;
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

/* Of a pointer or a handle; 0 if it is neither, or leads to no descriptor. */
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

static bool is_said_non_uniform(const burin_module *m, const burin_access_chain *chain)
{
    bool is_said = burin_has_flag(m, chain->access, NON_UNIFORM_FLAGS);
    for (uint32_t i = 0; i < chain->link_count; i++)
        is_said |= burin_has_flag(m, chain->links[i], BURIN_NON_UNIFORM);
    for (uint32_t i = 0; i < chain->index_count; i++)
        is_said |= burin_has_flag(m, chain->indices[i].value, BURIN_NON_UNIFORM);
    burin_for_args(arg, m, chain->access)
        is_said |= burin_has_flag(m, *arg, BURIN_NON_UNIFORM) && kind_of(m, *arg);
    return is_said;
}

/* The kinds of descriptor that come to it from elsewhere than a variable. */
static unsigned hidden_kinds(const burin_module *m, burin_ref user)
{
    unsigned kinds = 0;
    burin_for_args(arg, m, user)
        if (burin_is_value(m, *arg) && !burin_has_flag(m, *arg, BURIN_GLOBAL) &&
            !burin_is_link(m, *arg))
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

static burin_ref broadcast_first(const burin_site *s, burin_ref value)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, value);
    if (m->version < HAS_SUBGROUPS)
        return burin_site_op(s, BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR, type, value, 0);
    return burin_site_op(s, BURIN_OP_SUBGROUP_BROADCAST_FIRST, type,
                         burin_const_u32(m, BURIN_SCOPE_SUBGROUP), value);
}

/* Gives the chain the first invocation's indices, and returns whether they are this one's too. */
static burin_ref take_turn(const burin_site *s, burin_access_chain *chain)
{
    burin_ref all_match = 0;
    for (uint32_t i = 0; i < chain->index_count; i++) {
        burin_dynamic_index *index = &chain->indices[i];
        if (!index->is_chosen)
            continue;
        const burin_ref given = index->value;
        burin_ref own = given;
        if (burin_value_info(s->m, own).bits != 32)
            own = burin_site_op(s, BURIN_OP_U2U, burin_scalar_type(s->m, BURIN_CLASS_UINT, 32), own,
                                0);
        const burin_ref first = broadcast_first(s, own);
        const burin_ref matches = burin_site_test(s, BURIN_OP_IEQ, first, own);
        all_match = all_match ? burin_site_math(s, BURIN_OP_AND, all_match, matches) : matches;
        for (uint32_t k = i; k < chain->index_count; k++)
            if (chain->indices[k].value == given) {
                chain->indices[k].value = first;
                chain->indices[k].is_chosen = false;
            }
    }
    return all_match;
}

/* Ends both arms of the turn, and returns what the loop is to give back. */
static burin_ref end_turn(burin_module *m, burin_ref turn, burin_ref served, burin_ref done)
{
    const burin_ref merge = burin_end_of(m, turn);
    const burin_ref type = burin_is_value(m, served) ? burin_type_of(m, served) : 0;
    if (type && !burin_is_plain_data(m, type)) {
        /* It cannot be merged, and must leave the loop at once. */
        burin_emit(m, burin_peer(m, turn), BURIN_OP_JUMP, 0, done, served);
        burin_emit(m, merge, BURIN_OP_JUMP, 0, merge, 0);
        return burin_add_param(m, done, type);
    }
    burin_ref filler = 0;
    if (type)
        filler = burin_info(m, type).rows ? burin_const_null(m, type) : burin_undef(m, type);
    burin_emit(m, burin_peer(m, turn), BURIN_OP_JUMP, 0, merge, type ? served : 0);
    burin_emit(m, merge, BURIN_OP_JUMP, 0, merge, filler);
    const burin_ref leave =
        burin_emit(m, burin_next(m, merge), BURIN_OP_JUMP_IF, 0, done, burin_arg(m, turn, 0));
    if (!type)
        return 0;
    burin_append(m, leave, burin_add_param(m, merge, type));
    return burin_add_param(m, done, type);
}

/* A device may leave helpers out of a broadcast, and then their turn never comes. */
static burin_ref limit_trips(burin_module *m, burin_ref loop, burin_ref leave)
{
    const burin_site site = burin_site_before(m, leave);
    const burin_ref one = burin_const_u32(m, 1);
    burin_append(m, loop, one);
    const burin_ref trip = burin_add_param(m, loop, burin_type_of(m, one));
    const burin_ref is_last =
        burin_site_test(&site, BURIN_OP_UGE, trip, burin_const_u32(m, LARGEST_SUBGROUP));
    burin_set_arg(m, leave, 1,
                  burin_site_math(&site, BURIN_OP_OR, burin_arg(m, leave, 1), is_last));
    const burin_site step = burin_site_before(m, burin_end_of(m, loop));
    return burin_site_math(&step, BURIN_OP_IADD, trip, one);
}

static void serve_in_turns(burin_module *m, burin_access_chain *chain)
{
    const burin_ref loop = burin_emit_construct(m, chain->access, BURIN_OP_LOOP, 0);
    const burin_ref again = burin_peer(m, loop);
    const burin_ref done = burin_end_of(m, loop);
    const burin_site site = burin_site_before(m, again);
    const burin_ref turn = burin_emit_construct(m, again, BURIN_OP_IF, take_turn(&site, chain));
    if (burin_failed(m))
        return;
    const burin_ref served = burin_repeat_access(m, chain, burin_peer(m, turn));
    burin_for_insts(copy, m, turn, burin_peer(m, turn))
        burin_at(m, copy)->flags &= (uint16_t)~NON_UNIFORM_FLAGS;
    const burin_ref result = end_turn(m, turn, served, done);
    const burin_ref leave = burin_prev(m, again);
    const bool may_have_helpers = burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    burin_emit(m, again, BURIN_OP_JUMP, 0, again, 0);
    burin_emit(m, done, BURIN_OP_JUMP, 0, loop, may_have_helpers ? limit_trips(m, loop, leave) : 0);
    if (result)
        burin_replace_keeping_name(m, chain->access, result);
    else
        burin_remove(m, chain->access);
}

static bool keeps_quads_whole(const lowering *l, const burin_access_chain *chain)
{
    for (uint32_t i = 0; i < chain->index_count; i++)
        if (chain->indices[i].is_chosen &&
            burin_is_divergent(&l->in_primitive, chain->indices[i].value))
            return false;
    return burin_is(l->m, chain->access, BURIN_IS_TEXTURE);
}

/* No query takes gradients. It is right where a quad shares its descriptor, and only there does
 * Vulkan define it on every device. */
static bool make_partable(const lowering *l, const burin_access_chain *chain)
{
    burin_module *m = l->m;
    const burin_ref access = chain->access;
    /* A helper that is never served would have no such result to leave with. */
    const bool may_have_helpers = burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    const unsigned unmerged = BURIN_HOLDS_HANDLE | (may_have_helpers ? m->storage_only : 0);
    if (burin_is_value(m, access) && burin_value_info(m, access).traits & unmerged)
        return false;
    return burin_can_part(m, access) || keeps_quads_whole(l, chain) ||
           burin_op_of(m, access) == BURIN_OP_IMAGE_QUERY_LOD || burin_take_gradients(m, access);
}

static bool lower_access(void *state, burin_ref ref)
{
    lowering *l = state;
    burin_module *m = l->m;
    burin_access_chain chain;
    if (burin_is_link(m, ref) || burin_is(m, ref, BURIN_IS_DEBUG))
        return false;
    if (!burin_trace_access(m, ref, &chain)) {
        l->remaining = ~0U;
        return false;
    }
    if (!is_said_non_uniform(m, &chain))
        return false;
    unsigned hidden = hidden_kinds(m, ref);
    for (uint32_t i = 0; i < chain.link_count; i++)
        hidden |= hidden_kinds(m, chain.links[i]);
    const unsigned chosen = choose_indices(l, &chain);
    if (hidden || !chosen || !make_partable(l, &chain)) {
        l->remaining |= hidden | chosen;
        return false;
    }
    serve_in_turns(m, &chain);
    return true;
}

static bool drop_flags(void *module, burin_ref ref)
{
    const bool had = burin_has_flag(module, ref, NON_UNIFORM_FLAGS);
    burin_at(module, ref)->flags &= (uint16_t)~NON_UNIFORM_FLAGS;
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
    changed |= burin_lower_each(m, drop_flags, m);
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

    lowering l = {.m = m, .resources = options->resources, .compared = options->compare};
    if (!l.resources)
        return false;
    if (l.resources & TEXTURE && burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        l.in_primitive =
            burin_find_divergence(m, (burin_divergence_query){.has_one_primitive = true});
    const bool changed = burin_lower_each(m, lower_access, &l);
    if (changed) {
        require_broadcast(m);
        burin_dce(c);
    }
    return (!burin_failed(m) && weaken_capabilities(&l)) || changed;
}
