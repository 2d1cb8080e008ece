/* Takes away pointers to the components of vectors. Where no other invocation can write the vector,
 * it is loaded whole, and stored whole again. Elsewhere that would race with writes to the other
 * components, so a dynamic index becomes a search among constant ones, which are SPIR-V's masked
 * accesses. A dynamic index into a value counts as one into local memory. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "passes/lower/access.h"
#include "passes/lower/site.h"
#include "passes/opt/parts.h"
#include "passes/passes.h"
#include "target/target.h"

typedef struct lowering {
    burin_module *m;
    unsigned modes;
} lowering;

static bool is_plain_vector(const burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    return burin_is_vector(info) && info.kind != BURIN_CLASS_ENCODED_FLOAT &&
           burin_is_plain_data(m, type);
}

static bool is_known_lane(const burin_module *m, burin_ref vector, burin_ref index, uint32_t *lane)
{
    return burin_known_index(m, index, lane) && *lane < burin_value_info(m, vector).rows;
}

static burin_ref is_lane(const burin_site *s, burin_ref index, uint32_t lane)
{
    return burin_site_test(s, BURIN_OP_IEQ, index,
                           burin_const(s->m, burin_type_of(s->m, index), lane));
}

static burin_ref get_lane(const burin_site *s, burin_ref vector, burin_ref index)
{
    uint32_t lane = 0;
    if (is_known_lane(s->m, vector, index, &lane))
        return burin_site_part(s, vector, lane);
    burin_ref found = burin_site_part(s, vector, 0);
    for (lane = 1; lane < burin_value_info(s->m, vector).rows; lane++) {
        const burin_ref wanted = is_lane(s, index, lane);
        found = burin_site_select(s, wanted, burin_site_part(s, vector, lane), found);
    }
    return found;
}

static burin_ref set_lane(const burin_site *s, burin_ref vector, burin_ref index, burin_ref value)
{
    const burin_ref type = burin_type_of(s->m, vector);
    uint32_t lane = 0;
    if (is_known_lane(s->m, vector, index, &lane)) {
        const burin_ref insert = burin_site_op(s, BURIN_OP_INSERT, type, value, vector);
        burin_append(s->m, insert, burin_literal(s->m, lane));
        return insert;
    }
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    for (lane = 0; lane < burin_value_info(s->m, vector).rows; lane++) {
        const burin_ref wanted = is_lane(s, index, lane);
        parts[lane] = burin_site_select(s, wanted, value, burin_site_part(s, vector, lane));
    }
    return burin_site_join(s, type, parts, lane);
}

static bool lower_value(const lowering *l, burin_ref ref)
{
    const burin_inst old = *burin_at(l->m, ref);
    const burin_site site = burin_site_of(l->m, ref);
    if (!(l->modes & BURIN_MODE_LOCAL) || !is_plain_vector(l->m, burin_type_of(l->m, old.args[0])))
        return false;
    burin_replace_keeping_name(l->m, ref,
                               old.op == BURIN_OP_EXTRACT_DYNAMIC
                                   ? get_lane(&site, old.args[0], old.args[1])
                                   : set_lane(&site, old.args[0], old.args[2], old.args[1]));
    return true;
}

/* The type that a deref's last index is into. */
static burin_ref last_container(const burin_module *m, burin_ref deref)
{
    burin_ref type = burin_pointee_of(m, burin_arg(m, deref, 0));
    for (uint32_t i = 1; i + 1 < burin_arg_count(m, deref); i++) {
        uint32_t member = 0;
        burin_known_index(m, burin_arg(m, deref, i), &member);
        type = burin_member_type(m, type, member);
    }
    return type;
}

