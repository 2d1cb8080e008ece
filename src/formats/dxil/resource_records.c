/* Describes a shader's resources in the three places that must agree: the metadata `dx.resources`,
 * the list in PSV0, and the properties with which a handle is annotated. */
#include "formats/dxil/resources.h"

#include <string.h>

enum { TAG_TEXEL = 0, TAG_WIDE_ATOMICS = 3, FEW_UAVS = 8, MAX_FIELDS = 11, MAX_NAME_LENGTH = 96 };

/* PSV0's numbers. */
enum { PSV_SAMPLER = 1, PSV_CBV, PSV_SRV_TYPED, PSV_SRV_RAW, PSV_UAV_TYPED = 6, PSV_UAV_RAW };

/* The bits of the first word of properties that follow the shape. */
enum { IS_UAV = 1 << 12, IS_COHERENT = 1 << 14, COMPARES = 1 << 15 };

/* HLSL's names, which tools expect of the types. */
static const char *const type_names[] = {
    [BURIN_DXIL_1D] = "Texture1D",
    [BURIN_DXIL_2D] = "Texture2D",
    [BURIN_DXIL_2D_MS] = "Texture2DMS",
    [BURIN_DXIL_3D] = "Texture3D",
    [BURIN_DXIL_CUBE] = "TextureCube",
    [BURIN_DXIL_1D_ARRAY] = "Texture1DArray",
    [BURIN_DXIL_2D_ARRAY] = "Texture2DArray",
    [BURIN_DXIL_2D_MS_ARRAY] = "Texture2DMSArray",
    [BURIN_DXIL_CUBE_ARRAY] = "TextureCubeArray",
    [BURIN_DXIL_TYPED_BUFFER] = "Buffer",
    [BURIN_DXIL_RAW_BUFFER] = "ByteAddressBuffer",
    [BURIN_DXIL_SAMPLER_STATE] = "SamplerState",
    [BURIN_DXIL_ACCELERATION_STRUCTURE] = "RaytracingAccelerationStructure",
};

burin_llvm_value burin_dxil_resource_properties(burin_dxil_writer *w, const burin_dxil_range *range)
{
    const burin_dxil_view view = range->view;
    const uint32_t basic = view.shape | (range->class == BURIN_DXIL_UAV ? IS_UAV : 0) |
                           (range->is_coherent ? IS_COHERENT : 0) | (view.compares ? COMPARES : 0);
    const uint32_t more =
        range->class == BURIN_DXIL_CBV ? range->size : view.texel | (uint32_t)view.channels << 8;
    const burin_llvm_type type = burin_dxil_signature_type(w, 'A', BURIN_LLVM_VOID);
    return burin_llvm_aggregate(w->llvm, type,
                                BURIN_LIST(burin_dxil_i32(w, basic), burin_dxil_i32(w, more)));
}

static char *append(char *end, const char *text)
{
    const size_t length = strlen(text);
    return (char *)memcpy(end, text, length + 1) + length;
}

static burin_llvm_type type_of_texture(burin_dxil_writer *w, const burin_dxil_range *range)
{
    const burin_dxil_view view = range->view;
    const bool is_float = view.texel >= BURIN_DXIL_TEXEL_F32;
    const char *integer = view.texel == BURIN_DXIL_TEXEL_I32 ? "int"
                          : view.is_wide                     ? "unsigned long long"
                                                             : "unsigned int";
    burin_llvm_type texel = is_float       ? BURIN_LLVM_F32
                            : view.is_wide ? BURIN_LLVM_I64
                                           : BURIN_LLVM_I32;
    char name[MAX_NAME_LENGTH];
    char *end = append(name, range->class == BURIN_DXIL_UAV ? "class.RW" : "class.");
    end = append(append(end, type_names[view.shape]), view.channels > 1 ? "<vector<" : "<");
    end = append(append(end, is_float ? "float" : integer), view.channels > 1 ? ", 4>" : "");
    append(end, burin_dxil_is_multisampled(view) ? ", 0>" : view.channels > 1 ? " >" : ">");
    if (view.channels > 1)
        texel = burin_llvm_vector_type(w->llvm, texel, view.channels);
    return burin_llvm_struct_type(w->llvm, name, &texel, 1);
}

static burin_llvm_type type_of_constants(burin_dxil_writer *w, const burin_dxil_range *range)
{
    const burin_llvm_type words = burin_llvm_array_type(w->llvm, BURIN_LLVM_F32, range->size / 4);
    char name[MAX_NAME_LENGTH];
    char *end = append(name, "Constants");
    for (uint32_t unit = 10000; unit; unit /= 10)
        *end++ = (char)('0' + range->size / unit % 10);
    *end = '\0';
    return burin_llvm_struct_type(w->llvm, name, &words, 1);
}

static burin_llvm_type type_of_element(burin_dxil_writer *w, const burin_dxil_range *range)
{
    if (burin_dxil_is_typed(range->view))
        return type_of_texture(w, range);
    if (range->class == BURIN_DXIL_CBV)
        return type_of_constants(w, range);
    char name[MAX_NAME_LENGTH];
    append(append(name, range->class == BURIN_DXIL_UAV ? "struct.RW" : "struct."),
           range->view.compares ? "SamplerComparisonState" : type_names[range->view.shape]);
    return burin_llvm_struct_type(w->llvm, name, BURIN_LIST(BURIN_LLVM_I32));
}

