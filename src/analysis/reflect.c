/* Variables are gathered from all the modules and sorted by their bindings, so that those which the
 * stages share come together. Each entry point then lists its own by their places in the result. */
#include "analysis/reflect.h"

#include "analysis/reflect_types.h"
#include "analysis/resource_uses.h"
#include "ir/built_ins.h"
#include "ir/constants.h"
#include "ir/declare.h"
#include "ir/decorations.h"
#include "ir/image_types.h"
#include "ir/names.h"
#include "ir/types.h"
#include "support/sort.h"

#include <inttypes.h>
#include <stdio.h>

enum { FORMAT_VERSION = 1 };

/* The lists of the result that hold variables. */
enum { DESCRIPTORS, PUSH_CONSTANTS, LIST_COUNT };
static const char *const list_keys[LIST_COUNT] = {"descriptors", "push_constants"};

typedef struct resource {
    burin_descriptor descriptor;
    uint32_t list, module;
    uint32_t alias; /* How many of its module's with this binding and type come before it. */
    uint32_t place; /* In its list. */
    unsigned uses;
    uint64_t stages; /* A bit for each row of `stages`. */
} resource;

typedef struct module_reflector {
    burin_type_reflector types;
    burin_resource_uses uses;
    uint32_t *resources;    /* By ref: the index of a variable's resource, plus 1. */
    const burin_ref *sizes; /* By entry point: what gives its workgroup size. */
} module_reflector;

typedef struct reflector {
    burin_arena *arena, *scratch;
    module_reflector *modules;
    BURIN_VECTOR(resource) resources;
    burin_variable_uses used; /* By one entry point. */
    burin_reflection *entry_points, *lists[LIST_COUNT], *constants;
} reflector;

/* The bits are VkShaderStageFlagBits. */
static const struct {
    uint32_t model, bit;
    const char *name;
} stages[] = {
    {BURIN_EXECUTION_MODEL_VERTEX, 0x1, "vertex"},
    {BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL, 0x2, "tessellation_control"},
    {BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION, 0x4, "tessellation_evaluation"},
    {BURIN_EXECUTION_MODEL_GEOMETRY, 0x8, "geometry"},
    {BURIN_EXECUTION_MODEL_TASK_EXT, 0x40, "task"},
    {BURIN_EXECUTION_MODEL_TASK_NV, 0x40, "task"},
    {BURIN_EXECUTION_MODEL_MESH_EXT, 0x80, "mesh"},
    {BURIN_EXECUTION_MODEL_MESH_NV, 0x80, "mesh"},
    {BURIN_EXECUTION_MODEL_FRAGMENT, 0x10, "fragment"},
    {BURIN_EXECUTION_MODEL_GL_COMPUTE, 0x20, "compute"},
    {BURIN_EXECUTION_MODEL_RAY_GENERATION_KHR, 0x100, "ray_generation"},
    {BURIN_EXECUTION_MODEL_ANY_HIT_KHR, 0x200, "any_hit"},
    {BURIN_EXECUTION_MODEL_CLOSEST_HIT_KHR, 0x400, "closest_hit"},
    {BURIN_EXECUTION_MODEL_MISS_KHR, 0x800, "miss"},
    {BURIN_EXECUTION_MODEL_INTERSECTION_KHR, 0x1000, "intersection"},
    {BURIN_EXECUTION_MODEL_CALLABLE_KHR, 0x2000, "callable"},
    {BURIN_EXECUTION_MODEL_KERNEL, 0, "kernel"},
};

static uint32_t stage_of(const burin_module *m, burin_ref entry)
{
    uint32_t row = 0;
    while (row + 1 < sizeof stages / sizeof *stages &&
           stages[row].model != burin_literal_arg(m, entry, BURIN_ENTRY_MODEL))
        row++;
    return row;
}

