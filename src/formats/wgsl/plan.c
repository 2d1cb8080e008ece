/* Decides where each value of a function is spelled. One that is used once, in its own region,
 * nests in the expression of its user, unless an effect or a jump between the two could change it.
 * Any other gets a `let`. Each param is a `var`, and params whose lives do not overlap share one.
 */
#include "analysis/pointers.h"
#include "formats/wgsl/writer.h"

/* Deeper expressions are hard to read, and parsers have limits. */
enum { MAX_DEPTH = 12 };

static bool is_local_value(const burin_module *m, burin_ref operand)
{
    return burin_is(m, operand, BURIN_HAS_TYPE) && !burin_has_flag(m, operand, BURIN_GLOBAL);
}

static bool is_loop_param(const burin_wgsl_writer *w, burin_ref value)
{
    return burin_op_of(w->m, value) == BURIN_OP_PARAM &&
           burin_op_of(w->m, w->facts[value].region) == BURIN_OP_LOOP;
}

/* A loop's `is_far` says that the walk has come to its continue region. */
static void count_operands(burin_wgsl_writer *w, burin_ref inst, burin_ref region)
{
    const burin_module *m = w->m;
    const bool is_splat = burin_wgsl_is_splat(m, inst);
    for (uint32_t i = 0; i < (is_splat ? 1 : burin_arg_count(m, inst)); i++) {
        const burin_ref operand = burin_arg(m, inst, i);
        if (!burin_is_ref(operand) || !is_local_value(m, operand))
            continue;
        burin_wgsl_facts *facts = burin_wgsl_facts_of(w, operand);
        facts->uses += burin_wgsl_times_spelled(m, inst, i);
        facts->user = inst;
        facts->is_far |= facts->region != region;
        facts->is_pinned |= is_loop_param(w, operand) && w->facts[facts->region].is_far;
    }
}

/* A result's `alias` is the loop param that every jump so far has given it; `is_pinned` if none. */
static void note_results(burin_wgsl_writer *w, burin_ref jump, burin_ref end)
{
    const burin_module *m = w->m;
    const burin_ref loop = burin_peer(m, end);
    uint32_t index = 0;
    burin_for_params(result, m, end) {
        burin_wgsl_facts *facts = burin_wgsl_facts_of(w, result);
        const burin_ref value = burin_edge_value(m, jump, index++);
        if (burin_is_undef(m, value))
            continue;
        facts->is_pinned |= !is_loop_param(w, value) || w->facts[value].region != loop ||
                            w->facts[loop].is_far || (facts->alias && facts->alias != value);
        facts->alias = facts->is_pinned ? 0 : value;
    }
}

static void count_uses(burin_wgsl_writer *w, burin_ref func)
{
    const burin_module *m = w->m;
    burin_ref region = 0;
    burin_ref label = 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        w->facts[ref].region = op == BURIN_OP_PARAM ? label : region;
        if (!burin_is(m, ref, BURIN_IS_DEBUG))
            count_operands(w, ref, op == BURIN_OP_CASE ? 0 : region);
        if (burin_is(m, ref, BURIN_IS_JUMP)) {
            const burin_ref target = burin_arg(m, ref, 0);
            w->facts[target].uses++;
            if (burin_op_of(m, target) == BURIN_OP_END &&
                burin_op_of(m, burin_peer(m, target)) == BURIN_OP_LOOP)
                note_results(w, ref, target);
        } else if (burin_is(m, ref, BURIN_IS_MARKER)) {
            label = ref;
            region = op == BURIN_OP_END ? w->facts[burin_peer(m, ref)].region : ref;
            if (op == BURIN_OP_CONTINUE)
                w->facts[burin_peer(m, burin_peer(m, ref))].is_far = true;
        }
    }
}

