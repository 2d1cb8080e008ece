/* extract-preamble: moves work that is the same for a whole draw into a function that runs once.
 *
 * The entry point begins with a call of that function, which stores its results for load_preamble
 * to read. A back end runs it ahead of the draw, and emits nothing for the call. Work is moved if
 * it is safe to speculate, or if every invocation does it anyway. */
#include "analysis/pointers.h"
#include "analysis/uses.h"
#include "ir/entry_points.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"
#include "support/sort.h"

/* Costs are in sixteenths of an addition, so that a shared operand's can be divided. */
enum { UNIT = 16, SLOW = 4 * UNIT, LARGEST_COST = 1 << 16, LOOP_WEIGHT = 4 };

typedef struct value {
    burin_ref ref;
    uint32_t cost; /* Its own, and its share of its operands'. */
    bool is_in_loop;
    bool is_wanted;              /* By code that stays. */
    bool is_stored, is_computed; /* By the preamble. */
    uint32_t base;
} value;

typedef struct extractor {
    burin_module *m;
    burin_use_counts uses;
    BURIN_VECTOR(value) values; /* Those that could move, in order. */
    burin_side_table numbers;   /* Their positions, from 1. */
} extractor;

static value *value_of(const extractor *e, burin_ref ref)
{
    const uint32_t number = burin_side_get(&e->numbers, ref);
    return number ? &e->values.items[number - 1] : NULL;
}

static bool is_descriptor(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_DESCRIPTOR_BY_LAYOUT;
}

/* An Invariant output must be computed alike in every shader, so none of its work changes place. */
static bool can_move(const extractor *e, burin_ref ref, bool always_runs)
{
    const burin_module *m = e->m;
    const burin_op op = burin_op_of(m, ref);
    const bool is_known = burin_op_table[op].signature || burin_op_is(op, BURIN_MOVES_DATA) ||
                          burin_is_memory_intrinsic(op) || is_descriptor(op) ||
                          op == BURIN_OP_BUFFER_SIZE || op == BURIN_OP_BUFFER_ADDRESS;
    if (!is_known || !burin_is_reorderable(m, ref) || burin_has_flag(m, ref, BURIN_INVARIANT) ||
        !burin_value_info(m, ref).rows || !(always_runs || burin_can_speculate(m, ref)))
        return false;
    burin_for_args(arg, m, ref)
        if (burin_has_flag(m, *arg, BURIN_GLOBAL) ? burin_op_of(m, *arg) == BURIN_OP_VAR
                                                  : !value_of(e, *arg))
            return false;
    return true;
}

static uint32_t cost_of(const extractor *e, burin_ref ref)
{
    const burin_module *m = e->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_category category = burin_category_of(op);
    uint32_t cost = UNIT;
    if (category == BURIN_CATEGORY_TRANSCENDENTAL || category == BURIN_CATEGORY_FLOAT_DIVISION ||
        category == BURIN_CATEGORY_INTEGER_DIVISION)
        cost = SLOW;
    else if (is_descriptor(op) || (burin_op_is(op, BURIN_MOVES_DATA) && op != BURIN_OP_SELECT))
        cost = 0;
    burin_for_args(arg, m, ref)
        if (value_of(e, *arg) && burin_use_count(&e->uses, *arg))
            cost += value_of(e, *arg)->cost / burin_use_count(&e->uses, *arg);
    return cost < LARGEST_COST ? cost : LARGEST_COST;
}

static void want_operands(const extractor *e, burin_ref user)
{
    burin_for_args(arg, e->m, user)
        if (value_of(e, *arg))
            value_of(e, *arg)->is_wanted = true;
}

static void find_values(extractor *e, burin_ref func)
{
    burin_module *m = e->m;
    uint32_t depth = 0;
    uint32_t loops = 0;
    bool may_have_ended = false;
    e->values.count = 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        depth += (uint32_t)burin_opens_construct(op) - (op == BURIN_OP_END);
        loops += op == BURIN_OP_LOOP;
        loops -= op == BURIN_OP_END && burin_op_of(m, burin_peer(m, ref)) == BURIN_OP_LOOP;
        may_have_ended |= op == BURIN_OP_CALL ||
                          (burin_op_is(op, BURIN_IS_TERMINATOR) && !burin_op_is(op, BURIN_IS_JUMP));
        if (can_move(e, ref, depth == 1 && !may_have_ended)) {
            const value found = {.ref = ref, .cost = cost_of(e, ref), .is_in_loop = loops != 0};
            if (burin_push(m->scratch, e->values, found))
                burin_side_set(m, &e->numbers, ref, e->values.count);
        } else if (op != BURIN_OP_DEBUG) {
            want_operands(e, ref);
        }
    }
}

/* Returns the bytes that a value takes, in whole words; or 0 if it cannot be stored. */
static uint32_t size_of(const burin_module *m, burin_ref ref)
{
    const burin_type_info info = burin_value_info(m, ref);
    if (info.columns || is_descriptor(burin_op_of(m, ref)) ||
        (info.kind != BURIN_CLASS_FLOAT && !burin_is_integer(info)))
        return 0;
    return (info.bits * info.rows + 31U) / 32 * 4;
}