static void reflect_constant(reflector *r, uint32_t module, burin_ref constant)
{
    const burin_module *m = r->modules[module].types.m;
    const burin_scalar_spelling *scalar = burin_scalar_spelling_of(m, burin_type_of(m, constant));
    if (!scalar || !burin_is_decorated(m, constant, BURIN_DECORATION_SPEC_ID))
        return;
    const uint32_t id = burin_get_decoration(m, constant, BURIN_DECORATION_SPEC_ID, 0);
    for (uint32_t i = 0; module && r->constants && i < r->constants->count; i++) {
        const burin_reflection *other = r->constants->fields[i].value;
        if (other->number != module && burin_find_field(other, "id") &&
            burin_find_field(other, "id")->number == id)
            return;
    }
    const uint64_t bits = burin_const_bits(m, constant);
    const uint64_t sign = UINT64_C(1) << (scalar->bits - 1);
    const bool is_negative = scalar->kind == BURIN_CLASS_SINT && bits & sign;
    char text[BURIN_DECIMAL_SIZE];
    if (scalar->kind == BURIN_CLASS_BOOL)
        snprintf(text, sizeof text, "%s", bits ? "true" : "false");
    else if (!scalar->format.exponent_bits)
        snprintf(text, sizeof text, "%s%" PRIu64, is_negative ? "-" : "",
                 is_negative ? 2 * sign - bits : bits);
    else if (!burin_write_decimal(scalar->format, bits, text))
        snprintf(text, sizeof text, "nan");
    burin_reflection *record = burin_reflect_subject(r->arena, r->constants, constant, module);
    burin_reflect_text(r->arena, record, "name", burin_name_of(m, constant));
    burin_reflect_number(r->arena, record, "id", id);
    burin_reflect_word(r->arena, record, "type", scalar->word, 0);
    const char *kept = burin_arena_copy_text(r->arena, text);
    burin_reflect_word(r->arena, record, "default", kept ? kept : "", bits);
}

static void gather(reflector *r, uint32_t module)
{
    module_reflector *own = &r->modules[module];
    const burin_module *m = own->types.m;
    burin_for_declarations(ref, m) {
        resource found = {.descriptor = {.var = ref}, .module = module};
        if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONST) {
            reflect_constant(r, module, ref);
        } else if (burin_find_descriptor(m, ref, &found.descriptor)) {
            burin_push(r->scratch, r->resources, found);
        } else if (burin_is_push_constants(m, ref)) {
            found.list = PUSH_CONSTANTS;
            found.descriptor.element = burin_variable_data_type(m, ref);
            /* Each stage may see another range of them, so none are merged. */
            found.descriptor.at.set = module;
            burin_push(r->scratch, r->resources, found);
        }
    }
}

static int compare_bindings(const resource *a, const resource *b)
{
    int found = burin_compare_numbers(a->list, b->list);
    found = found ? found
                  : burin_compare_numbers(burin_point_key(a->descriptor.at),
                                          burin_point_key(b->descriptor.at));
    return found ? found : burin_compare_numbers(a->descriptor.type, b->descriptor.type);
}

static int compare_resources(const void *first, const void *second)
{
    const resource *a = first;
    const resource *b = second;
    int found = compare_bindings(a, b);
    found = found ? found : burin_compare_numbers(a->alias, b->alias);
    found = found ? found : burin_compare_numbers(a->module, b->module);
    return found ? found : burin_compare_numbers(a->descriptor.var, b->descriptor.var);
}

static bool are_merged(const resource *a, const resource *b)
{
    return !compare_bindings(a, b) && a->alias == b->alias;
}

static void assign_places(reflector *r, uint32_t module_count)
{
    resource *all = r->resources.items;
    burin_sort(all, r->resources.count, sizeof *all, compare_resources);
    for (uint32_t i = 1; i < r->resources.count; i++)
        if (!compare_bindings(&all[i - 1], &all[i]) && all[i - 1].module == all[i].module)
            all[i].alias = all[i - 1].alias + 1;
    if (module_count > 1)
        burin_sort(all, r->resources.count, sizeof *all, compare_resources);
    burin_for_items(i, r->resources) {
        if (i && all[i - 1].list == all[i].list)
            all[i].place = all[i - 1].place + !are_merged(&all[i - 1], &all[i]);
        r->modules[all[i].module].resources[all[i].descriptor.var] = i + 1;
    }
}