static bool may_share(const burin_wgsl_writer *w, burin_ref value, burin_ref label, burin_ref param)
{
    return burin_op_of(w->m, value) == BURIN_OP_PARAM && w->facts[value].region == label &&
           !w->facts[value].alias && burin_type_of(w->m, value) == burin_type_of(w->m, param);
}

/* A loop param that the continue region does not read can hold one of that region's params. */
static void share_with_loop(burin_wgsl_writer *w, burin_ref back_edge)
{
    const burin_module *m = w->m;
    const burin_ref loop = burin_arg(m, back_edge, 0);
    uint32_t index = 0;
    burin_for_params(param, m, loop) {
        burin_ref value = burin_edge_value(m, back_edge, index++);
        if (burin_is_arithmetic(burin_op_of(m, value)))
            value = burin_arg(m, value, 0);
        if (!w->facts[param].is_pinned && may_share(w, value, burin_peer(m, loop), param))
            w->facts[value].alias = param;
    }
}

/* A result that is only handed on, at once, can be assigned where it is going. */
static void share_with_outer(burin_wgsl_writer *w, burin_ref jump, burin_ref inner_end)
{
    const burin_module *m = w->m;
    uint32_t index = 0;
    burin_for_params(param, m, burin_arg(m, jump, 0)) {
        const burin_ref value = burin_edge_value(m, jump, index++);
        if (may_share(w, value, inner_end, param) && w->facts[value].uses == 1)
            w->facts[value].alias = burin_wgsl_variable_of(w, param);
    }
}

static void share_variables(burin_wgsl_writer *w, burin_ref jump)
{
    const burin_module *m = w->m;
    const burin_ref before = burin_prev(m, jump);
    if (burin_is_back_edge(m, jump))
        share_with_loop(w, jump);
    else if (burin_op_of(m, burin_arg(m, jump, 0)) == BURIN_OP_END &&
             burin_op_of(m, before) == BURIN_OP_PARAM &&
             burin_op_of(m, w->facts[before].region) == BURIN_OP_END)
        share_with_outer(w, jump, w->facts[before].region);
}

/* Does it only name something, so that it is spelled at every use? */
static bool is_free(const burin_wgsl_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    if (op == BURIN_OP_DEREF || op == BURIN_OP_IMAGE || op == BURIN_OP_SAMPLED_IMAGE)
        return true;
    if (op != BURIN_OP_LOAD && op != BURIN_OP_COPY && op != BURIN_OP_EXTRACT &&
        op != BURIN_OP_SHUFFLE)
        return false;
    if (burin_value_info(m, inst).traits & BURIN_HOLDS_HANDLE)
        return op == BURIN_OP_COPY ||
               (op == BURIN_OP_LOAD &&
                burin_storage_of(m, burin_arg(m, inst, 0)) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT);
    const burin_ref source = burin_arg(m, inst, 0);
    if (op == BURIN_OP_LOAD)
        return burin_op_of(m, source) == BURIN_OP_VAR &&
               burin_storage_of(m, source) == BURIN_STORAGE_CLASS_INPUT;
    const burin_op source_op = burin_op_of(m, source);
    const bool has_name = w->facts[source].is_inline
                              ? source_op == BURIN_OP_LOAD
                              : w->facts[source].uses > 1 || source_op == BURIN_OP_PARAM;
    return op != BURIN_OP_COPY && has_name && !burin_at(m, inst)->name && w->facts[inst].uses > 1 &&
           burin_is_vector(burin_value_info(m, source)) &&
           (op == BURIN_OP_EXTRACT || !burin_wgsl_times_spelled(m, inst, 1));
}

static bool is_expression(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    return burin_is(m, inst, BURIN_ELIMINABLE) &&
           !(burin_value_info(m, inst).traits & BURIN_HOLDS_HANDLE) && op != BURIN_OP_PARAM &&
           op != BURIN_OP_VAR && op != BURIN_OP_COPY && op != BURIN_OP_INSERT &&
           op != BURIN_OP_INSERT_DYNAMIC && !burin_wgsl_is_uniform_load(m, inst);
}

