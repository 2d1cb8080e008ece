/* The IR validator. Checks a whole module against the rules in control.h and the operation
 * table. */
#include "ir/validate.h"

#include "ir/calls.h"
#include "ir/ir.h"
#include "ir/validator.h"

bool burin_reach_unseen(burin_validator *v, burin_ref ref)
{
    burin_module *m = v->m;
    if (!burin_has_flag(m, ref, BURIN_GLOBAL))
        return burin_fail_invalid(m, "%s uses a value from inside a function",
                                  burin_op_name(m, v->current));
    if (burin_is(m, ref, BURIN_HAS_RESULT) && !burin_is(m, ref, BURIN_IS_TYPE) &&
        !burin_has_flag(m, ref, BURIN_INTERNED | BURIN_DECLARED))
        return burin_fail_invalid(m, "%s uses a %s that is not declared",
                                  burin_op_name(m, v->current), burin_op_name(m, ref));
    v->state[ref] = BURIN_IN_SCOPE;
    return burin_push(m->scratch, v->globals, ref);
}

static bool check_global(burin_validator *v, burin_ref ref)
{
    burin_module *m = v->m;
    v->current = ref;
    if (!burin_check_shape(m, ref) || !burin_check_types(m, ref) ||
        !burin_reach_attachments(v, ref))
        return false;
    if (burin_has_flag(m, ref, BURIN_DECLARED) && !burin_may_be_global(m, ref))
        return burin_fail_invalid(m, "%s cannot stand outside a function", burin_op_name(m, ref));
    burin_for_args(arg, m, ref)
        if (!burin_reach_global(v, *arg))
            return false;
    return true;
}

static bool check_operands(burin_validator *v, burin_ref ref)
{
    burin_module *m = v->m;
    burin_for_args(arg, m, ref) {
        v->has_calls |= burin_op_of(m, *arg) == BURIN_OP_FUNC;
        if (burin_has_flag(m, *arg, BURIN_GLOBAL)
                ? !burin_reach_global(v, *arg)
                : !burin_is(m, *arg, BURIN_IS_MARKER) && v->state[*arg] < BURIN_IN_SCOPE)
            return burin_fail_invalid(m, "%s uses a value that is not in scope",
                                      burin_op_name(m, ref));
    }
    return burin_reach_attachments(v, ref);
}

static bool check_edge_values(burin_module *m, burin_ref edge)
{
    uint32_t index = burin_first_value(m, edge);
    burin_for_params(param, m, burin_target_of(m, edge)) {
        if (index == burin_arg_count(m, edge))
            return burin_fail_invalid(m, "too few values are given to a label");
        if (burin_type_of(m, burin_arg(m, edge, index++)) != burin_type_of(m, param))
            return burin_fail_invalid(m, "a value given to a label has the wrong type");
    }
    return index == burin_arg_count(m, edge) ||
           burin_fail_invalid(m, "too many values are given to a label");
}

/* The ways in which a jump may leave a continue region. */
static bool ends_continue_region(const burin_module *m, burin_ref jump)
{
    bool to_end = burin_op_of(m, burin_arg(m, jump, 0)) == BURIN_OP_END;
    if (burin_op_of(m, jump) == BURIN_OP_JUMP)
        return to_end || burin_op_of(m, burin_arg(m, jump, 0)) == BURIN_OP_LOOP;
    burin_ref next = burin_next(m, jump);
    return to_end && burin_op_of(m, next) == BURIN_OP_JUMP &&
           burin_arg(m, next, 0) == burin_peer(m, burin_arg(m, jump, 0));
}

static bool may_jump(const burin_validator *v, burin_ref jump)
{
    const burin_module *m = v->m;
    burin_ref label = burin_arg(m, jump, 0);
    uint32_t depth = v->depth[label];
    uint32_t barrier = burin_top(v->open).barrier;
    if (depth <= 1 || depth < barrier)
        return false;
    if (depth == barrier)
        return depth == v->open.count && ends_continue_region(m, jump);
    burin_op op = burin_op_of(m, label);
    return op == BURIN_OP_END || op == BURIN_OP_CONTINUE ||
           (op == BURIN_OP_CASE && label == burin_peer(m, v->open.items[depth - 1].part));
}

static bool check_control(burin_validator *v, burin_ref ref)
{
    burin_module *m = v->m;
    burin_op op = burin_op_of(m, ref);
    if (burin_is(m, ref, BURIN_IS_JUMP))
        return may_jump(v, ref) ? check_edge_values(m, ref)
                                : burin_fail_invalid(m, "that label cannot be reached from here");
    if (op != BURIN_OP_UNREACHABLE && burin_top(v->open).barrier)
        return burin_fail_invalid(m, "%s cannot leave a loop's continue part",
                                  burin_op_name(m, ref));
    if (op != BURIN_OP_RETURN)
        return true;
    burin_ref wanted = burin_type_of(m, v->func);
    bool matches = burin_arg_count(m, ref) ? burin_type_of(m, burin_arg(m, ref, 0)) == wanted
                                           : burin_op_of(m, wanted) == BURIN_OP_TYPE_VOID;
    return matches || burin_fail_invalid(m, "return does not give what the function's type says");
}