/* There is no variable for it to point to: only its type counts. */
static burin_llvm_metadata symbol_of(burin_dxil_writer *w, const burin_dxil_range *range)
{
    burin_llvm *l = w->llvm;
    burin_llvm_type type = type_of_element(w, range);
    if (range->count != 1)
        type =
            burin_llvm_array_type(l, type, range->count == BURIN_DXIL_UNBOUNDED ? 0 : range->count);
    return burin_llvm_wrap(l, burin_llvm_undef(l, burin_llvm_pointer_type(l, type, 0)));
}

static burin_llvm_metadata tags_of(burin_dxil_writer *w, const burin_dxil_resource *resource)
{
    const burin_dxil_view view = resource->range->view;
    const bool is_scene = view.shape == BURIN_DXIL_ACCELERATION_STRUCTURE;
    const uint32_t tags[] = {TAG_TEXEL, is_scene ? BURIN_DXIL_TEXEL_I32 : view.texel,
                             TAG_WIDE_ATOMICS, 1};
    const uint32_t first = burin_dxil_is_typed(view) || is_scene ? 0 : 2;
    const uint32_t end = resource->has_wide_atomics ? 4 : 2;
    return first < end ? burin_dxil_numbers(w, tags + first, end - first) : 0;
}

static burin_llvm_metadata record_of(burin_dxil_writer *w, const burin_dxil_resource *resource,
                                     uint32_t id)
{
    const burin_dxil_range *range = resource->range;
    burin_llvm *l = w->llvm;
    burin_llvm_metadata fields[MAX_FIELDS] = {
        burin_dxil_number(w, id),           symbol_of(w, range),
        burin_llvm_string(l, range->name),  burin_dxil_number(w, range->space),
        burin_dxil_number(w, range->first), burin_dxil_number(w, range->count)};
    uint32_t count = 6;
    fields[count++] =
        burin_dxil_number(w, range->class == BURIN_DXIL_CBV       ? range->size
                             : range->class == BURIN_DXIL_SAMPLER ? range->view.compares
                                                                  : range->view.shape);
    /* Its number of samples is not known. */
    if (range->class == BURIN_DXIL_SRV)
        fields[count++] = burin_dxil_number(w, 0);
    /* It has no counter, and is not ordered by the rasterizer. */
    for (uint32_t i = 0; range->class == BURIN_DXIL_UAV && i < 3; i++)
        fields[count++] = burin_llvm_wrap(l, burin_dxil_i1(w, i == 0 && range->is_coherent));
    fields[count++] = tags_of(w, resource);
    return burin_llvm_node(l, fields, count);
}

static burin_dxil_binding binding_of(const burin_dxil_resource *resource)
{
    static const uint8_t types[BURIN_DXIL_CLASS_COUNT][2] = {
        {PSV_SRV_RAW, PSV_SRV_TYPED}, {PSV_UAV_RAW, PSV_UAV_TYPED}, {PSV_CBV}, {PSV_SAMPLER}};
    const burin_dxil_range *range = resource->range;
    return (burin_dxil_binding){.type = types[range->class][burin_dxil_is_typed(range->view)],
                                .space = range->space,
                                .first = range->first,
                                .last = burin_dxil_last_register(range),
                                .kind = range->view.shape,
                                .flags = resource->has_wide_atomics};
}

static burin_llvm_metadata list_class(burin_dxil_writer *w, burin_dxil_class class)
{
    const burin_dxil_resource *resources = w->resources->declared[class].items;
    const uint32_t count = w->resources->declared[class].count;
    burin_llvm_metadata *records =
        count ? burin_arena_allocate(w->m->scratch, count, sizeof *records) : NULL;
    uint64_t registers = 0;
    if (!records)
        return 0;
    for (uint32_t id = 0; id < count; id++) {
        records[id] = record_of(w, &resources[id], id);
        burin_push(w->m->scratch, w->bindings, binding_of(&resources[id]));
        registers += resources[id].range->count;
        if (resources[id].range->view.shape == BURIN_DXIL_RAW_BUFFER)
            burin_dxil_require(w, BURIN_DXIL_USES_RAW_BUFFERS);
    }
    if (class == BURIN_DXIL_UAV && registers > FEW_UAVS)
        burin_dxil_require(w, BURIN_DXIL_USES_MANY_UAVS);
    if (class == BURIN_DXIL_UAV && w->kind >= BURIN_DXIL_VERTEX && w->kind <= BURIN_DXIL_DOMAIN)
        burin_dxil_require(w, BURIN_DXIL_USES_UAVS_AT_EVERY_STAGE);
    return burin_llvm_node(w->llvm, records, count);
}

burin_llvm_metadata burin_dxil_finish_resources(burin_dxil_writer *w)
{
    static const burin_dxil_class order_of_psv[] = {BURIN_DXIL_CBV, BURIN_DXIL_SAMPLER,
                                                    BURIN_DXIL_SRV, BURIN_DXIL_UAV};
    burin_llvm_metadata lists[BURIN_DXIL_CLASS_COUNT] = {0};
    for (unsigned i = 0; i < BURIN_DXIL_CLASS_COUNT && !burin_failed(w->m); i++)
        lists[order_of_psv[i]] = list_class(w, order_of_psv[i]);
    return w->bindings.count ? burin_llvm_node(w->llvm, lists, BURIN_DXIL_CLASS_COUNT) : 0;
}
