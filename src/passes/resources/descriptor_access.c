/* Rewrites of the accesses to descriptors, for the passes that must know which one each reaches. */
#include "analysis/pointers.h"
#include "analysis/refusal.h"
#include "analysis/uses.h"
#include "ir/rewrite.h"
#include "passes/lower/gradients.h"
#include "passes/resources/split_descriptors.h"

enum { MAX_LOADED_DESCRIPTORS = 4096, MAX_COPIES = 1024 };

/* True if several indices multiply to too many copies. Equal indices share one search. */
static bool has_too_many_copies(const burin_module *m, const burin_access_chain *chain)
{
    uint64_t copies = 1;
    for (uint32_t i = 0; i < chain->index_count; i++) {
        const burin_dynamic_index *index = &chain->indices[i];
        const uint32_t length = burin_member_count(m, index->container);
        bool is_new = index->is_chosen;
        for (uint32_t k = 0; k < i; k++)
            is_new &= !chain->indices[k].is_chosen || chain->indices[k].value != index->value ||
                      burin_member_count(m, chain->indices[k].container) != length;
        if (is_new && copies > 1 && copies * length > MAX_COPIES)
            return true;
        copies *= is_new ? length : 1;
    }
    return false;
}

static bool is_non_uniform(const burin_module *m, const burin_access_chain *chain)
{
    bool found = burin_has_flag(m, chain->access, BURIN_NON_UNIFORM_TEXTURE);
    for (uint32_t i = 0; i < chain->link_count; i++)
        found |= burin_has_flag(m, chain->links[i], BURIN_NON_UNIFORM);
    return found;
}

typedef struct searching {
    burin_index_filter *filter;
    const void *user;
    bool may_diverge;
} searching;

static burin_ref search(burin_builder *b, burin_ref inst, void *state)
{
    const searching *s = state;
    burin_module *m = b->m;
    burin_access_chain chain;
    bool is_dynamic = false;
    if (burin_is_chain_link(m, inst) || burin_is(m, inst, BURIN_IS_DEBUG) ||
        !burin_trace_access(m, inst, &chain))
        return 0;
    for (uint32_t i = 0; i < chain.index_count; i++) {
        chain.indices[i].is_chosen = s->filter(s->user, &chain, &chain.indices[i]);
        is_dynamic |= chain.indices[i].is_chosen;
    }
    if (!is_dynamic)
        return 0;
    if (has_too_many_copies(m, &chain))
        return burin_refuse(
            m, inst, "it chooses among too many pairs of texture and sampler; use one sampler");
    /* A branch would split the quad. Where gradients cannot be taken first, all copies run. */
    const burin_op op = burin_op_of(m, inst);
    const bool splits_quads =
        (s->may_diverge || is_non_uniform(m, &chain)) &&
        (burin_has_variant(op, BURIN_VARIANT_IMPLICIT_LOD) || op == BURIN_OP_IMAGE_QUERY_LOD);
    const bool selects = splits_quads && (burin_has_variant(op, BURIN_VARIANT_DREF) ||
                                          !burin_make_gradients_explicit(m, inst));
    burin_search_for_access(m, &chain, selects);
    return inst;
}

bool burin_search_for_descriptors(burin_module *m, burin_index_filter *filter, const void *user,
                                  bool may_diverge)
{
    return burin_replace_each(m, search, &(searching){filter, user, may_diverge}, 0);
}

static burin_ref drop_description(burin_builder *b, burin_ref debug, void *is_listed)
{
    burin_for_args(arg, b->m, debug)
        if (burin_side_get(is_listed, burin_root_of(b->m, *arg))) {
            burin_remove(b->m, debug);
            return debug;
        }
    return 0;
}

void burin_remove_unused_descriptors(burin_pass_context *c, const burin_refs *vars)
{
    burin_side_table is_listed = {0};
    burin_for_items(i, *vars)
        burin_side_set(c->m, &is_listed, vars->items[i], true);
    burin_replace_each_op(c->m, BURIN_OP_DEBUG, drop_description, &is_listed);
    burin_remove_unused_variables(c, vars);
}

static bool loads_aggregate(const burin_module *m, burin_ref inst)
{
    const burin_ref pointer = burin_op_of(m, inst) == BURIN_OP_LOAD ? burin_arg(m, inst, 0) : 0;
    return pointer && burin_storage_of(m, pointer) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT &&
           burin_pointee_of(m, pointer) && burin_member_count(m, burin_type_of(m, inst)) &&
           burin_value_info(m, inst).traits & BURIN_HOLDS_HANDLE;
}

static burin_ref narrow_load(burin_builder *b, burin_ref extract, void *state)
{
    burin_module *m = b->m;
    (void)state;
    if (!loads_aggregate(m, burin_arg(m, extract, 0)))
        return 0;
    burin_ref pointer = burin_arg(m, burin_arg(m, extract, 0), 0);
    for (uint32_t i = 1; i < burin_arg_count(m, extract); i++)
        pointer = burin_deref_member(b, pointer, burin_literal_arg(m, extract, i));
    return burin_load(b, pointer);
}

static burin_ref load_members(burin_builder *b, burin_ref pointer, uint32_t *budget)
{
    burin_module *m = b->m;
    const burin_ref type = burin_pointee_of(m, pointer);
    const uint32_t count = burin_member_count(m, type);
    if (!count || count > *budget || !(burin_info(m, type).traits & BURIN_HOLDS_HANDLE))
        return burin_load(b, pointer);
    *budget -= count;
    burin_refs members = {0};
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        const burin_ref member = load_members(b, burin_deref_member(b, pointer, i), budget);
        burin_push(m->scratch, members, member);
    }
    return burin_build_array(b, BURIN_OP_CONSTRUCT, type, members.items, members.count);
}

static burin_ref split_load(burin_builder *b, burin_ref load, void *counts)
{
    uint32_t budget = MAX_LOADED_DESCRIPTORS;
    return loads_aggregate(b->m, load) && burin_use_count(counts, load)
               ? load_members(b, burin_arg(b->m, load, 0), &budget)
               : 0;
}

bool burin_split_descriptor_loads(burin_module *m)
{
    const bool changed = burin_replace_each_op(m, BURIN_OP_EXTRACT, narrow_load, NULL);
    burin_use_counts counts = burin_count_uses(m);
    return burin_replace_each_op(m, BURIN_OP_LOAD, split_load, &counts) || changed;
}
