/* Trip count analysis. A counter is a param of the loop that starts at a constant, and whose next
 * value comes from itself and constants. Running it, instead of solving for it, gets wrap-around
 * and floats right.
 */
#include "analysis/loops.h"

#include "analysis/alias.h"
#include "ir/arith/evaluate.h"
#include "ir/ir.h"

enum { DEEPEST_EXPRESSION = 3, MAX_TESTS = 8, MAX_PARAMS = 64 };

typedef struct counter {
    const burin_module *m;
    burin_ref loop;
    burin_ref way_on; /* The one edge into the continue region, or 0. */
    burin_ref param;  /* 0 until an expression has come to one. */
    uint32_t index;
    uint64_t bits;
} counter;

uint32_t burin_loop_hints(const burin_module *m, burin_ref loop)
{
    burin_ref decoration = burin_at(m, loop)->decorations;
    return burin_op_of(m, decoration) == BURIN_OP_LOOP_CONTROL ? burin_literal_arg(m, decoration, 1)
                                                               : 0;
}

burin_ref burin_back_edge(const burin_module *m, burin_ref loop)
{
    burin_ref last = burin_prev(m, burin_end_of(m, loop));
    return burin_is_back_edge(m, last) ? last : 0;
}

static bool find_param(const burin_module *m, burin_ref label, burin_ref wanted, uint32_t *index)
{
    *index = 0;
    burin_for_params(param, m, label)
        if (param == wanted || ++*index == MAX_PARAMS)
            return param == wanted;
    return false;
}

static bool describe(const burin_module *m, burin_ref ref, burin_value *value)
{
    burin_type_info info = burin_value_info(m, ref);
    value->rows = value->columns = 1;
    value->format =
        info.kind == BURIN_CLASS_FLOAT ? BURIN_FLOAT32 : (burin_format){.bits = info.bits};
    return burin_is_scalar(info) && info.kind != BURIN_CLASS_ENCODED_FLOAT &&
           value->format.bits == info.bits &&
           !burin_has_flag(m, ref, BURIN_RELAXED * (info.kind == BURIN_CLASS_FLOAT));
}

static bool evaluate(counter *c, burin_ref ref, unsigned depth, burin_value *value);

static bool evaluate_param(counter *c, burin_ref param, unsigned depth, burin_value *value)
{
    const burin_module *m = c->m;
    uint32_t index = 0;
    if (!c->param && find_param(m, c->loop, param, &c->index)) {
        burin_ref start = burin_arg(m, c->loop, c->index);
        c->param = burin_op_of(m, start) == BURIN_OP_CONST ? param : 0;
        c->bits = burin_const_bits(m, start);
    }
    value->components[0][0] = c->bits;
    return param == c->param ||
           (c->way_on && find_param(m, burin_peer(m, c->loop), param, &index) &&
            evaluate(c, burin_edge_value(m, c->way_on, index), depth, value));
}

/* False unless every driver would get just this. */
static bool evaluate(counter *c, burin_ref ref, unsigned depth, burin_value *value)
{
    const burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    if (!describe(m, ref, value))
        return false;
    value->components[0][0] = burin_const_bits(m, ref);
    if (op == BURIN_OP_CONST || op == BURIN_OP_PARAM)
        return op == BURIN_OP_CONST || evaluate_param(c, ref, depth, value);
    if (depth > DEEPEST_EXPRESSION || !burin_operand_count(op) ||
        (!burin_is(m, ref, BURIN_COMPONENTWISE) && op != BURIN_OP_BITCAST))
        return false;
    burin_value operands[BURIN_MAX_OPERANDS];
    for (unsigned i = 0; i < burin_operand_count(op); i++)
        if (!evaluate(c, burin_arg(m, ref, i), depth + 1, &operands[i]))
            return false;
    burin_eval_status outcome = burin_evaluate(op, operands, value, BURIN_TO_NEAREST_EVEN);
    return outcome.reproducible && !outcome.undefined && !outcome.unspecified && !outcome.rounded &&
           !outcome.denormals && !outcome.made_nan;
}

static uint32_t count_repeats(counter c, burin_ref condition, bool leaves_if, uint32_t most)
{
    const burin_ref back_edge = burin_back_edge(c.m, c.loop);
    burin_value value;
    for (uint32_t repeats = 0; repeats <= most && evaluate(&c, condition, 0, &value); repeats++) {
        if ((value.components[0][0] != 0) == leaves_if)
            return repeats;
        if (!c.param || !evaluate(&c, burin_edge_value(c.m, back_edge, c.index), 0, &value))
            break;
        c.bits = value.components[0][0];
    }
    return BURIN_UNKNOWN_TRIPS;
}

/* Is the region that `marker` begins only a way to `end`? */
static bool only_leaves(const burin_module *m, burin_ref marker, burin_ref end)
{
    burin_ref last = burin_next(m, marker);
    while (!burin_is(m, last, BURIN_IS_TERMINATOR | BURIN_IS_MARKER | BURIN_IS_JUMP))
        last = burin_next(m, last);
    return burin_op_of(m, last) == BURIN_OP_JUMP && burin_arg(m, last, 0) == end;
}

