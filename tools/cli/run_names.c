/* What `burin run` calls things, and which variable a user's name means. */
#include "session.h"

#include "suggest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ALIASES = 3 };

const char *debug_name(const burin_module *m, burin_ref ref)
{
    return burin_at(m, ref)->name ? burin_text_of(m, burin_at(m, ref)->name) : "";
}

value_path name_member(const burin_machine *stage, const burin_repr *form, uint32_t index)
{
    const burin_module *m = stage->m;
    value_path name;
    snprintf(name.text, sizeof name.text, "%" PRIu32, index);
    burin_for_decorations(decoration, m, form->type)
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_NAME &&
            burin_literal_arg(m, decoration, 1) == index &&
            *burin_text_of(m, burin_arg(m, decoration, 2)))
            snprintf(name.text, sizeof name.text, "%s",
                     burin_text_of(m, burin_arg(m, decoration, 2)));
    return name;
}

value_path path_to_index(const value_path *from, uint32_t index)
{
    value_path to;
    snprintf(to.text, sizeof to.text, "%.240s[%" PRIu32 "]", from->text, index);
    return to;
}

value_path path_to_key(const value_path *from, const char *key)
{
    value_path to;
    snprintf(to.text, sizeof to.text, "%.170s.%.80s", from->text, key);
    return to;
}

value_path path_to_member(const burin_machine *stage, const value_path *from,
                          const burin_repr *form, uint32_t index)
{
    if (!form->members)
        return path_to_index(from, index);
    value_path name = name_member(stage, form, index);
    return path_to_key(from, name.text);
}

static value_path name_by_place(const burin_machine *stage, const burin_used_variable *variable)
{
    value_path name = {"push"};
    const burin_module *m = stage->m;
    uint32_t built_in = burin_built_in_of(m, variable->ref);
    uint32_t location =
        burin_get_decoration(m, variable->ref, BURIN_DECORATION_LOCATION, UINT32_MAX);
    if (built_in != BURIN_NO_DECORATION)
        snprintf(name.text, sizeof name.text, "%s",
                 burin_enumerant_name(BURIN_KIND_BUILT_IN, built_in));
    else if (location != UINT32_MAX)
        snprintf(name.text, sizeof name.text, "location%" PRIu32, location);
    else if (!is_resource(stage, variable))
        snprintf(name.text, sizeof name.text, "block");
    else if (variable->space.kind != BURIN_SPACE_PUSH)
        snprintf(name.text, sizeof name.text, "%u.%" PRIu32, variable->space.set,
                 variable->space.binding);
    return name;
}

static value_path alias_of(const burin_machine *stage, const burin_used_variable *variable,
                           unsigned which)
{
    value_path name;
    burin_ref type = burin_pointee_of(stage->m, variable->ref);
    while (burin_op_of(stage->m, type) != BURIN_OP_TYPE_STRUCT &&
           burin_member_type(stage->m, type, 0))
        type = burin_member_type(stage->m, type, 0);
    bool is_block = burin_op_of(stage->m, type) == BURIN_OP_TYPE_STRUCT;
    snprintf(name.text, sizeof name.text, "%s",
             debug_name(stage->m, which && is_block ? type : variable->ref));
    return which + 1 < ALIASES ? name : name_by_place(stage, variable);
}

value_path name_variable(const burin_machine *stage, const burin_used_variable *variable)
{
    unsigned which = 0;
    while (which + 1 < ALIASES && !alias_of(stage, variable, which).text[0])
        which++;
    return alias_of(stage, variable, which);
}

value_path describe_variable(const burin_machine *stage, const burin_used_variable *variable)
{
    value_path words = {"the block of push constants"};
    if (!is_resource(stage, variable))
        snprintf(words.text, sizeof words.text, "this input");
    else if (variable->space.kind != BURIN_SPACE_PUSH)
        snprintf(words.text, sizeof words.text, "the %s at set %u, binding %" PRIu32,
                 variable->space.kind == BURIN_SPACE_IMAGE ? "image" : "buffer",
                 variable->space.set, variable->space.binding);
    return words;
}

value_path name_type(const burin_repr *form)
{
    static const char *const classes[] = {"address", "bool", "u", "i", "f", "encoded f"};
    value_path name;
    burin_class kind = burin_scalar_class(form->scalar);
    int length = snprintf(name.text, sizeof name.text, "%s", classes[kind]);
    const unsigned sizes[] = {kind > BURIN_CLASS_BOOL ? form->format.bits : 1, form->rows,
                              form->columns};
    for (unsigned i = 0; i < 3; i++)
        if (sizes[i] > 1)
            length += snprintf(name.text + length, sizeof name.text - (size_t)length,
                               i ? "x%u" : "%u", sizes[i]);
    return name;
}

