/* The operations that see other lanes. A quad is four lanes in a row. */
#include "executor.h"
#include "opcodes.h"

#include <math.h>

enum { SUM, PRODUCT, MINIMUM, MAXIMUM };
enum { AND, OR, XOR };
enum { QUAD = 4 };

/* What a lane reads from one that is not active. */
static const uint64_t UNDEFINED = 0xCDCDCDCDCDCDCDCD;

typedef struct wave {
    const call *const *lanes;
    unsigned size;
} wave;

static uint64_t read_lane(wave w, uint64_t lane)
{
    return lane < w.size && w.lanes[lane] ? w.lanes[lane]->args[0] : UNDEFINED;
}

static uint64_t combine(const call *c, uint64_t a, uint64_t b)
{
    const unsigned bits = c->type.bits;
    const uint64_t how = c->args[1];
    if (c->opcode == WAVE_ACTIVE_BIT)
        return how == AND ? a & b : how == OR ? a | b : a ^ b;
    if (c->type.is_float) {
        const double x = to_real(bits, a), y = to_real(bits, b);
        const double results[] = {x + y, x * y, fmin(x, y), fmax(x, y)};
        return from_real(bits, results[how]);
    }
    const bool is_less = c->args[2] ? a < b : to_signed(bits, a) < to_signed(bits, b);
    const uint64_t results[] = {a + b, a * b, is_less ? a : b, is_less ? b : a};
    return results[how];
}

/* Of the active lanes below `end`. Only a prefix sum or product can have none. */
static uint64_t reduce(wave w, const call *c, unsigned end)
{
    uint64_t total = c->args[1] == PRODUCT;
    if (c->type.is_float)
        total = from_real(c->type.bits, (double)total);
    bool is_first = true;
    for (unsigned i = 0; i < end; i++) {
        if (!w.lanes[i])
            continue;
        total = is_first ? read_lane(w, i) : combine(c, total, read_lane(w, i));
        is_first = false;
    }
    return total;
}

static unsigned count_lanes_with(wave w, unsigned start, unsigned end, bool value)
{
    unsigned count = 0;
    for (unsigned i = start; i < end; i++)
        count += w.lanes[i] && read_lane(w, i) == value;
    return count;
}

static bool all_equal(wave w, const call *c)
{
    const unsigned bits = c->type.bits;
    for (unsigned i = 0; i < w.size; i++) {
        const uint64_t other = read_lane(w, i);
        if (w.lanes[i] && (c->type.is_float ? to_real(bits, other) != to_real(bits, c->args[0])
                                            : other != c->args[0]))
            return false;
    }
    return true;
}

static uint64_t derivative(wave w, const call *c, unsigned lane)
{
    const unsigned bits = c->type.bits, step = 1 + (c->opcode - DERIV_COARSE_X) % 2;
    const unsigned from = c->opcode < DERIV_FINE_X ? lane / QUAD * QUAD : lane & ~step;
    return from_real(bits,
                     to_real(bits, read_lane(w, from + step)) - to_real(bits, read_lane(w, from)));
}

void compute_across_wave(const call *const *lanes, unsigned wave_size, unsigned lane)
{
    const wave w = {lanes, wave_size};
    const call *c = lanes[lane];
    const unsigned quad = lane / QUAD * QUAD;
    uint64_t *r = c->results;
    unsigned first = 0;
    while (!lanes[first])
        first++;
    switch (c->opcode) {
    case WAVE_IS_FIRST_LANE:
        *r = lane == first;
        break;
    case WAVE_ANY_TRUE:
        *r = count_lanes_with(w, 0, w.size, true) != 0;
        break;
    case WAVE_ALL_TRUE:
        *r = count_lanes_with(w, 0, w.size, false) == 0;
        break;
    case WAVE_ACTIVE_ALL_EQUAL:
        *r = all_equal(w, c);
        break;
    case WAVE_ACTIVE_BALLOT:
        for (unsigned i = 0; i < w.size; i++)
            r[i / 32] |= (uint64_t)count_lanes_with(w, i, i + 1, true) << i % 32;
        break;
    case WAVE_READ_LANE_AT:
        *r = read_lane(w, c->args[1]);
        break;
    case WAVE_READ_LANE_FIRST:
        *r = read_lane(w, first);
        break;
    case WAVE_ACTIVE_OP:
    case WAVE_ACTIVE_BIT:
        *r = reduce(w, c, w.size);
        break;
    case WAVE_PREFIX_OP:
        *r = reduce(w, c, lane);
        break;
    case WAVE_ALL_BIT_COUNT:
        *r = count_lanes_with(w, 0, w.size, true);
        break;
    case WAVE_PREFIX_BIT_COUNT:
        *r = count_lanes_with(w, 0, lane, true);
        break;
    case QUAD_READ_LANE_AT:
        *r = read_lane(w, quad + c->args[1]);
        break;
    case QUAD_OP:
        *r = read_lane(w, lane ^ (c->args[1] + 1));
        break;
    case QUAD_VOTE:
        *r = (count_lanes_with(w, quad, quad + QUAD, !c->args[1]) != 0) != c->args[1];
        break;
    default:
        *r = derivative(w, c, lane);
    }
}

bool is_wave_opcode(unsigned opcode)
{
    return (opcode >= WAVE_IS_FIRST_LANE && opcode <= QUAD_OP) ||
           (opcode >= DERIV_COARSE_X && opcode <= DERIV_FINE_Y) || opcode == WAVE_ALL_BIT_COUNT ||
           opcode == WAVE_PREFIX_BIT_COUNT || opcode == QUAD_VOTE;
}

bool run_wave_operation(const call *c)
{
    if (c->opcode == WAVE_GET_LANE_INDEX)
        *c->results = running.current->index % running.wave_size;
    else if (c->opcode == WAVE_GET_LANE_COUNT)
        *c->results = running.wave_size;
    else if (is_wave_opcode(c->opcode))
        wait_for_wave(c);
    return is_wave_opcode(c->opcode);
}