static void reflect_workgroup_size(reflector *r, module_reflector *own, burin_reflection *to,
                                   burin_ref entry)
{
    const uint32_t grouped = 0x20 | 0x40 | 0x80;
    burin_ref size[3];
    if (!(stages[stage_of(own->types.m, entry)].bit & grouped) ||
        !burin_workgroup_size_from(own->uses.m, own->sizes[entry], size))
        return;
    burin_reflection *list = burin_reflect_list(r->arena, to, "workgroup_size");
    for (uint32_t i = 0; i < 3; i++) {
        burin_reflection *side = burin_reflect_record(r->arena, list, NULL);
        burin_reflect_number(r->arena, side, "length",
                             burin_reflected_length(&own->types, size[i]));
        burin_reflect_origin(&own->types, side, size[i]);
    }
}

static void reflect_varying(reflector *r, uint32_t module, burin_reflection *list, burin_ref var,
                            bool is_used)
{
    burin_type_reflector *types = &r->modules[module].types;
    const burin_qualifiers q = burin_qualifiers_of(types->m, var);
    burin_reflection *record = burin_reflect_subject(r->arena, list, var, module);
    burin_reflect_text(r->arena, record, "name", burin_resource_name(types->m, var));
    burin_reflect_qualifiers(r->arena, record, &q);
    burin_reflect_bool(r->arena, record, "used", is_used);
    burin_reflect_type(types, record, burin_variable_data_type(types->m, var));
}

static int compare_places(const void *first, const void *second)
{
    const burin_reflection_field *a = first;
    const burin_reflection_field *b = second;
    return burin_compare_numbers(a->value->number, b->value->number);
}

static void reflect_entry(reflector *r, uint32_t module, burin_ref entry)
{
    module_reflector *own = &r->modules[module];
    const burin_module *m = own->types.m;
    const uint32_t stage = stage_of(m, entry);
    burin_reflection *record = burin_reflect_subject(r->arena, r->entry_points, entry, module);
    burin_reflect_text(r->arena, record, "name",
                       burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME)));
    burin_reflect_word(r->arena, record, "stage", stages[stage].name, stages[stage].bit);
    reflect_workgroup_size(r, own, record, entry);
    burin_reflection *lists[LIST_COUNT];
    for (uint32_t i = 0; i < LIST_COUNT; i++)
        lists[i] = burin_reflect_list(r->arena, record, list_keys[i]);
    burin_list_entry_uses(&own->uses, entry, &r->used);
    burin_for_items(i, r->used) {
        const burin_variable_use use = r->used.items[i];
        burin_at(m, use.var)->mark = entry;
        if (!own->resources[use.var])
            continue;
        resource *used = &r->resources.items[own->resources[use.var] - 1];
        used->uses |= use.uses;
        used->stages |= UINT64_C(1) << stage;
        burin_reflect_number(r->arena, lists[used->list], NULL, used->place);
    }
    for (uint32_t i = 0; i < LIST_COUNT; i++)
        if (lists[i])
            burin_sort(lists[i]->fields, lists[i]->count, sizeof *lists[i]->fields, compare_places);
    burin_reflection *inputs = burin_reflect_list(r->arena, record, "inputs");
    burin_reflection *outputs = burin_reflect_list(r->arena, record, "outputs");
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
        const burin_ref var = burin_arg(m, entry, i);
        const uint32_t storage = burin_is_variable(m, var) ? burin_storage_of(m, var) : 0;
        if (storage == BURIN_STORAGE_CLASS_INPUT || storage == BURIN_STORAGE_CLASS_OUTPUT)
            reflect_varying(r, module, storage == BURIN_STORAGE_CLASS_INPUT ? inputs : outputs, var,
                            burin_at(m, var)->mark == entry);
    }
}

static void reflect_image(const reflector *r, const burin_module *m, burin_reflection *to,
                          burin_ref type)
{
    if (burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE)
        type = burin_arg(m, type, 0);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_IMAGE)
        return;
    const burin_scalar_spelling *scalar = burin_scalar_spelling_of(m, burin_arg(m, type, 0));
    burin_reflect_enumerant(r->arena, to, "dimension", BURIN_KIND_DIM,
                            burin_literal_arg(m, type, BURIN_IMAGE_DIM));
    burin_reflect_bool(r->arena, to, "arrayed", burin_literal_arg(m, type, BURIN_IMAGE_ARRAYED));
    burin_reflect_bool(r->arena, to, "multisampled",
                       burin_literal_arg(m, type, BURIN_IMAGE_MULTISAMPLED));
    burin_reflect_bool(r->arena, to, "depth", burin_literal_arg(m, type, BURIN_IMAGE_DEPTH) == 1);
    burin_reflect_word(r->arena, to, "sampled_type", scalar ? scalar->word : "other", 0);
    burin_reflect_enumerant(r->arena, to, "format", BURIN_KIND_IMAGE_FORMAT,
                            burin_literal_arg(m, type, BURIN_IMAGE_FORMAT));
}

