#include "analysis/defaults.h"

#include "ir/constants.h"
#include "ir/types.h"

static const burin_value unknown;

static bool pick(burin_defaults *d, burin_ref vector, uint32_t index, uint64_t *bits)
{
    const burin_value *whole = burin_default_value(d, vector);
    if (!whole || index >= whole->rows)
        return false;
    *bits = whole->components[0][index];
    return true;
}

static bool is_composite(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_CONST_COMPOSITE ||
           burin_op_of(m, ref) == BURIN_OP_SPEC_COMPOSITE;
}

static bool extract(burin_defaults *d, burin_ref ref, burin_value *value)
{
    const burin_module *m = d->m;
    burin_ref part = burin_arg(m, ref, 1);
    uint32_t at = 2;
    for (; at < burin_arg_count(m, ref) && is_composite(m, part) &&
           burin_literal_arg(m, ref, at) < burin_arg_count(m, part);
         at++)
        part = burin_arg(m, part, burin_literal_arg(m, ref, at));
    if (at < burin_arg_count(m, ref))
        return pick(d, part, burin_literal_arg(m, ref, at), value->components[0]);
    const burin_value *found = burin_default_value(d, part);
    if (found)
        *value = *found;
    return found;
}

static bool shuffle(burin_defaults *d, burin_ref ref, burin_value *value)
{
    const burin_module *m = d->m;
    const uint32_t first_count = burin_value_info(m, burin_arg(m, ref, 1)).rows;
    for (uint32_t i = 0; i < value->rows && 3 + i < burin_arg_count(m, ref); i++) {
        const uint32_t index = burin_literal_arg(m, ref, 3 + i);
        const bool is_second = index >= first_count;
        if (!pick(d, burin_arg(m, ref, 1 + is_second), index - (is_second ? first_count : 0),
                  &value->components[0][i]))
            return false;
    }
    return true;
}

static bool compute(burin_defaults *d, burin_ref ref, burin_value *value)
{
    const burin_module *m = d->m;
    const burin_op op = (burin_op)burin_literal_arg(m, ref, 0);
    if (op == BURIN_OP_EXTRACT || op == BURIN_OP_SHUFFLE)
        return op == BURIN_OP_EXTRACT ? extract(d, ref, value) : shuffle(d, ref, value);
    const unsigned count = burin_operand_count(op);
    if (!count || count + 1 != burin_arg_count(m, ref) || burin_result_count(op) != 1)
        return false;
    burin_value operands[BURIN_MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        const burin_value *operand = burin_default_value(d, burin_arg(m, ref, 1 + i));
        if (!operand)
            return false;
        operands[i] = *operand;
    }
    return !burin_evaluate(op, operands, value, BURIN_TO_NEAREST_EVEN).undefined;
}

static bool work_out(burin_defaults *d, burin_ref ref, burin_value *value)
{
    const burin_module *m = d->m;
    const burin_type_info info = burin_value_info(m, ref);
    if ((!burin_is_integer(info) && info.kind != BURIN_CLASS_BOOL) || info.columns)
        return false;
    *value = (burin_value){.format = {info.bits, 0}, .rows = info.rows, .columns = 1};
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_CONST || op == BURIN_OP_SPEC_CONST) {
        value->components[0][0] = burin_const_bits(m, ref);
        return true;
    }
    if (!is_composite(m, ref) || burin_arg_count(m, ref) != info.rows)
        return op == BURIN_OP_SPEC_OP && compute(d, ref, value);
    for (uint32_t i = 0; i < info.rows; i++)
        if (!pick(d, burin_arg(m, ref, i), 0, &value->components[0][i]))
            return false;
    return true;
}

const burin_value *burin_default_value(burin_defaults *defaults, burin_ref constant)
{
    enum { MAX_DEPTH = 128 };
    const burin_module *m = defaults->m;
    if (!defaults->known)
        defaults->known =
            (const burin_value **)burin_arena_zeroed(m->scratch, m->count, sizeof(burin_value *));
    if (!defaults->known || defaults->depth == MAX_DEPTH)
        return NULL;
    if (!defaults->known[constant]) {
        burin_value *value = burin_arena_allocate(m->scratch, 1, sizeof *value);
        defaults->depth++;
        const bool is_known = value && work_out(defaults, constant, value);
        defaults->depth--;
        defaults->known[constant] = is_known ? value : &unknown;
    }
    return defaults->known[constant] == &unknown ? NULL : defaults->known[constant];
}