static bool may_follow(burin_op marker, burin_op part)
{
    switch (marker) {
    case BURIN_OP_IF:
        return part == BURIN_OP_ELSE;
    case BURIN_OP_LOOP:
        return part == BURIN_OP_CONTINUE;
    case BURIN_OP_SWITCH:
        return part == BURIN_OP_CASE;
    case BURIN_OP_CASE:
        return part == BURIN_OP_CASE || part == BURIN_OP_END;
    default:
        return part == BURIN_OP_END;
    }
}

static bool check_cases(burin_validator *v, burin_ref opener)
{
    burin_module *m = v->m;
    uint32_t defaults = 0;
    burin_for_parts(part, m, opener) {
        if (burin_op_of(m, part) != BURIN_OP_CASE)
            continue;
        burin_ref values = burin_arg(m, part, 0);
        if (!burin_is_ref(values) || burin_op_of(m, values) != BURIN_OP_CASE_VALUES)
            return burin_fail_invalid(m, "a case needs its values");
        burin_for_args(value, m, values) {
            if (burin_op_of(m, *value) != BURIN_OP_CONST ||
                burin_type_of(m, *value) != burin_type_of(m, burin_arg(m, opener, 0)))
                return burin_fail_invalid(
                    m, "a case's value must be a constant of the selector's type");
            if (v->last_switch[*value] == opener)
                return burin_fail_invalid(m, "two cases have the same value");
            v->last_switch[*value] = opener;
        }
        if (!burin_arg_count(m, values) && !burin_has_flag(m, part, BURIN_DEFAULT))
            return burin_fail_invalid(m, "a case needs a value");
        defaults += burin_has_flag(m, part, BURIN_DEFAULT);
    }
    return defaults == 1 || burin_fail_invalid(m, "a switch needs exactly one default");
}

static bool open_construct_at(burin_validator *v, burin_ref opener)
{
    burin_module *m = v->m;
    if ((burin_op_of(m, opener) == BURIN_OP_BODY) != (v->open.count == 0))
        return burin_fail_invalid(m, "a body must be the outermost construct");
    uint32_t barrier = v->open.count ? burin_top(v->open).barrier : 0;
    if (!burin_push(m->scratch, v->open,
                    (burin_open_construct){opener, opener, v->scope_size, barrier}))
        return false;

    burin_ref marker = opener;
    for (; burin_op_of(m, marker) != BURIN_OP_END; marker = burin_peer(m, marker)) {
        burin_ref part = burin_peer(m, marker);
        if (!may_follow(burin_op_of(m, marker), burin_op_of(m, part)) || v->depth[part])
            return burin_fail_invalid(m, "the parts of %s are not in order",
                                      burin_op_name(m, opener));
        v->depth[part] = v->open.count;
    }
    v->depth[opener] = v->open.count;
    if (burin_peer(m, marker) != opener)
        return burin_fail_invalid(m, "%s does not match its end", burin_op_name(m, opener));
    return burin_op_of(m, opener) != BURIN_OP_SWITCH || check_cases(v, opener);
}

static bool enter_part(burin_validator *v, burin_ref part)
{
    burin_module *m = v->m;
    burin_open_construct *top = &burin_top(v->open);
    burin_op op = burin_op_of(m, part);
    if (part != burin_peer(m, top->part))
        return burin_fail_invalid(m, "%s does not belong to the open construct",
                                  burin_op_name(m, part));
    bool first_case = op == BURIN_OP_CASE && top->part == top->opener;
    if (first_case ? burin_prev(m, part) != top->opener
                   : !burin_is(m, burin_prev(m, part), BURIN_IS_TERMINATOR))
        return burin_fail_invalid(m, "a region must end with a jump, a return or the like");

    for (uint32_t i = top->scope_size, end = v->scope_size; i < end; i++)
        v->state[v->scope[i]] = BURIN_OUT_OF_SCOPE;
    v->scope_size = top->scope_size;
    top->part = part;
    if (op == BURIN_OP_CONTINUE) {
        top->barrier = v->open.count;
        burin_for_params(param, m, top->opener) {
            v->state[param] = burin_state_in_scope(m, param);
            v->scope[v->scope_size++] = param;
        }
    } else if (op == BURIN_OP_END) {
        v->depth[top->opener] = 0;
        burin_for_parts(label, m, top->opener)
            v->depth[label] = 0;
        v->open.count--;
    }
    return true;
}

