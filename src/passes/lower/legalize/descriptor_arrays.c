/* Gives each element of an array of descriptors a variable and a binding of its own. An access with
 * a dynamic index first becomes a search among constant indices. */
#include "analysis/pointers.h"
#include "ir/edit_decorations.h"
#include "passes/lower/access.h"
#include "passes/lower/gradients.h"
#include "passes/lower/legalize/legalize.h"

#include <inttypes.h>
#include <stdio.h>

/* No device has this many textures in a stage. */
enum { MAX_ELEMENTS = 256, MAX_COPIES = 4 * MAX_ELEMENTS };

typedef struct splitting {
    burin_pass_context *c;
    burin_ref **elements; /* For each array, its new variables. */
    uint32_t count;
} splitting;

static bool is_split(const splitting *s, burin_ref var)
{
    return var < s->count && s->elements[var];
}

/* Over all its dimensions; 0 if that is not known, or too many. */
static uint32_t count_elements(const burin_module *m, burin_ref type)
{
    uint64_t count = 1;
    for (; type != burin_without_arrays(m, type) && count <= MAX_ELEMENTS;
         type = burin_arg(m, type, 0))
        count *= burin_member_count(m, type);
    return count <= MAX_ELEMENTS ? (uint32_t)count : 0;
}

static bool drop_place(burin_module *m, burin_ref copy, const void *user)
{
    (void)user;
    return burin_decoration_kind(m, copy) != BURIN_DECORATION_BINDING &&
           burin_decoration_kind(m, copy) != BURIN_DECORATION_DESCRIPTOR_SET;
}

static burin_ref declare_element(splitting *s, const burin_descriptor *array, uint32_t index)
{
    burin_module *m = s->c->m;
    char name[128];
    snprintf(name, sizeof name, "%.100s_%" PRIu32, burin_resource_name(m, array->var), index);
    const burin_ref text = *name != '_' ? burin_name_text(m, name) : 0;
    const burin_ref var =
        burin_declare_beside(m, array->var, burin_storage_of(m, array->var), array->element);
    burin_at(m, var)->name = text;
    burin_at(m, var)->decorations = burin_at(m, array->var)->decorations;
    burin_edit_decorations(m, var, drop_place, NULL);

    const burin_binding_move *whole = burin_find_move(s->c->bindings, array->at, array->type);
    burin_binding_move move = {.name = "", .type = array->type, .from = array->at, .to = array->at};
    move = whole ? *whole : move;
    move.is_element = true;
    move.element = index;
    burin_bind_resource(s->c, var, move);
    return var;
}

static bool is_non_uniform(const burin_module *m, const burin_access_chain *chain)
{
    bool found = burin_has_flag(m, chain->access, BURIN_NON_UNIFORM_TEXTURE);
    for (uint32_t i = 0; i < chain->link_count; i++)
        found |= burin_has_flag(m, chain->links[i], BURIN_NON_UNIFORM);
    return found;
}

static burin_ref search(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    burin_access_chain chain;
    bool is_dynamic = false;
    uint32_t copies = 1;
    if (burin_is_chain_link(m, inst) || burin_is(m, inst, BURIN_IS_DEBUG) ||
        !burin_trace_access(m, inst, &chain))
        return 0;
    for (uint32_t i = 0; i < chain.index_count; i++) {
        burin_dynamic_index *index = &chain.indices[i];
        index->is_chosen = index->is_outermost && is_split(state, index->root) &&
                           burin_op_of(m, index->container) == BURIN_OP_TYPE_ARRAY;
        is_dynamic |= index->is_chosen;
        bool is_new = index->is_chosen;
        for (uint32_t k = 0; k < i; k++)
            is_new &= !chain.indices[k].is_chosen || chain.indices[k].value != index->value ||
                      burin_member_count(m, chain.indices[k].container) !=
                          burin_member_count(m, index->container);
        copies *= is_new && copies <= MAX_COPIES ? burin_member_count(m, index->container) : 1;
    }
    if (copies > MAX_COPIES) {
        burin_refuse(m, inst,
                     "it chooses among too many pairs of texture and sampler; use one sampler");
        return 0;
    }
    if (!is_dynamic)
        return 0;
    /* A branch would part the quad. There are no gradients for a comparison, so all copies run. */
    const burin_op op = burin_op_of(m, inst);
    const bool parts_quads =
        burin_has_variant(op, BURIN_VARIANT_IMPLICIT_LOD) && is_non_uniform(m, &chain);
    const bool selects = parts_quads && (burin_has_variant(op, BURIN_VARIANT_DREF) ||
                                         !burin_make_gradients_explicit(m, inst));
    burin_search_for_access(m, &chain, selects);
    return inst;
}

/* A deref that stops short of an element is left for those that build on it. */
static burin_ref use_element(burin_builder *b, burin_ref inst, void *state)
{
    const splitting *s = state;
    burin_module *m = b->m;
    if (burin_op_of(m, inst) != BURIN_OP_DEREF || !is_split(s, burin_arg(m, inst, 0)))
        return 0;
    const burin_ref array = burin_arg(m, inst, 0);
    uint32_t element = 0;
    uint32_t next = 1;
    for (burin_ref type = burin_pointee_of(m, array); burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY;
         type = burin_arg(m, type, 0)) {
        uint32_t index = 0;
        const uint32_t length = burin_member_count(m, type);
        if (next == burin_arg_count(m, inst) ||
            burin_op_of(m, burin_arg(m, inst, next)) != BURIN_OP_CONST)
            return 0;
        if (!burin_known_index(m, burin_arg(m, inst, next++), &index) || index >= length)
            index = length - 1;
        element = element * length + index;
    }
    if (next == burin_arg_count(m, inst))
        return s->elements[array][element];
    const burin_ref rest =
        burin_build(b, BURIN_OP_DEREF, burin_type_of(m, inst), s->elements[array][element]);
    burin_append_from(m, rest, inst, next);
    return rest;
}

bool burin_split_descriptor_arrays(burin_pass_context *c)
{
    burin_module *m = c->m;
    splitting s = {c, NULL, m->count};
    burin_refs arrays = {0};
    burin_for_declarations(var, m) {
        burin_descriptor array;
        if (!burin_find_descriptor(m, var, &array) || !array.element ||
            array.element == burin_pointee_of(m, var))
            continue;
        if (!burin_can_bind(c))
            return false;
        const uint32_t count = count_elements(m, burin_pointee_of(m, var));
        if (!s.elements)
            s.elements = (burin_ref **)burin_arena_zeroed(m->scratch, s.count, sizeof *s.elements);
        burin_ref *elements =
            count ? burin_arena_allocate(m->scratch, count, sizeof *elements) : NULL;
        if (!elements || burin_failed(m))
            continue;
        for (uint32_t i = 0; i < count; i++)
            elements[i] = declare_element(&s, &array, i);
        s.elements[var] = elements;
        burin_push(m->scratch, arrays, var);
    }
    if (!arrays.count)
        return false;
    burin_replace_each(m, search, &s, 0);
    burin_replace_each(m, use_element, &s, BURIN_INHERIT_NO_NAME);
    burin_remove_unused_variables(c, &arrays);
    return true;
}