/* The condition on which `ref` leaves the loop, or 0. */
static burin_ref exit_condition(const burin_module *m, burin_ref ref, burin_ref end,
                                bool *leaves_if)
{
    if (burin_op_of(m, ref) == BURIN_OP_JUMP_IF && burin_arg(m, ref, 0) == end) {
        *leaves_if = !burin_has_flag(m, ref, BURIN_NEGATED);
        return burin_arg(m, ref, 1);
    }
    if (burin_op_of(m, ref) != BURIN_OP_IF)
        return 0;
    *leaves_if = only_leaves(m, ref, end);
    return *leaves_if || only_leaves(m, burin_peer(m, ref), end) ? burin_arg(m, ref, 0) : 0;
}

burin_trip_count burin_count_trips(const burin_module *m, burin_ref loop, uint32_t most)
{
    const burin_ref continuing = burin_peer(m, loop);
    const burin_ref end = burin_peer(m, continuing);
    burin_trip_count best = {BURIN_UNKNOWN_TRIPS, 0};
    if (!burin_back_edge(m, loop))
        return best;

    /* A test counts only if every iteration comes to it: before the first `continue`, or after them
     * all.
     */
    counter c = {.m = m, .loop = loop};
    burin_ref tests[MAX_TESTS];
    uint32_t test_count = 0;
    uint32_t ways_on = 0;
    uint32_t nesting = 0;
    bool leaves_if = false;
    burin_for_insts(ref, m, burin_next(m, loop), end) {
        if (ref == continuing) {
            c.way_on = ways_on == 1 ? c.way_on : 0;
            ways_on = 0;
        } else if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == continuing) {
            c.way_on = ref;
            ways_on++;
        } else if (!nesting && !ways_on && test_count < MAX_TESTS &&
                   exit_condition(m, ref, end, &leaves_if)) {
            tests[test_count++] = ref;
        }
        nesting += burin_opens_construct(burin_op_of(m, ref));
        nesting -= burin_op_of(m, ref) == BURIN_OP_END;
    }
    for (uint32_t i = 0; i < test_count; i++) {
        burin_ref condition = exit_condition(m, tests[i], end, &leaves_if);
        uint32_t repeats = count_repeats(c, condition, leaves_if, most);
        best = repeats < best.repeats ? (burin_trip_count){repeats, tests[i]} : best;
    }
    return best;
}

/* Returns the constant that each iteration adds to a 32-bit param of the loop, and stores the
 * param's first value; or returns 0. Only the end of the body may lead to the continue region. */
static uint64_t step_of(const burin_module *m, burin_ref loop, burin_ref wanted, burin_ref *start)
{
    const burin_ref continuing = burin_peer(m, loop);
    uint32_t index = 0;
    if (!find_param(m, loop, wanted, &index) || burin_value_info(m, wanted).bits != 32)
        return 0;
    burin_ref next = burin_edge_value(m, burin_back_edge(m, loop), index);
    burin_ref alias = wanted;
    *start = burin_arg(m, loop, index);
    index = 0;
    burin_for_params(param, m, continuing) {
        const burin_ref given = burin_edge_value(m, burin_prev(m, continuing), index++);
        next = next == param ? given : next;
        alias = given == wanted ? param : alias;
    }
    uint64_t step = 0;
    burin_ref base = burin_split_index(m, next, &step);
    if (burin_op_of(m, next) == BURIN_OP_ISUB && burin_is_index_of(m, burin_arg(m, next, 1), 1)) {
        base = burin_arg(m, next, 0);
        step = UINT32_MAX;
    }
    return base == wanted || base == alias ? step : 0;
}

bool burin_counts_through(const burin_module *m, burin_ref loop, burin_ref wanted, uint32_t count)
{
    burin_ref start = 0;
    const uint64_t step = step_of(m, loop, wanted, &start);
    return step == 1 ? burin_is_index_of(m, start, 0)
                     : step == UINT32_MAX && burin_is_index_of(m, start, count - 1);
}

static bool continues_only_at_end(const burin_module *m, burin_ref loop)
{
    const burin_ref continuing = burin_peer(m, loop), last = burin_prev(m, continuing);
    burin_for_insts(ref, m, loop, last)
        if (burin_is(m, ref, BURIN_IS_JUMP) && burin_arg(m, ref, 0) == continuing)
            return false;
    return burin_op_of(m, last) == BURIN_OP_JUMP && burin_arg(m, last, 0) == continuing;
}

burin_ref burin_rising_counter(const burin_module *m, burin_ref loop, uint32_t *first)
{
    burin_ref exit = burin_after_params(m, loop);
    while (!burin_is_control(burin_op_of(m, exit)))
        exit = burin_next(m, exit);
    bool leaves_if = false;
    const burin_ref test = exit_condition(m, exit, burin_end_of(m, loop), &leaves_if);
    const burin_op op = burin_op_of(m, test);
    if (!(leaves_if ? op == BURIN_OP_UGE || op == BURIN_OP_SGE
                    : op == BURIN_OP_ULT || op == BURIN_OP_SLT) ||
        !burin_back_edge(m, loop) || !continues_only_at_end(m, loop))
        return 0;
    const burin_ref param = burin_arg(m, test, 0);
    burin_ref start = 0;
    return step_of(m, loop, param, &start) == 1 && burin_known_index(m, start, first) &&
                   *first <= INT32_MAX
               ? param
               : 0;
}
