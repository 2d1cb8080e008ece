/* Executes subgroup operations and derivatives. A value read from an inactive or faulted lane is
 * undefined. */
#include "interp/machine.h"
#include "ir/scopes.h"

enum { QUAD = 4 };

static burin_cell from_lane(const burin_machine *x, const burin_fact *value, uint64_t lane,
                            uint32_t cell)
{
    bool is_there = lane < x->lanes && (x->subgroup->active & ~x->subgroup->faulted) >> lane & 1;
    return is_there ? burin_get(x, value, lane, cell) : BURIN_UNDEFINED;
}

/* Writes a result that depends on the set of active lanes, which is unknown if any lane has
 * faulted. */
static void put_shared(const burin_machine *x, const burin_fact *f, uint64_t lane, uint32_t cell,
                       burin_cell content)
{
    burin_put(x, f, lane, cell, x->subgroup->faulted ? BURIN_UNDEFINED : content);
}

static uint64_t lanes_below(uint64_t lane)
{
    return burin_truncate_bits(UINT64_MAX, lane);
}

static uint64_t cluster_of(uint64_t lane, uint64_t size)
{
    return size ? lanes_below(size) << (lane - lane % size) : 0;
}

/* The older forms have no scope ahead of their operands. */
static const burin_fact *data_operand(const burin_machine *x, const burin_fact *f, uint32_t index)
{
    bool is_bare = f->op == BURIN_OP_SUBGROUP_READ_INVOCATION_KHR || f->count == 1;
    return burin_operand(x, f, index + !is_bare);
}

/* Returns the mask of active lanes where the predicate holds, with undefined bits where it is
 * undefined. */
static burin_cell ballot_of(const burin_machine *x, const burin_fact *predicate)
{
    burin_cell votes = {0};
    burin_for_active(lane, x) {
        burin_cell vote = burin_get(x, predicate, lane, 0);
        votes.bits |= (vote.bits & 1) << lane;
        votes.unknown |= (uint64_t)(vote.unknown != 0) << lane;
    }
    return votes;
}

static void elect(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        put_shared(x, f, lane, 0, burin_known(lane == burin_first_lane(x->subgroup->active)));
}

static void vote(burin_machine *x, const burin_fact *f)
{
    bool in_quads =
        f->op == BURIN_OP_SUBGROUP_QUAD_ALL_KHR || f->op == BURIN_OP_SUBGROUP_QUAD_ANY_KHR;
    bool wants_all = f->op == BURIN_OP_SUBGROUP_ALL || f->op == BURIN_OP_SUBGROUP_ALL_KHR ||
                     f->op == BURIN_OP_SUBGROUP_QUAD_ALL_KHR;
    burin_cell votes = ballot_of(x, data_operand(x, f, 0));
    burin_for_active(lane, x) {
        uint64_t voters = x->subgroup->active & (in_quads ? cluster_of(lane, QUAD) : UINT64_MAX);
        bool answer = wants_all ? (votes.bits & voters) == voters : (votes.bits & voters) != 0;
        put_shared(x, f, lane, 0, votes.unknown & voters ? BURIN_UNDEFINED : burin_known(answer));
    }
}

static void all_equal(burin_machine *x, const burin_fact *f)
{
    const burin_fact *value = data_operand(x, f, 0);
    burin_scalar scalar = burin_scalar_of(value);
    burin_cell answer = burin_known(1);
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < value->size; k++) {
            burin_cell first = burin_get(x, value, burin_first_lane(x->subgroup->active), k);
            burin_cell own = burin_get(x, value, lane, k);
            answer.bits &=
                burin_scalar_class(scalar) == BURIN_CLASS_FLOAT
                    ? burin_to_real(scalar, own.bits) == burin_to_real(scalar, first.bits)
                    : own.bits == first.bits;
            answer.unknown |= burin_is_definite(scalar, own) ? 0 : UINT64_MAX;
        }
    burin_for_active(lane, x)
        put_shared(x, f, lane, 0, answer);
}

