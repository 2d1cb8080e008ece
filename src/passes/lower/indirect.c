/* Indirect access lowering: dynamic indexing of arrays and matrices becomes a binary search among
 * constant indices. One search covers all of an access's indices, so the limit applies to the
 * product of their lengths. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/location.h"
#include "ir/rewrite.h"
#include "passes/driver_hooks.h"
#include "passes/lower/access.h"

#include "passes/passes.h"
#include "target/target.h"

/* Caps the option, so that the work stays linear. */
enum { MAX_LIMIT = 1 << 16 };

typedef struct lowering {
    burin_module *m;
    unsigned modes;
    uint32_t limit;
    bool prefers_selects;
    bool must_finish; /* For a target, it is an error to leave any. */
    const burin_pass_context *c;
} lowering;

/* True if the index selects a vertex or a primitive. Such an index may have to be the invocation's
 * ID. */
static bool picks_vertex(const burin_module *m, const burin_dynamic_index *index, unsigned mode)
{
    if (index->container != burin_pointee_of(m, index->root) ||
        burin_is_decorated_anywhere(m, index->root, BURIN_DECORATION_PATCH))
        return false;
    if (mode == BURIN_MODE_OUTPUT)
        return !burin_has_no_other_writers(m, index->root);
    return mode == BURIN_MODE_INPUT &&
           (burin_may_be_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) ||
            burin_may_be_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION) ||
            burin_may_be_stage(m, BURIN_EXECUTION_MODEL_GEOMETRY) ||
            burin_is_decorated(m, index->root, BURIN_DECORATION_PER_VERTEX_KHR));
}

static bool give_up(const lowering *l, burin_ref access, const char *reason)
{
    char location[BURIN_MAX_LOCATION_LENGTH];
    burin_format_location(l->m, access, location, sizeof location);
    return l->must_finish &&
           burin_fail_unsupported(l->m, "%scannot lower the dynamic index of %s: %s", location,
                                  burin_op_name(l->m, access), reason);
}

/* Returns false if there is nothing to search, or too much. Specialization constants are left,
 * since they are known before the shader runs. */
static bool choose_indices(const lowering *l, burin_access_chain *chain)
{
    const burin_module *m = l->m;
    uint64_t copies = 1;
    bool any = false;
    for (uint32_t i = 0; i < chain->index_count && copies <= l->limit; i++) {
        burin_dynamic_index *index = &chain->indices[i];
        const unsigned mode = burin_mode_of(m, index->root);
        const uint32_t length = burin_member_count(m, index->container);
        const bool is_wanted = mode & l->modes && !burin_has_flag(m, index->value, BURIN_GLOBAL) &&
                               (burin_is_aggregate(m, index->container) ||
                                burin_op_of(m, index->container) == BURIN_OP_TYPE_RUNTIME_ARRAY) &&
                               !picks_vertex(m, index, mode);
        if (is_wanted && !length)
            give_up(l, chain->access, "the array's length is not known");
        index->is_chosen = is_wanted && length;
        copies *= index->is_chosen ? length : 1;
        any |= index->is_chosen;
    }
    return any && (copies <= l->limit ||
                   give_up(l, chain->access, "it has more elements than longest_direct_array"));
}

/* True if every element may be loaded speculatively. A descriptor that the shader does not use need
 * not be valid. */
static bool can_read_all(const burin_module *m, const burin_access_chain *chain)
{
    const burin_ref access = chain->access;
    const burin_type_info info = burin_value_info(m, access);
    if (burin_op_of(m, access) != BURIN_OP_LOAD || !info.rows || info.columns ||
        burin_is_volatile(m, access) || !burin_has_no_other_writers(m, burin_arg(m, access, 0)))
        return false;
    for (uint32_t i = 0; i < chain->index_count; i++)
        if (chain->indices[i].is_outermost &&
            burin_mode_of(m, chain->indices[i].root) == BURIN_MODE_UNIFORM)
            return false;
    return true;
}

/* Without NonUniform, the index of a descriptor cannot diverge within a quad. */
static bool samples_in_whole_quads(const burin_module *m, const burin_access_chain *chain)
{
    bool is_uniform = !burin_has_flag(m, chain->access, BURIN_NON_UNIFORM_TEXTURE);
    for (uint32_t i = 0; i < chain->link_count; i++)
        is_uniform &= !burin_has_flag(m, chain->links[i], BURIN_NON_UNIFORM);
    return is_uniform && burin_is(m, chain->access, BURIN_IS_TEXTURE);
}

static burin_ref lower_access(burin_builder *b, burin_ref ref, void *state)
{
    const lowering *l = state;
    burin_module *m = b->m;
    burin_access_chain chain;
    if (burin_is_chain_link(m, ref) || !burin_trace_access(m, ref, &chain) ||
        !choose_indices(l, &chain) || !burin_may_lower(l->c, "lower-indirect", ref))
        return 0;
    const bool interpolates = burin_interpolates(burin_op_of(m, ref));
    if ((burin_is_value(m, ref) && !burin_is_plain_data(m, burin_type_of(m, ref))) ||
        !(interpolates || burin_can_diverge(m, ref) || samples_in_whole_quads(m, &chain))) {
        give_up(l, ref, "it cannot be moved into a branch");
        return 0;
    }
    burin_search_for_access(m, &chain,
                            interpolates || (l->prefers_selects && can_read_all(m, &chain)));
    return ref;
}

bool burin_lower_indirect(burin_pass_context *c, const burin_lower_indirect_options *options)
{
    burin_module *m = c->m;
    const burin_lower_indirect_options *needed = burin_lower_indirect_defaults(c);
    const bool serves_target = c->has_target && options->modes == needed->modes &&
                               options->limit == needed->limit && options->tree == needed->tree;
    lowering l = {m,
                  options->modes,
                  options->limit < MAX_LIMIT ? options->limit : MAX_LIMIT,
                  options->tree == BURIN_LOWER_INDIRECT_TREE_SELECT,
                  serves_target,
                  c};
    if (!(l.modes & BURIN_ALL_MODES) ||
        !burin_replace_each(m, lower_access, &l, BURIN_SKIP_ARITHMETIC))
        return false;
    burin_dce(c);
    return true;
}