static bool can_be_written(burin_descriptor_type type)
{
    return type == BURIN_DESCRIPTOR_STORAGE_BUFFER || type == BURIN_DESCRIPTOR_STORAGE_IMAGE ||
           type == BURIN_DESCRIPTOR_STORAGE_TEXEL_BUFFER;
}

static void reflect_uses(const reflector *r, burin_reflection *to, const resource *all)
{
    const burin_descriptor_type type = all->descriptor.type;
    burin_reflect_bool(r->arena, to, "used", all->uses);
    burin_reflection *list = burin_reflect_list(r->arena, to, "stages");
    for (uint32_t i = 0; all->stages >> i; i++)
        if (all->stages >> i & 1)
            burin_reflect_word(r->arena, list, NULL, stages[i].name, stages[i].bit);
    if (all->list != DESCRIPTORS)
        return;
    if (can_be_written(type)) {
        burin_reflect_bool(r->arena, to, "read", all->uses & BURIN_USE_READ);
        burin_reflect_bool(r->arena, to, "written", all->uses & BURIN_USE_WRITTEN);
        burin_reflect_bool(r->arena, to, "atomic", all->uses & BURIN_USE_ATOMIC);
    } else if (type == BURIN_DESCRIPTOR_SAMPLER || type == BURIN_DESCRIPTOR_SAMPLED_IMAGE ||
               type == BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER) {
        burin_reflect_bool(r->arena, to, "sampled", all->uses & BURIN_USE_SAMPLED);
        burin_reflect_bool(r->arena, to, "compared", all->uses & BURIN_USE_COMPARED);
    }
}

/* Of the stages' views of one descriptor, the one that needs the most describes it. */
static resource merge(reflector *r, const resource *first, uint32_t count, burin_qualifiers *q)
{
    resource all = *first;
    uint64_t most = 0;
    bool is_read_only = true;
    bool is_write_only = true;
    for (const resource *view = first; view != first + count; view++) {
        burin_type_reflector *types = &r->modules[view->module].types;
        burin_qualifiers own = burin_qualifiers_of(types->m, view->descriptor.var);
        uint64_t need = burin_reflect_block(types, NULL, view->descriptor.element, &own);
        if (count > 1) {
            const burin_ref type = burin_variable_data_type(types->m, view->descriptor.var);
            need |= (burin_reflect_arrays(types, NULL, type) - 1) << 32;
        }
        if (view == first || need > most) {
            most = need;
            all.descriptor = view->descriptor;
            all.module = view->module;
            *q = own;
        }
        is_read_only &= own.is_read_only;
        is_write_only &= own.is_write_only;
        all.uses |= view->uses;
        all.stages |= view->stages;
    }
    q->is_read_only = is_read_only;
    q->is_write_only = is_write_only;
    return all;
}

static void reflect_resource(reflector *r, const resource *first, uint32_t count)
{
    static const char *const accesses[] = {"none", "read", "write", "read_write"};
    burin_qualifiers q = {0};
    const resource all = merge(r, first, count, &q);
    const burin_descriptor *d = &all.descriptor;
    burin_type_reflector *types = &r->modules[all.module].types;
    const burin_module *m = types->m;
    burin_reflection *to = burin_reflect_subject(r->arena, r->lists[all.list], d->var, all.module);
    burin_reflect_text(r->arena, to, "name", burin_resource_name(m, d->var));
    if (all.list == DESCRIPTORS) {
        const unsigned access =
            can_be_written(d->type) ? !q.is_write_only + 2U * !q.is_read_only : 1;
        burin_reflect_number(r->arena, to, "set", d->at.set);
        burin_reflect_number(r->arena, to, "binding", d->at.binding);
        burin_reflect_word(r->arena, to, "type", burin_descriptor_type_name(d->type), d->type);
        burin_reflect_number(r->arena, to, "count",
                             burin_reflect_arrays(types, to, burin_variable_data_type(m, d->var)));
        burin_reflect_word(r->arena, to, "access", accesses[access], access);
    }
    reflect_uses(r, to, &all);
    burin_reflect_qualifiers(r->arena, to, &q);
    reflect_image(r, m, to, d->element);
    burin_reflect_block(types, to, d->element, &q);
}

