/* lower-bools: keeps booleans as numbers, for a machine that has no registers for them. True is a
 * word of ones, or 1.0, and false is 0.
 *
 * Logic, moves and params then work on those numbers. What still gives a boolean, such as a
 * comparison or a vote, is followed at once by a select of the two numbers; and what takes one,
 * such as a branch, directly follows a comparison with 0. A back end emits each pair as one
 * instruction. */
#include "passes/lower/bools.h"
#include "analysis/uses.h"
#include "ir/debug_info.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/passes.h"

typedef struct lowering {
    burin_module *m;
    bool uses_floats, has_fmax;
    burin_use_counts uses;
    burin_side_table numbers; /* For a value that was a boolean: its number, which may be itself. */
} lowering;

/* A long vector has no rows, and passes through as it is. */
static bool is_bool(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_HAS_TYPE) && burin_value_info(m, ref).kind == BURIN_CLASS_BOOL &&
           burin_value_info(m, ref).rows;
}

bool burin_holds_bool(const burin_module *m, burin_ref ref)
{
    if (!is_bool(m, ref))
        return false;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_PARAM:
        return burin_op_of(m, burin_label_of_param(m, ref)) != BURIN_OP_BODY;
    case BURIN_OP_NOT:
    case BURIN_OP_AND:
    case BURIN_OP_OR:
    case BURIN_OP_BEQ:
    case BURIN_OP_BNE:
    case BURIN_OP_ANY:
    case BURIN_OP_ALL:
        return burin_value_info(m, burin_arg(m, ref, 0)).rows != 0;
    default:
        /* An aggregate keeps its members' types. */
        burin_for_args(arg, m, ref)
            if (!burin_is_value(m, *arg) || !burin_value_info(m, *arg).rows)
                return false;
        return burin_is(m, ref, BURIN_MOVES_DATA) && burin_op_of(m, ref) != BURIN_OP_BITCAST;
    }
}

static burin_ref number_type(const lowering *l, burin_ref truth)
{
    const uint32_t rows = burin_value_info(l->m, truth).rows;
    return l->uses_floats ? burin_float_type(l->m, 32, rows) : burin_uint_type(l->m, 32, rows);
}

static burin_ref true_of(const lowering *l, burin_ref type)
{
    return l->uses_floats ? burin_const_float(l->m, type, 1)
                          : burin_const_splat(l->m, type, UINT32_MAX);
}

static burin_ref encode(const lowering *l, burin_builder *b, burin_ref truth)
{
    const burin_ref type = number_type(l, truth);
    return burin_select(b, truth, true_of(l, type), burin_const_null(l->m, type));
}

static burin_ref compare(const lowering *l, burin_builder *b, bool equal, burin_ref x, burin_ref y)
{
    if (l->uses_floats)
        return burin_alu(b, equal ? BURIN_OP_FEQ : BURIN_OP_FUNE, x, y);
    return burin_alu(b, equal ? BURIN_OP_IEQ : BURIN_OP_INE, x, y);
}

/* An undefined boolean must still be one of the two numbers. */
static burin_ref number_of(const lowering *l, burin_builder *b, burin_ref truth)
{
    burin_module *m = l->m;
    if (!burin_has_flag(m, truth, BURIN_GLOBAL))
        return burin_side_get(&l->numbers, truth);
    if (burin_is(m, truth, BURIN_IS_SPECIALIZABLE))
        return encode(l, b, truth);
    const burin_ref type = number_type(l, truth);
    const burin_ref scalar = burin_resized_type(m, type, 1);
    const uint32_t rows = burin_info(m, type).rows;
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < rows; i++) {
        const burin_ref part = rows == 1 ? truth : burin_const_member(m, truth, i);
        const bool holds = burin_op_of(m, part) == BURIN_OP_CONST && burin_const_bits(m, part);
        parts[i] = holds ? true_of(l, scalar) : burin_const_null(m, scalar);
    }
    return rows == 1 ? parts[0] : burin_const_composite(m, type, parts, rows);
}

/* Makes an operand that must stay a boolean the result of a test just before its user. */
static void test_operand(const lowering *l, burin_builder *b, burin_ref user, uint32_t index)
{
    const burin_ref operand = burin_arg(l->m, user, index);
    const burin_ref number = burin_is_ref(operand) ? burin_side_get(&l->numbers, operand) : 0;
    if (number)
        burin_set_arg(l->m, user, index,
                      compare(l, b, false, number, burin_int_like(b, number, 0)));
}

/* The operands from `first` on become numbers. */
static void pass_numbers(const lowering *l, burin_builder *b, burin_ref user, uint32_t first)
{
    burin_module *m = l->m;
    for (uint32_t i = first; i < burin_arg_count(m, user); i++) {
        const burin_ref operand = burin_arg(m, user, i);
        if (burin_is_ref(operand) && is_bool(m, operand))
            burin_set_arg(m, user, i, number_of(l, b, operand));
    }
}

