/* burin_ir_ask(): public queries on the analyses. */
#include "analysis/alias.h"
#include "analysis/loops.h"
#include "analysis/ranges.h"
#include "api/handle.h"
#include "ir/ir.h"

#include <string.h>

enum { MAX_COUNTED_REPEATS = 1 << 16 };

/* What a question needs after an edit: only that the edits are complete, or a walk of the module.
 */
enum reach { NEARBY, WHOLE };

/* What a question may be about. */
enum subject {
    NOTHING,
    VALUE,
    NUMBERS,
    INTEGER,
    FLOAT,
    POINTER,
    PLACE,
    LOCAL,
    LOOP,
    ENTRY,
    NUMBER
};

static const char *const subjects[] = {
    "0",
    "a value",
    "a scalar or vector",
    "an integer scalar",
    "a float scalar",
    "a pointer",
    "an instruction",
    "a value in a function",
    "a loop",
    "an entry point",
    "a literal",
};

/* An analysis that has failed leaves nothing behind to be asked. */
static const burin_liveness *liveness(burin_ir *ir)
{
    burin_liveness *live = &ir->answers.live;
    return live->entering || burin_find_liveness(live, ir->m) ? live : NULL;
}

static burin_ref anchor_of(const burin_ir *ir, burin_ref ref)
{
    const burin_ref anchor = burin_side_get(&ir->answers.anchors, ref);
    return anchor ? anchor : ref;
}

static uint64_t dominates(burin_ir *ir, burin_ref a, burin_ref b)
{
    burin_answers *answers = &ir->answers;
    if (!answers->flow.m) {
        if (!burin_settle(ir) || !burin_index_of(ir) || !liveness(ir))
            return false;
        answers->flow = answers->live.flow;
    }
    if (anchor_of(ir, a) == anchor_of(ir, b) && a != b)
        return burin_precedes(&answers->index, a, b);
    return burin_dominates(&answers->flow, anchor_of(ir, a), anchor_of(ir, b));
}

static uint64_t common_dominator(burin_ir *ir, burin_ref a, burin_ref b)
{
    return liveness(ir) ? burin_common_dominator(&ir->answers.live.flow, a, b) : 0;
}

static uint64_t is_live_after(burin_ir *ir, burin_ref a, burin_ref b)
{
    return liveness(ir) && burin_is_live_after(&ir->answers.live, a, b);
}

static uint64_t interfere(burin_ir *ir, burin_ref a, burin_ref b)
{
    return liveness(ir) && burin_interfere(&ir->answers.live, a, b);
}

static uint64_t may_alias(burin_ir *ir, burin_ref a, burin_ref b)
{
    return burin_compare_pointers(ir->m, a, b) != BURIN_DISJOINT;
}

/* In the rest, `b` is the row's own detail if the question has no second subject. */

static uint64_t peak(burin_ir *ir, burin_ref a, burin_ref counts_components)
{
    (void)a;
    const burin_pressure most =
        liveness(ir) ? burin_peak_pressure(&ir->answers.live) : (burin_pressure){0};
    return counts_components ? most.components : most.values;
}

static uint64_t is_uniform(burin_ir *ir, burin_ref a, burin_ref b)
{
    (void)b;
    burin_tracked_divergence *divergence = &ir->answers.divergence;
    if (!divergence->analyzed && burin_settle(ir) && burin_index_of(ir))
        burin_track_divergence(divergence, ir->m);
    return !burin_side_get(&divergence->diverges, a);
}

static uint64_t upper_bound(burin_ir *ir, burin_ref a, burin_ref b)
{
    return burin_bounds_of(ir->m, a, b).most;
}

static uint64_t has_facts(burin_ir *ir, burin_ref a, burin_ref facts)
{
    return (burin_float_facts_of(ir->m, a, 0) & facts) == facts;
}

static uint64_t most_repeats(burin_ir *ir, burin_ref a, burin_ref most)
{
    const uint32_t repeats = burin_count_trips(ir->m, a, most).repeats;
    return repeats == BURIN_UNKNOWN_TRIPS ? UINT64_MAX : repeats;
}

static uint64_t uses(burin_ir *ir, burin_ref a, burin_ref b)
{
    (void)b;
    return burin_indexed(&ir->answers.index, a).use_count;
}

