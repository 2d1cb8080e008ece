/* The record `d3d12` of reflection, which docs/direct3d.md describes. Where Direct3D has an
 * enumeration for a word, the word's number is Direct3D's. */
#include "formats/dxil/registers.h"
#include "formats/dxil/stage.h"

#include <stdio.h>

static const char *const classes[] = {"srv", "uav", "cbv", "sampler"};

static const char *const shapes[] = {
    [BURIN_DXIL_NO_SHAPE] = "unknown",
    [BURIN_DXIL_1D] = "texture1d",
    [BURIN_DXIL_2D] = "texture2d",
    [BURIN_DXIL_2D_MS] = "texture2dms",
    [BURIN_DXIL_3D] = "texture3d",
    [BURIN_DXIL_CUBE] = "texturecube",
    [BURIN_DXIL_1D_ARRAY] = "texture1darray",
    [BURIN_DXIL_2D_ARRAY] = "texture2darray",
    [BURIN_DXIL_2D_MS_ARRAY] = "texture2dmsarray",
    [BURIN_DXIL_CUBE_ARRAY] = "texturecubearray",
    [BURIN_DXIL_TYPED_BUFFER] = "typed_buffer",
    [BURIN_DXIL_RAW_BUFFER] = "raw_buffer",
    [BURIN_DXIL_CONSTANT_BUFFER] = "constant_buffer",
    [BURIN_DXIL_SAMPLER_STATE] = "sampler",
    [BURIN_DXIL_ACCELERATION_STRUCTURE] = "acceleration_structure",
};

static const char *const profiles[] = {
    [BURIN_DXIL_PIXEL] = "ps", [BURIN_DXIL_VERTEX] = "vs",        [BURIN_DXIL_GEOMETRY] = "gs",
    [BURIN_DXIL_HULL] = "hs",  [BURIN_DXIL_DOMAIN] = "ds",        [BURIN_DXIL_COMPUTE] = "cs",
    [BURIN_DXIL_MESH] = "ms",  [BURIN_DXIL_AMPLIFICATION] = "as",
};

static const char *const models[] = {"6.0", "6.1", "6.2", "6.3", "6.4", "6.5", "6.6", "6.7", "6.8"};

enum { NO_BIT = 64 };

/* Those that have a bit in SFI0 are optional for a device. */
static const struct {
    const char *name;
    uint8_t bit;
} features[] = {
#define FEATURE(id, flag, info, model) {#id, info},
#include "formats/dxil/features.def"
};

static void reflect_shader(burin_arena *arena, burin_reflection *to,
                           const burin_dxil_module *module)
{
    const burin_module *m = module->declared;
    const burin_ref entry = burin_single_entry_point(m, BURIN_ANY_MODEL);
    char profile[24];
    snprintf(profile, sizeof profile, "%s_6_%u", profiles[module->output.kind],
             (unsigned)module->output.model);
    burin_reflect_text(arena, to, "name", burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME)));
    burin_reflect_text(arena, to, "profile", profile);
    burin_reflect_word(arena, to, "shader_model", models[module->output.model],
                       0x60 + module->output.model);
    burin_reflection *list = burin_reflect_list(arena, to, "features");
    for (unsigned i = 0; i < BURIN_DXIL_FEATURE_COUNT; i++)
        if (module->output.features >> i & 1 && features[i].bit != NO_BIT)
            burin_reflect_word(arena, list, NULL, features[i].name, UINT64_C(1) << features[i].bit);
    burin_dxil_reflect_stage(arena, to, module->lowered, &module->output);
}