typedef struct candidate {
    uint32_t position, size;
    uint64_t gain; /* For each byte. */
} candidate;

static int by_gain(const void *first, const void *second)
{
    const candidate *a = first;
    const candidate *b = second;
    const int order = burin_compare_numbers(b->gain, a->gain);
    return order ? order : burin_compare_numbers(a->position, b->position);
}

/* Chooses the values that save most for their size, and returns the bytes that they take. A value
 * that is not worth a load stays, and then wants its operands. */
static uint32_t choose(extractor *e, uint32_t budget)
{
    burin_module *m = e->m;
    BURIN_VECTOR(candidate) candidates = {0};
    for (uint32_t i = e->values.count; i-- > 0;) {
        const value *v = &e->values.items[i];
        if (!v->is_wanted)
            continue;
        const uint32_t size = size_of(m, v->ref);
        const uint64_t saved = (uint64_t)(v->cost - UNIT) * (v->is_in_loop ? LOOP_WEIGHT : 1);
        if (size && v->cost > UNIT)
            burin_push(m->scratch, candidates, (candidate){i, size, saved * UNIT / size});
        else
            want_operands(e, v->ref);
    }
    burin_sort(candidates.items, candidates.count, sizeof(candidate), by_gain);
    uint32_t used = 0;
    burin_for_items(i, candidates) {
        value *v = &e->values.items[candidates.items[i].position];
        const uint32_t base = used + (burin_value_info(m, v->ref).bits == 64 ? used % 8 : 0);
        if ((uint64_t)base + candidates.items[i].size > budget)
            continue;
        v->is_stored = v->is_computed = true;
        v->base = base;
        used = base + candidates.items[i].size;
    }
    return used;
}

static burin_ref create_preamble(burin_module *m, burin_ref entry_function)
{
    const burin_ref signature = burin_create(m, BURIN_OP_TYPE_FUNCTION, 0);
    burin_append(m, signature, burin_void_type(m));
    const burin_ref func = burin_create_function(m, burin_finish_type(m, signature), 0);
    const burin_ref name = burin_text(m, "preamble", sizeof "preamble" - 1);
    burin_at(m, func)->name = name;
    burin_declare(m, func, entry_function);
    return func;
}

static void build_preamble(extractor *e, burin_ref entry_function)
{
    burin_module *m = e->m;
    for (uint32_t i = e->values.count; i-- > 0;)
        if (e->values.items[i].is_computed)
            burin_for_args(arg, m, e->values.items[i].ref)
                if (value_of(e, *arg))
                    value_of(e, *arg)->is_computed = true;
    burin_ref *copies = burin_arena_zeroed(m->scratch, m->count, sizeof *copies);
    const burin_ref preamble = create_preamble(m, entry_function);
    if (!copies || burin_failed(m))
        return;
    burin_builder builder = burin_builder_at_start(m, preamble), *b = &builder;
    burin_for_items(i, e->values) {
        const value *v = &e->values.items[i];
        if (v->is_computed)
            burin_clone_range(m, v->ref, v->ref, b->before, copies);
        if (!v->is_stored)
            continue;
        burin_store_preamble(b, copies[v->ref], .base = v->base);
        burin_morph(m, v->ref, BURIN_OP_LOAD_PREAMBLE);
        burin_append(m, v->ref, burin_literal(m, v->base));
        burin_at(m, v->ref)->decorations = 0;
    }
    burin_build(b, BURIN_OP_RETURN, 0, 0);
    builder = burin_builder_at_start(m, entry_function);
    burin_build(b, BURIN_OP_CALL, burin_void_type(m), preamble);
}

bool burin_calls_preamble(const burin_module *m, burin_ref call)
{
    const burin_ref end = burin_peer(m, burin_body(m, burin_arg(m, call, 0)));
    return burin_op_of(m, burin_prev(m, burin_prev(m, end))) == BURIN_OP_STORE_PREAMBLE;
}

bool burin_extract_preamble(burin_pass_context *c, const burin_extract_preamble_options *options)
{
    burin_module *m = c->m;
    if (!options->size || burin_may_contain(m, BURIN_OP_STORE_PREAMBLE) ||
        !(burin_may_contain(m, BURIN_OP_LOAD_PUSH) || burin_may_contain(m, BURIN_OP_LOAD_UBO) ||
          burin_may_contain(m, BURIN_OP_LOAD_UBO_ROW) ||
          burin_may_contain(m, BURIN_OP_BUFFER_SIZE) ||
          burin_may_contain(m, BURIN_OP_LOAD_GLOBAL_CONSTANT)))
        return false;
    extractor e = {.m = m, .uses = burin_count_uses(m)};
    const burin_ref *entries = burin_entry_points_by_function(m);
    const burin_ref first_new = m->count;
    uint32_t largest = 0;
    burin_for_functions(func, m) {
        if (!entries || func >= first_new || !entries[func])
            continue;
        find_values(&e, func);
        const uint32_t used = choose(&e, options->size);
        if (used)
            build_preamble(&e, func);
        largest = used > largest ? used : largest;
    }
    if (largest)
        burin_declare_number(m, BURIN_OP_PREAMBLE_SIZE, largest);
    return largest != 0;
}
