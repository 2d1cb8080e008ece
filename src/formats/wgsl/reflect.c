/* The record `webgpu` of the reflection: what an application needs to make layouts and pipelines.
 * The keys that go to WebGPU as they are have its spelling. */
#include "analysis/descriptors.h"
#include "formats/wgsl/writer.h"

#include <string.h>

/* GPUShaderStage */
enum { VERTEX = 1, FRAGMENT = 2, COMPUTE = 4 };
enum { WRITES = BURIN_USE_WRITTEN | BURIN_USE_ATOMIC, WORKGROUP_GRANULE = 16 };

typedef enum limit {
    GROUPS,
    UNIFORM_BUFFERS,
    STORAGE_BUFFERS,
    SAMPLERS,
    TEXTURES,
    STORAGE_TEXTURES,
    UNIFORM_SIZE,
    WORKGROUP_BYTES,
    INVOCATIONS,
    SIZE_X,
    VARYINGS = SIZE_X + 3,
    ATTRIBUTES,
    ATTACHMENTS,
    LIMIT_COUNT
} limit;

static const struct {
    const char *name;
    uint32_t usual;
} limits[LIMIT_COUNT] = {
    {"maxBindGroups", 4},
    {"maxUniformBuffersPerShaderStage", 12},
    {"maxStorageBuffersPerShaderStage", 8},
    {"maxSamplersPerShaderStage", 16},
    {"maxSampledTexturesPerShaderStage", 16},
    {"maxStorageTexturesPerShaderStage", 4},
    {"maxUniformBufferBindingSize", 65536},
    {"maxComputeWorkgroupStorageSize", 16384},
    {"maxComputeInvocationsPerWorkgroup", 256},
    {"maxComputeWorkgroupSizeX", 256},
    {"maxComputeWorkgroupSizeY", 256},
    {"maxComputeWorkgroupSizeZ", 64},
    {"maxInterStageShaderVariables", 16},
    {"maxVertexAttributes", 16},
    {"maxColorAttachments", 8},
};

typedef struct entry_reflector {
    burin_wgsl_writer *w;
    burin_arena *arena;
    burin_reflection *record;
    uint32_t stage;
    uint64_t needs[LIMIT_COUNT];
} entry_reflector;

burin_reflection *burin_start_webgpu_reflection(burin_arena *arena, burin_reflection *root)
{
    static const char *const lists[] = {"entry_points", "bindings", "overrides", "features",
                                        "language_features"};
    burin_reflection *webgpu = burin_reflect_record(arena, root, "webgpu");
    for (unsigned i = 0; i < sizeof lists / sizeof *lists; i++)
        burin_reflect_list(arena, webgpu, lists[i]);
    burin_reflect_record(arena, webgpu, "limits");
    return webgpu;
}

static burin_reflection *part_named(const burin_wgsl_writer *w, const char *key)
{
    return burin_find_field(w->request->webgpu, key);
}

static const char *wgsl_name(burin_wgsl_writer *w, burin_ref ref)
{
    const uint32_t name = burin_wgsl_name_of(w, ref);
    return name ? w->spellings.items + name : "";
}

static uint64_t number_in(const burin_reflection *record, const char *key)
{
    const burin_reflection *field = burin_find_field(record, key);
    return field ? field->number : 0;
}

static void need(entry_reflector *r, limit which, uint64_t amount)
{
    r->needs[which] = amount > r->needs[which] ? amount : r->needs[which];
}

static uint64_t default_of(burin_wgsl_writer *w, burin_ref constant)
{
    const burin_value *value = burin_default_value(&w->defaults, constant);
    return value ? (uint32_t)value->components[0][0] : 0;
}

