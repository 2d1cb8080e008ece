/* Executes the arithmetic that gen/arithmetic.txt defines. This file adds the tracking of undefined
 * bits, the module's float controls, and jitter: the small errors that a run may add on purpose. */
#include "interp/machine.h"

#include "interp/kernels.h"
#include "ir/arith/meaning.h"

#include <math.h>
#include <string.h>

enum { MAX_ULPS = 4, MAX_RELAXED = 1 << 14, ROUND_TO_EVEN = 0, ROUND_TO_ZERO = 1 };

/* The state of one arithmetic instruction, which is reused from lane to lane. */
typedef struct alu_state {
    burin_machine *x;
    const burin_fact *f;
    burin_op op;
    burin_rounding rounding;
    bool is_free; /* It is not exact, so a driver may round it otherwise. */
    unsigned operand_count, result_count;
    burin_scalar scalars[BURIN_MAX_OPERANDS], result_scalars[BURIN_MAX_RESULTS];
    const burin_cell *cells[BURIN_MAX_OPERANDS];
    burin_value operands[BURIN_MAX_OPERANDS], results[BURIN_MAX_RESULTS];
} alu_state;

#define for_components(row, column, value)                                                         \
    for (unsigned column = 0; (column) < (value)->columns; (column)++)                             \
        for (unsigned row = 0; (row) < (value)->rows; (row)++)

static bool is_float(burin_scalar scalar)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_FLOAT;
}

static bool is_special(burin_format format, uint64_t bits)
{
    uint64_t exponent = burin_float_abs(format, UINT64_MAX) >> format.fraction_bits;
    return burin_float_abs(format, bits) >> format.fraction_bits == exponent;
}

static uint64_t flushed(burin_format format, uint64_t bits)
{
    uint64_t magnitude = burin_float_abs(format, bits);
    return magnitude >> format.fraction_bits ? bits : bits ^ magnitude;
}

static void flush(const alu_state *s, burin_value *value, burin_scalar scalar)
{
    if (is_float(scalar) && (s->x->m->float_modes.flush_denormals & value->format.bits))
        for_components(row, column, value)
            value->components[column][row] = flushed(value->format, value->components[column][row]);
}

static bool is_relaxed(const alu_state *s)
{
    return s->x->run_options->relaxes && burin_has_flag(s->x->m, s->f->ref, BURIN_RELAXED);
}

/* Adds jitter to a float. Equal values get the same error, so that uniform values stay uniform. */
static uint64_t perturbed(const alu_state *s, burin_format format, uint64_t bits, uint64_t salt,
                          bool was_rounded)
{
    const burin_run_options *run_options = s->x->run_options;
    uint64_t hash = burin_mix(burin_mix(run_options->jitter << 8 | salt, s->f->ref), bits);
    uint64_t magnitude = burin_float_abs(format, bits);
    if (!magnitude)
        return hash & 1 ? burin_float_negate(format, bits) : bits;
    if (hash & 1 && flushed(format, bits) != bits)
        return flushed(format, bits);
    bool relaxed = format.bits == 32 && is_relaxed(s);
    uint64_t max = relaxed ? 2 << (format.fraction_bits - BURIN_FLOAT16.fraction_bits) : MAX_ULPS;
    max = run_options->has_slight_jitter ? hash >> 62 == 0 : max;
    uint64_t moved = magnitude + (hash >> 8) % (2 * max + 1) - max;
    bool stays = (!was_rounded && !relaxed) || magnitude <= max || is_special(format, bits) ||
                 is_special(format, moved);
    return stays ? bits : bits - magnitude + moved;
}

static void perturb(const alu_state *s, burin_value *value, burin_scalar scalar, unsigned salt,
                    bool was_rounded)
{
    if (is_float(scalar))
        for_components(row, column, value)
            value->components[column][row] =
                perturbed(s, value->format, value->components[column][row],
                          (salt * BURIN_MAX_ROWS + column) * BURIN_MAX_ROWS + row, was_rounded);
}

double burin_jittered(const burin_machine *x, uint64_t salt, double real)
{
    if (!x->run_options->jitter || x->run_options->has_slight_jitter)
        return real;
    uint64_t hash =
        burin_mix(burin_mix(x->run_options->jitter, salt), burin_from_real(BURIN_F32, real));
    return real * (1 + ldexp((double)(hash % (2 * MAX_ULPS + 1)) - MAX_ULPS, -23));
}

/* Has it such low bits set that most sums with it would be rounded? */
static bool has_low_bits(const burin_value *value)
{
    uint64_t any = 0;
    for_components(row, column, value)
        any |= value->components[column][row];
    return burin_truncate_bits(any, value->format.fraction_bits / 2U) != 0;
}

