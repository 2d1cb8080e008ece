/* Updates debug info for inlining, and for globals that become locals.
 *
 * Each inlined call gets its own DebugInlinedAt, which lets a debugger tell two calls of one
 * function apart. Code that was already inlined has its chain copied, so that the chain ends at the
 * new call.
 *
 * A DebugInlinedAt's mark is its latest copy. Refs only grow, so a later call can tell that the
 * copy was made for an earlier one. */
#include "passes/opt/debug_calls.h"

#include "ir/debug_info.h"
#include "ir/ir.h"

enum { DEFINITION_SCOPE = 2 };

enum {
    GLOBAL_NAME = 2,
    GLOBAL_PARENT = 7,
    GLOBAL_VARIABLE = 9,
    FLAG_IS_LOCAL = 4,
};

static bool can_be_scope(const burin_module *m, burin_ref lexical)
{
    return lexical && burin_has_flag(m, lexical, BURIN_GLOBAL);
}

static burin_ref line_of(burin_module *m, burin_ref ref)
{
    const burin_ref location = burin_at(m, ref)->location;
    const burin_ref start = burin_debug_arg(
        m, burin_debug_arg(m, location, BURIN_LOCATION_DEBUG_LINE), BURIN_DEBUG_LINE_START);
    const burin_ref line = burin_debug_arg(m, location, BURIN_LOCATION_LINE);
    return start ? start : burin_const_u32(m, line ? burin_literal_arg(m, line, 1) : 0);
}

/* Declares and returns a DebugInlinedAt for the call, or returns 0 if the call has no scope. */
static burin_ref describe_call(burin_module *m, burin_ref call, burin_ref definition)
{
    const burin_ref scope = burin_scope_of(m, call);
    const burin_ref lexical = scope ? burin_debug_arg(m, scope, BURIN_SCOPE_LEXICAL)
                                    : burin_debug_arg(m, definition, DEFINITION_SCOPE);
    if (!can_be_scope(m, lexical))
        return 0;
    const burin_ref line = line_of(m, call);
    const burin_ref call_site =
        burin_start_debug(m, scope ? scope : definition, BURIN_DEBUG_INLINED_AT);
    burin_append(m, call_site, line);
    burin_append(m, call_site, lexical);
    if (burin_inlined_at(m, call))
        burin_append(m, call_site, burin_inlined_at(m, call));
    burin_declare(m, call_site, BURIN_DECLARATIONS);
    return call_site;
}

static bool is_link(const burin_module *m, burin_ref ref)
{
    return burin_is_debug(m, ref, BURIN_DEBUG_INLINED_AT) &&
           burin_has_flag(m, ref, BURIN_DECLARED) &&
           burin_arg_count(m, ref) >= BURIN_INLINED_AT_OUTER;
}

/* Returns a copy of the chain that starts at `link`, with `call_site` at its outer end. */
static burin_ref extend_chain(burin_module *m, burin_ref link, burin_ref call_site)
{
    burin_refs inner = {0};
    /* Until a link is copied its mark is `call_site`, which also ends a cyclic chain. */
    for (; is_link(m, link) && burin_at(m, link)->mark < call_site && !burin_failed(m);
         link = burin_debug_arg(m, link, BURIN_INLINED_AT_OUTER)) {
        burin_at(m, link)->mark = call_site;
        burin_push(m->scratch, inner, link);
    }
    burin_ref outer = is_link(m, link) ? burin_at(m, link)->mark : call_site;
    while (inner.count && !burin_failed(m)) {
        const burin_ref old = burin_pop(inner);
        const burin_ref copy = burin_duplicate(m, old);
        burin_truncate(m, copy, BURIN_INLINED_AT_OUTER);
        burin_append(m, copy, outer);
        burin_declare(m, copy, BURIN_DECLARATIONS);
        burin_at(m, old)->mark = outer = copy;
    }
    return outer;
}