/* Adds the part of a GPUBindGroupLayoutEntry that says what is bound, and counts it. */
static void describe_resource(entry_reflector *r, burin_ref var, burin_reflection *entry)
{
    burin_wgsl_writer *w = r->w;
    const burin_ref type = burin_pointee_of(w->m, var);
    const char *buffer = burin_wgsl_buffer_type(w, var);
    if (buffer) {
        const uint32_t size = burin_wgsl_measure(w, type, true)->size;
        burin_reflection *layout = burin_reflect_record(r->arena, entry, "buffer");
        burin_reflect_word(r->arena, layout, "type", buffer, 0);
        burin_reflect_number(r->arena, layout, "minBindingSize", size);
        r->needs[*buffer == 'u' ? UNIFORM_BUFFERS : STORAGE_BUFFERS]++;
        need(r, UNIFORM_SIZE, *buffer == 'u' ? size : 0);
    } else if (burin_op_of(w->m, type) == BURIN_OP_TYPE_SAMPLER) {
        const char *kind = w->facts[var].is_unfiltered ? "non-filtering" : "filtering";
        burin_reflect_word(r->arena, burin_reflect_record(r->arena, entry, "sampler"), "type",
                           w->uses.by_ref[var] & BURIN_USE_COMPARED ? "comparison" : kind, 0);
        r->needs[SAMPLERS]++;
    } else {
        const burin_wgsl_texture texture = burin_wgsl_describe_texture(w, var);
        burin_reflection *layout =
            burin_reflect_record(r->arena, entry, texture.format ? "storageTexture" : "texture");
        burin_reflect_word(r->arena, layout, texture.format ? "access" : "sampleType",
                           texture.format ? texture.access : texture.sample_type, 0);
        burin_reflect_word(r->arena, layout, "viewDimension", texture.dimension, 0);
        if (texture.format)
            burin_reflect_word(r->arena, layout, "format", texture.format, 0);
        else
            burin_reflect_bool(r->arena, layout, "multisampled",
                               burin_describe_texture(w->m, type).is_multisampled);
        r->needs[texture.format ? STORAGE_TEXTURES : TEXTURES]++;
    }
}

static bool is_float_type(const char *text)
{
    return strcmp(text, "float") == 0 || strcmp(text, "unfilterable-float") == 0;
}

/* Makes `kept` a layout that suits both, if there is one. The layout is an entry's last field. */
static bool merge_layouts(burin_reflection *kept, const burin_reflection *other)
{
    const burin_reflection_field *a = &kept->fields[kept->count - 1];
    const burin_reflection_field *b = &other->fields[other->count - 1];
    if (strcmp(a->key, b->key) != 0)
        return false;
    for (uint32_t i = 0; i < a->value->count; i++) {
        const burin_reflection *x = a->value->fields[i].value;
        const burin_reflection *y = b->value->fields[i].value;
        if (x->kind == BURIN_REFLECTION_TEXT
                ? strcmp(x->text, y->text) != 0 &&
                      !(is_float_type(x->text) && is_float_type(y->text))
                : x->kind == BURIN_REFLECTION_BOOL && x->number != y->number)
            return false;
    }
    for (uint32_t i = 0; i < a->value->count; i++) {
        burin_reflection *x = a->value->fields[i].value;
        const burin_reflection *y = b->value->fields[i].value;
        if (x->kind == BURIN_REFLECTION_TEXT ? strcmp(y->text, "float") == 0
                                             : y->number > x->number)
            *x = *y;
    }
    return true;
}

/* Returns its place in the list. The entry points of one module need not be used together, so they
 * may have different things at one binding. */
