/* burin_ir_ask(): public queries on the analyses. */
#include "analysis/alias.h"
#include "analysis/loops.h"
#include "analysis/ranges.h"
#include "api/handle.h"
#include "ir/ir.h"

#include <string.h>

enum { MAX_COUNTED_REPEATS = 1 << 16 };

/* What a question may be about. */
enum subject { NOTHING, VALUE, INTEGER, FLOAT, POINTER, PLACE, LOCAL, LOOP, ENTRY, NUMBER };

static const char *const subjects[] = {
    "0",
    "a value",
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

static uint64_t dominates(burin_ir *ir, burin_ref a, burin_ref b)
{
    return liveness(ir) && burin_dominates(&ir->answers.live.flow, a, b);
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
    if (!ir->answers.divergence.count)
        ir->answers.divergence = burin_find_divergence(ir->m, (burin_divergence_query){0});
    return !burin_failed(ir->m) && !burin_is_divergent(&ir->answers.divergence, a);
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
    const burin_module *m = ir->m;
    (void)b;
    if (ir->answers.uses)
        return ir->answers.uses[a];
    uint32_t *counts = burin_arena_zeroed(m->scratch, m->count, sizeof *counts);
    if (!counts)
        return 0;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                counts[*arg] += !burin_is(m, ref, BURIN_IS_DEBUG);
    ir->answers.uses = counts;
    return counts[a];
}

static const burin_summary *summary_of(burin_ir *ir, burin_ref entry)
{
    if (ir->answers.summarized != entry)
        burin_summarize(ir->m, entry, &ir->answers.summary);
    ir->answers.summarized = entry;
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

static const struct question {
    const char *name;
    uint8_t first, second;
    uint32_t detail;
    uint64_t (*answer)(burin_ir *ir, burin_ref a, burin_ref b);
} questions[] = {
    {"uses", VALUE, NOTHING, 0, uses},
    {"uniform", VALUE, NOTHING, 0, is_uniform},
    {"upper-bound", INTEGER, NOTHING, 0, upper_bound},
    {"never-negative", FLOAT, NOTHING, BURIN_NOT_NEGATIVE, has_facts},
    {"never-nan", FLOAT, NOTHING, BURIN_NUMBER, has_facts},
    {"may-alias", POINTER, POINTER, 0, may_alias},
    {"most-repeats", LOOP, NOTHING, MAX_COUNTED_REPEATS, most_repeats},
    {"dominates", PLACE, PLACE, 0, dominates},
    {"common-dominator", PLACE, PLACE, 0, common_dominator},
    {"live-after", LOCAL, PLACE, 0, is_live_after},
    {"interfere", LOCAL, LOCAL, 0, interfere},
    {"peak-values", NOTHING, NOTHING, false, peak},
    {"peak-components", NOTHING, NOTHING, true, peak},
    {"uses-built-in", ENTRY, NUMBER, 0, uses_built_in},
#define TOTAL(id, name) {name, ENTRY, NOTHING, BURIN_TOTAL_##id, total},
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
    if (burin_enter_settled(ir) && (answer || burin_misuse(ir, "the answer needs a place")))
        found = ask(ir, burin_word(question), a, b);
    if (answer)
        *answer = burin_status_of(ir) == BURIN_OK ? found : 0;
    return burin_status_of(ir);
}
