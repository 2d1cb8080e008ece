/* Constant folding. src/ir/arith computes the result; this file decides whether a driver could have
 * produced that same result in every entry point of the module. */
#include "passes/opt/simplify/constant_fold.h"

#include "ir/arith/evaluate.h"
#include "ir/ir.h"

#include <string.h>

/* SPIR-V's FP Encoding operand. */
enum { ENCODING_BFLOAT16 = 0, ENCODING_FLOAT8_E4M3 = 4214, ENCODING_FLOAT8_E5M2 = 4215 };

enum { SLOT_LENGTH = 4, SLOT_WIDTH = 1 }; /* The layout of an operation's signature string. */

static bool same_format(burin_format a, burin_format b)
{
    return a.bits == b.bits && a.fraction_bits == b.fraction_bits;
}

static bool same_size(const burin_value *a, const burin_value *b)
{
    return a->rows == b->rows && a->columns == b->columns;
}

static bool same_type(const burin_value *a, const burin_value *b)
{
    return same_format(a->format, b->format) && same_size(a, b);
}

static burin_format encoded_format(const burin_module *m, burin_ref type)
{
    while (burin_op_of(m, type) != BURIN_OP_TYPE_FLOAT)
        type = burin_arg(m, type, 0);
    switch (burin_literal_arg(m, type, 1)) {
    case ENCODING_BFLOAT16:
        return BURIN_BFLOAT16;
    case ENCODING_FLOAT8_E4M3:
        return BURIN_FLOAT8_E4M3;
    case ENCODING_FLOAT8_E5M2:
        return BURIN_FLOAT8_E5M2;
    default:
        return (burin_format){0};
    }
}

/* Sets the format and size of a value for one slot of a signature. */
static bool describe(const burin_module *m, burin_ref type, const char *slot, burin_value *value)
{
    burin_type_info info = burin_info(m, type);
    value->rows = info.rows;
    value->columns = info.columns ? info.columns : 1;
    switch (info.kind) {
    case BURIN_CLASS_OTHER:
        return false;
    case BURIN_CLASS_FLOAT:
        value->format = burin_ieee_format(info.bits);
        break;
    case BURIN_CLASS_ENCODED_FLOAT:
        /* Slots that share a width might not share an encoding. */
        if (slot[SLOT_WIDTH] == 'w')
            return false;
        value->format = encoded_format(m, type);
        break;
    default:
        value->format = (burin_format){.bits = info.bits};
    }
    return value->format.bits == info.bits;
}

static bool read_column(const burin_module *m, burin_ref constant, unsigned rows, uint64_t *column)
{
    if (rows > 1 && (burin_op_of(m, constant) != BURIN_OP_CONST_COMPOSITE ||
                     burin_arg_count(m, constant) != rows))
        return false;
    for (unsigned row = 0; row < rows; row++) {
        burin_ref scalar = rows > 1 ? burin_arg(m, constant, row) : constant;
        if (burin_op_of(m, scalar) != BURIN_OP_CONST)
            return false;
        column[row] = burin_const_bits(m, scalar);
    }
    return true;
}

static bool read_operand(const burin_module *m, burin_ref constant, const char *slot,
                         burin_value *value)
{
    if (!describe(m, burin_type_of(m, constant), slot, value))
        return false;
    if (value->columns == 1)
        return read_column(m, constant, value->rows, value->components[0]);
    if (burin_op_of(m, constant) != BURIN_OP_CONST_COMPOSITE ||
        burin_arg_count(m, constant) != value->columns)
        return false;
    for (unsigned column = 0; column < value->columns; column++)
        if (!read_column(m, burin_arg(m, constant, column), value->rows, value->components[column]))
            return false;
    return true;
}

static bool describe_results(const burin_module *m, burin_ref type, const char *slot,
                             unsigned count, burin_value *results)
{
    if (count == 1)
        return describe(m, type, slot, results);
    return burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT && burin_arg_count(m, type) == 2 &&
           describe(m, burin_arg(m, type, 0), slot, &results[0]) &&
           describe(m, burin_arg(m, type, 1), slot, &results[1]);
}

static bool can_be_cast(const burin_value *value)
{
    return value->format.bits > 1 && value->columns == 1;
}

/* Checks the types that a signature of "????" leaves unconstrained. */
static bool open_slots_fit(burin_op op, const burin_value *operands, const burin_value *results)
{
    switch (op) {
    case BURIN_OP_BITCAST:
        return can_be_cast(operands) && can_be_cast(results) &&
               operands->format.bits * operands->rows == results->format.bits * results->rows;
    case BURIN_OP_SELECT:
        return same_type(&operands[1], results) && same_type(&operands[2], results) &&
               (operands->rows == 1 || same_size(operands, results));
    case BURIN_OP_FREXP:
        return same_type(operands, results) && same_size(operands, &results[1]) &&
               same_format(results[1].format, (burin_format){.bits = 32});
    default:
        return burin_result_count(op) == 2 && same_type(operands, results) &&
               same_type(operands, &results[1]);
    }
}