void burin_describe_inlining(burin_module *m, burin_ref first, burin_ref call, burin_ref definition)
{
    burin_ref call_site = 0;
    burin_ref from = 0;
    burin_ref to = 0;
    burin_for_insts(ref, m, first, call) {
        const burin_ref scope = burin_scope_of(m, ref);
        const burin_ref lexical = burin_debug_arg(m, scope, BURIN_SCOPE_LEXICAL);
        if (!lexical)
            continue;
        call_site = call_site ? call_site : describe_call(m, call, definition);
        if (!call_site)
            return;
        if (burin_at(m, ref)->location != from) {
            from = burin_at(m, ref)->location;
            const burin_ref chain = extend_chain(m, burin_inlined_at(m, ref), call_site);
            to = burin_location_in(m, from, burin_debug_scope(m, scope, lexical, chain));
        }
        burin_at(m, ref)->location = to;
    }
}

static bool names_another_function(const burin_module *m, burin_ref debug, burin_ref func)
{
    burin_for_args(arg, m, debug)
        if (burin_op_of(m, *arg) == BURIN_OP_FUNC && *arg != func)
            return true;
    return false;
}

/* Only a variable or a parameter may be declared, and a callee's parameter may now be anything. */
static bool is_misdeclared(const burin_module *m, burin_ref debug, burin_ref func)
{
    const burin_ref declared = burin_debug_arg(m, debug, BURIN_BINDING_BOUND);
    if (!burin_is_debug(m, debug, BURIN_DEBUG_DECLARE) || !declared ||
        burin_op_of(m, declared) == BURIN_OP_VAR)
        return false;
    burin_for_params(param, m, burin_body(m, func))
        if (param == declared)
            return false;
    return true;
}

bool burin_adopt_debug(burin_module *m, burin_ref debug, burin_ref func)
{
    if (!names_another_function(m, debug, func) && !is_misdeclared(m, debug, func))
        return false;
    const burin_ref argument = burin_bound_by(m, debug, BURIN_DEBUG_DECLARE);
    if (argument && burin_is_value(m, argument) &&
        burin_is_plain_data(m, burin_type_of(m, argument)))
        burin_rebind(m, debug, BURIN_DEBUG_VALUE, argument, debug);
    burin_remove(m, debug);
    return true;
}

const burin_ref *burin_index_debug_globals(burin_module *m)
{
    burin_ref *index =
        burin_has_debug_info(m) ? burin_arena_zeroed(m->scratch, m->count, sizeof *index) : NULL;
    if (index)
        burin_for_declarations(ref, m)
            if (burin_is_debug(m, ref, BURIN_DEBUG_GLOBAL_VARIABLE))
                index[burin_debug_arg(m, ref, GLOBAL_VARIABLE)] = ref;
    return index;
}

void burin_describe_as_local(burin_module *m, burin_ref described, burin_ref local,
                             burin_ref definition)
{
    const burin_ref lexical = burin_debug_arg(m, definition, DEFINITION_SCOPE);
    if (!can_be_scope(m, lexical))
        return;
    const burin_ref flags = burin_const_u32(m, FLAG_IS_LOCAL);
    const burin_ref variable = burin_start_debug(m, described, BURIN_DEBUG_LOCAL_VARIABLE);
    /* DebugGlobalVariable and DebugLocalVariable start with the same operands. */
    for (uint32_t i = GLOBAL_NAME; i < GLOBAL_PARENT; i++)
        burin_append(m, variable, burin_arg(m, described, i));
    burin_append(m, variable, lexical);
    burin_append(m, variable, flags);
    burin_declare(m, variable, BURIN_DECLARATIONS);
    const burin_ref expression = burin_start_debug(m, described, BURIN_DEBUG_EXPRESSION);
    burin_declare(m, expression, BURIN_DECLARATIONS);

    const burin_ref location = burin_location_in(m, 0, burin_debug_scope(m, described, lexical, 0));
    const burin_ref declare = burin_start_debug(m, described, BURIN_DEBUG_DECLARE);
    burin_append(m, declare, variable);
    burin_append(m, declare, local);
    burin_append(m, declare, expression);
    burin_at(m, declare)->location = location;
    burin_insert_before(m, declare, burin_next(m, local));
}
