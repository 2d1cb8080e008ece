#include "straight_line.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

burin_module *parse(burin_context *context, const char *format, ...)
{
    static char text[1 << 15];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof text ||
        burin_load_text(context, text, (size_t)length) != BURIN_OK)
        return NULL;
    return burin_module_of(context);
}

static burin_value filled(const burin_module *m, burin_ref ref, uint64_t bits)
{
    const burin_type_info info = burin_value_info(m, ref);
    burin_value value = {.format = {.bits = info.bits}, .rows = info.rows, .columns = 1};
    if (info.kind == BURIN_CLASS_FLOAT)
        value.format = burin_ieee_format(info.bits);
    for (unsigned i = 0; i < info.rows; i++)
        value.components[0][i] = burin_truncate_bits(bits, info.bits);
    return value;
}

static burin_value value_of(const burin_module *m, const run *so_far, burin_ref ref)
{
    if (!burin_is(m, ref, BURIN_IS_CONSTANT))
        return so_far->values[ref];
    burin_value value = filled(m, ref, burin_const_bits(m, ref));
    for (unsigned i = 0; value.rows > 1 && i < value.rows; i++)
        value.components[0][i] = burin_const_bits(m, burin_arg(m, ref, i));
    return value;
}

static void run_instruction(const burin_module *m, burin_ref ref, uint64_t junk, run *result)
{
    burin_value operands[BURIN_MAX_OPERANDS];
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        operands[i] = value_of(m, result, burin_arg(m, ref, i));
    result->values[ref] = filled(m, ref, 0);
    const burin_eval_status outcome =
        burin_evaluate(burin_op_of(m, ref), operands, &result->values[ref], BURIN_TO_NEAREST_EVEN);
    if (outcome.undefined)
        result->values[ref] = filled(m, ref, junk);
}

void run_function(const burin_module *m, const uint64_t *arguments, uint64_t junk, run *result)
{
    if (m->count > MAX_RECORDS)
        abort();
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (op == BURIN_OP_PARAM)
                result->values[ref] = filled(m, ref, *arguments++);
            else if (op == BURIN_OP_RETURN)
                result->returned = burin_arg(m, ref, 0);
            else if (burin_operand_count(op))
                run_instruction(m, ref, junk, result);
        }
}