static void reflect_point(burin_arena *arena, burin_reflection *to, const char *key,
                          burin_binding_point point)
{
    burin_reflection *record = burin_reflect_record(arena, to, key);
    burin_reflect_number(arena, record, "set", point.set);
    burin_reflect_number(arena, record, "binding", point.binding);
}

static void reflect_plan(burin_arena *arena, burin_reflection *root, const burin_binding_plan *plan)
{
    burin_reflection *list = burin_reflect_list(arena, root, "mapping");
    burin_for_items(i, plan->moves) {
        const burin_binding_move *move = &plan->moves.items[i];
        burin_reflection *record = burin_reflect_record(arena, list, NULL);
        burin_reflect_text(arena, record, "name", move->name);
        burin_reflect_word(arena, record, "type", burin_descriptor_type_name(move->type),
                           move->type);
        if (move->is_push_constants)
            burin_reflect_bool(arena, record, "push_constants", true);
        else
            reflect_point(arena, record, "from", move->from);
        if (move->is_half)
            burin_reflect_bool(arena, record, "split", true);
        if (move->is_element)
            burin_reflect_number(arena, record, "element", move->element);
        reflect_point(arena, record, "to", move->to);
    }
}

static bool start_module(reflector *r, uint32_t index, burin_module *m,
                         burin_reflection *references)
{
    module_reflector *own = &r->modules[index];
    own->types = (burin_type_reflector){
        .m = m, .arena = r->arena, .references = references, .defaults = {.m = m}};
    own->sizes = burin_workgroup_size_declarations(m);
    own->resources = burin_arena_zeroed(r->scratch, m->count, sizeof *own->resources);
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark = 0;
    if (!burin_find_resource_uses(m, &own->uses))
        return false;
    gather(r, index);
    return !burin_failed(m);
}

static void reflect_all(reflector *r, uint32_t count)
{
    assign_places(r, count);
    for (uint32_t i = 0; i < count; i++) {
        const burin_module *m = r->modules[i].types.m;
        burin_for_declarations(ref, m)
            if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT && !burin_failed(m))
                reflect_entry(r, i, ref);
    }
    const resource *all = r->resources.items;
    for (uint32_t first = 0, end = 0; first < r->resources.count; first = end) {
        while (end < r->resources.count && are_merged(&all[first], &all[end]))
            end++;
        reflect_resource(r, &all[first], end - first);
    }
}

burin_reflection *burin_reflect_modules(burin_arena *arena, burin_module *const *modules,
                                        uint32_t count, const burin_binding_plan *plan)
{
    reflector r = {.arena = arena, .scratch = modules[0]->scratch};
    const burin_arena_mark mark = r.scratch->top;
    burin_reflection *root = burin_reflect_record(arena, NULL, NULL);
    burin_reflect_number(arena, root, "burin_reflection", FORMAT_VERSION);
    r.entry_points = burin_reflect_list(arena, root, "entry_points");
    for (uint32_t i = 0; i < LIST_COUNT; i++)
        r.lists[i] = burin_reflect_list(arena, root, list_keys[i]);
    r.constants = burin_reflect_list(arena, root, "constants");
    burin_reflection *pointees = burin_reflect_list(arena, root, "pointees");
    if (plan)
        reflect_plan(arena, root, plan);
    r.modules = burin_arena_zeroed(r.scratch, count, sizeof *r.modules);
    bool is_started = r.modules;
    for (uint32_t i = 0; i < count && is_started; i++)
        is_started = start_module(&r, i, modules[i], pointees);
    if (is_started)
        reflect_all(&r, count);
    for (uint32_t i = 0; i < count && is_started; i++)
        burin_reflect_pointees(&r.modules[i].types);
    burin_arena_release(r.scratch, mark);
    return burin_failed(modules[0]) ? NULL : root;
}
