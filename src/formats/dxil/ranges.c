/* Finds the ranges of registers that a pipeline needs. They follow from what its modules declare,
 * and not from what is left after optimizing, so all variants of a shader get the same. Only a
 * sampler's kind has to be inferred from its uses. */
#include "analysis/refusal.h"
#include "analysis/texture_access.h"
#include "analysis/type_layout.h"
#include "formats/dxil/registers.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "support/sort.h"

#include <stdlib.h>
#include <string.h>

static burin_dxil_shape shape_of(const burin_texture_type *type)
{
    const bool has_layers = type->is_arrayed;
    switch (type->dim) {
    case BURIN_DIM_1D:
        return has_layers ? BURIN_DXIL_1D_ARRAY : BURIN_DXIL_1D;
    case BURIN_DIM_2D:
        if (type->is_multisampled)
            return has_layers ? BURIN_DXIL_2D_MS_ARRAY : BURIN_DXIL_2D_MS;
        return has_layers ? BURIN_DXIL_2D_ARRAY : BURIN_DXIL_2D;
    case BURIN_DIM_3D:
        return BURIN_DXIL_3D;
    case BURIN_DIM_CUBE:
        /* The coordinates of a storage cube already treat it as an array. */
        if (type->is_storage)
            return BURIN_DXIL_2D_ARRAY;
        return has_layers ? BURIN_DXIL_CUBE_ARRAY : BURIN_DXIL_CUBE;
    case BURIN_DIM_BUFFER:
        return BURIN_DXIL_TYPED_BUFFER;
    default:
        return BURIN_DXIL_NO_SHAPE;
    }
}

static burin_dxil_view view_of_image(const burin_module *m, burin_ref image)
{
    /* By SPIR-V's Image Format: unorm, snorm, or one channel of 32 or 64 bits. */
    static const char formats[] = "...1us....uuuuuusssss...1........1......11";
    const burin_texture_type type = burin_describe_texture(m, image);
    const burin_type_info texel = burin_info(m, type.texel);
    const int format = type.is_storage && type.format < sizeof formats ? formats[type.format] : 0;
    burin_dxil_view view = {.shape = (uint8_t)shape_of(&type),
                            .is_storage = type.is_storage,
                            .texel = BURIN_DXIL_TEXEL_U32,
                            .channels = format == '1' || texel.bits == 64 ? 1 : 4,
                            .is_wide = texel.bits == 64};
    if (texel.kind == BURIN_CLASS_SINT && !view.is_wide)
        view.texel = BURIN_DXIL_TEXEL_I32;
    else if (texel.kind == BURIN_CLASS_FLOAT)
        view.texel = format == 'u'   ? BURIN_DXIL_TEXEL_UNORM
                     : format == 's' ? BURIN_DXIL_TEXEL_SNORM
                                     : BURIN_DXIL_TEXEL_F32;
    return view;
}

/* `handle` is the type of an image or a pair, or 0 if only the descriptor's type is known. */
static burin_dxil_view view_of(const burin_module *m, burin_descriptor_type type, burin_ref handle)
{
    switch (type) {
    case BURIN_DESCRIPTOR_SAMPLER:
    case BURIN_DESCRIPTOR_IMMUTABLE_SAMPLER:
        return (burin_dxil_view){.shape = BURIN_DXIL_SAMPLER_STATE};
    case BURIN_DESCRIPTOR_UNIFORM_BUFFER:
    case BURIN_DESCRIPTOR_UNIFORM_BUFFER_DYNAMIC:
    case BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK:
        return (burin_dxil_view){.shape = BURIN_DXIL_CONSTANT_BUFFER};
    case BURIN_DESCRIPTOR_STORAGE_BUFFER:
    case BURIN_DESCRIPTOR_STORAGE_BUFFER_DYNAMIC:
        return (burin_dxil_view){.shape = BURIN_DXIL_RAW_BUFFER, .is_storage = true};
    case BURIN_DESCRIPTOR_ACCELERATION_STRUCTURE:
        return (burin_dxil_view){.shape = BURIN_DXIL_ACCELERATION_STRUCTURE};
    default:
        if (handle && burin_describe_texture(m, handle).image)
            return view_of_image(m, handle);
        return (burin_dxil_view){.is_storage = type == BURIN_DESCRIPTOR_STORAGE_IMAGE ||
                                               type == BURIN_DESCRIPTOR_STORAGE_TEXEL_BUFFER};
    }
}

