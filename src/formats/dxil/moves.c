/* The operations that move data. Most only rearrange rows of scalars, and write nothing. */
#include "formats/dxil/code.h"

static uint32_t length_of(burin_dxil_writer *w, burin_ref value)
{
    return burin_dxil_row_length(w, burin_type_of(w->m, value));
}

/* Sets `count` scalars of `inst`, from `to` on, to those of `source`, from `from` on. */
static void copy(burin_dxil_writer *w, burin_ref inst, uint32_t to, burin_ref source, uint32_t from,
                 uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        burin_dxil_set(w, inst, to + i, burin_dxil_get(w, source, from + i));
}

/* Where a part starts in the row of `whole`. Its path is the operands of `inst`, from `first` on.
 */
static uint32_t start_of_part(burin_dxil_writer *w, burin_ref whole, burin_ref inst, uint32_t first)
{
    const burin_module *m = w->m;
    burin_ref type = burin_type_of(m, whole);
    uint32_t start = 0;
    for (uint32_t i = first; i < burin_arg_count(m, inst); i++) {
        const uint32_t index = burin_literal_arg(m, inst, i);
        const burin_ref part = burin_member_type(m, type, index);
        if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT)
            start += index * burin_dxil_row_length(w, part);
        for (uint32_t k = 0; burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT && k < index; k++)
            start += burin_dxil_row_length(w, burin_member_type(m, type, k));
        type = part;
    }
    return start;
}

/* A part shares the row of the whole, which a constant gets when it is first read. */
static void write_extract(burin_dxil_writer *w, burin_ref inst)
{
    const burin_ref whole = burin_arg(w->m, inst, 0);
    const uint32_t start = start_of_part(w, whole, inst, 1);
    if (w->rows[whole])
        w->rows[inst] = w->rows[whole] + start;
    else
        copy(w, inst, 0, whole, start, length_of(w, inst));
}

static void write_construct(burin_dxil_writer *w, burin_ref inst)
{
    uint32_t next = 0;
    burin_for_args(part, w->m, inst) {
        copy(w, inst, next, *part, 0, length_of(w, *part));
        next += length_of(w, *part);
    }
}

static void write_shuffle(burin_dxil_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const uint32_t first_count = length_of(w, burin_arg(m, inst, 0));
    for (uint32_t i = 0; i + 2 < burin_arg_count(m, inst); i++) {
        const uint32_t from = burin_literal_arg(m, inst, i + 2);
        if (from == BURIN_UNDEFINED_COMPONENT)
            burin_dxil_set(w, inst, i,
                           burin_llvm_constant(w->llvm, burin_dxil_type_of(w, inst), 0));
        else
            copy(w, inst, i, burin_arg(m, inst, from >= first_count),
                 from < first_count ? from : from - first_count, 1);
    }
}

static void write_select(burin_dxil_writer *w, burin_ref inst)
{
    const bool has_one_condition = length_of(w, burin_arg(w->m, inst, 0)) == 1;
    for (uint32_t i = 0, length = length_of(w, inst); i < length; i++) {
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        const burin_llvm_value yes = burin_dxil_arg(w, inst, 1, i);
        const burin_llvm_value no = burin_dxil_arg(w, inst, 2, i);
        if (yes != no && burin_dxil_may_merge(w, yes) && burin_dxil_may_merge(w, no))
            burin_dxil_set(w, inst, i,
                           burin_llvm_select(w->llvm,
                                             burin_dxil_arg(w, inst, 0, has_one_condition ? 0 : i),
                                             yes, no));
        else
            burin_dxil_set(w, inst, i, yes);
    }
}

static burin_llvm_value is_index(burin_dxil_writer *w, burin_llvm_value index, uint32_t number)
{
    const burin_llvm_value constant =
        burin_llvm_constant(w->llvm, burin_llvm_type_of(w->llvm, index), number);
    return burin_llvm_compare(w->llvm, BURIN_LLVM_EQ, index, constant);
}

static void write_extract_dynamic(burin_dxil_writer *w, burin_ref inst)
{
    burin_llvm_value chosen = burin_dxil_arg(w, inst, 0, 0);
    for (uint32_t i = 1; i < length_of(w, burin_arg(w->m, inst, 0)); i++)
        chosen = burin_llvm_select(w->llvm, is_index(w, burin_dxil_arg(w, inst, 1, 0), i),
                                   burin_dxil_arg(w, inst, 0, i), chosen);
    burin_dxil_set(w, inst, 0, chosen);
}

