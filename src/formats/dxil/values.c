/* The rows of scalars that stand for the IR's values, and the LLVM types of those. */
#include "formats/dxil/code.h"

#include <string.h>

/* Larger aggregates are in memory by now, or have been split. */
enum { MAX_ROW_LENGTH = 1 << 12, MAX_NUMBERS = 32 };

burin_llvm_type burin_dxil_type(burin_dxil_writer *w, burin_ref type)
{
    const burin_type_info info = burin_info(w->m, type);
    if (info.kind == BURIN_CLASS_BOOL)
        return BURIN_LLVM_I1;
    if (info.bits >= 16 && (info.kind == BURIN_CLASS_FLOAT || burin_is_integer(info)))
        return (info.kind == BURIN_CLASS_FLOAT ? BURIN_LLVM_F16 : BURIN_LLVM_I16) + info.bits / 32U;
    burin_dxil_refuse(w, "Direct3D has no values of its type");
    return BURIN_LLVM_I32;
}

/* The length of an aggregate is kept in `w->rows`, where a type has no other use for its entry. */
uint32_t burin_dxil_row_length(burin_dxil_writer *w, burin_ref type)
{
    const burin_module *m = w->m;
    const burin_type_info info = burin_info(m, type);
    if (info.rows)
        return info.rows * (info.columns ? info.columns : 1U);
    if (!burin_is_aggregate(m, type) && burin_op_of(m, type) != BURIN_OP_TYPE_VECTOR)
        return burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE ? 2 : 1;
    if (w->rows[type])
        return w->rows[type] - 1;
    const bool is_struct = burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT;
    const uint32_t count = burin_member_count(m, type);
    uint64_t length = 0;
    for (uint32_t i = 0; i < (is_struct ? count : 1); i++)
        length += (uint64_t)burin_dxil_row_length(w, burin_member_type(m, type, i)) *
                  (is_struct ? 1 : count);
    if (length > MAX_ROW_LENGTH) {
        burin_dxil_refuse(w, "its value is too large to be held outside memory");
        length = 0;
    }
    w->rows[type] = (uint32_t)length + 1;
    return (uint32_t)length;
}

static inline bool add_row(burin_dxil_writer *w, burin_ref value)
{
    const burin_ref type = burin_type_of(w->m, value);
    const uint32_t length =
        burin_is_scalar(burin_info(w->m, type)) ? 1 : burin_dxil_row_length(w, type);
    if (burin_failed(w->m) || !burin_reserve(w->m->scratch, w->scalars, length))
        return false;
    w->rows[value] = w->scalars.count;
    if (length == 1)
        w->scalars.items[w->scalars.count] = 0;
    else
        memset(w->scalars.items + w->scalars.count, 0, length * sizeof *w->scalars.items);
    w->scalars.count += length;
    return true;
}

/* Stores the scalars of a constant, or zeros of `type` if that is 0. Returns where they end. */
static burin_llvm_value *spell_constant(burin_dxil_writer *w, burin_ref type, burin_ref constant,
                                        burin_llvm_value *scalars)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, constant);
    const uint32_t count = burin_member_count(m, type);
    if (burin_is(m, constant, BURIN_IS_SPECIALIZABLE))
        burin_dxil_refuse(w, "DXIL has no specialisation constants");
    if (!burin_dxil_row_length(w, type))
        return scalars;
    if (!count) {
        *scalars = burin_llvm_constant(w->llvm, burin_dxil_type(w, type),
                                       op == BURIN_OP_CONST ? burin_const_bits(m, constant) : 0);
        return scalars + 1;
    }
    for (uint32_t i = 0; i < count; i++)
        scalars =
            spell_constant(w, burin_member_type(m, type, i),
                           op == BURIN_OP_CONST_COMPOSITE ? burin_arg(m, constant, i) : 0, scalars);
    return scalars;
}

burin_llvm_value burin_dxil_get(burin_dxil_writer *w, burin_ref value, uint32_t index)
{
    if (BURIN_RARELY(!w->rows[value])) {
        if (!burin_has_flag(w->m, value, BURIN_GLOBAL) || !add_row(w, value))
            return 0;
        spell_constant(w, burin_type_of(w->m, value), value, w->scalars.items + w->rows[value]);
    }
    assert(burin_failed(w->m) || index < burin_dxil_row_length(w, burin_type_of(w->m, value)));
    return burin_failed(w->m) ? 0 : w->scalars.items[w->rows[value] + index];
}