/* A free instruction's operands are evaluated wherever it is used, which may be often or late. */
static bool can_nest_in(const burin_wgsl_writer *w, burin_ref user, const burin_wgsl_facts *operand)
{
    const burin_module *m = w->m;
    const burin_wgsl_facts *facts = burin_wgsl_facts_of(w, user);
    const burin_op op = burin_op_of(m, user);
    if (facts->is_inline)
        return facts->uses == 1 && !facts->is_far &&
               (!operand->is_fragile ||
                (!operand->is_convergent && burin_next(m, user) == facts->user &&
                 !is_free(w, facts->user)));
    const bool may_be_skipped = op == BURIN_OP_AND || op == BURIN_OP_OR || op == BURIN_OP_JUMP_IF;
    return !may_be_skipped || !operand->is_convergent;
}

static void nest_operands(burin_wgsl_writer *w, burin_ref inst, uint32_t epoch)
{
    const burin_module *m = w->m;
    burin_wgsl_facts *facts = burin_wgsl_facts_of(w, inst);
    burin_for_args(arg, m, inst) {
        burin_wgsl_facts *operand = burin_wgsl_facts_of(w, *arg);
        if (!is_local_value(m, *arg))
            continue;
        const bool keeps_name =
            burin_at(m, *arg)->name && !w->request->minifies && !burin_is_edge(m, inst);
        if (!operand->is_inline)
            operand->is_inline = operand->uses == 1 && !operand->is_far && !keeps_name &&
                                 is_expression(m, *arg) && operand->depth < MAX_DEPTH &&
                                 (!operand->is_fragile || operand->epoch == epoch) &&
                                 can_nest_in(w, inst, operand);
        if (!operand->is_inline)
            continue;
        if (operand->depth >= facts->depth && operand->depth < UINT8_MAX)
            facts->depth = (uint8_t)(operand->depth + 1);
        facts->is_fragile |= operand->is_fragile;
        facts->is_convergent |= operand->is_convergent;
    }
}

/* An insert is a variable that is assigned to, which the next insert can take over. */
static void share_with_insert(burin_wgsl_writer *w, burin_ref insert)
{
    const burin_module *m = w->m;
    const burin_ref composite = burin_arg(m, insert, burin_op_of(m, insert) == BURIN_OP_INSERT);
    const burin_wgsl_facts *facts = burin_wgsl_facts_of(w, composite);
    if (burin_op_of(m, composite) == BURIN_OP_INSERT && facts->uses == 1 && !facts->is_far &&
        burin_type_of(m, composite) == burin_type_of(m, insert))
        w->facts[insert].alias = burin_wgsl_variable_of(w, composite);
}

void burin_wgsl_plan(burin_wgsl_writer *w, burin_ref func)
{
    const burin_module *m = w->m;
    burin_for_body(ref, m, func)
        w->facts[ref] = (burin_wgsl_facts){0};
    count_uses(w, func);
    uint32_t epoch = 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        burin_wgsl_facts *facts = burin_wgsl_facts_of(w, ref);
        if (burin_is(m, ref, BURIN_IS_DEBUG) || op == BURIN_OP_PARAM)
            continue;
        facts->is_inline = is_free(w, ref);
        nest_operands(w, ref, epoch);
        facts->is_convergent |= burin_is(m, ref, BURIN_CONVERGENT);
        facts->is_fragile |= !facts->is_inline && !burin_is_reorderable(m, ref) &&
                             !(op == BURIN_OP_LOAD && burin_loads_fixed_state(m, ref));
        epoch += !burin_is(m, ref, BURIN_ELIMINABLE);
        facts->epoch = epoch;
        if (op == BURIN_OP_JUMP)
            share_variables(w, ref);
        else if (op == BURIN_OP_INSERT || op == BURIN_OP_INSERT_DYNAMIC)
            share_with_insert(w, ref);
    }
}