static burin_ref emit_vector_pointer(burin_module *m, burin_ref deref, burin_ref before)
{
    const uint32_t count = burin_arg_count(m, deref) - 1;
    if (count == 1)
        return burin_arg(m, deref, 0);
    const burin_ref type =
        burin_pointer_type(m, burin_storage_of(m, deref), last_container(m, deref));
    const burin_ref pointer = burin_duplicate(m, deref);
    burin_truncate(m, pointer, count);
    burin_at(m, pointer)->type = type;
    burin_at(m, pointer)->name = 0;
    burin_insert_before(m, pointer, before);
    return pointer;
}

static bool is_plain_access(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const uint32_t hints = BURIN_MEMORY_ACCESS_ALIGNED | BURIN_MEMORY_ACCESS_NONTEMPORAL;
    return burin_interpolates(op) ||
           ((op == BURIN_OP_LOAD || op == BURIN_OP_STORE) &&
            !(burin_access_mask(m, ref) & ~hints) && !burin_is_volatile(m, ref));
}

static bool widen(const lowering *l, burin_ref ref)
{
    burin_module *m = l->m;
    const burin_inst old = *burin_at(m, ref);
    burin_ref deref = burin_arg(m, ref, 0);
    while (burin_narrows_pointer(burin_op_of(m, deref)) && burin_arg_count(m, deref) == 1)
        deref = burin_arg(m, deref, 0);
    if (burin_op_of(m, deref) != BURIN_OP_DEREF || !(burin_mode_of(m, deref) & l->modes) ||
        !burin_is_undisturbed(m, deref) || !is_plain_vector(m, last_container(m, deref)))
        return false;
    const burin_site site = burin_site_of(m, ref);
    const burin_ref index = burin_arg(m, deref, burin_arg_count(m, deref) - 1);
    const burin_ref pointer = emit_vector_pointer(m, deref, ref);
    const burin_ref vector = burin_interpolates((burin_op)old.op)
                                 ? burin_site_op(&site, (burin_op)old.op, last_container(m, deref),
                                                 pointer, old.count > 1 ? old.args[1] : 0)
                                 : burin_site_load(&site, pointer);
    burin_set_flag(m, vector, old.flags & BURIN_NON_UNIFORM);
    if (old.op != BURIN_OP_STORE) {
        burin_replace_keeping_name(m, ref, get_lane(&site, vector, index));
        return true;
    }
    burin_emit(m, ref, BURIN_OP_STORE, 0, pointer,
               set_lane(&site, vector, index, burin_arg(m, ref, 1)));
    burin_remove(m, ref);
    return true;
}

static bool search(const lowering *l, burin_ref ref)
{
    burin_module *m = l->m;
    burin_access_chain chain;
    if (!burin_can_part(m, ref) || !burin_trace_access(m, ref, &chain))
        return false;
    bool any = false;
    for (uint32_t i = 0; i < chain.index_count; i++) {
        burin_dynamic_index *index = &chain.indices[i];
        index->is_chosen = burin_is_vector(burin_info(m, index->container)) &&
                           burin_mode_of(m, index->root) & l->modes &&
                           !burin_has_flag(m, index->value, BURIN_GLOBAL);
        any |= index->is_chosen;
    }
    if (!any || (burin_is_value(m, ref) && !burin_is_plain_data(m, burin_type_of(m, ref))))
        return false;
    burin_search_for_access(m, &chain, false);
    return true;
}

static bool lower_access(void *state, burin_ref ref)
{
    const lowering *l = state;
    const burin_op op = burin_op_of(l->m, ref);
    if (op == BURIN_OP_EXTRACT_DYNAMIC || op == BURIN_OP_INSERT_DYNAMIC)
        return lower_value(l, ref);
    return (is_plain_access(l->m, ref) && widen(l, ref)) || search(l, ref);
}

bool burin_lower_vector_index(burin_pass_context *c,
                              const burin_lower_vector_index_options *options)
{
    burin_module *m = c->m;
    lowering l = {m, options->modes};
    if (!(l.modes & BURIN_ALL_MODES) || !burin_lower_each(m, lower_access, &l))
        return false;
    burin_dce(c);
    return true;
}