/* Returns the components that one use reads of a vector that has `count`. */
static unsigned read_by(const burin_module *m, burin_ref user, uint32_t position, uint32_t count)
{
    const unsigned all = (1U << count) - 1;
    const burin_op op = burin_op_of(m, user);
    if (op == BURIN_OP_EXTRACT)
        return 1U << burin_literal_arg(m, user, 1);
    if (op == BURIN_OP_INSERT && position == 1)
        return all & ~(1U << burin_literal_arg(m, user, 2));
    if (op != BURIN_OP_SHUFFLE)
        return all;
    const uint32_t first = position ? burin_value_info(m, burin_arg(m, user, 0)).rows : 0;
    unsigned read = 0;
    for (uint32_t i = 2; i < burin_arg_count(m, user); i++) {
        const uint32_t component = burin_literal_arg(m, user, i) - first;
        read |= component < count ? 1U << component : 0;
    }
    return position && !first ? all : read;
}

static uint64_t components_read(burin_ir *ir, burin_ref a, burin_ref b)
{
    const burin_edit_index *x = &ir->answers.index;
    const uint32_t count = burin_value_info(ir->m, a).rows;
    unsigned read = 0;
    (void)b;
    burin_for_indexed_uses(use, x, a) if (!burin_is(ir->m, use->user, BURIN_IS_DEBUG)) read |=
        read_by(ir->m, use->user, burin_use_position(x, use), count);
    return read;
}

static const burin_summary *summary_of(burin_ir *ir, burin_ref entry)
{
    if (ir->answers.summarized != entry && burin_settle(ir) && burin_index_of(ir)) {
        burin_summarize(ir->m, entry, &ir->answers.summary);
        ir->answers.summarized = entry;
    }
    return &ir->answers.summary;
}

static uint64_t total(burin_ir *ir, burin_ref entry, burin_ref which)
{
    return summary_of(ir, entry)->totals[which];
}

static uint64_t uses_built_in(burin_ir *ir, burin_ref entry, burin_ref built_in)
{
    const burin_summary *summary = summary_of(ir, entry);
    burin_for_items(i, summary->built_ins)
        if (summary->built_ins.items[i] == burin_literal_value(ir->m, built_in))
            return true;
    return false;
}

/* No edit of an instruction changes these totals. */
#define IS_DECLARED(total)                                                                         \
    ((total) == BURIN_TOTAL_WORKGROUP_X || (total) == BURIN_TOTAL_WORKGROUP_Y ||                   \
     (total) == BURIN_TOTAL_WORKGROUP_Z || (total) == BURIN_TOTAL_SHARED_SIZE ||                   \
     (total) == BURIN_TOTAL_SCRATCH_SIZE)

