/* Scalar replacement of descriptors. Once every index into an array or a struct of descriptors is a
 * constant, each part can be a variable of its own. A dynamic index first becomes a search. */
#include "passes/resources/split_descriptors.h"

#include "analysis/descriptors.h"
#include "analysis/pointers.h"
#include "analysis/refusal.h"
#include "ir/edit_decorations.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DESCRIPTORS = 1 << 20 };

typedef struct splitting {
    burin_module *m;
    const burin_descriptor_splitter *how;
    burin_side_table places; /* By variable: its place in `how->vars`, counted from 1. */
    burin_side_table sizes;  /* By type. */
    burin_ref **parts;       /* By place, and then by offset. */
} splitting;

/* A struct in any other storage class is a buffer, which is one descriptor. */
static bool is_struct_of_descriptors(const burin_module *m, burin_ref var, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT &&
           burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT;
}

static bool splits(const splitting *s, burin_ref var, burin_ref type)
{
    const burin_module *m = s->m;
    return burin_member_count(m, type) &&
           ((s->how->arrays && burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY) ||
            (s->how->structs && is_struct_of_descriptors(m, var, burin_without_arrays(m, type))));
}

/* Returns how many bindings a type takes once it is split entirely, up to MAX_DESCRIPTORS + 1. */
static uint32_t count_descriptors(splitting *s, burin_ref var, burin_ref type)
{
    const burin_module *m = s->m;
    const bool is_struct = is_struct_of_descriptors(m, var, type);
    if (is_struct && burin_side_get(&s->sizes, type))
        return burin_side_get(&s->sizes, type);
    uint64_t count = 0;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY)
        count = (uint64_t)burin_member_count(m, type) *
                count_descriptors(s, var, burin_arg(m, type, 0));
    for (uint32_t i = 0; is_struct && i < burin_arg_count(m, type) && !burin_failed(m); i++)
        count += count_descriptors(s, var, burin_arg(m, type, i));
    const uint32_t size = count > MAX_DESCRIPTORS ? MAX_DESCRIPTORS + 1
                          : count                 ? (uint32_t)count
                                                  : 1;
    if (is_struct)
        burin_side_set(m, &s->sizes, type, size);
    return size;
}

static bool chooses_part(const void *user, const burin_access_chain *chain,
                         const burin_dynamic_index *index)
{
    const splitting *s = user;
    const burin_ref root = index->root;
    (void)chain;
    return burin_side_get(&s->places, root) && splits(s, root, index->container) &&
           (index->is_outermost || (s->how->structs && burin_storage_of(s->m, root) ==
                                                           BURIN_STORAGE_CLASS_UNIFORM_CONSTANT));
}

static void step_into(splitting *s, burin_descriptor_part *part, uint32_t index)
{
    const burin_module *m = s->m;
    const burin_ref type = part->type;
    const size_t used = strlen(part->name);
    const size_t room = used ? sizeof part->name - used : 0;
    part->type = burin_member_type(m, type, index);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY) {
        part->offset += index * count_descriptors(s, part->var, part->type);
        snprintf(part->name + used, room, "[%" PRIu32 "]", index);
        return;
    }
    for (uint32_t i = 0; i < index; i++)
        part->offset += count_descriptors(s, part->var, burin_arg(m, type, i));
    part->parent = type;
    part->member = index;
    const char *member = burin_member_name(m, type, index);
    if (*member)
        snprintf(part->name + used, room, ".%s", member);
    else
        snprintf(part->name + used, room, ".%" PRIu32, index);
}

burin_ref burin_merge_deref(burin_module *m, burin_ref inst, const burin_side_table *vars)
{
    if (!burin_narrows_pointer(burin_op_of(m, inst)) ||
        !burin_side_get(vars, burin_root_of(m, inst)))
        return 0;
    const burin_ref base = burin_arg(m, inst, 0);
    if (burin_op_of(m, inst) == BURIN_OP_COPY)
        return base;
    if (burin_op_of(m, base) == BURIN_OP_DEREF) {
        const burin_ref old = burin_duplicate(m, inst);
        burin_truncate(m, inst, 0);
        burin_append_from(m, inst, base, 0);
        burin_append_from(m, inst, old, 1);
        burin_set_flag(m, inst, burin_at(m, base)->flags & BURIN_NON_UNIFORM);
    }
    return 0;
}

void burin_remove_split_variables(burin_pass_context *c, const burin_refs *vars, const char *verb)
{
    burin_remove_unused_descriptors(c, vars);
    burin_for_items(i, *vars)
        if (burin_has_flag(c->m, vars->items[i], BURIN_DECLARED))
            burin_refuse_to(c->m, verb, vars->items[i],
                            "it is used as a whole; inline the functions that take it first");
}

