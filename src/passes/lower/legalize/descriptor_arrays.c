/* Gives each element of an array of descriptors a variable and a binding of its own. An access with
 * a dynamic index first becomes a search among constant indices. */

#include "ir/edit_decorations.h"

#include "passes/lower/legalize/legalize.h"
#include "passes/resources/split_descriptors.h"

#include <inttypes.h>
#include <stdio.h>

/* No device has this many textures in a stage. */
enum { MAX_ELEMENTS = 256 };

typedef struct splitting {
    burin_pass_context *c;
    burin_ref **elements; /* For each array, its new variables. */
    uint32_t count;
} splitting;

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

static burin_ref find_element(void *state, const burin_descriptor_part *part)
{
    const splitting *s = state;
    return s->elements[part->var][part->offset];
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
    burin_split_descriptors(
        m, &(burin_descriptor_splitter){
               .vars = arrays, .arrays = true, .declare = find_element, .user = &s});
    burin_remove_unused_variables(c, &arrays);
    return true;
}
