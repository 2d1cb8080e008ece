/* Vector index lowering: removes pointers to the components of vectors. Where no other invocation
 * can write the vector, it is loaded whole, and stored whole again. Elsewhere that would race with
 * writes to the other components, so a dynamic index becomes a search among constant ones, which
 * are SPIR-V's masked accesses. A dynamic index into a value counts as one into local memory. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/rewrite.h"
#include "passes/lower/access.h"

#include "passes/lower/formulas.h"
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

static bool is_known_component(const burin_module *m, burin_ref vector, burin_ref index,
                               uint32_t *component)
{
    return burin_known_index(m, index, component) && *component < burin_value_info(m, vector).rows;
}

static burin_ref is_component(burin_builder *b, burin_ref index, uint32_t component)
{
    return burin_ieq(b, index, burin_int_like(b, index, component));
}

static burin_ref get_component(burin_builder *b, burin_ref vector, burin_ref index)
{
    uint32_t component = 0;
    if (is_known_component(b->m, vector, index, &component))
        return burin_extract(b, vector, component);
    burin_ref found = burin_extract(b, vector, 0);
    for (component = 1; component < burin_value_info(b->m, vector).rows; component++) {
        const burin_ref wanted = is_component(b, index, component);
        found = burin_select(b, wanted, burin_extract(b, vector, component), found);
    }
    return found;
}

static burin_ref set_component(burin_builder *b, burin_ref vector, burin_ref index, burin_ref value)
{
    const burin_ref type = burin_type_of(b->m, vector);
    uint32_t component = 0;
    if (is_known_component(b->m, vector, index, &component))
        return burin_insert(b, value, vector, component);
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (component = 0; component < burin_value_info(b->m, vector).rows; component++) {
        const burin_ref wanted = is_component(b, index, component);
        components[component] = burin_select(b, wanted, value, burin_extract(b, vector, component));
    }
    return burin_construct_array(b, type, components, component);
}

burin_ref burin_expand_dynamic_index(burin_builder *b, burin_ref inst)
{
    const burin_inst old = *burin_at(b->m, inst);
    if (!is_plain_vector(b->m, burin_type_of(b->m, old.args[0])))
        return 0;
    return old.op == BURIN_OP_EXTRACT_DYNAMIC
               ? get_component(b, old.args[0], old.args[1])
               : set_component(b, old.args[0], old.args[2], old.args[1]);
}

static burin_ref build_vector_pointer(burin_module *m, burin_ref deref, burin_ref before)
{
    const uint32_t count = burin_arg_count(m, deref) - 1;
    if (count == 1)
        return burin_arg(m, deref, 0);
    const burin_ref type =
        burin_pointer_type(m, burin_storage_of(m, deref), burin_last_indexed_type(m, deref));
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

/* Accesses the whole vector instead. Returns as a burin_replacer does. */
static burin_ref widen(const lowering *l, burin_builder *b, burin_ref ref)
{
    burin_module *m = l->m;
    const burin_inst old = *burin_at(m, ref);
    burin_ref deref = burin_arg(m, ref, 0);
    while (burin_narrows_pointer(burin_op_of(m, deref)) && burin_arg_count(m, deref) == 1)
        deref = burin_arg(m, deref, 0);
    if (burin_op_of(m, deref) != BURIN_OP_DEREF || !(burin_mode_of(m, deref) & l->modes) ||
        !burin_has_no_other_writers(m, deref) ||
        !is_plain_vector(m, burin_last_indexed_type(m, deref)))
        return 0;
    const burin_ref index = burin_arg(m, deref, burin_arg_count(m, deref) - 1);
    const burin_ref pointer = build_vector_pointer(m, deref, ref);
    const burin_ref vector =
        burin_interpolates((burin_op)old.op)
            ? burin_build(b, (burin_op)old.op, burin_last_indexed_type(m, deref), pointer,
                          old.count > 1 ? old.args[1] : 0)
            : burin_load(b, pointer);
    burin_set_flag(m, vector, old.flags & BURIN_NON_UNIFORM);
    if (old.op != BURIN_OP_STORE)
        return get_component(b, vector, index);
    burin_store(b, pointer, set_component(b, vector, index, burin_arg(m, ref, 1)));
    burin_remove(m, ref);
    return ref;
}

static bool search(const lowering *l, burin_ref ref)
{
    burin_module *m = l->m;
    burin_access_chain chain;
    if (!burin_can_diverge(m, ref) || !burin_trace_access(m, ref, &chain))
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

static burin_ref lower_access(burin_builder *b, burin_ref ref, void *state)
{
    const lowering *l = state;
    const burin_op op = burin_op_of(l->m, ref);
    if (op == BURIN_OP_EXTRACT_DYNAMIC || op == BURIN_OP_INSERT_DYNAMIC)
        return l->modes & BURIN_MODE_LOCAL ? burin_expand_dynamic_index(b, ref) : 0;
    const burin_ref widened = is_plain_access(l->m, ref) ? widen(l, b, ref) : 0;
    if (widened)
        return widened;
    return search(l, ref) ? ref : 0;
}

bool burin_lower_vector_index(burin_pass_context *c,
                              const burin_lower_vector_index_options *options)
{
    burin_module *m = c->m;
    lowering l = {m, options->modes};
    if (!(l.modes & BURIN_ALL_MODES) ||
        !burin_replace_each(m, lower_access, &l, BURIN_SKIP_SCALARS))
        return false;
    burin_dce(c);
    return true;
}
