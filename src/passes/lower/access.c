/* Tracing, rematerializing and binary-searching access chains. */
#include "passes/lower/access.h"

#include "analysis/alias.h"
#include "analysis/pointers.h"

#include "ir/side_table.h"
#include "passes/passes.h"

bool burin_is_chain_link(const burin_module *m, burin_ref ref)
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

/* Returns the position of `ref` among the links, or `link_count` if it is not one. */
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
    /* No type holds itself, so arrays of this type occur only before the first struct. */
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
        if (!burin_is_chain_link(m, *arg) || find_link(chain, *arg) < chain->link_count)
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

bool burin_can_diverge(const burin_module *m, burin_ref access)
{
    const unsigned blockers =
        BURIN_CONVERGENT | BURIN_IS_MARKER | BURIN_IS_JUMP | BURIN_IS_TERMINATOR | BURIN_IS_DEBUG;
    return !burin_is_chain_link(m, access) &&
           (!burin_is(m, access, blockers) || burin_is_atomic(burin_op_of(m, access)));
}

burin_ref burin_rematerialize_access(burin_module *m, const burin_access_chain *chain,
                                     burin_ref before)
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
    burin_access_chain *chain;
    bool has_result;
    bool selects;
} search;

static burin_ref search_from(const search *s, burin_builder *b, uint32_t which);

/* Searches the values from `first` up to `end` of index `which`. Returns the result, or 0. */
static burin_ref search_among(const search *s, burin_builder *b, uint32_t which, uint32_t first,
                              uint32_t end)
{
    burin_dynamic_index *index = &s->chain->indices[which];
    const burin_ref value = index->value;
    if (end - first == 1 || burin_failed(b->m)) {
        /* Later indices that are the same value, into arrays as long, are then known too. */
        uint32_t settled = 0;
        for (uint32_t i = which; i < s->chain->index_count; i++) {
            burin_dynamic_index *other = &s->chain->indices[i];
            if (!other->is_chosen || other->value != value ||
                burin_member_count(b->m, other->container) !=
                    burin_member_count(b->m, index->container))
                continue;
            other->value = burin_u32(b, first);
            other->is_chosen = false;
            settled |= 1U << i;
        }
        const burin_ref found = search_from(s, b, which + 1);
        for (uint32_t i = which; i < s->chain->index_count; i++)
            if (settled >> i & 1) {
                s->chain->indices[i].value = value;
                s->chain->indices[i].is_chosen = true;
            }
        return found;
    }
    const uint32_t middle = first + (end - first) / 2;
    const burin_ref is_low = burin_ult(b, value, burin_int_like(b, value, middle));
    if (s->selects) {
        const burin_ref low = search_among(s, b, which, first, middle);
        const burin_ref high = search_among(s, b, which, middle, end);
        return burin_select(b, is_low, low, high);
    }
    burin_begin_if(b, is_low);
    const burin_ref low = search_among(s, b, which, first, middle);
    burin_yield(b, low);
    burin_else(b);
    const burin_ref high = search_among(s, b, which, middle, end);
    burin_yield(b, high);
    return burin_end_if(b);
}

static burin_ref search_from(const search *s, burin_builder *b, uint32_t which)
{
    while (which < s->chain->index_count && !s->chain->indices[which].is_chosen)
        which++;
    if (which == s->chain->index_count) {
        const burin_ref copy = burin_rematerialize_access(b->m, s->chain, b->before);
        return s->has_result ? copy : 0;
    }
    const burin_dynamic_index *index = &s->chain->indices[which];
    const uint32_t length = burin_member_count(b->m, index->container);
    /* An index is signed, and a narrow one reaches only so far. */
    const uint64_t reach = UINT64_C(1) << (burin_value_info(b->m, index->value).bits - 1);
    return search_among(s, b, which, 0, length < reach ? length : (uint32_t)reach);
}

void burin_search_for_access(burin_module *m, burin_access_chain *chain, bool selects)
{
    const burin_ref access = chain->access;
    const search s = {chain, burin_is_value(m, access), selects};
    burin_builder b = burin_builder_before(m, access);
    const burin_ref found = search_from(&s, &b, 0);
    if (!s.has_result) {
        burin_remove(m, access);
        return;
    }
    burin_set_flag(m, found, burin_at(m, access)->flags & BURIN_RELAXED);
    burin_replace_with_name(m, access, found);
}

burin_ref burin_last_indexed_type(const burin_module *m, burin_ref deref)
{
    burin_ref type = burin_pointee_of(m, burin_arg(m, deref, 0));
    for (uint32_t i = 1; i + 1 < burin_arg_count(m, deref); i++) {
        uint32_t member = 0;
        burin_known_index(m, burin_arg(m, deref, i), &member);
        type = burin_member_type(m, type, member);
    }
    return type;
}

void burin_remove_unused_variables(burin_pass_context *c, const burin_refs *vars)
{
    burin_module *m = c->m;
    if (burin_failed(m))
        return;
    burin_dce(c);
    burin_side_table is_used = {0}; /* Debug instructions count too. */
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                burin_side_set(m, &is_used, *arg, true);
    for (uint32_t i = 0; i < vars->count && !burin_failed(m); i++)
        if (!burin_side_get(&is_used, vars->items[i]))
            burin_undeclare(m, vars->items[i]);
    burin_forget_undeclared(m);
}

bool burin_has_no_other_writers(const burin_module *m, burin_ref pointer)
{
    const unsigned mode = burin_mode_of(m, pointer);
    if (mode == BURIN_MODE_OUTPUT)
        return !burin_has_shared_outputs(m);
    return mode & (BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE | BURIN_MODE_INPUT | BURIN_MODE_UNIFORM |
                   BURIN_MODE_PUSH);
}