static void ballot(burin_machine *x, const burin_fact *f)
{
    burin_cell votes = ballot_of(x, data_operand(x, f, 0));
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++)
            put_shared(x, f, lane, k,
                       k < 2 ? (burin_cell){votes.bits >> 32 * k & UINT32_MAX,
                                            votes.unknown >> 32 * k & UINT32_MAX}
                             : burin_known(0));
}

static uint64_t scanned_lanes(uint32_t operation, uint64_t lane)
{
    if (operation == BURIN_GROUP_INCLUSIVE_SCAN || operation == BURIN_GROUP_EXCLUSIVE_SCAN)
        return lanes_below(lane + (operation == BURIN_GROUP_INCLUSIVE_SCAN));
    return UINT64_MAX;
}

static burin_cell ballot_answer(const burin_machine *x, const burin_fact *f, uint64_t lane)
{
    bool counts = f->op == BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT;
    burin_cell low = burin_get(x, burin_operand(x, f, 1 + counts), lane, 0);
    burin_cell high = burin_get(x, burin_operand(x, f, 1 + counts), lane, 1);
    burin_cell index = burin_known(lane);
    uint64_t wanted = lanes_below(x->lanes);
    if (f->op == BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT)
        index = burin_get(x, burin_operand(x, f, 2), lane, 0);
    bool picks =
        f->op == BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT || f->op == BURIN_OP_SUBGROUP_INVERSE_BALLOT;
    wanted &= picks    ? burin_shift_left(1, index.bits)
              : counts ? scanned_lanes(burin_literal_operand(x, f, 1), lane)
                       : UINT64_MAX;
    uint64_t bits = (high.bits << 32 | low.bits) & wanted;
    if (index.unknown || index.bits >= x->lanes ||
        ((high.unknown << 32 | (low.unknown & UINT32_MAX)) & wanted))
        return BURIN_UNDEFINED;
    if (picks || counts)
        return burin_known(burin_count_lanes(bits));
    if (!bits)
        return BURIN_UNDEFINED;
    return burin_known(f->op == BURIN_OP_SUBGROUP_BALLOT_FIND_LSB ? burin_first_lane(bits)
                                                                  : burin_last_lane(bits));
}

static void read_ballot(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        burin_put(x, f, lane, 0, ballot_answer(x, f, lane));
}

/* Returns the lane that a shuffle or broadcast reads, or one past the last if there is none. */
static uint64_t source_lane(const burin_machine *x, const burin_fact *f, uint64_t lane)
{
    if (f->op == BURIN_OP_SUBGROUP_BROADCAST_FIRST ||
        f->op == BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR)
        return x->subgroup->faulted ? UINT64_MAX : burin_first_lane(x->subgroup->active);
    burin_cell given = burin_get(x, data_operand(x, f, 1), lane, 0);
    uint64_t size = f->count > 3 ? burin_get(x, burin_operand(x, f, 3), lane, 0).bits : x->lanes;
    if (given.unknown || !size)
        return UINT64_MAX;
    switch (f->op) {
    case BURIN_OP_SUBGROUP_SHUFFLE_XOR:
        return lane ^ given.bits;
    case BURIN_OP_SUBGROUP_SHUFFLE_UP:
        return lane - given.bits;
    case BURIN_OP_SUBGROUP_SHUFFLE_DOWN:
        return lane + given.bits;
    case BURIN_OP_SUBGROUP_ROTATE_KHR:
        return lane - lane % size + (lane + given.bits) % size;
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
        return given.bits < QUAD ? lane - lane % QUAD + given.bits : UINT64_MAX;
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
        return given.bits < QUAD - 1 ? lane ^ (given.bits + 1) : UINT64_MAX;
    default:
        return given.bits;
    }
}

static void exchange(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++)
            burin_put(x, f, lane, k,
                      from_lane(x, data_operand(x, f, 0), source_lane(x, f, lane), k));
}

typedef enum identity { ZERO, ONE, ALL_ONES, MAXIMUM, MINIMUM } identity;

