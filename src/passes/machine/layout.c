/* The pipeline layout: reflects it from the shaders if the state has none, places each binding in
 * its set, and checks the shader's uses against it. */
#include "passes/machine/layout.h"

#include "analysis/alias.h"
#include "analysis/descriptors.h"
#include "analysis/type_layout.h"
#include "support/sort.h"

#include <stdlib.h>

enum {
    UNSIZED_COUNT = 1 << 20, /* What an array of no stated length is given. */
    BINDING_ALIGNMENT = 16,
};

#define TYPE(name) (1U << BURIN_DESCRIPTOR_##name)

bool burin_reflect_variable(const burin_module *m, burin_ref var, burin_binding_layout *found)
{
    burin_descriptor descriptor;

    if (burin_op_of(m, var) != BURIN_OP_VAR || !burin_find_descriptor(m, var, &descriptor))
        return false;
    burin_ref type = burin_pointee_of(m, var);
    const burin_ref element = burin_without_arrays(m, type);
    /* lower-io takes the images and samplers in an OpenGL struct. */
    if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT &&
        burin_op_of(m, element) == BURIN_OP_TYPE_STRUCT)
        return false;
    uint64_t count = 1;
    for (; type != element && count <= UINT32_MAX; type = burin_arg(m, type, 0))
        count *= burin_member_count(m, type) ? burin_member_count(m, type) : UNSIZED_COUNT;
    *found = (burin_binding_layout){.set = descriptor.at.set,
                                    .binding = descriptor.at.binding,
                                    .type = descriptor.type,
                                    .count = count < UINT32_MAX ? (uint32_t)count : UINT32_MAX};

    return true;
}

/* The types of binding that can serve a shader's use. */
static unsigned types_that_serve(burin_descriptor_type use)
{
    const unsigned pairs = TYPE(COMBINED_IMAGE_SAMPLER) | TYPE(COMBINED_IMAGE_IMMUTABLE_SAMPLER);
    const unsigned same = 1U << use | TYPE(MUTABLE);
    switch (use) {
    case BURIN_DESCRIPTOR_SAMPLER:
        return same | pairs | TYPE(IMMUTABLE_SAMPLER);
    case BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER:
    case BURIN_DESCRIPTOR_SAMPLED_IMAGE:
        return same | pairs;
    case BURIN_DESCRIPTOR_UNIFORM_BUFFER:
        return same | TYPE(UNIFORM_BUFFER_DYNAMIC) | TYPE(INLINE_UNIFORM_BLOCK);
    case BURIN_DESCRIPTOR_STORAGE_BUFFER:
        return same | TYPE(STORAGE_BUFFER_DYNAMIC);
    default:
        return same;
    }
}

static int compare_bindings(const void *first, const void *second)
{
    const uint64_t a = burin_binding_key(first);
    const uint64_t b = burin_binding_key(second);
    return (a > b) - (a < b);
}

static void sort(const burin_bindings *layout)
{
    burin_sort(layout->items, layout->count, sizeof *layout->items, compare_bindings);
}

/* Variables may share a binding. The result does not depend on their order. */
static void merge(burin_binding_layout *kept, const burin_binding_layout *other)
{
    const unsigned both = types_that_serve(kept->type) & types_that_serve(other->type);
    kept->count = other->count > kept->count ? other->count : kept->count;
    if (kept->type != other->type)
        kept->type = both & TYPE(COMBINED_IMAGE_SAMPLER) ? BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER
                                                         : BURIN_DESCRIPTOR_MUTABLE;
}

static void read_declarations(const burin_module *m, burin_bindings *layout)
{
    burin_for_declared(ref, m, BURIN_OP_SET_BINDING)
        burin_push(
            m->scratch, *layout,
            (burin_binding_layout){
                burin_index(m, ref, BURIN_INDEX_SET), burin_index(m, ref, BURIN_INDEX_BINDING),
                (burin_descriptor_type)(burin_index(m, ref, BURIN_INDEX_TYPE) % 16),
                burin_index(m, ref, BURIN_INDEX_COUNT), burin_index(m, ref, BURIN_INDEX_OFFSET),
                burin_index(m, ref, BURIN_INDEX_STRIDE), burin_index(m, ref, BURIN_INDEX_BASE)});
}

burin_bindings burin_read_layout(const burin_module *m)
{
    burin_bindings layout = {0};
    read_declarations(m, &layout);
    sort(&layout);
    return layout;
}

/* A stage that is lowered already has lost its variables, but has the whole layout. */
static void reflect_module(const burin_module *m, burin_bindings *layout)
{
    burin_binding_layout found;
    read_declarations(m, layout);
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_reflect_variable(m, var, &found))
            burin_push(m->scratch, *layout, found);
}

