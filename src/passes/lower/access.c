#include "passes/lower/access.h"

#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "passes/lower/site.h"
#include "passes/opt/parts.h"

bool burin_is_link(const burin_module *m, burin_ref ref)
{
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_DEREF:
    case BURIN_OP_SAMPLED_IMAGE:
    case BURIN_OP_IMAGE:
    case BURIN_OP_IMAGE_TEXEL_POINTER:
        return true;
    case BURIN_OP_COPY:
        return burin_is_pointer(m, ref) || burin_value_info(m, ref).traits & BURIN_HOLDS_HANDLE;
    case BURIN_OP_LOAD:
        return burin_storage_of(m, burin_arg(m, ref, 0)) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT &&
               burin_value_info(m, ref).traits & BURIN_HOLDS_HANDLE;
    default:
        return false;
    }
}

/* `link_count` if it is not one of them. */
static uint32_t find_link(const burin_access_chain *chain, burin_ref ref)
{
    uint32_t index = 0;
    while (index < chain->link_count && chain->links[index] != ref)
        index++;
    return index;
}

static bool is_array(const burin_module *m, burin_ref type)
{
    return burin_without_arrays(m, type) != type;
}

static bool list_indices(const burin_module *m, burin_access_chain *chain, burin_ref deref)
{
    const burin_ref root = burin_root_of(m, deref);
    burin_ref type = burin_pointee_of(m, burin_arg(m, deref, 0));
    /* No type holds itself, so arrays of this lie only short of the first struct. */
    const burin_ref innermost = burin_without_arrays(m, burin_pointee_of(m, root));
    for (uint32_t i = 1; i < burin_arg_count(m, deref); i++) {
        const burin_ref value = burin_arg(m, deref, i);
        const bool is_outermost = is_array(m, type) && burin_without_arrays(m, type) == innermost;
        uint32_t member = 0;
        burin_known_index(m, value, &member);
        if (burin_op_of(m, value) != BURIN_OP_CONST) {
            if (chain->index_count == BURIN_MAX_DYNAMIC_INDICES)
                return false;
            chain->indices[chain->index_count++] =
                (burin_dynamic_index){chain->link_count, i, value, type, root, is_outermost, false};
        }
        type = burin_member_type(m, type, member);
    }
    return true;
}

static bool add_links(const burin_module *m, burin_access_chain *chain, burin_ref user,
                      unsigned depth)
{
    burin_for_args(arg, m, user) {
        if (!burin_is_link(m, *arg) || find_link(chain, *arg) < chain->link_count)
            continue;
        if (depth == BURIN_MAX_LINKS || !add_links(m, chain, *arg, depth + 1) ||
            chain->link_count == BURIN_MAX_LINKS ||
            (burin_op_of(m, *arg) == BURIN_OP_DEREF && !list_indices(m, chain, *arg)))
            return false;
        chain->links[chain->link_count++] = *arg;
    }
    return true;
}

bool burin_trace_access(const burin_module *m, burin_ref access, burin_access_chain *chain)
{
    chain->access = access;
    chain->link_count = chain->index_count = 0;
    return add_links(m, chain, access, 0);
}

bool burin_is_atomic(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_ATOMIC;
}

bool burin_can_part(const burin_module *m, burin_ref access)
{
    const unsigned hindrances =
        BURIN_CONVERGENT | BURIN_IS_MARKER | BURIN_IS_JUMP | BURIN_IS_TERMINATOR | BURIN_IS_DEBUG;
    return !burin_is_link(m, access) &&
           (!burin_is(m, access, hindrances) || burin_is_atomic(burin_op_of(m, access)));
}

burin_ref burin_repeat_access(burin_module *m, const burin_access_chain *chain, burin_ref before)
{
    burin_ref copies[BURIN_MAX_LINKS + 1] = {0};
    for (uint32_t i = 0; i <= chain->link_count; i++) {
        copies[i] = burin_duplicate(m, i < chain->link_count ? chain->links[i] : chain->access);
        burin_for_args(arg, m, copies[i]) {
            const uint32_t link = find_link(chain, *arg);
            *arg = link < i ? copies[link] : *arg;
        }
        burin_at(m, copies[i])->name = 0;
        burin_insert_before(m, copies[i], before);
    }
    for (uint32_t i = 0; i < chain->index_count; i++) {
        const burin_dynamic_index *index = &chain->indices[i];
        burin_set_arg(m, copies[index->link], index->operand, index->value);
    }
    return copies[chain->link_count];
}