static void reflect_range(burin_arena *arena, burin_reflection *to, const burin_dxil_range *range)
{
    burin_reflect_text(arena, to, "name", range->name);
    burin_reflect_word(arena, to, "class", classes[range->class], range->class);
    burin_reflect_word(arena, to, "kind", shapes[range->view.shape], range->view.shape);
    burin_reflect_number(arena, to, "space", range->space);
    burin_reflect_number(arena, to, "register", range->first);
    burin_reflect_number(arena, to, "count",
                         range->count == BURIN_DXIL_UNBOUNDED ? 0 : range->count);
    if (range->class == BURIN_DXIL_CBV)
        burin_reflect_number(arena, to, "size", range->size);
    if (range->class == BURIN_DXIL_SAMPLER)
        burin_reflect_bool(arena, to, "comparison", range->view.compares);
    burin_reflect_number(arena, to, "root_parameter", range->parameter);
    if (range->content == BURIN_DXIL_DESCRIPTORS)
        burin_reflect_number(arena, to, "table_offset", range->offset);
    burin_reflection *users = burin_reflect_list(arena, to, "shaders");
    for (uint32_t i = 0; range->stages >> i; i++)
        if (range->stages >> i & 1)
            burin_reflect_number(arena, users, NULL, i);
}

static void reflect_draw_values(const burin_dxil_registers *r, burin_reflection *to)
{
    static const char *const names[] = {[BURIN_DXIL_BASE_VERTEX] = "base_vertex",
                                        [BURIN_DXIL_BASE_INSTANCE] = "base_instance",
                                        [BURIN_DXIL_DRAW_INDEX] = "draw_index",
                                        [BURIN_DXIL_WORKGROUP_COUNT] = "workgroup_count"};
    reflect_range(r->arena, to, &r->draw_values);
    burin_reflection *offsets = burin_reflect_record(r->arena, to, "offsets");
    for (uint32_t i = 0; i <= BURIN_DXIL_WORKGROUP_COUNT; i++)
        if (r->draw_words_read >> i & (i == BURIN_DXIL_WORKGROUP_COUNT ? 7 : 1))
            burin_reflect_number(r->arena, offsets, names[i], UINT64_C(4) * i);
}

static void reflect_parameter(burin_arena *arena, burin_reflection *to,
                              const burin_dxil_parameter *parameter)
{
    static const char *const types[] = {"descriptor_table", "constants", "cbv"};
    burin_reflect_word(arena, to, "type", types[parameter->type], parameter->type);
    if (parameter->type == BURIN_DXIL_ROOT_CONSTANTS)
        burin_reflect_number(arena, to, "words", parameter->size);
    if (parameter->type != BURIN_DXIL_TABLE || !parameter->first)
        return;
    const burin_dxil_range *range = parameter->first;
    const bool has_samplers = range->class == BURIN_DXIL_SAMPLER;
    burin_reflect_number(arena, to, "set", range->at.set);
    burin_reflect_word(arena, to, "heap", has_samplers ? "sampler" : "cbv_srv_uav", has_samplers);
    burin_reflect_number(arena, to, "descriptors",
                         parameter->size == BURIN_DXIL_UNBOUNDED ? 0 : parameter->size);
}

void burin_dxil_reflect(const burin_dxil_registers *r, burin_reflection *root)
{
    burin_arena *arena = r->arena;
    burin_reflection *d3d12 = burin_reflect_record(arena, root, "d3d12");
    burin_reflection *list = burin_reflect_list(arena, d3d12, "shaders");
    const burin_dxil_range *pushed = r->push_constants.size ? &r->push_constants : NULL;
    for (uint32_t i = 0; i < r->module_count; i++)
        reflect_shader(arena, burin_reflect_record(arena, list, NULL), &r->modules[i]);
    list = burin_reflect_list(arena, d3d12, "bindings");
    burin_for_items(i, r->ranges) {
        const burin_dxil_range *range = &r->ranges.items[i];
        if (range->content == BURIN_DXIL_PUSH_CONSTANTS) {
            pushed = range;
            continue;
        }
        burin_reflection *record = burin_reflect_record(arena, list, NULL);
        burin_reflect_number(arena, record, "set", range->at.set);
        burin_reflect_number(arena, record, "binding", range->at.binding);
        reflect_range(arena, record, range);
    }
    if (pushed)
        reflect_range(arena, burin_reflect_record(arena, d3d12, "push_constants"), pushed);
    if (r->draw_values.stages)
        reflect_draw_values(r, burin_reflect_record(arena, d3d12, "draw_values"));
    list = burin_reflect_list(arena, d3d12, "root_parameters");
    burin_for_items(i, r->parameters)
        reflect_parameter(arena, burin_reflect_record(arena, list, NULL), &r->parameters.items[i]);
}