static uint32_t add_binding(entry_reflector *r, burin_ref var, burin_binding_point at)
{
    burin_wgsl_writer *w = r->w;
    burin_reflection *all = part_named(w, "bindings");
    burin_reflection *entry = burin_reflect_record(r->arena, NULL, NULL);
    burin_reflect_number(r->arena, entry, "group", at.set);
    burin_reflect_number(r->arena, entry, "binding", at.binding);
    burin_reflect_text(r->arena, entry, "name", wgsl_name(w, var));
    burin_reflect_number(r->arena, entry, "visibility", r->stage);
    describe_resource(r, var, entry);
    need(r, GROUPS, at.set + UINT64_C(1));
    if (burin_failed(w->m))
        return 0;
    /* An entry's `number` is its module, and its `ref` the last entry point that uses it. */
    for (uint32_t i = 0; i < all->count; i++) {
        burin_reflection *other = all->fields[i].value;
        if (other->fields[1].value->number != at.binding ||
            other->fields[0].value->number != at.set)
            continue;
        const bool is_own = other->number == w->request->module_index;
        if (is_own && other->ref == w->entry)
            burin_wgsl_refuse(
                w, "another resource of the entry point has its binding; move one with --map");
        if (merge_layouts(other, entry)) {
            burin_find_field(other, "visibility")->number |= r->stage;
            other->number = w->request->module_index;
            other->ref = w->entry;
            return i;
        }
        if (!is_own)
            burin_wgsl_refuse(
                w,
                "another stage uses its binding in a way that no one layout allows; bind it twice");
    }
    entry->number = w->request->module_index;
    entry->ref = w->entry;
    burin_reflect_part(r->arena, all, NULL, entry);
    return all->count - 1;
}

static uint64_t workgroup_bytes(burin_wgsl_writer *w, burin_ref type)
{
    uint64_t size = burin_wgsl_measure(w, type, false)->size;
    if (burin_op_of(w->m, type) == BURIN_OP_TYPE_ARRAY && !burin_member_count(w->m, type))
        size *= default_of(w, burin_arg(w->m, type, 1));
    return (size + WORKGROUP_GRANULE - 1) / WORKGROUP_GRANULE * WORKGROUP_GRANULE;
}

static void add_location(entry_reflector *r, burin_reflection *list, burin_ref var, limit counted)
{
    const burin_module *m = r->w->m;
    const burin_type_info info = burin_info(m, burin_pointee_of(m, var));
    const uint32_t location =
        burin_get_decoration(m, var, BURIN_DECORATION_LOCATION, BURIN_NO_DECORATION);
    if (location == BURIN_NO_DECORATION)
        return;
    const char *integer = info.kind == BURIN_CLASS_SINT ? "i32" : "u32";
    burin_reflection *record = burin_reflect_record(r->arena, list, NULL);
    burin_reflect_text(r->arena, record, "name", wgsl_name(r->w, var));
    burin_reflect_number(r->arena, record, "location", location);
    burin_reflect_word(r->arena, record, "type", info.kind == BURIN_CLASS_FLOAT ? "f32" : integer,
                       0);
    burin_reflect_number(r->arena, record, "components", info.rows);
    need(r, counted, location + UINT64_C(1));
}

static void add_variables(entry_reflector *r, const burin_variable_uses *used)
{
    burin_wgsl_writer *w = r->w;
    burin_reflection *bindings = burin_reflect_list(r->arena, r->record, "bindings");
    burin_reflection *inputs = burin_reflect_list(r->arena, r->record, "inputs");
    for (uint32_t i = 0; i < used->count && !burin_failed(w->m); i++) {
        const burin_ref var = used->items[i].var;
        burin_descriptor descriptor;
        w->current = var;
        if (burin_storage_of(w->m, var) == BURIN_STORAGE_CLASS_INPUT)
            add_location(r, inputs, var, r->stage == VERTEX ? ATTRIBUTES : VARYINGS);
        if (burin_storage_of(w->m, var) == BURIN_STORAGE_CLASS_WORKGROUP)
            r->needs[WORKGROUP_BYTES] += workgroup_bytes(w, burin_pointee_of(w->m, var));
        if (!burin_find_descriptor(w->m, var, &descriptor))
            continue;
        if (r->stage == VERTEX && w->uses.by_ref[var] & WRITES)
            burin_wgsl_refuse(w, "a vertex stage cannot use memory that the module writes; write "
                                 "it in a compute stage, and translate that apart with FILE:ENTRY");
        burin_reflect_number(r->arena, bindings, NULL, add_binding(r, var, descriptor.at));
    }
}

