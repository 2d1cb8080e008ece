/* Dead member elimination: gives a variable a smaller type, where every use selects a member or an
 * element by a constant. The members
 * that stay keep their offsets or locations, so only reflection can tell. */
#include "analysis/alias.h"
#include "ir/edit_decorations.h"
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/passes.h"

#define UNUSED UINT32_MAX

typedef struct candidate {
    burin_ref var;
    uint32_t operand;  /* Of a deref, the one that picks a member. */
    uint32_t count;    /* Of the members. */
    uint32_t highest;  /* Of those picked. */
    uint32_t *numbers; /* A block: each member's new number, or UNUSED. */
    bool is_used_whole;
} candidate;

typedef struct trimmer {
    burin_module *m;
    BURIN_VECTOR(candidate) candidates;
    burin_side_table places; /* Each variable's place among the candidates, counted from 1. */
    burin_refs uses;
} trimmer;

static void add_candidate(trimmer *t, candidate proposed)
{
    if (burin_push(t->m->scratch, t->candidates, proposed))
        burin_side_set(t->m, &t->places, proposed.var, t->candidates.count);
}

static candidate *candidate_of(const trimmer *t, burin_ref ref)
{
    const uint32_t place = burin_side_get(&t->places, ref);
    return place ? &t->candidates.items[place - 1] : NULL;
}

static uint32_t member_selected(const burin_module *m, const candidate *c, burin_ref user)
{
    uint32_t member = UNUSED;
    if (burin_op_of(m, user) == BURIN_OP_ARRAY_LENGTH)
        return burin_literal_arg(m, user, 1);
    return burin_op_of(m, user) == BURIN_OP_DEREF && c->operand < burin_arg_count(m, user) &&
                   burin_known_index(m, burin_arg(m, user, c->operand), &member)
               ? member
               : UNUSED;
}

static void record_uses(trimmer *t, burin_ref user)
{
    const burin_module *m = t->m;
    if (burin_is(m, user, BURIN_IS_DEBUG) || burin_op_of(m, user) == BURIN_OP_ENTRY_POINT)
        return;
    burin_for_args(arg, m, user) {
        candidate *c = candidate_of(t, *arg);
        if (!c)
            continue;
        const uint32_t member = member_selected(m, c, user);
        c->is_used_whole |= member >= c->count;
        if (c->is_used_whole)
            continue;
        c->highest = member > c->highest ? member : c->highest;
        if (c->numbers)
            c->numbers[member] = 0;
        burin_push(m->scratch, t->uses, user);
    }
}

static void find_uses(trimmer *t)
{
    burin_for_declarations(ref, t->m)
        record_uses(t, ref);
    burin_for_functions(func, t->m)
        burin_for_body(ref, t->m, func)
            record_uses(t, ref);
}

/* A type like `like`, with no operands yet. */
static burin_ref start_type_like(burin_module *m, burin_ref like)
{
    const burin_ref type = burin_create(m, burin_op_of(m, like), 0);
    burin_at(m, type)->name = burin_at(m, like)->name;
    burin_at(m, type)->decorations = burin_at(m, like)->decorations;
    return type;
}

static burin_ref array_like(burin_module *m, burin_ref like, burin_ref element, burin_ref length)
{
    const burin_ref type = start_type_like(m, like);
    burin_append(m, type, element);
    if (burin_op_of(m, like) == BURIN_OP_TYPE_ARRAY)
        burin_append(m, type, length ? length : burin_arg(m, like, 1));
    return burin_finish_type(m, type);
}

static void retype(burin_module *m, burin_ref var, burin_ref pointee)
{
    const burin_ref type = burin_pointer_type(m, burin_storage_of(m, var), pointee);
    burin_at(m, var)->type = type;
}

static bool renumber_decoration(burin_module *m, burin_ref decoration, const void *user)
{
    const candidate *c = user;
    if (!burin_is_member_decoration(m, decoration))
        return true;
    const uint32_t member = burin_literal_arg(m, decoration, 1);
    if (member >= c->count || c->numbers[member] == UNUSED)
        return false;
    burin_set_arg(m, decoration, 1, burin_literal(m, c->numbers[member]));
    return true;
}