static void write_insert_dynamic(burin_dxil_writer *w, burin_ref inst)
{
    for (uint32_t i = 0; i < length_of(w, inst); i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(w, inst, i,
                           burin_llvm_select(w->llvm, is_index(w, burin_dxil_arg(w, inst, 2, 0), i),
                                             burin_dxil_arg(w, inst, 1, 0),
                                             burin_dxil_arg(w, inst, 0, i)));
}

static burin_llvm_type integer_type(unsigned bits)
{
    return BURIN_LLVM_I16 + bits / 32;
}

static burin_llvm_value bits_of(burin_dxil_writer *w, burin_llvm_value value)
{
    return burin_dxil_bitcast(w, value,
                              integer_type(burin_llvm_bits(burin_llvm_type_of(w->llvm, value))));
}

static burin_llvm_value shift(burin_dxil_writer *w, burin_llvm_binary_op op, burin_llvm_value value,
                              unsigned count)
{
    const burin_llvm_value constant =
        burin_llvm_constant(w->llvm, burin_llvm_type_of(w->llvm, value), count);
    return count ? burin_llvm_binary(w->llvm, op, value, constant, false) : value;
}

/* Joins `count` scalars of `source`, the lowest first, into an integer of `bits`. */
static burin_llvm_value join(burin_dxil_writer *w, burin_ref source, uint32_t first, uint32_t count,
                             unsigned bits)
{
    burin_llvm_value whole = 0;
    for (uint32_t i = 0; i < count; i++) {
        const burin_llvm_value part = burin_dxil_resize(
            w, bits_of(w, burin_dxil_get(w, source, first + i)), integer_type(bits), false);
        const burin_llvm_value placed = shift(w, BURIN_LLVM_SHL, part, i * bits / count);
        whole = i ? burin_llvm_binary(w->llvm, BURIN_LLVM_OR, whole, placed, false) : placed;
    }
    return whole;
}

/* Doubles have operations of their own for this, with which a device needs no 64-bit integers. */
static burin_llvm_value make_double(burin_dxil_writer *w, burin_ref source, uint32_t first,
                                    uint32_t count)
{
    const burin_llvm_value low = join(w, source, first, count / 2, 32);
    return burin_dxil_call(w, BURIN_DX_MAKE_DOUBLE, BURIN_LLVM_F64, low,
                           join(w, source, first + count / 2, count / 2, 32));
}

static void write_narrowing_bitcast(burin_dxil_writer *w, burin_ref inst, burin_llvm_type from,
                                    burin_llvm_type to)
{
    const unsigned bits = burin_llvm_bits(to);
    const uint32_t parts = length_of(w, inst) / length_of(w, burin_arg(w->m, inst, 0));
    burin_llvm_value whole = 0;
    for (uint32_t i = 0; i < length_of(w, inst); i++) {
        const burin_llvm_value source = burin_dxil_arg(w, inst, 0, i / parts);
        const unsigned start = i % parts * bits;
        whole = start ? whole : 0;
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        if (!whole)
            whole = from == BURIN_LLVM_F64 ? burin_dxil_call(w, BURIN_DX_SPLIT_DOUBLE, from, source)
                                           : bits_of(w, source);
        const burin_llvm_value lowered =
            from == BURIN_LLVM_F64
                ? shift(w, BURIN_LLVM_LSHR, burin_llvm_extract(w->llvm, whole, start / 32),
                        start % 32)
                : shift(w, BURIN_LLVM_LSHR, whole, start);
        burin_dxil_set(
            w, inst, i,
            burin_dxil_bitcast(w, burin_dxil_resize(w, lowered, integer_type(bits), false), to));
    }
}

static void write_bitcast(burin_dxil_writer *w, burin_ref inst)
{
    const burin_ref source = burin_arg(w->m, inst, 0);
    const burin_llvm_type from = burin_dxil_type_of(w, source);
    const burin_llvm_type to = burin_dxil_type_of(w, inst);
    if (burin_failed(w->m))
        return;
    const uint32_t parts = length_of(w, source) / length_of(w, inst);
    if (!parts) {
        write_narrowing_bitcast(w, inst, from, to);
        return;
    }
    for (uint32_t i = 0; i < length_of(w, inst); i++) {
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        const burin_llvm_value whole = parts == 1 ? burin_dxil_get(w, source, i)
                                       : to == BURIN_LLVM_F64
                                           ? make_double(w, source, i * parts, parts)
                                           : join(w, source, i * parts, parts, burin_llvm_bits(to));
        burin_dxil_set(w, inst, i, burin_dxil_bitcast(w, whole, to));
    }
}

bool burin_dxil_write_move(burin_dxil_writer *w, burin_ref inst)
{
    const burin_ref *args = burin_args(w->m, inst);
    switch (burin_op_of(w->m, inst)) {
    case BURIN_OP_COPY:
    case BURIN_OP_COPY_LOGICAL:
    case BURIN_OP_EXPECT_KHR:
        copy(w, inst, 0, args[0], 0, length_of(w, inst));
        return true;
    case BURIN_OP_CONSTRUCT:
        write_construct(w, inst);
        return true;
    case BURIN_OP_EXTRACT:
        write_extract(w, inst);
        return true;
    case BURIN_OP_INSERT:
        copy(w, inst, 0, args[1], 0, length_of(w, inst));
        copy(w, inst, start_of_part(w, inst, inst, 2), args[0], 0, length_of(w, args[0]));
        return true;
    case BURIN_OP_SHUFFLE:
        write_shuffle(w, inst);
        return true;
    case BURIN_OP_SELECT:
        write_select(w, inst);
        return true;
    case BURIN_OP_EXTRACT_DYNAMIC:
        write_extract_dynamic(w, inst);
        return true;
    case BURIN_OP_INSERT_DYNAMIC:
        write_insert_dynamic(w, inst);
        return true;
    case BURIN_OP_BITCAST:
    case BURIN_OP_PACK_DOUBLE2X32:
    case BURIN_OP_UNPACK_DOUBLE2X32:
        write_bitcast(w, inst);
        return true;
    case BURIN_OP_ASSUME_TRUE_KHR:
        return true;
    default:
        return false;
    }
}
