/* Splits phis and selects of aggregates. Where only a few small members of the result are used, it
 * makes a phi or select for each of them, so that the inputs need not be loaded whole. Each member
 * is extracted on the edge that supplied its aggregate, and so under the same conditions. A
 * "choice" here is a select, or a result of a construct that is not a loop.
 *
 * This runs inside dead code elimination. A choice's mark is 1 + its index in the list. A label's
 * mark is that of its first choice. */
#include "ir/builder.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"

/* The whole must cost MIN_SAVING times as much as its used members. */
enum { MAX_PARTS = 8, MIN_SAVING = 4, MAX_COST = 1 << 12 };

typedef struct choice {
    burin_ref value, label; /* A select has no label. */
    uint32_t index;         /* Among the label's params. */
    burin_ref extracts[MAX_PARTS], parts[MAX_PARTS];
    uint32_t count, cost;
    bool stays;
} choice;

typedef BURIN_VECTOR(choice) choices;

static void collect_uses(const burin_module *m, const choices *all, burin_ref ref)
{
    burin_for_args(arg, m, ref) {
        const burin_inst *used = burin_at(m, *arg);
        if ((used->op != BURIN_OP_PARAM && used->op != BURIN_OP_SELECT) || !used->mark)
            continue;
        choice *one = &all->items[used->mark - 1];
        one->stays |= burin_op_of(m, ref) != BURIN_OP_EXTRACT || one->count == MAX_PARTS;
        if (one->stays)
            continue;
        one->extracts[one->count++] = ref;
        one->cost += burin_cost_of_moving(m, burin_type_of(m, ref), MAX_COST);
    }
}

static choices list_choices(burin_module *m, burin_ref func)
{
    choices all = {0};
    burin_ref label = 0;
    uint32_t index = 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        burin_at(m, ref)->mark = 0;
        if (all.count && op != BURIN_OP_DEBUG)
            collect_uses(m, &all, ref);
        if (burin_is(m, ref, BURIN_IS_MARKER)) {
            const bool is_merge =
                op == BURIN_OP_END && burin_op_of(m, burin_peer(m, ref)) != BURIN_OP_LOOP;
            label = is_merge ? ref : 0;
            index = 0;
        }
        const choice fresh = {
            .value = ref, .label = op == BURIN_OP_PARAM ? label : 0, .index = index};
        index += op == BURIN_OP_PARAM;
        if ((fresh.label || op == BURIN_OP_SELECT) && burin_is_large(m, burin_type_of(m, ref)) &&
            burin_is_plain_data(m, burin_type_of(m, ref)) && burin_push(m->scratch, all, fresh))
            burin_at(m, ref)->mark = all.count;
    }
    return all;
}

static burin_ref extract_member(burin_module *m, burin_ref extract, burin_ref whole,
                                burin_ref before)
{
    burin_builder builder = burin_builder_before(m, before), *b = &builder;
    const burin_ref part = burin_build(b, BURIN_OP_EXTRACT, burin_type_of(m, extract), whole);
    burin_append_from(m, part, extract, 1);
    return part;
}

static void split_choice(burin_module *m, choice *one)
{
    for (uint32_t i = 0; i < one->count; i++) {
        const burin_ref type = burin_type_of(m, one->extracts[i]);
        if (one->label) {
            one->parts[i] = burin_add_param(m, one->label, type);
            continue;
        }
        burin_builder builder = burin_builder_before(m, one->value), *b = &builder;
        one->parts[i] = burin_build(
            b, BURIN_OP_SELECT, type, burin_arg(m, one->value, 0),
            extract_member(m, one->extracts[i], burin_arg(m, one->value, 1), one->value),
            extract_member(m, one->extracts[i], burin_arg(m, one->value, 2), one->value));
    }
}

static void append_members_to_jump(burin_module *m, const choices *all, burin_ref jump)
{
    const burin_ref label = burin_arg(m, jump, 0);
    for (uint32_t i = burin_at(m, label)->mark - 1; i < all->count && all->items[i].label == label;
         i++) {
        const choice *one = &all->items[i];
        for (uint32_t j = 0; j < one->count; j++)
            burin_append(
                m, jump,
                extract_member(m, one->extracts[j], burin_edge_value(m, jump, one->index), jump));
    }
}

static bool split_in_function(burin_module *m, burin_ref func)
{
    const choices all = list_choices(m, func);
    bool changed = false;
    burin_for_items(i, all) {
        choice *one = &all.items[i];
        if (one->stays || one->cost * MIN_SAVING >
                              burin_cost_of_moving(m, burin_type_of(m, one->value), MAX_COST))
            one->count = 0;
        if (one->label && !burin_at(m, one->label)->mark)
            burin_at(m, one->label)->mark = i + 1;
        split_choice(m, one);
        changed |= one->count > 0;
    }
    if (!changed)
        return false;
    burin_for_control(ref, m, func)
        if (burin_is(m, ref, BURIN_IS_JUMP))
            append_members_to_jump(m, &all, ref);
    burin_for_items(i, all)
        for (uint32_t j = 0; j < all.items[i].count; j++) {
            burin_morph(m, all.items[i].extracts[j], BURIN_OP_COPY);
            burin_append(m, all.items[i].extracts[j], all.items[i].parts[j]);
        }
    return true;
}

bool burin_split_choices(burin_module *m)
{
    bool changed = false;
    burin_for_functions(func, m)
        changed |= split_in_function(m, func);
    return changed;
}
