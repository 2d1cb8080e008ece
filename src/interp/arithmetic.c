/* Executes the arithmetic that gen/arithmetic.txt defines, one lane at a time, under the module's
 * float controls. This is the general path, for the lanes that no kernel takes. */
#include "interp/alu.h"
#include "interp/memory.h"

#include <math.h>
#include <string.h>

enum { MAX_RELAXED = 1 << 14, ROUND_TO_EVEN = 0, ROUND_TO_ZERO = 1 };

static void flush(const burin_alu *s, burin_value *value, burin_scalar scalar)
{
    if (burin_is_float_scalar(scalar) &&
        (s->x->m->float_modes.flush_denormals & value->format.bits))
        burin_for_components(row, column, value) value->components[column][row] =
            burin_flushed(value->format, value->components[column][row]);
}

static bool exceeds_half(const burin_value *value, burin_scalar scalar)
{
    bool is_unsigned = burin_scalar_class(scalar) == BURIN_CLASS_UINT;
    double max = burin_is_float_scalar(scalar) ? MAX_RELAXED : is_unsigned ? UINT16_MAX : INT16_MAX;
    burin_for_components(row, column,
                         value) if (fabs(burin_to_real(scalar, value->components[column][row])) >
                                    max) return true;
    return false;
}

/* Relaxed precision has only the range of 16 bits. */
static bool leaves_relaxed_range(const burin_alu *s)
{
    if (!burin_is_relaxed(s->x, s->f))
        return false;
    for (unsigned i = 0; i < s->operand_count; i++)
        if (exceeds_half(&s->operands[i], s->scalars[i]))
            return true;
    return exceeds_half(s->results, s->result_scalars[0]);
}

static void compute_lane(burin_alu *s, burin_cell *out)
{
    uint64_t any_unknown = 0;
    for (unsigned i = 0; i < s->operand_count; i++) {
        burin_value *operand = &s->operands[i];
        const burin_cell *cell = s->cells[i];
        burin_for_components(row, column, operand)
        {
            operand->components[column][row] = cell->bits;
            any_unknown |= cell++->unknown;
        }
    }
    bool flushes = s->x->m->float_modes.flush_denormals && !burin_moved_operands(s->op);
    for (unsigned i = 0; flushes && i < s->operand_count; i++)
        flush(s, &s->operands[i], s->scalars[i]);
    burin_eval_status outcome = burin_evaluate(s->op, s->operands, s->results, s->rounding);
    if (s->x->run_options->jitter && s->is_free && !burin_moved_operands(s->op))
        burin_add_errors(s, outcome);
    if (leaves_relaxed_range(s))
        outcome.undefined = UINT16_MAX;
    if (flushes)
        flush(s, s->results, s->result_scalars[0]);

    uint32_t size = 0;
    for (unsigned i = 0; i < s->result_count; i++)
        burin_for_components(row, column, &s->results[i])
        {
            unsigned component = 1U << (column * BURIN_MAX_ROWS + row);
            uint64_t bits = s->results[i].components[column][row];
            out[size].bits = bits;
            out[size].unknown =
                outcome.undefined & component
                    ? UINT64_MAX
                    : burin_unspecified_bits(s, outcome, outcome.unspecified & component, i, size,
                                             bits);
            size++;
        }
    if (any_unknown)
        burin_propagate_unknown(s, out, size);
}

/* A packed field is as defined as its own component, whatever its neighbours are. */
static void pack_fields_apart(burin_alu *s, burin_cell *out)
{
    const burin_cell *given = s->cells[0];
    const unsigned count = s->operands[0].rows;
    *out = burin_known(0);
    for (unsigned k = 0; k < count; k++) {
        const uint64_t field = burin_truncate_bits(UINT64_MAX, 32 / count) << 32 / count * k;
        const burin_cell alike[BURIN_MAX_ROWS] = {given[k], given[k], given[k], given[k]};
        burin_cell word = BURIN_UNDEFINED;
        s->cells[0] = alike;
        compute_lane(s, &word);
        out->bits |= word.bits & field;
        out->unknown |= word.unknown & field;
    }
    s->cells[0] = given;
}

