/* Constant buffers, which are read by rows of 16 bytes, and raw buffers, which are addressed by
 * bytes. Passes have left only accesses that one call can do. */
#include "formats/dxil/resources.h"

enum { RAW_MODEL = 2, WIDE_ATOMIC_MODEL = 6, ROW_SHIFT = 4 };

static burin_llvm_value load_row(burin_dxil_writer *w, burin_dxil_handle handle,
                                 burin_llvm_value index, burin_llvm_type type)
{
    uint64_t place = index;
    burin_llvm_known(w->llvm, index, &place);
    burin_dxil_row *row =
        &w->resources->rows[(place * 2 + burin_llvm_is_float(type) + handle.id * UINT64_C(6)) %
                            BURIN_DXIL_CACHED_ROWS];
    const burin_llvm_block block = burin_llvm_current_block(w->llvm);
    if (row->handle != handle.value || row->index != index || row->type != type ||
        row->block != block)
        *row = (burin_dxil_row){
            handle.value, index,
            burin_dxil_call(w, BURIN_DX_CBUFFER_LOAD_LEGACY, type, handle.value, index), type,
            block};
    return row->result;
}

/* Root constants cannot be indexed at run time, so this reads each row that holds such a word, and
 * selects among them. */
static burin_llvm_value select_word(burin_dxil_writer *w, burin_ref inst, burin_dxil_handle handle,
                                    burin_llvm_value index, uint32_t component)
{
    const burin_llvm_type type = burin_dxil_type_of(w, inst);
    const uint32_t length = burin_index(w->m, inst, BURIN_INDEX_RANGE);
    const uint32_t start = length ? burin_index(w->m, inst, BURIN_INDEX_RANGE_BASE) : 0;
    burin_llvm_value chosen = 0;
    for (uint32_t at = component * 4; at < handle.range->size; at += BURIN_DXIL_ROW_BYTES) {
        if (at + 4 <= start || (length && at >= (uint64_t)start + length))
            continue;
        const burin_llvm_value row = burin_dxil_i32(w, at >> ROW_SHIFT);
        const burin_llvm_value word =
            burin_llvm_extract(w->llvm, load_row(w, handle, row, type), component);
        chosen = chosen ? burin_llvm_select(w->llvm,
                                            burin_llvm_compare(w->llvm, BURIN_LLVM_EQ, index, row),
                                            word, chosen)
                        : word;
    }
    return chosen ? chosen : burin_llvm_constant(w->llvm, type, 0);
}

