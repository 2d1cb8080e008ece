/* Prints types and constants where they are used. A large one has a definition instead, which
 * bounds the recursion here and keeps the text linear in the size of the module. */
#include "formats/text/printer.h"

#include <string.h>

/* In types, constants and operands: enough for the largest matrix. */
enum { MAX_IN_PLACE = 24 };

static bool can_be_spelled(const burin_module *m, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    return (inst->flags & BURIN_INTERNED) && !inst->name && !inst->location &&
           !burin_has_attributes(m, ref) &&
           (burin_is(m, ref, BURIN_IS_TYPE) || burin_is_literal_op((burin_op)inst->op));
}

/* What is left of `room` after writing it in place; negative if it does not fit. */
static int room_after(const burin_module *m, burin_ref ref, int room)
{
    room--;
    if (room < 0 || !burin_is_ref(ref) || !can_be_spelled(m, ref) || burin_is_short_type(m, ref))
        return room;
    if (burin_type_of(m, ref) && !burin_is_short_type(m, burin_type_of(m, ref)))
        room = room_after(m, burin_type_of(m, ref), room);
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && room >= 0; i++)
        room = room_after(m, burin_arg(m, ref, i), room);
    return room;
}

bool burin_is_written_in_place(const burin_module *m, burin_ref ref)
{
    return can_be_spelled(m, ref) && room_after(m, ref, MAX_IN_PLACE) >= 0;
}

static void print_short_type(burin_printer *out, burin_ref type)
{
    burin_type_info info = burin_info(out->m, type);
    burin_put(out, burin_scalar_spelling_of(out->m, type)->word);
    const uint8_t sizes[] = {info.rows, info.columns};
    for (size_t i = 0; i < sizeof sizes && sizes[i] > 1; i++) {
        const char size[] = {'x', (char)('0' + sizes[i])};
        burin_put_bytes(out, size, sizeof size);
    }
}

void burin_spell_out_type(burin_printer *out, burin_ref type)
{
    const burin_module *m = out->m;
    if (burin_is_short_type(m, type)) {
        print_short_type(out, type);
        return;
    }
    const burin_op_row *row = &burin_op_table[burin_op_of(m, type)];
    bool is_pointer = burin_op_of(m, type) == BURIN_OP_TYPE_POINTER;
    burin_put(out, is_pointer ? "ptr" : row->name + strlen(BURIN_TYPE_PREFIX));
    if (!*row->shape)
        return;
    uint32_t first = is_pointer && burin_literal_arg(m, type, 0) == BURIN_STORAGE_CLASS_FUNCTION;
    burin_put(out, "<");
    burin_print_operands(out, type, first, row->shape + first, 0);
    burin_put(out, ">");
}

void burin_print_type(burin_printer *out, burin_ref type)
{
    if (burin_is_short_type(out->m, type))
        print_short_type(out, type);
    else if (burin_is_written_in_place(out->m, type))
        burin_spell_out_type(out, type);
    else
        burin_put_name(out, type);
}

void burin_print_typed_name(burin_printer *out, burin_ref value)
{
    burin_put_name(out, value);
    burin_put(out, ": ");
    burin_print_type(out, burin_type_of(out->m, value));
}

static bool write_decimal(const burin_module *m, burin_ref constant, char *text)
{
    const burin_scalar_spelling *row = burin_scalar_spelling_of(m, burin_type_of(m, constant));
    return row && burin_write_decimal(row->format, burin_const_bits(m, constant), text);
}

void burin_print_scalar(burin_printer *out, burin_ref constant)
{
    burin_type_info info = burin_value_info(out->m, constant);
    uint64_t bits = burin_const_bits(out->m, constant);
    char decimal[BURIN_DECIMAL_SIZE];
    if (info.kind == BURIN_CLASS_BOOL) {
        burin_put(out, bits ? "true" : "false");
    } else if (info.kind == BURIN_CLASS_SINT && bits >> (info.bits - 1)) {
        burin_put(out, "-");
        burin_put_number(out, (0 - bits) & UINT64_MAX >> (64 - info.bits));
    } else if (burin_is_integer(info)) {
        burin_put_number(out, bits);
    } else if (write_decimal(out->m, constant, decimal)) {
        burin_put(out, decimal);
    } else {
        burin_put_hexadecimal(out, bits, info.bits);
    }
}

/* The scalar that the constant is, or that every component of it is; or 0. */
static burin_ref only_scalar(const burin_module *m, burin_ref constant)
{
    if (burin_op_of(m, constant) == BURIN_OP_CONST)
        return constant;
    if (burin_op_of(m, constant) != BURIN_OP_CONST_COMPOSITE ||
        !burin_is_vector(burin_value_info(m, constant)))
        return 0;
    burin_ref component_index = burin_arg(m, constant, 0);
    for (uint32_t i = 1; i < burin_arg_count(m, constant); i++)
        if (burin_arg(m, constant, i) != component_index)
            return 0;
    return burin_op_of(m, component_index) == BURIN_OP_CONST && can_be_spelled(m, component_index)
               ? component_index
               : 0;
}

static bool is_scalar_of(const burin_module *m, burin_ref constant, burin_class kind, unsigned bits)
{
    return burin_op_of(m, constant) == BURIN_OP_CONST &&
           burin_inferred_is(m, burin_inferred_scalar(kind, bits), burin_type_of(m, constant));
}

/* Would it be read with the right type where none is inferred? */
static bool has_default_type(const burin_module *m, burin_ref constant)
{
    char decimal[BURIN_DECIMAL_SIZE];
    return is_scalar_of(m, constant, BURIN_CLASS_BOOL, 1) ||
           is_scalar_of(m, constant, BURIN_CLASS_SINT, 32) ||
           (is_scalar_of(m, constant, BURIN_CLASS_FLOAT, 32) &&
            write_decimal(m, constant, decimal));
}

static void print_constant(burin_printer *out, burin_ref constant, burin_inferred inferred)
{
    const burin_module *m = out->m;
    burin_ref type = burin_type_of(m, constant);
    burin_ref scalar = only_scalar(m, constant);
    bool has_members = !scalar && burin_op_of(m, constant) == BURIN_OP_CONST_COMPOSITE;
    bool is_understood = inferred.form == BURIN_INFERRED_NOTHING
                             ? has_default_type(m, constant)
                             : burin_inferred_is(m, inferred, type);
    bool has_suffix = !is_understood && is_scalar_of(m, constant, BURIN_CLASS_UINT, 32);
    if (!is_understood && !has_suffix) {
        burin_print_type(out, type);
        burin_put(out, has_members ? "" : " ");
    }
    if (scalar) {
        burin_print_scalar(out, scalar);
        burin_put(out, has_suffix ? "u" : "");
    } else if (has_members) {
        burin_put(out, "(");
        burin_print_operands(out, constant, 0, "v*", type);
        burin_put(out, ")");
    } else {
        burin_put(out, burin_is_undef(m, constant) ? "undef" : "null");
    }
}

void burin_print_value(burin_printer *out, burin_ref value, burin_inferred inferred)
{
    if (burin_is(out->m, value, BURIN_IS_TYPE))
        burin_print_type(out, value);
    else if (burin_is_written_in_place(out->m, value))
        print_constant(out, value, inferred);
    else
        burin_put_name(out, value);
}
