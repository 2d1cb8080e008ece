/* Validates the straight-line code between control instructions. Most of it needs no more than the
 * types of its operands, which the walk's state holds for the values in scope. What is not accepted
 * here is left to validate.c, which also finds the words for a fault. */
#include "ir/intrinsics.h"
#include "ir/shape.h"
#include "ir/validate.h"
#include "ir/validator.h"

/* Brings a global value into scope at its first use. False for any other operand. */
BURIN_NOINLINE static bool reach_value(burin_validator *v, burin_ref operand)
{
    if (burin_operand_fault(v->m, 'v', operand) || !burin_has_flag(v->m, operand, BURIN_GLOBAL) ||
        !burin_reach_global(v, operand))
        return false;
    v->state[operand] = burin_type_of(v->m, operand);
    return true;
}

/* Are its operands the values and small literals that its shape calls for, and all in scope? */
static inline bool has_plain_operands(burin_validator *v, burin_ref ref, burin_plain_shape shape)
{
    const burin_module *m = v->m;
    const uint32_t *state = v->state;
    const burin_ref *arg = burin_args(m, ref);
    for (const burin_ref *end = arg + burin_arg_count(m, ref); arg < end; arg++) {
        const int kind = burin_plain_shape_next(&shape);
        const bool fits =
            kind == 'v' ? *arg < m->count && (state[*arg] > BURIN_IN_SCOPE || reach_value(v, *arg))
                        : kind == '#' && *arg > INT32_MAX;
        if (!fits)
            return false;
    }
    return burin_plain_shape_may_end(shape);
}

/* Has it the right shape, and plain operands? Only its types are then left to check. */
static inline bool is_plain(burin_validator *v, burin_ref ref)
{
    const burin_module *m = v->m;
    const burin_inst *inst = burin_at(m, ref);
    const burin_op_row *row = &burin_op_table[inst->op];
    return burin_may_be_in_body((burin_op)inst->op) &&
           (!(row->properties & BURIN_HAS_TYPE) ||
            (inst->type < m->count && burin_is(m, inst->type, BURIN_IS_TYPE))) &&
           has_plain_operands(v, ref, (burin_plain_shape){.rest = row->shape});
}

static inline uint32_t state_or_literal(const burin_validator *v, burin_ref operand)
{
    return operand < v->m->count ? v->state[operand] : operand;
}

static inline burin_typing_key typing_of(const burin_validator *v, const burin_inst *inst)
{
    return (burin_typing_key){inst->op | (uint32_t)inst->count << 16,
                              inst->type,
                              {state_or_literal(v, inst->args[0]),
                               state_or_literal(v, inst->args[1]),
                               state_or_literal(v, inst->args[2])}};
}

static inline bool is_same_typing(const burin_typing_key *a, const burin_typing_key *b)
{
    return !((a->op_and_count ^ b->op_and_count) | (a->type ^ b->type) |
             (a->operands[0] ^ b->operands[0]) | (a->operands[1] ^ b->operands[1]) |
             (a->operands[2] ^ b->operands[2]));
}

/* Returns the state of a valid instruction, or BURIN_UNSEEN. */
BURIN_NOINLINE static uint32_t check_plain(burin_validator *v, burin_ref ref)
{
    burin_module *m = v->m;
    const bool is_valid =
        is_plain(v, ref) &&
        (!burin_is(m, ref, BURIN_HAS_TYPE) || burin_reach_global(v, burin_type_of(m, ref))) &&
        burin_check_types(m, ref);
    return is_valid ? burin_state_in_scope(m, ref) : BURIN_UNSEEN;
}

/* The checks on arithmetic look at nothing of its operands but their types, and a module repeats a
 * few combinations of those many times. */
static inline uint32_t check_by_typing(burin_validator *v, burin_ref ref, const burin_inst *inst)
{
    const burin_typing_key t = typing_of(v, inst);
    burin_typing_key *known =
        &v->accepted[(inst->op + 37 * t.type + 5 * t.operands[0]) % BURIN_ACCEPTED_TYPINGS];
    if (is_same_typing(known, &t))
        return t.type;
    const uint32_t state = check_plain(v, ref);
    if (state > BURIN_IN_SCOPE)
        *known = typing_of(v, inst);
    return state;
}

/* Returns the node of the type of a value in scope, or else a node that is no type. */
static inline const burin_inst *type_in_scope(const burin_validator *v, burin_ref operand)
{
    return burin_at(v->m, operand < v->m->count ? v->state[operand] : BURIN_UNSEEN);
}

static inline bool points_to(const burin_validator *v, burin_ref pointer, burin_ref type)
{
    const burin_inst *pointer_type = type_in_scope(v, pointer);
    return pointer_type->op == BURIN_OP_TYPE_POINTER && pointer_type->args[1] == type;
}

static inline bool takes_component(const burin_validator *v, const burin_inst *extract)
{
    const burin_inst *vector = type_in_scope(v, extract->args[0]);
    return vector->op == BURIN_OP_TYPE_VECTOR && vector->args[0] == extract->type &&
           extract->args[1] - burin_small_literal(0) < vector->info.rows;
}

/* As check_plain(), for any node. */
static inline uint32_t accept_plain(burin_validator *v, burin_ref ref, const burin_inst *inst)
{
    const burin_op op = (burin_op)inst->op;
    if (op == BURIN_OP_LOAD && inst->count == 1 && points_to(v, inst->args[0], inst->type) &&
        burin_op_of(v->m, inst->type) != BURIN_OP_TYPE_VOID)
        return inst->type;
    if (op == BURIN_OP_STORE && inst->count == 2 &&
        points_to(v, inst->args[0], state_or_literal(v, inst->args[1])))
        return BURIN_IN_SCOPE;
    if (op == BURIN_OP_EXTRACT && inst->count == 2 && takes_component(v, inst))
        return inst->type;
    const burin_op_row *row = &burin_op_table[op];
    if (row->properties & (BURIN_IS_CONTROL | BURIN_IS_TERMINATOR))
        return BURIN_UNSEEN;
    const bool has_typing = row->signature
                                ? !burin_is_intrinsic(op)
                                : op == BURIN_OP_CONSTRUCT || (op == BURIN_OP_VAR && !inst->count);
    return has_typing && inst->count <= BURIN_USUAL_ARGS ? check_by_typing(v, ref, inst)
                                                         : check_plain(v, ref);
}

burin_ref burin_accept_run(burin_validator *v, burin_ref before)
{
    const burin_module *m = v->m;
    burin_ref ref = burin_next(m, before);
    for (;; before = ref, ref = burin_next(m, ref)) {
        const burin_inst *inst = burin_at(m, ref);
        if (inst->prev != before || inst->flags & BURIN_GLOBAL || v->state[ref])
            return ref;
        v->current = ref;
        const uint32_t state = accept_plain(v, ref, inst);
        if (!state || ((inst->decorations | inst->location) && !burin_reach_attachments(v, ref)))
            return ref;
        v->state[ref] = state;
        v->scope[v->scope_size++] = ref;
    }
}