static const struct question {
    const char *name;
    uint8_t reach, first, second;
    uint32_t detail;
    uint64_t (*answer)(burin_ir *ir, burin_ref a, burin_ref b);
} questions[] = {
    {"uses", NEARBY, VALUE, NOTHING, 0, uses},
    {"components-read", NEARBY, NUMBERS, NOTHING, 0, components_read},
    {"uniform", NEARBY, VALUE, NOTHING, 0, is_uniform},
    {"upper-bound", NEARBY, INTEGER, NOTHING, 0, upper_bound},
    {"never-negative", NEARBY, FLOAT, NOTHING, BURIN_NOT_NEGATIVE, has_facts},
    {"never-nan", NEARBY, FLOAT, NOTHING, BURIN_NUMBER, has_facts},
    {"may-alias", NEARBY, POINTER, POINTER, 0, may_alias},
    {"most-repeats", NEARBY, LOOP, NOTHING, MAX_COUNTED_REPEATS, most_repeats},
    {"dominates", NEARBY, PLACE, PLACE, 0, dominates},
    {"common-dominator", WHOLE, PLACE, PLACE, 0, common_dominator},
    {"live-after", WHOLE, LOCAL, PLACE, 0, is_live_after},
    {"interfere", WHOLE, LOCAL, LOCAL, 0, interfere},
    {"peak-values", WHOLE, NOTHING, NOTHING, false, peak},
    {"peak-components", WHOLE, NOTHING, NOTHING, true, peak},
    {"uses-built-in", WHOLE, ENTRY, NUMBER, 0, uses_built_in},
#define TOTAL(id, name)                                                                            \
    {name, IS_DECLARED(BURIN_TOTAL_##id) ? NEARBY : WHOLE, ENTRY, NOTHING, BURIN_TOTAL_##id, total},
#include "analysis/summary.def"
#undef TOTAL
};

static bool suits(const burin_ir *ir, unsigned subject, burin_node node)
{
    const burin_module *m = ir->m;
    const burin_ref ref = burin_ref_of_node(ir, node);
    const bool is_value = burin_is_value(m, ref);
    const burin_type_info info = is_value ? burin_value_info(m, ref) : (burin_type_info){0};
    switch (subject) {
    case NOTHING:
        return !node;
    case VALUE:
        return is_value;
    case NUMBERS:
        return burin_is_scalar(info) || burin_is_vector(info);
    case INTEGER:
        return burin_is_scalar(info) && burin_is_integer(info);
    case FLOAT:
        return burin_is_scalar(info) && info.kind == BURIN_CLASS_FLOAT;
    case POINTER:
        return is_value && burin_op_of(m, burin_type_of(m, ref)) == BURIN_OP_TYPE_POINTER;
    case PLACE:
    case LOCAL:
        return !burin_has_flag(m, ref, BURIN_GLOBAL) && (subject == PLACE || is_value);
    case NUMBER:
        return strcmp(burin_ir_op(ir, node), "literal") == 0;
    default:
        return burin_op_of(m, ref) == (subject == LOOP ? BURIN_OP_LOOP : BURIN_OP_ENTRY_POINT);
    }
}

static uint64_t ask(burin_ir *ir, const char *name, burin_node a, burin_node b)
{
    const struct question *q = questions;
    const struct question *end = questions + sizeof questions / sizeof *questions;
    while (q < end && strcmp(q->name, name) != 0)
        q++;
    if (q == end)
        return burin_misuse(ir, "there is no question '%.80s'", name);
    if (!(q->reach == WHOLE ? burin_settle(ir) : burin_catch_up(ir)))
        return 0;
    if (!suits(ir, q->first, a) || !suits(ir, q->second, b))
        return burin_misuse(ir, "'%s' is asked of %s and %s", name, subjects[q->first],
                            subjects[q->second]);
    const burin_ref first = burin_ref_of_node(ir, a);
    const burin_ref second = q->second == NUMBER ? b : burin_ref_of_node(ir, b);
    ir->is_busy = true;
    const uint64_t answer = q->answer(ir, first, q->second ? second : q->detail);
    ir->is_busy = false;
    if (burin_failed(ir->m))
        burin_forget_answers(ir);
    return answer;
}

burin_status burin_ir_ask(burin_ir *ir, const char *question, burin_node a, burin_node b,
                          uint64_t *answer)
{
    uint64_t found = 0;
    if (burin_enter_module(ir) && (answer || burin_misuse(ir, "the answer needs a place")))
        found = ask(ir, burin_word(question), a, b);
    if (answer)
        *answer = burin_status_of(ir) == BURIN_OK ? found : 0;
    return burin_status_of(ir);
}

static size_t list_uses(burin_ir *ir, burin_node value, burin_ir_use *uses, size_t capacity)
{
    if (!suits(ir, VALUE, value))
        return burin_misuse(ir, "node %lu is no value", (unsigned long)value);
    const burin_ref ref = burin_ref_of_node(ir, value);
    const burin_edit_index *x = burin_index_of(ir);
    size_t count = 0;
    if (!x)
        return 0;
    burin_for_indexed_uses(use, x, ref)
    {
        if (count == capacity)
            break;
        if (!burin_is(ir->m, use->user, BURIN_IS_DEBUG))
            uses[count++] = (burin_ir_use){use->user, burin_use_position(x, use) -
                                                          burin_hidden_operands(ir->m, use->user)};
    }
    return burin_indexed(x, ref).use_count;
}

burin_status burin_ir_uses(burin_ir *ir, burin_node value, burin_ir_use *uses, size_t capacity,
                           size_t *count)
{
    if (count)
        *count = 0;
    if (!burin_enter_module(ir))
        return burin_status_of(ir);
    if (!count || (capacity && !uses))
        burin_misuse(ir, "the uses and their count need a place");
    else
        *count = list_uses(ir, value, uses, capacity);
    return burin_status_of(ir);
}