static void add_workgroup_size(entry_reflector *r, const burin_ref size[3])
{
    burin_reflection *sides = burin_reflect_list(r->arena, r->record, "workgroup_size");
    r->needs[INVOCATIONS] = 1;
    for (unsigned i = 0; i < 3; i++) {
        r->needs[SIZE_X + i] = default_of(r->w, size[i]);
        r->needs[INVOCATIONS] *= r->needs[SIZE_X + i] & UINT16_MAX;
        burin_reflect_number(r->arena, sides, NULL, r->needs[SIZE_X + i]);
    }
}

static void raise_limits(const entry_reflector *r)
{
    burin_reflection *all = part_named(r->w, "limits");
    for (unsigned i = 0; i < LIMIT_COUNT; i++) {
        if (r->needs[i] <= limits[i].usual || r->needs[i] <= number_in(all, limits[i].name))
            continue;
        burin_reflection *known = burin_find_field(all, limits[i].name);
        if (known)
            known->number = r->needs[i];
        else
            burin_reflect_number(r->arena, all, limits[i].name, r->needs[i]);
    }
}

void burin_wgsl_reflect_entry(burin_wgsl_writer *w, burin_ref entry, const burin_ref size[3],
                              const burin_variable_uses *used, const burin_refs *outputs)
{
    const burin_module *m = w->m;
    const uint32_t model = burin_entry_model(m, entry);
    entry_reflector r = {w, w->request->tree_arena, .stage = COMPUTE};
    if (model != BURIN_EXECUTION_MODEL_GL_COMPUTE)
        r.stage = model == BURIN_EXECUTION_MODEL_VERTEX ? VERTEX : FRAGMENT;
    r.record = burin_reflect_record(r.arena, part_named(w, "entry_points"), NULL);
    burin_reflect_text(r.arena, r.record, "name",
                       burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME)));
    burin_reflect_text(r.arena, r.record, "wgsl_name", wgsl_name(w, entry));
    burin_reflect_word(r.arena, r.record, "stage", burin_wgsl_stage_name(model), r.stage);
    burin_reflect_number(r.arena, r.record, "module", w->request->module_index);
    if (r.stage == COMPUTE)
        add_workgroup_size(&r, size);
    add_variables(&r, used);
    burin_reflection *list = burin_reflect_list(r.arena, r.record, "outputs");
    burin_for_items(i, *outputs)
        add_location(&r, list, outputs->items[i], r.stage == VERTEX ? VARYINGS : ATTACHMENTS);
    raise_limits(&r);
}

static void add_once(burin_arena *arena, burin_reflection *list, const char *word)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->fields[i].value->text, word) == 0)
            return;
    burin_reflect_word(arena, list, NULL, word, 0);
}

void burin_wgsl_reflect_module(burin_wgsl_writer *w)
{
    const burin_module *m = w->m;
    burin_arena *arena = w->request->tree_arena;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST || !w->facts[ref].name || w->facts[ref].user)
            continue;
        burin_reflection *record = burin_reflect_record(arena, part_named(w, "overrides"), NULL);
        burin_reflect_text(arena, record, "name", burin_name_of(m, ref));
        burin_reflect_text(arena, record, "wgsl_name", wgsl_name(w, ref));
        if (burin_is_decorated(m, ref, BURIN_DECORATION_SPEC_ID))
            burin_reflect_number(arena, record, "id",
                                 burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, 0));
        burin_reflect_number(arena, record, "module", w->request->module_index);
        burin_reflect_bool(arena, record, "required", w->facts[ref].is_pinned);
    }
    for (unsigned i = 0; i < BURIN_WGSL_FEATURE_COUNT && !burin_failed(m); i++)
        if (w->features >> i & 1)
            add_once(arena,
                     part_named(w, i == BURIN_WGSL_SUBGROUP_ID ? "language_features" : "features"),
                     burin_wgsl_feature_name((burin_wgsl_feature)i));
}