typedef struct search {
    burin_module *m;
    burin_access_chain *chain;
    burin_ref type; /* Of the result, or 0. */
    bool selects;
} search;

static burin_ref search_from(const search *s, uint32_t which, burin_ref before);

static burin_ref search_among(const search *s, uint32_t which, uint32_t first, uint32_t end,
                              burin_ref before)
{
    burin_module *m = s->m;
    burin_dynamic_index *index = &s->chain->indices[which];
    const burin_ref value = index->value;
    if (end - first == 1 || burin_failed(m)) {
        index->value = burin_const_u32(m, first);
        const burin_ref found = search_from(s, which + 1, before);
        index->value = value;
        return found;
    }
    const burin_site site = burin_site_before(m, before);
    const uint32_t bounds[] = {first, first + (end - first) / 2, end};
    const burin_ref middle = burin_const(m, burin_type_of(m, value), bounds[1]);
    const burin_ref is_low = burin_site_test(&site, BURIN_OP_ULT, value, middle);
    if (s->selects) {
        const burin_ref low = search_among(s, which, first, bounds[1], before);
        return burin_site_select(&site, is_low, low,
                                 search_among(s, which, bounds[1], end, before));
    }
    burin_ref closer = burin_emit_construct(m, before, BURIN_OP_IF, is_low);
    const burin_ref label = burin_end_of(m, closer);
    for (unsigned half = 0; half < 2 && !burin_failed(m); half++) {
        closer = burin_peer(m, closer);
        const burin_ref found = search_among(s, which, bounds[half], bounds[half + 1], closer);
        burin_emit(m, closer, BURIN_OP_JUMP, 0, label, s->type ? found : 0);
    }
    return s->type ? burin_emit(m, before, BURIN_OP_PARAM, s->type, 0, 0) : 0;
}

static burin_ref search_from(const search *s, uint32_t which, burin_ref before)
{
    while (which < s->chain->index_count && !s->chain->indices[which].is_chosen)
        which++;
    if (which == s->chain->index_count)
        return burin_repeat_access(s->m, s->chain, before);
    const burin_dynamic_index *index = &s->chain->indices[which];
    const uint32_t length = burin_member_count(s->m, index->container);
    /* An index is signed, and a narrow one reaches only so far. */
    const uint64_t reach = UINT64_C(1) << (burin_value_info(s->m, index->value).bits - 1);
    return search_among(s, which, 0, length < reach ? length : (uint32_t)reach, before);
}

void burin_search_for_access(burin_module *m, burin_access_chain *chain, bool selects)
{
    const burin_ref access = chain->access;
    const search s = {m, chain, burin_is_value(m, access) ? burin_type_of(m, access) : 0, selects};
    const burin_ref found = search_from(&s, 0, access);
    if (!s.type) {
        burin_remove(m, access);
        return;
    }
    burin_set_flag(m, found, burin_at(m, access)->flags & BURIN_RELAXED);
    burin_replace_keeping_name(m, access, found);
}

void burin_retire_variables(burin_pass_context *c, const burin_refs *vars)
{
    burin_module *m = c->m;
    if (burin_failed(m))
        return;
    burin_dce(c);
    burin_for_items(i, *vars)
        burin_at(m, vars->items[i])->mark = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                burin_at(m, *arg)->mark = true;
    for (uint32_t i = 0; i < vars->count && !burin_failed(m); i++)
        if (!burin_at(m, vars->items[i])->mark)
            burin_undeclare(m, vars->items[i]);
    burin_forget_undeclared(m);
}

bool burin_is_undisturbed(const burin_module *m, burin_ref pointer)
{
    const unsigned mode = burin_mode_of(m, pointer);
    if (mode == BURIN_MODE_OUTPUT)
        return !burin_has_shared_outputs(m);
    return mode & (BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE | BURIN_MODE_INPUT | BURIN_MODE_UNIFORM |
                   BURIN_MODE_PUSH);
}