/* Sets the result to the words of one row from `component` on. */
static void read_row(burin_dxil_writer *w, burin_ref inst, burin_dxil_handle handle,
                     burin_llvm_value index, uint32_t component)
{
    const burin_type_info info = burin_value_info(w->m, inst);
    const burin_llvm_type type = burin_dxil_type(w, burin_type_of(w->m, inst));
    if (info.bits != 32 || component + info.rows > 4)
        burin_dxil_refuse(w, "a load of constants must stay in one row; run legalize-accesses");
    if (burin_failed(w->m))
        return;
    /* The validator refuses a constant row past the end, which would read as zeros. */
    uint64_t known = 0;
    const bool is_known = burin_llvm_known(w->llvm, index, &known);
    const bool is_past_end = is_known && known * BURIN_DXIL_ROW_BYTES >= handle.range->size;
    const bool selects = !is_known && handle.range->content == BURIN_DXIL_PUSH_CONSTANTS &&
                         handle.range->size <= BURIN_DXIL_ROOT_WORDS * 4;
    const burin_llvm_value row = is_past_end || selects ? 0 : load_row(w, handle, index, type);
    for (uint32_t i = 0; i < info.rows; i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(w, inst, i,
                           row       ? burin_llvm_extract(w->llvm, row, component + i)
                           : selects ? select_word(w, inst, handle, index, component + i)
                                     : burin_llvm_constant(w->llvm, type, 0));
}

static burin_llvm_value offset_of(burin_dxil_writer *w, burin_ref inst, uint32_t operand)
{
    return burin_dxil_add(w, burin_dxil_arg(w, inst, operand, 0),
                          burin_index(w->m, inst, BURIN_INDEX_BASE));
}

static burin_dxil_handle buffer_of(burin_dxil_writer *w, burin_ref inst)
{
    return burin_dxil_handle_of(w, burin_arg(w->m, inst, 0), BURIN_DXIL_AS_RESOURCE);
}

static void load_push(burin_dxil_writer *w, burin_ref inst)
{
    const burin_llvm_value offset = offset_of(w, inst, 0);
    uint64_t place = burin_index(w->m, inst, BURIN_INDEX_ALIGN_OFFSET);
    const bool is_known = burin_llvm_known(w->llvm, offset, &place);
    if (w->request->registers->push_constants.size > BURIN_DXIL_MAX_CONSTANT_BYTES)
        burin_dxil_refuse(w, "push constants hold at most 64 KiB; use a storage buffer");
    if (place % 4 ||
        (!is_known && burin_index(w->m, inst, BURIN_INDEX_ALIGN) < BURIN_DXIL_ROW_BYTES))
        burin_dxil_refuse(w, "its place in its row is not known; run legalize-accesses");
    const burin_llvm_value row = is_known ? burin_dxil_i32(w, (uint32_t)place >> ROW_SHIFT)
                                          : burin_llvm_binary(w->llvm, BURIN_LLVM_LSHR, offset,
                                                              burin_dxil_i32(w, ROW_SHIFT), false);
    read_row(w, inst, w->resources->push_constants, row, place % BURIN_DXIL_ROW_BYTES / 4);
}

burin_llvm_value burin_dxil_draw_value(burin_dxil_writer *w, uint32_t built_in, uint32_t component)
{
    burin_dxil_registers *r = w->request->registers;
    const uint32_t word = built_in == BURIN_BUILT_IN_BASE_VERTEX     ? BURIN_DXIL_BASE_VERTEX
                          : built_in == BURIN_BUILT_IN_BASE_INSTANCE ? BURIN_DXIL_BASE_INSTANCE
                          : built_in == BURIN_BUILT_IN_DRAW_INDEX
                              ? BURIN_DXIL_DRAW_INDEX
                              : BURIN_DXIL_WORKGROUP_COUNT + component % 3;
    if (burin_failed(w->m))
        return 0;
    r->draw_values.stages |= UINT32_C(1) << w->request->module_index;
    r->draw_words_read |= UINT32_C(1) << word;
    const burin_dxil_handle handle =
        burin_dxil_create_handle(w, &r->draw_values, burin_dxil_i32(w, 0), false);
    const burin_llvm_value row = load_row(w, handle, burin_dxil_i32(w, word / 4), BURIN_LLVM_I32);
    return burin_llvm_extract(w->llvm, row, word % 4);
}

/* Returns the type in which a raw buffer moves values of this type, and sets whether that needs the
 * later operations. */
static burin_llvm_type raw_type(burin_dxil_writer *w, burin_ref value, bool *is_raw)
{
    const burin_type_info info = burin_value_info(w->m, value);
    if ((info.bits != 16 && info.bits != 32) || info.rows > 4)
        burin_dxil_refuse(w, "a buffer moves up to four values of 16 or 32 bits; run "
                             "legalize-accesses");
    *is_raw = info.bits == 16 || burin_dxil_has_model(w, RAW_MODEL);
    return *is_raw ? burin_dxil_type(w, burin_type_of(w->m, value)) : BURIN_LLVM_I32;
}

static burin_llvm_value alignment_of(burin_dxil_writer *w, burin_llvm_type type)
{
    return burin_dxil_i32(w, burin_llvm_bits(type) / 8);
}

static void load_raw(burin_dxil_writer *w, burin_ref inst)
{
    bool is_raw = false;
    const burin_llvm_value handle = buffer_of(w, inst).value;
    const burin_llvm_type moved = raw_type(w, inst, &is_raw);
    const burin_llvm_type type = burin_dxil_type(w, burin_type_of(w->m, inst));
    const burin_llvm_value offset = offset_of(w, inst, 1);
    uint32_t count = burin_value_info(w->m, inst).rows;
    while (count > 1 && !burin_dxil_is_read(w, inst, count - 1))
        count--;
    if (burin_failed(w->m))
        return;
    burin_dxil_fence_volatile(w, burin_dxil_is_volatile(w->m, inst), false);
    const burin_llvm_value loaded =
        is_raw ? burin_dxil_call(w, BURIN_DX_RAW_BUFFER_LOAD, moved, handle, offset, 0,
                                 burin_dxil_i8(w, (1U << count) - 1), alignment_of(w, moved))
               : burin_dxil_call(w, BURIN_DX_BUFFER_LOAD, moved, handle, offset);
    for (uint32_t i = 0; i < count; i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(w, inst, i,
                           burin_llvm_cast(w->llvm, BURIN_LLVM_BITCAST,
                                           burin_llvm_extract(w->llvm, loaded, i), type));
}

static void store_raw(burin_dxil_writer *w, burin_ref inst)
{
    enum { FIRST_VALUE = 3, MASK = 7, ALIGNMENT, ARG_COUNT };
    bool is_raw = false;
    const burin_ref data = burin_arg(w->m, inst, 2);
    const burin_llvm_type moved = raw_type(w, data, &is_raw);
    const uint32_t count = burin_value_info(w->m, data).rows;
    burin_llvm_value args[ARG_COUNT] = {buffer_of(w, inst).value};
    if (burin_failed(w->m))
        return;
    args[1] = offset_of(w, inst, 1);
    for (uint32_t i = 0; i < count; i++)
        args[FIRST_VALUE + i] =
            burin_llvm_cast(w->llvm, BURIN_LLVM_BITCAST, burin_dxil_get(w, data, i), moved);
    args[MASK] = burin_dxil_i8(w, (1U << count) - 1);
    args[ALIGNMENT] = alignment_of(w, moved);
    burin_dxil_call_with(w, is_raw ? BURIN_DX_RAW_BUFFER_STORE : BURIN_DX_BUFFER_STORE, moved, args,
                         is_raw ? ARG_COUNT : ALIGNMENT);
}

void burin_dxil_write_resource_atomic(burin_dxil_writer *w, burin_ref inst,
                                      burin_dxil_handle handle,
                                      const burin_llvm_value coordinates[3], uint32_t data)
{
    /* By burin_atomic, DXIL's number plus 1. */
    static const uint8_t operations[BURIN_ATOMIC_STORE + 1] = {
        [BURIN_ATOMIC_IADD] = 1, [BURIN_ATOMIC_IAND] = 2, [BURIN_ATOMIC_IOR] = 3,
        [BURIN_ATOMIC_IXOR] = 4, [BURIN_ATOMIC_SMIN] = 5, [BURIN_ATOMIC_SMAX] = 6,
        [BURIN_ATOMIC_UMIN] = 7, [BURIN_ATOMIC_UMAX] = 8, [BURIN_ATOMIC_EXCHANGE] = 9};
    const burin_module *m = w->m;
    const bool swaps = !burin_has_index(burin_op_of(m, inst), BURIN_INDEX_OPERATION);
    const uint32_t operation = burin_index(m, inst, BURIN_INDEX_OPERATION);
    const burin_type_info info = burin_value_info(m, inst);
    const burin_llvm_type type = burin_dxil_type(w, burin_type_of(m, inst));
    if (!burin_is_integer(info) || info.bits < 32 || info.rows != 1 ||
        operation >= sizeof operations || !operations[operation])
        burin_dxil_refuse(w, "Direct3D has atomics only on single numbers of 32 or 64 bits");
    if (burin_failed(m))
        return;
    if (info.bits == 64) {
        burin_dxil_require_model(w, WIDE_ATOMIC_MODEL);
        w->unflagged |= UINT64_C(1) << BURIN_DXIL_USES_HEAP_ATOMIC64;
        w->resources->declared[BURIN_DXIL_UAV].items[handle.id].has_wide_atomics = true;
        if (burin_dxil_is_typed(handle.range->view))
            burin_dxil_require(w, BURIN_DXIL_USES_TYPED_ATOMIC64);
    }
    const burin_llvm_value *at = coordinates;
    const burin_llvm_value value = burin_dxil_arg(w, inst, data, 0);
    burin_dxil_set(w, inst, 0,
                   swaps ? burin_dxil_call(w, BURIN_DX_ATOMIC_COMPARE_EXCHANGE, type, handle.value,
                                           at[0], at[1], at[2],
                                           burin_dxil_arg(w, inst, data + 1, 0), value)
                         : burin_dxil_call(w, BURIN_DX_ATOMIC_BIN_OP, type, handle.value,
                                           burin_dxil_i32(w, operations[operation] - 1U), at[0],
                                           at[1], at[2], value));
}

bool burin_dxil_write_buffer_op(burin_dxil_writer *w, burin_ref inst)
{
    switch (burin_op_of(w->m, inst)) {
    case BURIN_OP_LOAD_UBO_ROW:
        read_row(w, inst, buffer_of(w, inst), offset_of(w, inst, 1),
                 burin_index(w->m, inst, BURIN_INDEX_COMPONENT));
        return true;
    case BURIN_OP_LOAD_PUSH:
        load_push(w, inst);
        return true;
    case BURIN_OP_LOAD_SSBO:
        load_raw(w, inst);
        return true;
    case BURIN_OP_STORE_SSBO:
        store_raw(w, inst);
        return true;
    case BURIN_OP_SSBO_ATOMIC:
    case BURIN_OP_SSBO_ATOMIC_SWAP:
        burin_dxil_write_resource_atomic(w, inst, buffer_of(w, inst),
                                         (const burin_llvm_value[3]){offset_of(w, inst, 1)}, 2);
        return true;
    case BURIN_OP_BUFFER_SIZE: {
        const burin_dxil_handle handle = buffer_of(w, inst);
        if (handle.range && handle.range->class == BURIN_DXIL_CBV)
            burin_dxil_refuse(w, "Direct3D does not tell the size of a constant buffer");
        const burin_llvm_value sizes =
            burin_dxil_call(w, BURIN_DX_GET_DIMENSIONS, BURIN_LLVM_VOID, handle.value);
        burin_dxil_set(w, inst, 0, burin_llvm_extract(w->llvm, sizes, 0));
        return true;
    }
    default:
        return false;
    }
}
