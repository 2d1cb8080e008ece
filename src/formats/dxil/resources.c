/* Handles. DXIL wants each to come straight from its creation, so a use looks through images and
 * pairs to its binding_descriptor, which has created a handle for each way that it is used. */
#include "formats/dxil/resources.h"

#include <string.h>

enum { HANDLES_EACH = 3, ANNOTATING_MODEL = 6 };

void burin_dxil_begin_resources(burin_dxil_writer *w)
{
    burin_arena *arena = w->m->scratch;
    burin_dxil_resources *all = w->resources = burin_arena_zeroed(arena, 1, sizeof *all);
    if (!all)
        return;
    all->ids = burin_arena_zeroed(arena, w->request->registers->ranges.count + 2, sizeof *all->ids);
    if (burin_may_contain(w->m, BURIN_OP_BINDING_DESCRIPTOR))
        all->first_handles = burin_arena_allocate(arena, w->m->count, sizeof *all->first_handles);
}

static uint32_t declare(burin_dxil_writer *w, const burin_dxil_range *range)
{
    const burin_dxil_registers *r = w->request->registers;
    burin_dxil_resources *all = w->resources;
    const bool is_extra = range == &r->push_constants || range == &r->draw_values;
    uint32_t *id = &all->ids[is_extra ? r->ranges.count + (range == &r->draw_values)
                                      : (uint32_t)(range - r->ranges.items)];
    if (!*id && burin_push(w->m->scratch, all->declared[range->class],
                           (burin_dxil_resource){.range = range}))
        *id = all->declared[range->class].count;
    return *id - 1;
}

static burin_llvm_value binding_of(burin_dxil_writer *w, const burin_dxil_range *range)
{
    const uint32_t last = burin_dxil_last_register(range);
    const burin_llvm_type type = burin_dxil_signature_type(w, 'B', BURIN_LLVM_VOID);
    return burin_llvm_aggregate(w->llvm, type,
                                BURIN_LIST(burin_dxil_i32(w, range->first), burin_dxil_i32(w, last),
                                           burin_dxil_i32(w, range->space),
                                           burin_dxil_i8(w, range->class)));
}

burin_dxil_handle burin_dxil_create_handle(burin_dxil_writer *w, const burin_dxil_range *range,
                                           burin_llvm_value element, bool is_non_uniform)
{
    burin_dxil_handle handle = {.range = range, .id = declare(w, range)};
    uint64_t known = 0;
    /* The validator refuses a constant that is out of range, even in code that never runs. */
    if (burin_llvm_known(w->llvm, element, &known) || range->count == 1) {
        const bool is_within = known <= burin_dxil_last_register(range) - range->first;
        element = burin_dxil_i32(w, is_within ? (uint32_t)known : 0);
        is_non_uniform = false;
    }
    if (range->class == BURIN_DXIL_UAV && burin_dxil_is_multisampled(range->view))
        burin_dxil_require(w, BURIN_DXIL_USES_WRITABLE_MULTISAMPLED);
    const burin_llvm_value index = burin_dxil_add(w, element, range->first);
    const burin_llvm_value varies = burin_dxil_i1(w, is_non_uniform);
    if (!burin_dxil_has_model(w, ANNOTATING_MODEL)) {
        handle.value = burin_dxil_call(w, BURIN_DX_CREATE_HANDLE, BURIN_LLVM_VOID,
                                       burin_dxil_i8(w, range->class), burin_dxil_i32(w, handle.id),
                                       index, varies);
        return handle;
    }
    const burin_llvm_value bare =
        burin_dxil_call(w, BURIN_DX_CREATE_HANDLE_FROM_BINDING, BURIN_LLVM_VOID,
                        binding_of(w, range), index, varies);
    handle.value = burin_dxil_call(w, BURIN_DX_ANNOTATE_HANDLE, BURIN_LLVM_VOID, bare,
                                   burin_dxil_resource_properties(w, range));
    return handle;
}

static void write_descriptor(burin_dxil_writer *w, burin_ref inst)
{
    const burin_dxil_registers *r = w->request->registers;
    burin_dxil_resources *all = w->resources;
    const unsigned uses = r->modules[w->request->module_index].uses[inst];
    const burin_llvm_value element = burin_dxil_arg(w, inst, 0, 0);
    all->first_handles[inst] = all->handles.count;
    for (unsigned use = 1; use < 1U << HANDLES_EACH; use <<= 1) {
        burin_dxil_handle handle = {0};
        if (uses & use)
            handle = burin_dxil_create_handle(w, burin_dxil_range_of(r, w->m, inst, use), element,
                                              uses & BURIN_DXIL_NON_UNIFORM);
        burin_push(w->m->scratch, all->handles, handle);
    }
}

burin_dxil_handle burin_dxil_handle_of(burin_dxil_writer *w, burin_ref value, unsigned use)
{
    const burin_dxil_resources *all = w->resources;
    const burin_ref descriptor =
        burin_dxil_descriptor_of(w->m, value, use != BURIN_DXIL_AS_RESOURCE);
    if (!descriptor)
        burin_dxil_refuse(w, "Direct3D cannot choose between resources at run time, but for the "
                             "elements of an array; choose the index instead");
    return burin_failed(w->m) ? (burin_dxil_handle){0}
                              : all->handles.items[all->first_handles[descriptor] + use / 2];
}

static bool function_has(const burin_dxil_writer *w, burin_op op)
{
    if (burin_may_contain(w->m, op))
        burin_for_body(inst, w->m, w->func)
            if (burin_op_of(w->m, inst) == op)
                return true;
    return false;
}

void burin_dxil_begin_function_resources(burin_dxil_writer *w)
{
    burin_dxil_registers *r = w->request->registers;
    burin_dxil_resources *all = w->resources;
    if (burin_failed(w->m))
        return;
    memset(all->rows, 0, sizeof all->rows);
    if (function_has(w, BURIN_OP_LOAD_PUSH)) {
        r->push_constants.stages |= UINT32_C(1) << w->request->module_index;
        all->push_constants =
            burin_dxil_create_handle(w, &r->push_constants, burin_dxil_i32(w, 0), false);
    }
    if (burin_may_contain(w->m, BURIN_OP_OPAQUE_OBJECT))
        burin_dxil_allocate_ray_queries(w);
}

bool burin_dxil_write_resource_op(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    if (op == BURIN_OP_BINDING_DESCRIPTOR)
        write_descriptor(w, inst);
    return op == BURIN_OP_BINDING_DESCRIPTOR ||
           burin_category_of(op) == BURIN_CATEGORY_IMAGE_HANDLE ||
           burin_dxil_write_buffer_op(w, inst) || burin_dxil_write_texture_op(w, inst) ||
           burin_dxil_write_ray_query_op(w, inst);
}