static burin_ref use_part(burin_builder *b, burin_ref inst, void *state)
{
    splitting *s = state;
    burin_module *m = b->m;
    const burin_ref copied = burin_merge_deref(m, inst, &s->places);
    if (copied || burin_op_of(m, inst) != BURIN_OP_DEREF)
        return copied;
    const burin_ref var = burin_arg(m, inst, 0);
    const uint32_t place = burin_side_get(&s->places, var);
    if (!place || burin_failed(m))
        return 0;
    burin_descriptor_part part = {.var = var, .type = burin_pointee_of(m, var)};
    snprintf(part.name, sizeof part.name, "%s", burin_name_of(m, var));
    uint32_t next = 1;
    while (splits(s, var, part.type)) {
        uint32_t index = 0;
        const uint32_t length = burin_member_count(m, part.type);
        if (next == burin_arg_count(m, inst) ||
            burin_op_of(m, burin_arg(m, inst, next)) != BURIN_OP_CONST)
            return 0;
        if (!burin_known_index(m, burin_arg(m, inst, next++), &index) || index >= length)
            index = length - 1;
        step_into(s, &part, index);
    }
    burin_ref *found = &s->parts[place - 1][part.offset];
    if (!*found)
        *found = s->how->declare(s->how->user, &part);
    if (next == burin_arg_count(m, inst))
        return *found;
    const burin_ref rest = burin_build(b, BURIN_OP_DEREF, burin_type_of(m, inst), *found);
    burin_append_from(m, rest, inst, next);
    return rest;
}

static splitting start_splitting(burin_module *m, const burin_descriptor_splitter *how)
{
    splitting s = {.m = m, .how = how};
    burin_for_items(i, how->vars)
        burin_side_set(m, &s.places, how->vars.items[i], i + 1);
    return s;
}

void burin_split_descriptors(burin_module *m, const burin_descriptor_splitter *splitter)
{
    splitting s = start_splitting(m, splitter);
    s.parts = (burin_ref **)burin_arena_zeroed(m->scratch, splitter->vars.count, sizeof *s.parts);
    for (uint32_t i = 0; i < splitter->vars.count && !burin_failed(m); i++) {
        const burin_ref var = splitter->vars.items[i];
        const uint32_t count = count_descriptors(&s, var, burin_pointee_of(m, var));
        if (count > MAX_DESCRIPTORS)
            burin_refuse_to(m, "split", var, "it has over a million descriptors");
        else
            s.parts[i] = burin_arena_zeroed(m->scratch, count, sizeof *s.parts[i]);
    }
    burin_split_descriptor_loads(m);
    burin_search_for_descriptors(m, chooses_part, &s, false);
    burin_replace_each(m, use_part, &s, BURIN_INHERIT_NO_NAME);
}

static bool shift_binding(burin_module *m, burin_ref decoration, const void *offset)
{
    if (burin_decoration_kind(m, decoration) == BURIN_DECORATION_BINDING)
        burin_set_arg(
            m, decoration, 2,
            burin_literal(m, burin_literal_arg(m, decoration, 2) + *(const uint32_t *)offset));
    return true;
}

static burin_ref declare_at_offset(void *module, const burin_descriptor_part *part)
{
    burin_module *m = module;
    const burin_ref name = *part->name ? burin_text(m, part->name, strlen(part->name)) : 0;
    const burin_ref var =
        burin_declare_beside(m, part->var, burin_storage_of(m, part->var), part->type);
    burin_at(m, var)->name = name;
    burin_at(m, var)->decorations = burin_at(m, part->var)->decorations;
    burin_set_flag(m, var, burin_at(m, part->var)->flags & BURIN_RELAXED);
    burin_edit_decorations(m, var, shift_binding, &part->offset);
    burin_for_decorations(decoration, m, part->parent) {
        if (burin_op_of(m, decoration) != BURIN_OP_MEMBER_DECORATE ||
            burin_literal_arg(m, decoration, 1) != part->member)
            continue;
        const uint32_t kind = burin_decoration_kind(m, decoration);
        if (kind == BURIN_DECORATION_RELAXED_PRECISION)
            burin_set_flag(m, var, BURIN_RELAXED);
        else if (!burin_is_decorated(m, var, kind))
            burin_decorate_with(m, var, kind,
                                burin_arg_count(m, decoration) > 3
                                    ? burin_literal_arg(m, decoration, 3)
                                    : BURIN_NO_DECORATION);
    }
    return var;
}

static void find_candidates(burin_module *m, burin_descriptor_splitter *how)
{
    const splitting s = {.m = m, .how = how};
    burin_descriptor found;
    burin_for_declarations(var, m)
        if (burin_op_of(m, var) == BURIN_OP_VAR && burin_find_descriptor(m, var, &found) &&
            splits(&s, var, burin_pointee_of(m, var)))
            burin_push(m->scratch, how->vars, var);
}

bool burin_scalarize_descriptors(burin_pass_context *c,
                                 const burin_scalarize_descriptors_options *options)
{
    burin_module *m = c->m;
    burin_descriptor_splitter how = {.arrays = options->arrays,
                                     .structs = options->structs,
                                     .declare = declare_at_offset,
                                     .user = m};
    find_candidates(m, &how);
    if (!how.vars.count)
        return false;
    burin_split_descriptors(m, &how);
    burin_remove_split_variables(c, &how.vars, "split");
    return true;
}

bool burin_lower_descriptor_indexing(burin_pass_context *c)
{
    burin_descriptor_splitter how = {.arrays = true};
    find_candidates(c->m, &how);
    splitting s = start_splitting(c->m, &how);
    if (!how.vars.count || !burin_search_for_descriptors(c->m, chooses_part, &s, false))
        return false;
    burin_dce(c);
    return true;
}