static bool check_placement(const burin_validator *v, burin_ref ref)
{
    burin_module *m = v->m;
    burin_op op = burin_op_of(m, ref);
    burin_op before = burin_op_of(m, burin_prev(m, ref));
    if (!burin_may_be_in_body(op) || burin_has_flag(m, ref, BURIN_GLOBAL))
        return burin_fail_invalid(m, "%s cannot stand in a function", burin_op_name(m, ref));
    if (op != BURIN_OP_BODY && (!v->open.count || burin_next(m, burin_prev(m, ref)) != ref))
        return burin_fail_invalid(m, "the function's list is broken");
    if (op == BURIN_OP_PARAM && before != BURIN_OP_PARAM && before != BURIN_OP_BODY &&
        before != BURIN_OP_LOOP && before != BURIN_OP_CONTINUE && before != BURIN_OP_CASE &&
        before != BURIN_OP_END)
        return burin_fail_invalid(m, "a param must follow a label");
    bool is_part = burin_is(m, ref, BURIN_IS_MARKER) && !burin_opens_construct(op);
    return is_part || !burin_is(m, burin_prev(m, ref), BURIN_IS_TERMINATOR) ||
           burin_fail_invalid(m, "%s follows the end of its region", burin_op_name(m, ref));
}

static inline bool enter_scope(burin_validator *v, burin_ref ref, uint32_t state)
{
    if (v->state[ref] != BURIN_UNSEEN)
        return burin_fail_invalid(v->m, "an instruction stands in two places");
    v->state[ref] = state;
    v->scope[v->scope_size++] = ref;
    return true;
}

static bool check_inst(burin_validator *v, burin_ref ref)
{
    burin_module *m = v->m;
    if (!check_placement(v, ref) || !burin_check_shape(m, ref))
        return false;
    bool opens = burin_opens_construct(burin_op_of(m, ref));
    if (!opens && burin_is(m, ref, BURIN_IS_MARKER) && !enter_part(v, ref))
        return false;
    if (!check_operands(v, ref) || !burin_check_types(m, ref) ||
        (opens && !open_construct_at(v, ref)))
        return false;
    if (burin_is(m, ref, BURIN_IS_MARKER))
        return !burin_is_edge(m, ref) || check_edge_values(m, ref);
    if (burin_is(m, ref, BURIN_IS_JUMP | BURIN_IS_TERMINATOR))
        return check_control(v, ref);
    return enter_scope(v, ref, burin_state_in_scope(m, ref));
}

static bool check_body(burin_validator *v, burin_ref func)
{
    const burin_module *m = v->m;
    for (burin_ref ref = burin_body(m, func); ref;) {
        v->current = ref;
        if (burin_failed(m) || !check_inst(v, ref))
            return false;
        const bool is_in_region = v->open.count && !burin_is(m, ref, BURIN_IS_TERMINATOR);
        ref = is_in_region ? burin_accept_run(v, ref) : burin_next(m, ref);
    }
    return !burin_failed(m);
}

static bool check_function(burin_validator *v, burin_ref func)
{
    burin_module *m = v->m;
    v->func = func;
    if (!check_body(v, func))
        return false;
    v->current = func;
    if (v->open.count)
        return burin_fail_invalid(m, "the function's body is not closed");

    burin_ref signature = burin_at(m, func)->func.signature;
    uint32_t index = 1;
    bool matches = true;
    burin_for_params(param, m, burin_body(m, func))
        matches &= index < burin_arg_count(m, signature) &&
                   burin_type_of(m, param) == burin_arg(m, signature, index++);
    return (matches && index == burin_arg_count(m, signature)) ||
           burin_fail_invalid(m, "the function's parameters do not match its type");
}

static bool check_reached_globals(burin_validator *v)
{
    while (v->globals.count)
        if (!check_global(v, burin_pop(v->globals)))
            return false;
    return true;
}

static void check_module(burin_validator *v)
{
    burin_module *m = v->m;
    burin_for_declarations(ref, m)
        if (!burin_reach_global(v, ref) || !check_reached_globals(v))
            return;
    burin_for_functions(func, m)
        if (!check_function(v, func) || !check_reached_globals(v))
            return;
    burin_refs order = {0};
    v->current = v->has_calls ? burin_order_functions(m, &order) : 0;
    if (v->current)
        burin_fail_recursion(m, v->current);
}

static bool validate(burin_module *m, burin_refs trusted, burin_ref *culprit)
{
    burin_arena_mark mark = m->scratch->top;
    burin_validator v = {.m = m};
    v.state = burin_arena_zeroed(m->scratch, m->count, sizeof *v.state + sizeof *v.depth);
    v.scope = burin_arena_allocate(m->scratch, m->count, sizeof *v.scope);
    if (!burin_failed(m)) {
        v.depth = v.state + m->count;
        burin_for_items(i, trusted)
            v.state[trusted.items[i]] = burin_state_in_scope(m, trusted.items[i]);
        check_module(&v);
    }
    *culprit = v.current;
    burin_arena_release(m->scratch, mark);
    return !burin_failed(m);
}

bool burin_validate(burin_module *m, burin_ref *culprit)
{
    return validate(m, (burin_refs){0}, culprit);
}

bool burin_validate_bodies(burin_module *m, burin_refs globals)
{
    burin_ref culprit = 0;
    return validate(m, globals, &culprit);
}