static void shape(burin_value *value, burin_scalar *scalar, const burin_repr *repr)
{
    value->format = repr->format;
    value->rows = repr->rows;
    value->columns = repr->columns;
    *scalar = repr->scalar;
}

static uint32_t rounding_mode_of(const burin_machine *x, const burin_fact *f, uint32_t otherwise)
{
    return burin_get_decoration(x->m, f->ref, BURIN_DECORATION_FP_ROUNDING_MODE, otherwise);
}

/* Prepares `s` for an instruction. The formats and sizes of its results must be set. */
static void begin(burin_alu *s, burin_machine *x, const burin_fact *f, burin_op op)
{
    bool truncates = x->m->float_modes.round_to_zero & s->results->format.bits;
    s->x = x;
    s->f = f;
    s->op = op;
    s->is_free = !burin_has_flag(x->m, f->ref, BURIN_EXACT) || x->run_options->ignores_exact;
    s->operand_count = burin_operand_count(op);
    s->rounding = rounding_mode_of(x, f, truncates ? ROUND_TO_ZERO : ROUND_TO_EVEN) == ROUND_TO_ZERO
                      ? BURIN_TOWARD_ZERO
                      : BURIN_TO_NEAREST_EVEN;
}

burin_cell burin_combine(burin_machine *x, const burin_fact *f, burin_op op, const burin_repr *repr,
                         burin_cell a, burin_cell b)
{
    burin_alu s;
    burin_cell result = BURIN_UNDEFINED;
    burin_repr scalar = {.scalar = repr->scalar, .format = repr->format, .rows = 1, .columns = 1};
    if (!repr->scalar ||
        (*burin_op_table[op].signature == 'f') != burin_is_float_scalar(repr->scalar))
        return result;
    s.result_count = 1;
    shape(s.results, s.result_scalars, &scalar);
    begin(&s, x, f, op);
    for (unsigned i = 0; i < 2; i++) {
        shape(&s.operands[i], &s.scalars[i], &scalar);
        s.cells[i] = i ? &b : &a;
    }
    if (!burin_try_kernel(&s, &result))
        compute_lane(&s, &result);
    return result;
}

/* Loads a lane's operands. Returns true if they equal those of the previous lane. */
static inline bool move_to_lane(burin_alu *s, uint64_t lane, bool has_last)
{
    bool same = has_last;
    for (unsigned i = 0; i < s->operand_count; i++) {
        const burin_fact *operand = burin_operand(s->x, s->f, i);
        const burin_cell *cells = burin_cells(s->x, operand, lane);
        for (uint32_t k = 0; same && k < operand->size; k++)
            same =
                cells[k].bits == s->cells[i][k].bits && cells[k].unknown == s->cells[i][k].unknown;
        s->cells[i] = cells;
    }
    return same;
}

static const burin_repr *result_repr(const burin_machine *x, const burin_fact *f, unsigned index)
{
    return burin_result_count(f->op) > 1 ? burin_member_repr(x, f->repr, index) : f->repr;
}

void burin_prepare_alu(burin_alu *s, burin_machine *x, const burin_fact *f)
{
    s->result_count = burin_result_count(f->op);
    shape(s->results, s->result_scalars, result_repr(x, f, 0));
    if (s->result_count > 1)
        shape(&s->results[1], &s->result_scalars[1], result_repr(x, f, 1));
    begin(s, x, f, f->op);
    for (unsigned i = 0; i < s->operand_count; i++)
        shape(&s->operands[i], &s->scalars[i], burin_operand(x, f, i)->repr);
}