static burin_bindings reflect(const burin_pass_context *c)
{
    const burin_module *m = c->m;
    burin_bindings layout = {0};
    const burin_link_stage *stage = c->stage;
    if (!stage)
        reflect_module(m, &layout);
    while (stage && stage->producer)
        stage = stage->producer;
    for (; stage; stage = stage->consumer)
        reflect_module(&stage->module, &layout);
    sort(&layout);
    uint32_t kept = 0;
    burin_for_items(i, layout) {
        if (kept && !compare_bindings(&layout.items[kept - 1], &layout.items[i]))
            merge(&layout.items[kept - 1], &layout.items[i]);
        else
            layout.items[kept++] = layout.items[i];
    }
    layout.count = kept;
    return layout;
}

/* A dynamic buffer and an immutable sampler take no room in their set. */
static uint64_t stride_of(const burin_target *target, burin_descriptor_type type)
{
    const uint64_t pair = (uint64_t)target->image_descriptor_size + target->sampler_descriptor_size;
    switch (type) {
    case BURIN_DESCRIPTOR_SAMPLER:
        return target->sampler_descriptor_size;
    case BURIN_DESCRIPTOR_COMBINED_IMAGE_SAMPLER:
        return pair;
    case BURIN_DESCRIPTOR_MUTABLE:
        return pair > target->buffer_descriptor_size ? pair : target->buffer_descriptor_size;
    case BURIN_DESCRIPTOR_UNIFORM_BUFFER:
    case BURIN_DESCRIPTOR_STORAGE_BUFFER:
    case BURIN_DESCRIPTOR_ACCELERATION_STRUCTURE:
        return target->buffer_descriptor_size;
    case BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK:
        return 1;
    default:
        return burin_is_dynamic(type) || type == BURIN_DESCRIPTOR_IMMUTABLE_SAMPLER
                   ? 0
                   : target->image_descriptor_size;
    }
}

static void declare_bindings(burin_pass_context *c, const burin_binding_layout *bindings,
                             uint32_t count)
{
    burin_module *m = c->m;
    uint64_t end = 0;
    uint64_t numbers[2] = {0}; /* Of dynamic buffers, and of immutable samplers. */
    for (const burin_binding_layout *at = bindings; at != bindings + count && !burin_failed(m);
         at++) {
        const bool is_numbered = burin_is_dynamic(at->type) || burin_is_immutable(at->type);
        const uint64_t stride = stride_of(c->target, at->type);
        const uint64_t start =
            at != bindings && at->set == at[-1].set ? burin_round_up(end, BINDING_ALIGNMENT) : 0;
        uint64_t *number = &numbers[burin_is_immutable(at->type)];
        const burin_ref ref = burin_declare_intrinsic(m, BURIN_OP_SET_BINDING);
        burin_set_index(m, ref, BURIN_INDEX_SET, at->set);
        burin_set_index(m, ref, BURIN_INDEX_BINDING, at->binding);
        burin_set_index(m, ref, BURIN_INDEX_TYPE, at->type);
        burin_set_index(m, ref, BURIN_INDEX_COUNT, at->count);
        burin_set_index(m, ref, BURIN_INDEX_OFFSET, (uint32_t)start);
        burin_set_index(m, ref, BURIN_INDEX_STRIDE, (uint32_t)stride);
        burin_set_index(m, ref, BURIN_INDEX_BASE, is_numbered ? (uint32_t)*number : 0);
        *number += is_numbered ? at->count : 0;
        end = start + stride * at->count;
        if (stride > UINT32_MAX || end > UINT32_MAX || *number > UINT32_MAX)
            burin_fail_unsupported(m, "descriptor set %u does not fit in 4 GiB", (unsigned)at->set);
        if (!stride && !is_numbered)
            burin_mismatch(m, "the target gives a descriptor a size of 0");
    }
}

bool burin_declare_layout(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (burin_find_declaration(m, BURIN_OP_SET_BINDING))
        return false;
    if (c->state && c->state->binding_count) {
        declare_bindings(c, c->state->bindings, c->state->binding_count);
        return true;
    }
    const burin_bindings layout = reflect(c);
    if (layout.count)
        declare_bindings(c, layout.items, layout.count);
    return layout.count;
}

const burin_binding_layout *burin_use_binding(burin_module *m, const burin_bindings *layout,
                                              burin_binding_layout wanted)
{
    const burin_binding_layout *found =
        layout->count
            ? bsearch(&wanted, layout->items, layout->count, sizeof wanted, compare_bindings)
            : NULL;
    if (!found || !found->count)
        burin_mismatch(m, "the shader uses set %u, binding %u, which the pipeline layout lacks",
                       (unsigned)wanted.set, (unsigned)wanted.binding);
    else if (!(types_that_serve(wanted.type) >> found->type & 1))
        burin_mismatch(
            m, "the shader uses set %u, binding %u as %s, but the pipeline layout has %s",
            (unsigned)wanted.set, (unsigned)wanted.binding, burin_descriptor_type_name(wanted.type),
            burin_descriptor_type_name(found->type));
    else if (wanted.count > found->count && wanted.count % UNSIZED_COUNT)
        burin_mismatch(
            m,
            "the shader has %u descriptors at set %u, binding %u, but the pipeline layout has %u",
            (unsigned)wanted.count, (unsigned)wanted.set, (unsigned)wanted.binding,
            (unsigned)found->count);
    return burin_failed(m) ? NULL : found;
}