/* A formula may lose to cancellation as much as an error in its operands would, and so may sums
 * once they are regrouped. A quotient may come from a reciprocal, and be rounded where ours is not.
 */
static void add_errors(alu_state *s, burin_eval_status outcome)
{
    bool is_sum = s->op == BURIN_OP_FADD || s->op == BURIN_OP_FSUB;
    bool is_order_dependent =
        !outcome.reproducible ||
        (is_sum && (has_low_bits(&s->operands[0]) || has_low_bits(&s->operands[1])));
    for (unsigned i = 0; is_order_dependent && i < s->operand_count; i++)
        perturb(s, &s->operands[i], s->scalars[i], i + 1, true);
    if (is_order_dependent)
        burin_evaluate(s->op, s->operands, s->results, s->rounding);
    perturb(s, s->results, s->result_scalars[0], 0,
            outcome.rounded || is_order_dependent || s->op == BURIN_OP_FDIV);
}

/* Returns how many leading operands have their bits only moved by the operation, as in a shift. */
static unsigned moved_operands(burin_op op)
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

static uint32_t size_of(const burin_value *value)
{
    return (uint32_t)value->rows * value->columns;
}

/* Does cell `k` of an operand with `size` cells affect that cell of the result? */
static bool feeds(const alu_state *s, uint32_t size, uint32_t k, uint32_t cell)
{
    bool lines_up = s->result_count > 1 || burin_op_table[s->op].properties & BURIN_COMPONENTWISE;
    return !lines_up || k == cell % size;
}

/* Is anything undefined, from operand `first` on, that this cell of the result depends on? */
static bool depends_on_undefined(const alu_state *s, unsigned first, uint32_t cell,
                                 bool *on_either_zero)
{
    for (unsigned i = first; i < s->operand_count; i++) {
        uint32_t size = size_of(&s->operands[i]);
        for (uint32_t k = 0; k < size; k++) {
            burin_cell operand = s->cells[i][k];
            if (!operand.unknown || !feeds(s, size, k, cell))
                continue;
            if (!burin_is_definite(s->scalars[i], operand))
                return true;
            *on_either_zero |= burin_is_some_zero(s->scalars[i], operand);
        }
    }
    return false;
}

/* For AND and OR, a bit that one operand decides is defined whatever the other holds. Returns false
 * for other operations. */