burin_llvm_value burin_dxil_zero(burin_dxil_writer *w, burin_ref type, uint32_t index)
{
    const burin_module *m = w->m;
    while (burin_is_aggregate(m, type) && !burin_failed(m)) {
        uint32_t member = 0;
        while (index >= burin_dxil_row_length(w, burin_member_type(m, type, member)))
            index -= burin_dxil_row_length(w, burin_member_type(m, type, member++));
        type = burin_member_type(m, type, member);
    }
    return burin_llvm_constant(w->llvm, burin_dxil_type(w, type), 0);
}

void burin_dxil_set(burin_dxil_writer *w, burin_ref inst, uint32_t index, burin_llvm_value scalar)
{
    if (burin_failed(w->m) || (!w->rows[inst] && !add_row(w, inst)))
        return;
    assert(index < burin_dxil_row_length(w, burin_type_of(w->m, inst)));
    w->scalars.items[w->rows[inst] + index] = scalar;
}

burin_llvm_value burin_dxil_add(burin_dxil_writer *w, burin_llvm_value value, uint32_t number)
{
    const burin_llvm_type type = burin_llvm_type_of(w->llvm, value);
    uint64_t known = 0;
    if (!number)
        return value;
    if (burin_llvm_known(w->llvm, value, &known))
        return burin_llvm_constant(w->llvm, type, known + number);
    return burin_llvm_binary(w->llvm, BURIN_LLVM_ADD, value,
                             burin_llvm_constant(w->llvm, type, number), false);
}

burin_llvm_value burin_dxil_resize(burin_dxil_writer *w, burin_llvm_value value,
                                   burin_llvm_type type, bool is_signed)
{
    const unsigned bits = burin_llvm_bits(burin_llvm_type_of(w->llvm, value));
    uint64_t known = 0;
    if (burin_llvm_known(w->llvm, value, &known)) {
        const uint64_t sign = (uint64_t)is_signed << ((bits - 1) % 64);
        return burin_llvm_constant(w->llvm, type, (known ^ sign) - sign);
    }
    const burin_llvm_cast_op extension = is_signed ? BURIN_LLVM_SEXT : BURIN_LLVM_ZEXT;
    return burin_llvm_cast(w->llvm, burin_llvm_bits(type) < bits ? BURIN_LLVM_TRUNC : extension,
                           value, type);
}

burin_llvm_value burin_dxil_bitcast(burin_dxil_writer *w, burin_llvm_value value,
                                    burin_llvm_type type)
{
    uint64_t known = 0;
    return burin_llvm_known(w->llvm, value, &known)
               ? burin_llvm_constant(w->llvm, type, known)
               : burin_llvm_cast(w->llvm, BURIN_LLVM_BITCAST, value, type);
}

bool burin_dxil_may_merge(burin_dxil_writer *w, burin_llvm_value scalar)
{
    if (scalar && burin_llvm_type_of(w->llvm, scalar) < BURIN_LLVM_BASIC_TYPES)
        return true;
    burin_dxil_refuse(w,
                      "Direct3D cannot choose between resources, but only index an array of them");
    return false;
}

burin_llvm_metadata burin_dxil_number(burin_dxil_writer *w, uint32_t number)
{
    return burin_llvm_wrap(w->llvm, burin_dxil_i32(w, number));
}

burin_llvm_metadata burin_dxil_numbers(burin_dxil_writer *w, const uint32_t *numbers,
                                       uint32_t count)
{
    burin_llvm_metadata few[MAX_NUMBERS];
    burin_llvm_metadata *items =
        count <= MAX_NUMBERS ? few : burin_arena_allocate(w->m->scratch, count, sizeof *items);
    for (uint32_t i = 0; items && i < count; i++)
        items[i] = burin_dxil_number(w, numbers[i]);
    return items ? burin_llvm_node(w->llvm, items, count) : 0;
}