/* The result is copied where a lane's operands repeat those of the lane before. */
void burin_compute_lanes(burin_machine *x, const burin_fact *f, uint64_t lanes, uint64_t doubtful)
{
    burin_alu s;
    const burin_cell *last = NULL;
    const bool packs = burin_category_of(f->op) == BURIN_CATEGORY_PACK_FLOATS;
    burin_prepare_alu(&s, x, f);
    /* These evaluate again to find their undefined bits. */
    if (burin_moved_operands(f->op) || packs)
        lanes |= doubtful;
    burin_for_mask(lane, doubtful & ~lanes) {
        move_to_lane(&s, lane, false);
        burin_propagate_unknown(&s, burin_cells(x, f, lane), f->size);
    }
    burin_for_mask(lane, lanes) {
        burin_cell *out = burin_cells(x, f, lane);
        if (move_to_lane(&s, lane, last != NULL) && last)
            memcpy(out, last, f->size * sizeof *out);
        else
            compute_lane(&s, out);
        if (out->unknown && packs)
            pack_fields_apart(&s, out);
        last = out;
    }
}

static void compute(burin_machine *x, const burin_fact *f)
{
    burin_compute_lanes(x, f, x->subgroup->active, 0);
}

/* modf_store and frexp_store return one result and store the other. */
static void split_and_store(burin_machine *x, const burin_fact *f)
{
    burin_alu s = {0};
    const burin_fact *pointer = burin_operand(x, f, 1);
    s.result_count = 2;
    shape(&s.results[0], &s.result_scalars[0], f->repr);
    shape(&s.results[1], &s.result_scalars[1], pointer->pointee);
    begin(&s, x, f, f->op == BURIN_OP_MODF_STORE ? BURIN_OP_MODF : BURIN_OP_FREXP);
    shape(s.operands, s.scalars, f->repr);
    burin_for_active(lane, x) {
        burin_cell both[2 * BURIN_MAX_ROWS * BURIN_MAX_ROWS];
        move_to_lane(&s, lane, false);
        compute_lane(&s, both);
        memcpy(burin_cells(x, f, lane), both, f->size * sizeof *both);
        burin_write_through(x, f, pointer, lane, both + f->size);
    }
}

static bool suits(const burin_repr *repr, char class)
{
    return repr && repr->scalar && (class != 'f' || repr->format.fraction_bits);
}

/* Checks the types, since the validator does not check the operation inside a spec_op. */
static bool has_numbers(const burin_machine *x, const burin_fact *f)
{
    const char *signature = burin_op_table[f->op].signature;
    unsigned results = burin_result_count(f->op);
    bool fits = f->repr && (results == 1 || (f->repr->members && f->repr->length == results));
    for (unsigned i = 0; fits && i < results; i++)
        fits = suits(result_repr(x, f, i), *signature);
    for (size_t i = 0; fits && i < burin_operand_count(f->op); i++)
        fits = suits(burin_operand(x, f, (uint32_t)i)->repr, signature[4 * (i + 1)]);
    return fits;
}

burin_handler *burin_arithmetic_handler(burin_machine *x, const burin_fact *f)
{
    if (f->op == BURIN_OP_MODF_STORE || f->op == BURIN_OP_FREXP_STORE) {
        const burin_fact *pointer = burin_operand(x, f, 1);
        bool fits = suits(f->repr, 'f') && burin_operand(x, f, 0)->repr == f->repr &&
                    suits(pointer->pointee, f->op == BURIN_OP_MODF_STORE ? 'f' : 'i');
        return fits && burin_plan_access(x, pointer) ? split_and_store : NULL;
    }
    if (!burin_operand_count(f->op) || !has_numbers(x, f))
        return NULL;
    if (rounding_mode_of(x, f, ROUND_TO_EVEN) > ROUND_TO_ZERO ||
        burin_is_decorated(x->m, f->ref,
                           BURIN_DECORATION_SATURATED_TO_LARGEST_FLOAT8_NORMAL_CONVERSION_EXT))
        burin_cannot_execute(x, "a conversion that saturates, or rounds up or down");
    burin_alu s;
    burin_prepare_alu(&s, x, f);
    burin_handler *batched = f->is_constant ? NULL : burin_batch_handler(&s);
    return batched ? batched : compute;
}