bool is_resource(const burin_machine *stage, const burin_used_variable *variable)
{
    uint8_t home = stage->facts[variable->ref].home;
    return home == BURIN_HOME_HANDLE ||
           (home == BURIN_HOME_BYTES && variable->space.kind != BURIN_SPACE_SHARED);
}

bool can_be_given(const burin_machine *stage, const burin_used_variable *variable)
{
    bool is_input = variable->storage == BURIN_STORAGE_CLASS_INPUT ||
                    (variable->storage == BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT &&
                     stage->model == BURIN_EXECUTION_MODEL_MESH_EXT);
    return is_resource(stage, variable) ||
           (is_input &&
            (!stage->stage || burin_built_in_of(stage->m, variable->ref) != BURIN_NO_DECORATION));
}

static bool matches(session *self, const burin_machine *stage, const burin_used_variable *variable,
                    suggestion *search)
{
    for (unsigned which = 0; which < ALIASES && can_be_given(stage, variable); which++) {
        value_path *name = session_allocate(self, 1, sizeof *name);
        *name = alias_of(stage, variable, which);
        if (strlen(name->text) == search->length &&
            strncmp(name->text, search->typed, search->length) == 0)
            return true;
        if (name->text[0])
            suggestion_offer(search, name->text);
    }
    return false;
}

static bool is_declared(const burin_module *m, const suggestion *search)
{
    for (burin_ref ref = 0; ref < m->count; ref++) {
        bool can_name =
            burin_op_of(m, ref) == BURIN_OP_TYPE_STRUCT ||
            (burin_op_of(m, ref) == BURIN_OP_VAR && burin_has_flag(m, ref, BURIN_GLOBAL));
        if (can_name && strlen(debug_name(m, ref)) == search->length &&
            strncmp(debug_name(m, ref), search->typed, search->length) == 0)
            return true;
    }
    return false;
}

bool find_variable(session *self, const char *key, found_variable *found)
{
    suggestion search = {.typed = key, .length = strlen(key)};
    const char *bracket = strrchr(key, '[');
    char *end = NULL;
    unsigned long item = bracket ? strtoul(bracket + 1, &end, 10) : 0;
    bool has_item = bracket && strcmp(end, "]") == 0 && item < 1U << BURIN_ITEM_BITS;
    search.length = has_item ? (size_t)(bracket - key) : search.length;
    *found = (found_variable){.item = has_item ? (uint32_t)item : 0};
    bool is_unused = false;
    for (uint32_t i = 0; i < self->count; i++) {
        found->stage = &self->stages[i];
        burin_for_items(k, found->stage->variables)
            if (matches(self, found->stage, &found->stage->variables.items[k], &search)) {
                found->variable = &found->stage->variables.items[k];
                return true;
            }
        is_unused |= is_declared(found->stage->m, &search);
    }
    if (is_unused) {
        complain("warning: %s: '%s' is no input that the shader reads", self->source, key);
        return true;
    }
    if (search.nearest)
        return complain("%s: the shader uses nothing called '%s'; did you mean '%s'?", self->source,
                        key, search.nearest);
    return complain("%s: the shader uses nothing called '%s'", self->source, key);
}

binding *binding_at(session *self, burin_space space)
{
    burin_for_items(i, self->bindings)
        if (burin_same_space(self->bindings.items[i].space, space))
            return &self->bindings.items[i];
    return NULL;
}

binding binding_for(const found_variable *found)
{
    const burin_fact *variable = &found->stage->facts[found->variable->ref];
    binding bound = {.name = name_variable(found->stage, found->variable),
                     .stage = found->stage,
                     .form = variable->pointee,
                     .space = found->variable->space,
                     .is_image = variable->home == BURIN_HOME_HANDLE};
    bound.space.item = found->item;
    if (variable->is_arrayed)
        bound.name = path_to_index(&bound.name, found->item);
    while (!bound.form->members && !bound.form->scalar &&
           burin_member_repr(found->stage, bound.form, 0))
        bound.form = burin_member_repr(found->stage, bound.form, 0);
    return bound;
}

binding *binding_of_result(session *self, burin_space space)
{
    burin_space first = space;
    first.item = 0;
    for (uint32_t i = 0; i < self->count && !binding_at(self, space); i++)
        burin_for_items(k, self->stages[i].variables) {
            found_variable found = {&self->stages[i], &self->stages[i].variables.items[k],
                                    space.item};
            if (is_resource(found.stage, found.variable) &&
                burin_same_space(found.variable->space, first))
                burin_push(&self->arena, self->bindings, binding_for(&found));
        }
    return binding_at(self, space);
}

binding *find_binding(session *self, const char *key)
{
    found_variable found;
    self->source = "--save";
    if (!find_variable(self, key, &found))
        return NULL;
    binding *bound = found.variable && is_resource(found.stage, found.variable)
                         ? binding_at(self, binding_for(&found).space)
                         : NULL;
    if (!bound)
        complain("--save: '%s' is no buffer or image that was given", key);
    return bound;
}