typedef struct reduction {
    burin_op op, combines;
    identity identity;
} reduction;

static const reduction reductions[] = {
    {BURIN_OP_SUBGROUP_IADD, BURIN_OP_IADD, ZERO},
    {BURIN_OP_SUBGROUP_FADD, BURIN_OP_FADD, ZERO},
    {BURIN_OP_SUBGROUP_IMUL, BURIN_OP_IMUL, ONE},
    {BURIN_OP_SUBGROUP_FMUL, BURIN_OP_FMUL, ONE},
    {BURIN_OP_SUBGROUP_SMIN, BURIN_OP_SMIN, MAXIMUM},
    {BURIN_OP_SUBGROUP_UMIN, BURIN_OP_UMIN, ALL_ONES},
    {BURIN_OP_SUBGROUP_FMIN, BURIN_OP_NMIN, MAXIMUM},
    {BURIN_OP_SUBGROUP_SMAX, BURIN_OP_SMAX, MINIMUM},
    {BURIN_OP_SUBGROUP_UMAX, BURIN_OP_UMAX, ZERO},
    {BURIN_OP_SUBGROUP_FMAX, BURIN_OP_NMAX, MINIMUM},
    {BURIN_OP_SUBGROUP_BITWISE_AND, BURIN_OP_IAND, ALL_ONES},
    {BURIN_OP_SUBGROUP_BITWISE_OR, BURIN_OP_IOR, ZERO},
    {BURIN_OP_SUBGROUP_BITWISE_XOR, BURIN_OP_IXOR, ZERO},
    {BURIN_OP_SUBGROUP_LOGICAL_AND, BURIN_OP_AND, ONE},
    {BURIN_OP_SUBGROUP_LOGICAL_OR, BURIN_OP_OR, ZERO},
    {BURIN_OP_SUBGROUP_LOGICAL_XOR, BURIN_OP_BNE, ZERO},
};

static const reduction *reduction_of(burin_op op)
{
    for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++)
        if (reductions[i].op == op)
            return &reductions[i];
    return NULL;
}

static uint64_t identity_bits(identity which, burin_scalar scalar)
{
    uint64_t ones = burin_scalar_mask(scalar);
    uint64_t sign = ones ^ ones >> 1;
    bool is_float = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT;
    uint64_t max = ones & ~(is_float ? burin_nan_payload(scalar) : sign);
    const uint64_t bits[] = {0, burin_from_real(scalar, 1), ones, max,
                             is_float ? max | sign : sign};
    return bits[which];
}

/* Returns the result for `lanes`, given the `total` of those in `summed`, which a scan extends. */
static burin_cell reduce_lanes(burin_machine *x, const burin_fact *f, uint64_t lanes, uint32_t cell,
                               uint64_t summed, burin_cell total)
{
    const reduction *kind = reduction_of(f->op);
    if (!lanes)
        return burin_known(identity_bits(kind->identity, f->repr->scalar));
    const bool extends = summed && (lanes & lanes_below(burin_last_lane(summed) + 1)) == summed;
    burin_for_mask(lane, extends ? lanes & ~summed : lanes) {
        burin_cell own = burin_get(x, burin_operand(x, f, 2), lane, cell);
        total = lane == burin_first_lane(lanes)
                    ? own
                    : burin_combine(x, f, kind->combines, f->repr, total, own);
    }
    return total;
}

static void reduce(burin_machine *x, const burin_fact *f)
{
    uint32_t operation = burin_literal_operand(x, f, 1);
    for (uint32_t k = 0; k < f->size; k++) {
        uint64_t summed = 0;
        burin_cell total = reduce_lanes(x, f, 0, k, 0, BURIN_UNDEFINED);
        burin_for_active(lane, x) {
            uint64_t lanes =
                operation == BURIN_GROUP_CLUSTERED_REDUCE
                    ? cluster_of(lane, burin_get(x, burin_operand(x, f, 3), lane, 0).bits)
                    : scanned_lanes(operation, lane);
            lanes &= x->subgroup->active;
            total = lanes == summed ? total : reduce_lanes(x, f, lanes, k, summed, total);
            summed = lanes;
            put_shared(x, f, lane, k, total);
        }
    }
}