/* Some decorations only grant freedoms. Others, such as a rounding mode, change the result. */
static bool decorations_change_result(const burin_module *m, burin_ref inst)
{
    burin_for_decorations(decoration, m, inst) {
        uint32_t kind = burin_decoration_kind(m, decoration);
        if (kind != BURIN_DECORATION_NO_SIGNED_WRAP && kind != BURIN_DECORATION_NO_UNSIGNED_WRAP &&
            kind != BURIN_DECORATION_FP_FAST_MATH_MODE)
            return true;
    }
    return false;
}

static bool is_acceptable(const burin_pass_context *c, burin_ref inst, burin_eval_status outcome)
{
    const burin_module *m = c->m;
    if (outcome.undefined || outcome.unspecified || outcome.made_nan)
        return false;
    if (!outcome.reproducible && burin_is_exact(c, inst))
        return false;
    /* Folding keeps denormals. Where no mode is declared, a driver may keep or flush them. */
    unsigned keepable = c->exact_floats ? m->float_modes.preserve_denormals : ~0U;
    return !(outcome.denormals & (m->float_modes.flush_denormals | ~keepable));
}

/* True if rounding toward zero gives the same result. The modes are the union over all entry
 * points, so another may still round to nearest. */
static bool holds_toward_zero(const burin_pass_context *c, burin_ref inst,
                              const burin_value *operands, const burin_value *results)
{
    const burin_module *m = c->m;
    burin_op op = burin_op_of(m, inst);
    unsigned count = burin_result_count(op);
    burin_value others[BURIN_MAX_RESULTS];
    memcpy(others, results, count * sizeof *results);
    if (!is_acceptable(c, inst, burin_evaluate(op, operands, others, BURIN_TOWARD_ZERO)))
        return false;
    for (unsigned i = 0; i < count; i++)
        for (unsigned column = 0; column < results[i].columns; column++)
            if (memcmp(results[i].components[column], others[i].components[column],
                       results[i].rows * sizeof(uint64_t)) != 0)
                return false;
    return true;
}

static burin_ref make_column(burin_module *m, burin_ref type, unsigned rows, const uint64_t *column)
{
    if (rows == 1)
        return burin_const(m, type, column[0]);
    burin_ref scalars[BURIN_MAX_ROWS];
    for (unsigned row = 0; row < rows; row++)
        scalars[row] = burin_const(m, burin_arg(m, type, 0), column[row]);
    return burin_const_composite(m, type, scalars, rows);
}

static burin_ref make_value(burin_module *m, burin_ref type, const burin_value *value)
{
    if (value->columns == 1)
        return make_column(m, type, value->rows, value->components[0]);
    burin_ref columns[BURIN_MAX_ROWS];
    for (unsigned i = 0; i < value->columns; i++)
        columns[i] = make_column(m, burin_arg(m, type, 0), value->rows, value->components[i]);
    return burin_const_composite(m, type, columns, value->columns);
}

static burin_ref make_struct(burin_module *m, burin_ref type, const burin_value *results)
{
    burin_ref members[BURIN_MAX_RESULTS];
    for (unsigned i = 0; i < BURIN_MAX_RESULTS; i++)
        members[i] = make_value(m, burin_arg(m, type, i), &results[i]);
    return burin_const_composite(m, type, members, BURIN_MAX_RESULTS);
}

static burin_ref fold(burin_pass_context *c, burin_ref inst)
{
    burin_module *m = c->m;
    burin_op op = burin_op_of(m, inst);
    burin_ref type = burin_type_of(m, inst);
    const char *signature = burin_op_table[op].signature;
    unsigned operand_count = burin_operand_count(op);
    unsigned result_count = burin_result_count(op);
    if (!operand_count || burin_is_storage_only(m, type) || decorations_change_result(m, inst))
        return 0;

    burin_value operands[BURIN_MAX_OPERANDS] = {0};
    burin_value results[BURIN_MAX_RESULTS] = {0};
    const char *slot = signature;
    for (unsigned i = 0; i < operand_count; i++) {
        slot += SLOT_LENGTH;
        if (!read_operand(m, burin_arg(m, inst, i), slot, &operands[i]))
            return 0;
    }
    if (!describe_results(m, type, signature, result_count, results) ||
        (signature[0] == '?' && !open_slots_fit(op, operands, results)))
        return 0;

    burin_eval_status outcome = burin_evaluate(op, operands, results, BURIN_TO_NEAREST_EVEN);
    if (!is_acceptable(c, inst, outcome))
        return 0;
    /* Drivers differ on whether a narrowing follows the mode of its operand or of its result. */
    unsigned formats = outcome.rounded ? outcome.rounded | burin_format_set(operands->format) : 0;
    if ((formats & m->float_modes.round_to_zero) && !holds_toward_zero(c, inst, operands, results))
        return 0;

    burin_ref constant =
        result_count == 1 ? make_value(m, type, results) : make_struct(m, type, results);
    return burin_failed(m) ? 0 : constant;
}

burin_ref burin_fold_constant(burin_pass_context *c, burin_ref inst)
{
    burin_module *m = c->m;
    burin_for_args(arg, m, inst)
        if (burin_op_of(m, *arg) != BURIN_OP_CONST &&
            burin_op_of(m, *arg) != BURIN_OP_CONST_COMPOSITE)
            return 0;
    return fold(c, inst);
}
