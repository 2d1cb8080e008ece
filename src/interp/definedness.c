/* Works out which bits of an arithmetic result are undefined: those that depend on undefined
 * operands, and those that a driver may choose. */
#include "interp/alu.h"

unsigned burin_moved_operands(burin_op op)
{
    switch (op) {
    case BURIN_OP_BITFIELD_INSERT:
    case BURIN_OP_INSERT_DYNAMIC:
        return 2;
    case BURIN_OP_BITCAST:
    case BURIN_OP_TRANSPOSE:
    case BURIN_OP_EXTRACT_DYNAMIC:
    case BURIN_OP_U2U:
    case BURIN_OP_S2S:
    case BURIN_OP_SHL:
    case BURIN_OP_USHR:
    case BURIN_OP_SSHR:
    case BURIN_OP_BITFIELD_UEXTRACT:
    case BURIN_OP_BITFIELD_SEXTRACT:
    case BURIN_OP_BIT_REVERSE:
        return 1;
    default:
        return 0;
    }
}

/* Returns how many cells of an operand affect one cell of the result, and sets `*first` to them. */
static uint32_t cells_feeding(const burin_alu *s, unsigned operand, uint32_t cell,
                              const burin_cell **first)
{
    const uint32_t size = burin_value_size(&s->operands[operand]);
    const bool lines_up = s->result_count > 1 || burin_op_is(s->op, BURIN_COMPONENTWISE);
    *first = s->cells[operand] + (!lines_up || size == 1 ? 0 : cell < size ? cell : cell % size);
    return lines_up ? 1 : size;
}

/* Is anything undefined, from operand `first` on, that this cell of the result depends on? */
static bool depends_on_undefined(const burin_alu *s, unsigned first, uint32_t cell,
                                 bool *on_either_zero)
{
    for (unsigned i = first; i < s->operand_count; i++) {
        const burin_cell *cells;
        const uint32_t count = cells_feeding(s, i, cell, &cells);
        for (uint32_t k = 0; k < count; k++) {
            if (!cells[k].unknown)
                continue;
            if (!burin_is_definite(s->scalars[i], cells[k]))
                return true;
            *on_either_zero |= burin_is_some_zero(s->scalars[i], cells[k]);
        }
    }
    return false;
}

/* For AND and OR, a bit that one operand decides is defined whatever the other holds. Returns false
 * for other operations. */
static bool propagate_bitwise(const burin_alu *s, uint32_t cell, uint64_t *unknown)
{
    if (s->operand_count != 2 || s->results->format.fraction_bits ||
        cell >= burin_value_size(&s->operands[0]) || cell >= burin_value_size(&s->operands[1]))
        return false;
    burin_cell a = s->cells[0][cell];
    burin_cell b = s->cells[1][cell];
    uint64_t either = burin_truncate_bits(a.unknown | b.unknown, s->results->format.bits);
    switch (s->op) {
    case BURIN_OP_AND:
    case BURIN_OP_IAND:
        *unknown = either & (a.bits | a.unknown) & (b.bits | b.unknown);
        return true;
    case BURIN_OP_OR:
    case BURIN_OP_IOR:
        *unknown = either & (~a.bits | a.unknown) & (~b.bits | b.unknown);
        return true;
    case BURIN_OP_IXOR:
        *unknown = either;
        return true;
    case BURIN_OP_IMUL:
        *unknown = either && (a.bits | a.unknown) && (b.bits | b.unknown) ? UINT64_MAX : 0;
        return true;
    default:
        return false;
    }
}

/* An operation that moves bits moves their masks in the same way. */
void burin_propagate_unknown(burin_alu *s, burin_cell *out, uint32_t size)
{
    unsigned moved = burin_moved_operands(s->op);
    for (unsigned i = 0; i < moved; i++) {
        burin_value *operand = &s->operands[i];
        burin_for_components(row, column, operand) operand->components[column][row] =
            burin_truncate_bits(s->cells[i][column * operand->rows + row].unknown,
                                operand->format.bits);
    }
    if (moved)
        burin_evaluate(s->op, s->operands, s->results, s->rounding);
    uint32_t first_size = burin_value_size(s->results);
    for (uint32_t k = 0; k < size; k++) {
        uint64_t unknown = 0;
        bool on_either_zero = false;
        if (!propagate_bitwise(s, k, &unknown) &&
            depends_on_undefined(s, moved, k, &on_either_zero))
            unknown = UINT64_MAX;
        else if (moved)
            unknown = s->results->components[k / s->results->rows][k % s->results->rows];
        else if (on_either_zero && k < first_size &&
                 burin_is_some_zero(s->result_scalars[0], out[k]))
            unknown = burin_float_negate(s->results->format, 0);
        out[k].unknown |= unknown;
    }
}

typedef struct operand_classes {
    bool zero, special;
} operand_classes;

static operand_classes classify_operands(const burin_alu *s, uint32_t cell)
{
    operand_classes seen = {0};
    for (unsigned i = 0; i < s->operand_count; i++) {
        const burin_cell *cells;
        const uint32_t count = cells_feeding(s, i, cell, &cells);
        for (uint32_t k = 0; burin_is_float_scalar(s->scalars[i]) && k < count; k++) {
            seen.zero |= !burin_float_abs(s->operands[i].format, cells[k].bits);
            seen.special |= burin_is_special(s->operands[i].format, cells[k].bits);
        }
    }
    return seen;
}

bool burin_drops_specials(const burin_alu *s)
{
    const unsigned undef_policy = s->x->run_options->undef_policy;
    return (undef_policy & BURIN_UNDEF_SPECIALS) &&
           (s->is_free || (undef_policy & BURIN_UNDEF_INEXACT)) &&
           !(s->x->m->float_modes.preserve_specials & s->operands[0].format.bits);
}

uint64_t burin_unspecified_bits(const burin_alu *s, burin_eval_status outcome, bool is_choice,
                                unsigned result, uint32_t cell, uint64_t bits)
{
    unsigned undef_policy = s->x->run_options->undef_policy;
    burin_scalar scalar = s->result_scalars[result];
    burin_format format = s->results[result].format;
    if (!undef_policy ||
        (!burin_is_float_scalar(scalar) && !burin_is_float_scalar(s->scalars[0])) ||
        burin_moved_operands(s->op))
        return undef_policy && is_choice ? UINT64_MAX : 0;
    if ((undef_policy & BURIN_UNDEF_INEXACT) && (!outcome.reproducible || outcome.denormals))
        return UINT64_MAX;

    bool is_zero = burin_is_some_zero(scalar, burin_known(bits));
    bool may_drop_specials = burin_drops_specials(s);
    operand_classes seen =
        is_choice || may_drop_specials ? classify_operands(s, cell) : (operand_classes){0};
    if (is_choice && (!is_zero || !seen.zero || seen.special))
        return UINT64_MAX;
    if (may_drop_specials &&
        (seen.special || (burin_is_float_scalar(scalar) && burin_is_special(format, bits))))
        return UINT64_MAX;
    if (is_zero && (is_choice || may_drop_specials))
        return burin_float_negate(format, 0);
    return burin_is_float_scalar(scalar) && burin_float_is_nan(format, bits)
               ? burin_nan_payload(scalar)
               : 0;
}