burin_cell burin_derivative(burin_machine *x, const burin_fact *f, const burin_fact *value,
                            uint64_t lane, uint32_t cell, unsigned axis, bool fine)
{
    uint64_t stride = UINT64_C(1) << axis;
    uint64_t from = fine ? lane & ~stride : lane - lane % QUAD;
    if (!value->repr || cluster_of(lane, QUAD) & (~x->subgroup->active | x->subgroup->faulted))
        return BURIN_UNDEFINED;
    return burin_combine(x, f, BURIN_OP_FSUB, value->repr, burin_get(x, value, from + stride, cell),
                         burin_get(x, value, from, cell));
}

static burin_cell magnitude(burin_scalar scalar, burin_cell cell)
{
    cell.bits &= burin_scalar_mask(scalar) >> 1;
    return cell;
}

/* The plain forms are coarse. */
static void differentiate(burin_machine *x, const burin_fact *f)
{
    const burin_fact *value = burin_operand(x, f, 0);
    bool fine = burin_has_variant(f->op, BURIN_VARIANT_FINE);
    const unsigned axis = !burin_has_variant(f->op, BURIN_VARIANT_ALONG_X);
    const bool is_width = axis == 0 && burin_has_variant(f->op, BURIN_VARIANT_ALONG_Y);
    burin_for_active(lane, x)
        for (uint32_t k = 0; k < f->size; k++) {
            burin_cell slope = burin_derivative(x, f, value, lane, k, axis, fine);
            if (is_width)
                slope = burin_combine(
                    x, f, BURIN_OP_FADD, f->repr, magnitude(f->repr->scalar, slope),
                    magnitude(f->repr->scalar, burin_derivative(x, f, value, lane, k, 1, fine)));
            burin_put(x, f, lane, k, slope);
        }
}

static burin_handler *handler_of(const burin_machine *x, const burin_fact *f)
{
    switch (f->op) {
    case BURIN_OP_SUBGROUP_ELECT:
        return elect;
    case BURIN_OP_SUBGROUP_ALL:
    case BURIN_OP_SUBGROUP_ANY:
    case BURIN_OP_SUBGROUP_ALL_KHR:
    case BURIN_OP_SUBGROUP_ANY_KHR:
    case BURIN_OP_SUBGROUP_QUAD_ALL_KHR:
    case BURIN_OP_SUBGROUP_QUAD_ANY_KHR:
        return vote;
    case BURIN_OP_SUBGROUP_ALL_EQUAL:
    case BURIN_OP_SUBGROUP_ALL_EQUAL_KHR:
        return all_equal;
    case BURIN_OP_SUBGROUP_BALLOT:
    case BURIN_OP_SUBGROUP_BALLOT_KHR:
        return ballot;
    case BURIN_OP_SUBGROUP_INVERSE_BALLOT:
    case BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT:
    case BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_LSB:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_MSB:
        return read_ballot;
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_BROADCAST_FIRST:
    case BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_READ_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_SHUFFLE:
    case BURIN_OP_SUBGROUP_SHUFFLE_XOR:
    case BURIN_OP_SUBGROUP_SHUFFLE_UP:
    case BURIN_OP_SUBGROUP_SHUFFLE_DOWN:
    case BURIN_OP_SUBGROUP_ROTATE_KHR:
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
        return exchange;
    default:
        return reduction_of(f->op) && burin_literal_operand(x, f, 1) <= BURIN_GROUP_CLUSTERED_REDUCE
                   ? reduce
                   : NULL;
    }
}

burin_handler *burin_subgroup_handler(burin_machine *x, const burin_fact *f)
{
    if (burin_category_of(f->op) == BURIN_CATEGORY_DERIVATIVE) {
        x->sees_quads = true;
        return differentiate;
    }
    burin_handler *handler = handler_of(x, f);
    x->sees_subgroups |= handler != NULL;
    return handler;
}