static bool trim_block(burin_module *m, candidate *c)
{
    const burin_ref pointee = burin_pointee_of(m, c->var);
    const burin_ref block = burin_without_arrays(m, pointee);
    const burin_ref smaller = start_type_like(m, block);
    c->numbers[c->highest] = 0; /* A block cannot be empty. */
    for (uint32_t member = 0; member < c->count; member++) {
        if (c->numbers[member] == UNUSED)
            continue;
        c->numbers[member] = burin_arg_count(m, smaller);
        burin_append(m, smaller, burin_arg(m, block, member));
    }
    if (burin_failed(m) || burin_arg_count(m, smaller) == c->count) {
        burin_morph(m, smaller, BURIN_OP_NONE);
        return false;
    }
    burin_edit_decorations(m, smaller, renumber_decoration, c);
    const burin_ref type = burin_finish_type(m, smaller);
    retype(m, c->var, pointee == block ? type : array_like(m, pointee, type, 0));
    return true;
}

static void renumber_use(const trimmer *t, burin_ref user)
{
    burin_module *m = t->m;
    const candidate *c = candidate_of(t, burin_arg(m, user, 0));
    if (!c || c->is_used_whole || burin_failed(m))
        return;
    const uint32_t member = c->numbers[member_selected(m, c, user)];
    if (burin_op_of(m, user) == BURIN_OP_ARRAY_LENGTH)
        burin_set_arg(m, user, 1, burin_literal(m, member));
    else
        burin_set_arg(m, user, c->operand,
                      burin_const(m, burin_type_of(m, burin_arg(m, user, c->operand)), member));
}

/* A block with explicit offsets, or one array of them. */
static void add_block(trimmer *t, burin_ref var)
{
    const burin_module *m = t->m;
    const burin_ref pointee = burin_pointee_of(m, var);
    const burin_ref block = burin_without_arrays(m, pointee);
    if (burin_op_of(m, block) != BURIN_OP_TYPE_STRUCT || burin_arg_count(m, var) ||
        !burin_is_decorated(m, block, BURIN_DECORATION_OFFSET) ||
        (pointee != block && burin_arg(m, pointee, 0) != block))
        return;
    candidate c = {
        .var = var, .operand = 1 + (pointee != block), .count = burin_arg_count(m, block)};
    c.numbers = c.count ? burin_arena_allocate(m->scratch, c.count, sizeof *c.numbers) : NULL;
    if (!c.numbers)
        return;
    for (uint32_t member = 0; member < c.count; member++)
        c.numbers[member] = UNUSED;
    add_candidate(t, c);
}

bool burin_trim_blocks(burin_pass_context *c)
{
    burin_module *m = c->m;
    trimmer t = {.m = m};
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR &&
            burin_mode_of(m, ref) & (BURIN_MODE_UNIFORM | BURIN_MODE_STORAGE | BURIN_MODE_PUSH))
            add_block(&t, ref);
    find_uses(&t);
    bool changed = false;
    burin_for_items(i, t.candidates)
        if (!t.candidates.items[i].is_used_whole && !burin_failed(m))
            changed |= trim_block(m, &t.candidates.items[i]);
    burin_for_items(i, t.uses)
        renumber_use(&t, t.uses.items[i]);
    return changed;
}

/* Any other stage's inputs must match the types of the stage before. */
bool burin_trim_vertex_inputs(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (m->stages_seen != burin_stage_bit(BURIN_EXECUTION_MODEL_VERTEX))
        return false;
    trimmer t = {.m = m};
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR && burin_mode_of(m, ref) == BURIN_MODE_INPUT &&
            burin_op_of(m, burin_pointee_of(m, ref)) == BURIN_OP_TYPE_ARRAY &&
            burin_built_in_of(m, ref) == BURIN_NO_DECORATION)
            add_candidate(&t,
                          (candidate){.var = ref,
                                      .operand = 1,
                                      .count = burin_member_count(m, burin_pointee_of(m, ref))});
    find_uses(&t);
    bool changed = false;
    burin_for_items(i, t.candidates) {
        const candidate *input = &t.candidates.items[i];
        if (input->is_used_whole || input->highest + 1 >= input->count || burin_failed(m))
            continue;
        const burin_ref array = burin_pointee_of(m, input->var);
        const burin_ref length = burin_const_u32(m, input->highest + 1);
        retype(m, input->var, array_like(m, array, burin_arg(m, array, 0), length));
        changed = true;
    }
    return changed;
}