static bool propagate_bitwise(const alu_state *s, uint32_t cell, uint64_t *unknown)
{
    if (s->operand_count != 2 || cell >= size_of(&s->operands[0]) ||
        cell >= size_of(&s->operands[1]))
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

/* Works out the undefined bits of the result. An operation that moves bits moves their masks in the
 * same way. */
static void propagate_unknown(alu_state *s, burin_cell *out, uint32_t size)
{
    unsigned moved = moved_operands(s->op);
    for (unsigned i = 0; i < moved; i++) {
        burin_value *operand = &s->operands[i];
        for_components(row, column, operand)
            operand->components[column][row] = burin_truncate_bits(
                s->cells[i][column * operand->rows + row].unknown, operand->format.bits);
    }
    if (moved)
        burin_evaluate(s->op, s->operands, s->results, s->rounding);
    uint32_t first_size = size_of(s->results);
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

static operand_classes classify_operands(const alu_state *s, uint32_t cell)
{
    operand_classes seen = {0};
    for (unsigned i = 0; i < s->operand_count; i++) {
        uint32_t size = is_float(s->scalars[i]) ? size_of(&s->operands[i]) : 0;
        for (uint32_t k = 0; k < size; k++) {
            if (!feeds(s, size, k, cell))
                continue;
            seen.zero |= !burin_float_abs(s->operands[i].format, s->cells[i][k].bits);
            seen.special |= is_special(s->operands[i].format, s->cells[i][k].bits);
        }
    }
    return seen;
}

static bool drops_specials(const alu_state *s)
{
    const unsigned undef_policy = s->x->run_options->undef_policy;
    return (undef_policy & BURIN_UNDEF_SPECIALS) &&
           (s->is_free || (undef_policy & BURIN_UNDEF_INEXACT)) &&
           !(s->x->m->float_modes.preserve_specials & s->operands[0].format.bits);
}

/* Returns the bits of a result in which a driver, or an optimiser, may differ from the
 * interpreter. */
static uint64_t unspecified_bits(const alu_state *s, burin_eval_status outcome, bool is_choice,
                                 unsigned result, uint32_t cell, uint64_t bits)
{
    unsigned undef_policy = s->x->run_options->undef_policy;
    burin_scalar scalar = s->result_scalars[result];
    burin_format format = s->results[result].format;
    if (!undef_policy || (!is_float(scalar) && !is_float(s->scalars[0])) || moved_operands(s->op))
        return undef_policy && is_choice ? UINT64_MAX : 0;
    if ((undef_policy & BURIN_UNDEF_INEXACT) && (!outcome.reproducible || outcome.denormals))
        return UINT64_MAX;

    bool is_zero = burin_is_some_zero(scalar, burin_known(bits));
    bool may_drop_specials = drops_specials(s);
    operand_classes seen =
        is_choice || may_drop_specials ? classify_operands(s, cell) : (operand_classes){0};
    if (is_choice && (!is_zero || !seen.zero || seen.special))
        return UINT64_MAX;
    if (may_drop_specials && (seen.special || (is_float(scalar) && is_special(format, bits))))
        return UINT64_MAX;
    if (is_zero && (is_choice || may_drop_specials))
        return burin_float_negate(format, 0);
    return is_float(scalar) && burin_float_is_nan(format, bits) ? burin_nan_payload(scalar) : 0;
}

static bool exceeds_half(const burin_value *value, burin_scalar scalar)
{
    bool is_unsigned = burin_scalar_class(scalar) == BURIN_CLASS_UINT;
    double max = is_float(scalar) ? MAX_RELAXED : is_unsigned ? UINT16_MAX : INT16_MAX;
    for_components(row, column, value)
        if (fabs(burin_to_real(scalar, value->components[column][row])) > max)
            return true;
    return false;
}

/* Relaxed precision has only the range of 16 bits. */
static bool leaves_relaxed_range(const alu_state *s)
{
    if (!is_relaxed(s))
        return false;
    for (unsigned i = 0; i < s->operand_count; i++)
        if (exceeds_half(&s->operands[i], s->scalars[i]))
            return true;
    return exceeds_half(s->results, s->result_scalars[0]);
}

static void compute_lane(alu_state *s, burin_cell *out)
{
    uint64_t any_unknown = 0;
    for (unsigned i = 0; i < s->operand_count; i++) {
        burin_value *operand = &s->operands[i];
        const burin_cell *cell = s->cells[i];
        for_components(row, column, operand) {
            operand->components[column][row] = cell->bits;
            any_unknown |= cell++->unknown;
        }
    }
    bool flushes = s->x->m->float_modes.flush_denormals && !moved_operands(s->op);
    for (unsigned i = 0; flushes && i < s->operand_count; i++)
        flush(s, &s->operands[i], s->scalars[i]);
    burin_eval_status outcome = burin_evaluate(s->op, s->operands, s->results, s->rounding);
    if (s->x->run_options->jitter && s->is_free && !moved_operands(s->op))
        add_errors(s, outcome);
    if (leaves_relaxed_range(s))
        outcome.undefined = UINT16_MAX;
    if (flushes)
        flush(s, s->results, s->result_scalars[0]);

    uint32_t size = 0;
    for (unsigned i = 0; i < s->result_count; i++)
        for_components(row, column, &s->results[i]) {
            unsigned component = 1U << (column * BURIN_MAX_ROWS + row);
            uint64_t bits = s->results[i].components[column][row];
            out[size].bits = bits;
            out[size].unknown =
                outcome.undefined & component
                    ? UINT64_MAX
                    : unspecified_bits(s, outcome, outcome.unspecified & component, i, size, bits);
            size++;
        }
    if (any_unknown)
        propagate_unknown(s, out, size);
}

/* A packed field is as defined as its own component, whatever its neighbours are. */
static void pack_fields_apart(alu_state *s, burin_cell *out)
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
static void begin(alu_state *s, burin_machine *x, const burin_fact *f, burin_op op)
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
    alu_state s = {0};
    burin_cell result = BURIN_UNDEFINED;
    burin_repr scalar = {.scalar = repr->scalar, .format = repr->format, .rows = 1, .columns = 1};
    if (!repr->scalar || (*burin_op_table[op].signature == 'f') != is_float(repr->scalar))
        return result;
    s.result_count = 1;
    shape(s.results, s.result_scalars, &scalar);
    begin(&s, x, f, op);
    for (unsigned i = 0; i < 2; i++) {
        shape(&s.operands[i], &s.scalars[i], &scalar);
        s.cells[i] = i ? &b : &a;
    }
    compute_lane(&s, &result);
    return result;
}

/* Loads a lane's operands. Returns true if they equal those of the previous lane. */
static bool move_to_lane(alu_state *s, uint64_t lane, bool has_last)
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

static void prepare(alu_state *s, burin_machine *x, const burin_fact *f)
{
    s->result_count = burin_result_count(f->op);
    shape(s->results, s->result_scalars, result_repr(x, f, 0));
    if (s->result_count > 1)
        shape(&s->results[1], &s->result_scalars[1], result_repr(x, f, 1));
    begin(s, x, f, f->op);
    for (unsigned i = 0; i < s->operand_count; i++)
        shape(&s->operands[i], &s->scalars[i], burin_operand(x, f, i)->repr);
}

static burin_kernel_value kernel_value(const burin_machine *x, const burin_fact *value)
{
    return (burin_kernel_value){burin_cells(x, value, 0), burin_lane_stride(value),
                                value->repr->rows, value->repr->columns};
}

/* Returns the lanes that the kernel declines. */
static uint64_t run_kernel(const burin_machine *x, const burin_fact *f, uint64_t lanes)
{
    burin_batch batch = {.result = kernel_value(x, f),
                         .zero_sign =
                             f->drops_zero_sign ? burin_float_negate(BURIN_FLOAT32, 0) : 0};
    for (uint32_t i = 0; i < burin_meaning_of(f->op).operand_count; i++)
        batch.operands[i] = kernel_value(x, burin_operand(x, f, i));
    return burin_kernels[f->op].run(&batch, lanes);
}

/* Computes one lane at a time, and copies the result where the operands repeat. */
static void compute_lanes(burin_machine *x, const burin_fact *f, uint64_t lanes, bool tries_kernel)
{
    alu_state s = {0};
    const burin_cell *last = NULL;
    prepare(&s, x, f);
    burin_for_mask(lane, lanes) {
        burin_cell *out = burin_cells(x, f, lane);
        if (move_to_lane(&s, lane, last != NULL) && last)
            memcpy(out, last, f->size * sizeof *out);
        else if (!tries_kernel || run_kernel(x, f, burin_lane_bit((unsigned)lane)))
            compute_lane(&s, out);
        if (out->unknown && burin_category_of(f->op) == BURIN_CATEGORY_PACK_FLOATS)
            pack_fields_apart(&s, out);
        last = out;
    }
}

static void compute(burin_machine *x, const burin_fact *f)
{
    compute_lanes(x, f, x->subgroup->active, f->has_kernel);
}

static void compute_together(burin_machine *x, const burin_fact *f)
{
    const uint64_t declined = run_kernel(x, f, x->subgroup->active);
    if (declined)
        compute_lanes(x, f, declined, false);
}

/* Has the value the format and shape that the kernel gives to a slot of this class? */
static bool suits_kernel(const alu_state *s, const burin_value *value, char class)
{
    const bool lines_up = size_of(value) == 1 || (value->rows == s->results->rows &&
                                                  value->columns == s->results->columns);
    if (value->format.bits != (class == 'b' ? 1 : 32) ||
        (burin_kernels[s->op].is_componentwise && !lines_up))
        return false;
    return class == 'f' || !value->format.fraction_bits || moved_operands(s->op);
}

/* A kernel only rounds to nearest, and does not tell whether it has rounded. */
static bool can_use_kernel(const alu_state *s)
{
    const burin_run_options *run_options = s->x->run_options;
    const char *signature = burin_op_table[s->op].signature;
    const bool needs_flags = s->rounding != BURIN_TO_NEAREST_EVEN ||
                             (run_options->jitter && s->is_free) ||
                             (run_options->undef_policy & BURIN_UNDEF_INEXACT);
    if (!s->x->has_kernels || !burin_kernels[s->op].run || is_relaxed(s) ||
        (needs_flags && burin_meaning_of(s->op).precision != BURIN_PRECISION_EXACT))
        return false;
    for (size_t i = 0; i < s->operand_count; i++)
        if (!suits_kernel(s, &s->operands[i], signature[4 * (i + 1)]))
            return false;
    return suits_kernel(s, s->results, *signature);
}

static burin_handler *choose_path(burin_machine *x, burin_fact *f)
{
    alu_state s = {0};
    prepare(&s, x, f);
    f->has_kernel = can_use_kernel(&s);
    f->drops_zero_sign = drops_specials(&s) && !moved_operands(f->op);
    /* Only a transcendental costs more than looking for lanes that are alike. */
    const bool is_cheap = burin_meaning_of(f->op).precision != BURIN_PRECISION_TRANSCENDENTAL;
    return f->has_kernel && is_cheap ? compute_together : compute;
}

/* modf_store and frexp_store return one result and store the other. */
static void split_and_store(burin_machine *x, const burin_fact *f)
{
    alu_state s = {0};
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
    return choose_path(x, &x->facts[f->ref]);
}