/* Returns the number for logic on numbers, or 0 for a move. */
static burin_ref build_logic(const lowering *l, burin_builder *b, burin_ref inst)
{
    const burin_op both = l->uses_floats ? BURIN_OP_FMUL : BURIN_OP_IAND;
    const burin_op float_or = l->has_fmax ? BURIN_OP_FMAX : BURIN_OP_FADD;
    const burin_op either = l->uses_floats ? float_or : BURIN_OP_IOR;
    const burin_op op = burin_op_of(l->m, inst);
    const burin_ref x = burin_arg(l->m, inst, 0);
    const burin_ref y = burin_arg(l->m, inst, burin_arg_count(l->m, inst) - 1);
    switch (op) {
    case BURIN_OP_AND:
        return burin_alu(b, both, x, y);
    case BURIN_OP_ALL:
        return burin_reduce(b, both, x);
    case BURIN_OP_OR:
    case BURIN_OP_ANY: {
        const burin_ref some =
            op == BURIN_OP_OR ? burin_alu(b, either, x, y) : burin_reduce(b, either, x);
        return either == BURIN_OP_FADD
                   ? encode(l, b, compare(l, b, false, some, burin_int_like(b, some, 0)))
                   : some;
    }
    case BURIN_OP_NOT:
        return l->uses_floats ? encode(l, b, burin_feq(b, x, burin_float_like(b, x, 0)))
                              : burin_ixor(b, x, burin_int_like(b, x, UINT32_MAX));
    case BURIN_OP_BNE:
    case BURIN_OP_BEQ:
        return op == BURIN_OP_BNE && !l->uses_floats
                   ? burin_ixor(b, x, y)
                   : encode(l, b, compare(l, b, op == BURIN_OP_BEQ, x, y));
    default:
        return 0;
    }
}

static void lower_holder(lowering *l, burin_builder *b, burin_ref inst)
{
    burin_module *m = l->m;
    const burin_op op = burin_op_of(m, inst);
    pass_numbers(l, b, inst, op == BURIN_OP_SELECT);
    if (op == BURIN_OP_SELECT)
        test_operand(l, b, inst, 0);
    burin_ref number = op == BURIN_OP_PARAM ? 0 : build_logic(l, b, inst);
    if (number) {
        burin_replace_with_name(m, inst, number);
    } else {
        const burin_ref type = number_type(l, inst);
        burin_at(m, inst)->type = type;
        number = inst;
    }
    burin_side_set(m, &l->numbers, number, number);
}

/* True if the next instruction is a boolean's only user, and takes it as a boolean. */
static bool is_used_at_once(const lowering *l, burin_ref truth)
{
    const burin_module *m = l->m;
    burin_ref user = burin_next(m, truth);
    while (burin_op_of(m, user) == BURIN_OP_DEBUG)
        user = burin_next(m, user);
    const burin_op op = burin_op_of(m, user);
    if (burin_use_count(&l->uses, truth) != 1)
        return !burin_use_count(&l->uses, truth);
    if (op == BURIN_OP_JUMP_IF || op == BURIN_OP_SELECT)
        return burin_arg(m, user, op == BURIN_OP_JUMP_IF) == truth;
    if (burin_is_edge(m, user) || burin_holds_bool(m, user))
        return false;
    burin_for_args(arg, m, user)
        if (*arg == truth)
            return true;
    return false;
}

static void lower_instruction(lowering *l, burin_ref inst, bool holds_bool)
{
    burin_module *m = l->m;
    const bool is_edge = burin_is_edge(m, inst);
    burin_builder b = is_edge ? burin_builder_at_edge(m, inst) : burin_builder_before(m, inst);
    if (holds_bool) {
        lower_holder(l, &b, inst);
        return;
    }
    const uint32_t tested = is_edge ? burin_first_value(m, inst) : burin_arg_count(m, inst);
    pass_numbers(l, &b, inst, tested);
    for (uint32_t i = 0; i < tested; i++)
        test_operand(l, &b, inst, i);
    if (!is_bool(m, inst) || is_used_at_once(l, inst))
        return;
    b = burin_builder_after(m, inst);
    const burin_ref number = encode(l, &b, inst);
    burin_side_set(m, &l->numbers, inst, number);
}

/* A debugger would show the number, where its variable is a boolean. */
static bool describes_number(const lowering *l, burin_ref debug)
{
    burin_for_args(arg, l->m, debug)
        if (burin_side_get(&l->numbers, *arg) == *arg)
            return true;
    return false;
}

bool burin_lower_bools(burin_pass_context *c, const burin_lower_bools_options *options)
{
    burin_module *m = c->m;
    if (options->to == BURIN_NATIVE_BOOLEANS)
        return false;
    lowering l = {.m = m, .uses_floats = options->to == BURIN_FLOAT_BOOLEANS};
    l.has_fmax = !c->target->lacks_math;
    l.uses = burin_count_uses(m);
    const burin_ref first_new = m->count;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            burin_resolve_args(m, ref);
            if (ref < first_new && burin_op_of(m, ref) != BURIN_OP_DEBUG)
                lower_instruction(&l, ref, burin_holds_bool(m, ref));
            else if (burin_op_of(m, ref) == BURIN_OP_DEBUG && describes_number(&l, ref))
                burin_forget_debug(m, ref);
        }
    return l.numbers.count != 0;
}