static uint64_t key_of(burin_dxil_view view)
{
    return (uint64_t)view.shape << 32 | (uint32_t)view.texel << 16 | (uint32_t)view.channels << 8 |
           view.is_storage << 2 | view.is_wide << 1 | view.compares;
}

static int compare_ranges(const void *first, const void *second)
{
    const burin_dxil_range *a = first;
    const burin_dxil_range *b = second;
    const int order = burin_compare_numbers(burin_point_key(a->at), burin_point_key(b->at));
    return order ? order : burin_compare_numbers(key_of(a->view), key_of(b->view));
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Variables that alias, and the stages that declare one resource, share a range. */
static void merge_ranges(burin_dxil_registers *r)
{
    burin_dxil_range *ranges = r->ranges.items;
    uint32_t kept = 0;
    burin_sort(ranges, r->ranges.count, sizeof *ranges, compare_ranges);
    burin_for_items(i, r->ranges) {
        if (!kept || compare_ranges(&ranges[kept - 1], &ranges[i])) {
            ranges[kept++] = ranges[i];
            continue;
        }
        burin_dxil_range *into = &ranges[kept - 1];
        if (!*into->name || (*ranges[i].name && strcmp(ranges[i].name, into->name) < 0))
            into->name = ranges[i].name;
        into->count = larger(into->count, ranges[i].count);
        into->size = larger(into->size, ranges[i].size);
        into->is_written |= ranges[i].is_written;
        into->is_coherent |= ranges[i].is_coherent;
        into->stages |= ranges[i].stages;
    }
    r->ranges.count = kept;
}

static uint32_t count_of(const burin_module *m, burin_ref type)
{
    uint64_t count = 1;
    for (const burin_ref element = burin_without_arrays(m, type); type != element;
         type = burin_arg(m, type, 0)) {
        count *= burin_member_count(m, type);
        if (!count || count >= BURIN_DXIL_UNBOUNDED)
            return BURIN_DXIL_UNBOUNDED;
    }
    return (uint32_t)count;
}

/* A block that ends in an array without a length can fill a constant buffer. */
static uint32_t size_of_constants(burin_layout_cache *layouts, burin_ref block)
{
    const burin_module *m = layouts->m;
    const uint32_t members = block ? burin_member_count(m, block) : 0;
    if (!block || (members && burin_op_of(m, burin_member_type(m, block, members - 1)) ==
                                  BURIN_OP_TYPE_RUNTIME_ARRAY))
        return BURIN_DXIL_MAX_CONSTANT_BYTES;
    const uint64_t size = burin_layout_of_type(layouts, block, BURIN_LAYOUT_DECLARED)->size;
    return (uint32_t)burin_round_up(size, 4);
}

/* Whether the variable has this decoration; or all the members of its block, or any of them. */
static bool has_qualifier(burin_layout_cache *layouts, const burin_descriptor *found,
                          uint32_t decoration, bool needs_all)
{
    const burin_module *m = layouts->m;
    if (burin_is_decorated(m, found->var, decoration))
        return true;
    if (burin_op_of(m, found->element) != BURIN_OP_TYPE_STRUCT)
        return false;
    const burin_member_place *members =
        burin_layout_of_type(layouts, found->element, BURIN_LAYOUT_DECLARED)->members;
    const unsigned access = burin_access_of_decoration(decoration);
    for (uint32_t i = 0; i < burin_member_count(m, found->element); i++)
        if ((members && members[i].access & access) != needs_all)
            return !needs_all;
    return needs_all;
}

static void add_range(burin_dxil_registers *r, burin_dxil_range range, burin_descriptor_type type)
{
    burin_push(r->arena, r->ranges, range);
    if (type != BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER &&
        type != BURIN_DESCRIPTOR_COMBINED_IMAGE_IMMUTABLE_SAMPLER)
        return;
    range.view = (burin_dxil_view){.shape = BURIN_DXIL_SAMPLER_STATE};
    burin_push(r->arena, r->ranges, range);
}

static void declare(burin_dxil_registers *r, burin_layout_cache *layouts,
                    const burin_descriptor *found)
{
    const burin_module *m = layouts->m;
    const burin_binding_move *move = burin_find_move(r->mapping, found->at, found->type);
    burin_dxil_range range = {.at = found->at,
                              .view = view_of(m, found->type, found->element),
                              .name = burin_resource_name(m, found->var),
                              .count = count_of(m, burin_variable_data_type(m, found->var))};
    if (move && move->is_push_constants)
        range.content = BURIN_DXIL_PUSH_CONSTANTS;
    if (range.view.shape == BURIN_DXIL_CONSTANT_BUFFER)
        range.size = size_of_constants(layouts, found->element);
    /* What is aliased may be written through another binding, which an SRV would not see. */
    range.is_written = range.view.is_storage &&
                       (!has_qualifier(layouts, found, BURIN_DECORATION_NON_WRITABLE, true) ||
                        burin_is_decorated(m, found->var, BURIN_DECORATION_ALIASED));
    range.is_coherent =
        range.view.is_storage && (has_qualifier(layouts, found, BURIN_DECORATION_COHERENT, false) ||
                                  has_qualifier(layouts, found, BURIN_DECORATION_VOLATILE, false));
    add_range(r, range, found->type);
}

static void declare_variables(burin_dxil_registers *r, burin_module *m)
{
    burin_layout_cache layouts = {.m = m, .type_count = m->count};
    burin_descriptor found;
    burin_for_declarations(var, m) {
        if (burin_find_descriptor(m, var, &found))
            declare(r, &layouts, &found);
        if (!burin_is_push_constants(m, var))
            continue;
        r->push_constants.name = burin_resource_name(m, var);
        r->push_constants.size = larger(
            r->push_constants.size, size_of_constants(&layouts, burin_variable_data_type(m, var)));
    }
}

/* A pipeline layout fixes the number of descriptors at each binding, and adds the bindings that
 * only other shaders have. Both it and the ranges are in order. */
static void declare_layout(burin_dxil_registers *r)
{
    const uint32_t declared = r->ranges.count;
    uint32_t next = 0;
    for (uint32_t i = 0; i < r->state->binding_count; i++) {
        const burin_binding_layout *binding = &r->state->bindings[i];
        const uint64_t key = burin_binding_key(binding);
        const bool is_block = binding->type == BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK;
        const uint32_t count = is_block ? 1 : binding->count;
        for (; count && next < declared && burin_point_key(r->ranges.items[next].at) <= key; next++)
            if (burin_point_key(r->ranges.items[next].at) == key)
                r->ranges.items[next].count = count;
        const burin_dxil_view view = view_of(NULL, binding->type, 0);
        burin_dxil_range range = {
            .at = {binding->set, binding->binding}, .view = view, .name = "", .count = count};
        const bool is_declared = next && burin_point_key(r->ranges.items[next - 1].at) == key;
        if (is_declared && !burin_dxil_is_typed(view))
            continue;
        range.is_written = view.is_storage;
        /* A shader may declare only the image of a pair. */
        if (is_declared && binding->type == BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER) {
            range.view = (burin_dxil_view){.shape = BURIN_DXIL_SAMPLER_STATE};
            burin_push(r->arena, r->ranges, range);
        } else if (!is_declared && count) {
            add_range(r, range, binding->type);
        }
    }
    merge_ranges(r);
}

burin_dxil_range *burin_dxil_range_of(const burin_dxil_registers *r, const burin_module *m,
                                      burin_ref descriptor, unsigned use)
{
    const uint32_t type = use & BURIN_DXIL_AS_ANY_SAMPLER
                              ? BURIN_DESCRIPTOR_SAMPLER
                              : burin_index(m, descriptor, BURIN_INDEX_TYPE);
    burin_dxil_range wanted = {
        .at = {burin_index(m, descriptor, BURIN_INDEX_SET),
               burin_index(m, descriptor, BURIN_INDEX_BINDING)},
        .view = view_of(m, (burin_descriptor_type)(type % 16), burin_type_of(m, descriptor))};
    wanted.view.compares = use == BURIN_DXIL_AS_COMPARISON;
    return r->ranges.count
               ? bsearch(&wanted, r->ranges.items, r->ranges.count, sizeof wanted, compare_ranges)
               : NULL;
}

static void check_range(burin_module *m, burin_ref descriptor, const burin_dxil_range *range)
{
    if (!range)
        burin_refuse(m, descriptor, "no variable declares this resource; start from SPIR-V");
    else if (range->view.shape == BURIN_DXIL_NO_SHAPE)
        burin_refuse(m, descriptor, "Direct3D has no texture of this dimension; use a 2D texture");
    else if (range->size > BURIN_DXIL_MAX_CONSTANT_BYTES)
        burin_refuse(m, descriptor, "a constant buffer holds at most 64 KiB; use a storage buffer");
}

/* The ranges of comparison samplers go to `comparisons`, since adding them would undo the order. */
static void use_descriptor(burin_dxil_registers *r, uint32_t index, burin_ref descriptor,
                           burin_dxil_registers *comparisons)
{
    burin_module *m = r->modules[index].lowered;
    const unsigned uses = r->modules[index].uses[descriptor];
    for (unsigned use = 1; use <= BURIN_DXIL_AS_COMPARISON; use <<= 1) {
        if (!(uses & use))
            continue;
        const bool compares = use == BURIN_DXIL_AS_COMPARISON;
        burin_dxil_range *range =
            burin_dxil_range_of(r, m, descriptor, compares ? BURIN_DXIL_AS_SAMPLER : use);
        check_range(m, descriptor, range);
        if (range && compares) {
            burin_dxil_range copy = *range;
            copy.view.compares = true;
            copy.stages = UINT32_C(1) << index;
            burin_push(m->scratch, comparisons->ranges, copy);
        } else if (range) {
            range->is_coherent |= range->view.is_storage && uses & BURIN_DXIL_COHERENT;
            range->is_written |= range->view.is_storage && uses & BURIN_DXIL_WRITTEN;
            range->stages |= UINT32_C(1) << index;
        }
    }
}

/* A sampler that only compares keeps its one range, and one that is used both ways gets two. */
static void add_comparisons(burin_dxil_registers *r, burin_dxil_registers *comparisons)
{
    const uint32_t sorted = r->ranges.count;
    merge_ranges(comparisons);
    burin_for_items(i, comparisons->ranges) {
        burin_dxil_range range = comparisons->ranges.items[i];
        range.view.compares = false;
        burin_dxil_range *plain =
            bsearch(&range, r->ranges.items, sorted, sizeof range, compare_ranges);
        range.view.compares = true;
        if (!plain || plain->stages)
            burin_push(r->arena, r->ranges, range);
        else
            *plain = range;
    }
    merge_ranges(r);
}

static burin_dxil_class class_of(const burin_dxil_range *range, const burin_target *target)
{
    const unsigned kind =
        range->view.shape == BURIN_DXIL_RAW_BUFFER ? BURIN_SRV_BUFFERS : BURIN_SRV_IMAGES;
    if (range->view.shape == BURIN_DXIL_SAMPLER_STATE)
        return BURIN_DXIL_SAMPLER;
    if (range->view.shape == BURIN_DXIL_CONSTANT_BUFFER)
        return BURIN_DXIL_CBV;
    return range->view.is_storage &&
                   (range->is_written || range->is_coherent || !(target->read_only_srvs & kind))
               ? BURIN_DXIL_UAV
               : BURIN_DXIL_SRV;
}

static burin_dxil_range constants(burin_dxil_content content, uint32_t size)
{
    return (burin_dxil_range){.view = {.shape = BURIN_DXIL_CONSTANT_BUFFER},
                              .name = "",
                              .content = content,
                              .count = 1,
                              .size = size,
                              .class = BURIN_DXIL_CBV};
}

bool burin_dxil_find_ranges(burin_dxil_registers *r, const burin_target *target)
{
    burin_dxil_registers comparisons = {0};
    r->push_constants = constants(BURIN_DXIL_PUSH_CONSTANTS, 0);
    r->draw_values = constants(BURIN_DXIL_DRAW_VALUES, BURIN_DXIL_DRAW_WORDS * 4);
    for (uint32_t i = 0; i < r->module_count; i++)
        declare_variables(r, r->modules[i].declared);
    merge_ranges(r);
    if (r->state)
        declare_layout(r);
    for (uint32_t i = 0; i < r->module_count; i++) {
        const burin_refs descriptors = burin_dxil_find_uses(&r->modules[i]);
        burin_for_items(k, descriptors)
            use_descriptor(r, i, descriptors.items[k], &comparisons);
        if (burin_failed(r->modules[i].lowered) && !r->culprit)
            r->culprit = i + 1;
    }
    if (comparisons.ranges.count)
        add_comparisons(r, &comparisons);
    burin_for_items(i, r->ranges)
        r->ranges.items[i].class = class_of(&r->ranges.items[i], target);
    return r->arena->report->status == BURIN_OK;
}
