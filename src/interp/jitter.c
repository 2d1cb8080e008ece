/* Jitter: the small errors that a run may add to floats on purpose, to learn how far rounding can
 * move a result. Equal values get the same error, so that uniform values stay uniform. */
#include "interp/alu.h"

enum { MAX_ULPS = 4, RELAXED_ULPS = 2 << (23 - 10) };

/* What decides the errors of one component of an operand or a result, in every lane. */
typedef struct noise {
    uint64_t seed;
    burin_format format;
    bool is_relaxed, is_slight;
} noise;

static noise noise_of(const burin_machine *x, const burin_fact *f, burin_format format,
                      unsigned salt, unsigned row, unsigned column)
{
    const uint64_t component = (salt * BURIN_MAX_ROWS + column) * BURIN_MAX_ROWS + row;
    return (noise){burin_mix(x->run_options->jitter << 8 | component, f->ref), format,
                   format.bits == 32 && burin_is_relaxed(x, f), x->run_options->has_slight_jitter};
}

/* Returns a number from -max to max, modulo 2^64. */
static inline uint64_t error_within(uint64_t max, uint64_t hash)
{
    return (hash >> 8) % (2 * max + 1) - max;
}

static inline uint64_t perturbed(noise n, uint64_t bits, bool was_rounded)
{
    const uint64_t hash = burin_mix(n.seed, bits);
    const uint64_t magnitude = burin_float_abs(n.format, bits);
    if (!magnitude)
        return hash & 1 ? burin_float_negate(n.format, bits) : bits;
    if (burin_flushed(n.format, bits) != bits && hash & 1)
        return burin_flushed(n.format, bits);
    if ((!was_rounded && !n.is_relaxed) || (n.is_slight && hash >> 62))
        return bits;
    const uint64_t max = n.is_slight ? 1 : n.is_relaxed ? RELAXED_ULPS : MAX_ULPS;
    const uint64_t moved = magnitude + error_within(max, hash);
    const bool stays =
        magnitude <= max || burin_is_special(n.format, bits) || burin_is_special(n.format, moved);
    return stays ? bits : bits - magnitude + moved;
}

static void perturb(const burin_alu *s, burin_value *value, burin_scalar scalar, unsigned salt,
                    bool was_rounded)
{
    if (burin_is_float_scalar(scalar))
        burin_for_components(row, column, value) value->components[column][row] =
            perturbed(noise_of(s->x, s->f, value->format, salt, row, column),
                      value->components[column][row], was_rounded);
}

void burin_perturb_lanes(const burin_machine *x, const burin_fact *f, const burin_register *value,
                         uint64_t slot, uint64_t lanes, unsigned salt, uint64_t rounded)
{
    if (!value->format.fraction_bits)
        return;
    burin_for_components(row, column, value)
    {
        const noise n = noise_of(x, f, value->format, salt, row, column);
        burin_cell *cells = burin_slot_cells(value, slot) + (size_t)column * value->rows + row;
        burin_for_mask(lane, lanes) {
            burin_cell *cell = &cells[lane * value->stride];
            cell->bits = perturbed(n, cell->bits, rounded >> lane & 1);
        }
    }
}

double burin_add_jitter(const burin_machine *x, uint64_t salt, double real)
{
    uint64_t hash =
        burin_mix(burin_mix(x->run_options->jitter, salt), burin_from_real(BURIN_F32, real));
    return real * (1 + ((double)(hash % (2 * MAX_ULPS + 1)) - MAX_ULPS) * 0x1p-23);
}

static bool has_low_bits(const burin_value *value)
{
    uint64_t any = 0;
    burin_for_components(row, column, value) any |= value->components[column][row];
    return burin_has_low_bits(value->format, any);
}

/* A formula may lose to cancellation as much as an error in its operands would, and so may sums
 * once they are regrouped. A quotient may come from a reciprocal, and be rounded where ours is not.
 */
void burin_add_errors(burin_alu *s, burin_eval_status outcome)
{
    bool is_order_dependent =
        !outcome.reproducible ||
        (burin_is_sum(s->op) && (has_low_bits(&s->operands[0]) || has_low_bits(&s->operands[1])));
    for (unsigned i = 0; is_order_dependent && i < s->operand_count; i++)
        perturb(s, &s->operands[i], s->scalars[i], i + 1, true);
    if (is_order_dependent)
        burin_evaluate(s->op, s->operands, s->results, s->rounding);
    perturb(s, s->results, s->result_scalars[0], 0,
            outcome.rounded || is_order_dependent || s->op == BURIN_OP_FDIV);
}
