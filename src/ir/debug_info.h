/* Debug info in a function's body. It must never change the code, so a pass looks past it when it
 * asks what comes next, and does not count it as a user or towards a size. In return a pass that
 * cannot keep a variable's value says that it is unknown: to drop the `DebugValue` would leave a
 * debugger showing the one before. */
#ifndef BURIN_IR_DEBUG_INFO_H
#define BURIN_IR_DEBUG_INFO_H

#include "ir/declare.h"

/* More of the set's instructions. */
enum {
    BURIN_DEBUG_GLOBAL_VARIABLE = 18,
    BURIN_DEBUG_INLINED_AT = 25,
    BURIN_DEBUG_LOCAL_VARIABLE = 26,
    BURIN_DEBUG_EXPRESSION = 31,
};

/* The operands of a binding, which is a DebugDeclare or a DebugValue. What is bound is a pointer
 * for the one and a value for the other. Indices pick a part of the source's variable. */
enum {
    BURIN_BINDING_VARIABLE = 2,
    BURIN_BINDING_BOUND,
    BURIN_BINDING_EXPRESSION,
    BURIN_BINDING_INDICES,
};

/* Operands of a debug_scope, of a debug_line, and of a DebugInlinedAt. */
enum { BURIN_SCOPE_LEXICAL = 2, BURIN_SCOPE_INLINED_AT };
enum { BURIN_DEBUG_LINE_SOURCE = 2, BURIN_DEBUG_LINE_START };
enum { BURIN_INLINED_AT_LINE = 2, BURIN_INLINED_AT_SCOPE, BURIN_INLINED_AT_OUTER };

static inline bool burin_has_debug_info(const burin_module *m)
{
    return burin_may_contain(m, BURIN_OP_DEBUG);
}

/* `ref`, or the first record after it that is not debug info. */
static inline burin_ref burin_skip_debug(const burin_module *m, burin_ref ref)
{
    while (burin_op_of(m, ref) == BURIN_OP_DEBUG)
        ref = burin_next(m, ref);
    return ref;
}

static inline burin_ref burin_next_code(const burin_module *m, burin_ref ref)
{
    return burin_skip_debug(m, burin_next(m, ref));
}

static inline burin_ref burin_prev_code(const burin_module *m, burin_ref ref)
{
    do
        ref = burin_prev(m, ref);
    while (burin_op_of(m, ref) == BURIN_OP_DEBUG);
    return ref;
}

static inline bool burin_is_debug(const burin_module *m, burin_ref ref, uint32_t instruction)
{
    return burin_op_of(m, ref) == BURIN_OP_DEBUG && burin_literal_arg(m, ref, 1) == instruction;
}

static inline bool burin_is_binding(const burin_module *m, burin_ref ref)
{
    return burin_is_debug(m, ref, BURIN_DEBUG_VALUE) || burin_is_debug(m, ref, BURIN_DEBUG_DECLARE);
}

/* An operand that is a record, or 0. Nothing has checked that debug info has all its operands. */
static inline burin_ref burin_debug_arg(const burin_module *m, burin_ref ref, uint32_t index)
{
    return index < burin_arg_count(m, ref) && burin_is_ref(burin_arg(m, ref, index))
               ? burin_arg(m, ref, index)
               : 0;
}

/* What a binding of this kind binds, if it does so as it is and not through an expression; or 0. */
burin_ref burin_bound_by(const burin_module *m, burin_ref ref, uint32_t instruction);

/* The record's debug_scope, or 0. */
burin_ref burin_scope_of(const burin_module *m, burin_ref ref);

/* Which inlined call the record belongs to, as a DebugInlinedAt; or 0. */
burin_ref burin_inlined_at(const burin_module *m, burin_ref ref);

/* Are the two bindings of one variable, in one call? */
bool burin_are_same_variable(const burin_module *m, burin_ref a, burin_ref b);

/* The function's DebugFunctionDefinition, or 0. */
burin_ref burin_debug_definition(const burin_module *m, burin_ref func);

/* A record in no list, of the same set as `model`, which is debug info too. Append its operands. */
burin_ref burin_start_debug(burin_module *m, burin_ref model, uint32_t instruction);

/* A debug_scope of that set. `inlined_at` may be 0. */
burin_ref burin_debug_scope(burin_module *m, burin_ref model, burin_ref lexical,
                            burin_ref inlined_at);

/* The location that has the lines of `lines`, which may be 0, and this scope. */
burin_ref burin_location_in(burin_module *m, burin_ref lines, burin_ref scope);

/* A copy of a binding just ahead of `before`, as this instruction, and with something else bound.
 */
burin_ref burin_rebind(burin_module *m, burin_ref binding, uint32_t instruction, burin_ref bound,
                       burin_ref before);

/* Is this DebugValue undone by the debug info that starts at `first`, before any code runs? */
bool burin_is_rebound(const burin_module *m, burin_ref binding, burin_ref first);

/* For debug info whose operands are lost. A DebugValue stays to say so; anything else goes. */
void burin_forget_debug(burin_module *m, burin_ref debug);

/* For code from `first` up to `stop` that will go, or run on other paths. Takes its bindings out,
 * and says just ahead of `before` that what it assigned is unknown. */
void burin_evict_debug(burin_module *m, burin_ref first, burin_ref stop, burin_ref before);

/* The same for the debug info that leads up to a jump: it is said where the jump lands. */
void burin_clear_way_to(burin_module *m, burin_ref jump);

#endif
