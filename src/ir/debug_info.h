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

/* False only if the module has no debug instructions. */
static inline bool burin_has_debug_info(const burin_module *m)
{
    return burin_may_contain(m, BURIN_OP_DEBUG);
}

/* Returns `ref`, or the first node after it that is not debug info. */
static inline burin_ref burin_skip_debug(const burin_module *m, burin_ref ref)
{
    while (burin_op_of(m, ref) == BURIN_OP_DEBUG)
        ref = burin_next(m, ref);
    return ref;
}

/* Returns the next node that is not debug info. */
static inline burin_ref burin_next_code(const burin_module *m, burin_ref ref)
{
    return burin_skip_debug(m, burin_next(m, ref));
}

/* Returns the previous node that is not debug info. */
static inline burin_ref burin_prev_code(const burin_module *m, burin_ref ref)
{
    do
        ref = burin_prev(m, ref);
    while (burin_op_of(m, ref) == BURIN_OP_DEBUG);
    return ref;
}

/* True if `ref` is this instruction of the debug info set. */
static inline bool burin_is_debug(const burin_module *m, burin_ref ref, uint32_t instruction)
{
    return burin_op_of(m, ref) == BURIN_OP_DEBUG && burin_literal_arg(m, ref, 1) == instruction;
}

/* True if `ref` is a DebugValue or a DebugDeclare. */
static inline bool burin_is_binding(const burin_module *m, burin_ref ref)
{
    return burin_is_debug(m, ref, BURIN_DEBUG_VALUE) || burin_is_debug(m, ref, BURIN_DEBUG_DECLARE);
}

/* Returns an operand of a debug instruction, or 0 if it is missing or a literal. The validator does
 * not check that debug info has all its operands. */
static inline burin_ref burin_debug_arg(const burin_module *m, burin_ref ref, uint32_t index)
{
    return index < burin_arg_count(m, ref) && burin_is_ref(burin_arg(m, ref, index))
               ? burin_arg(m, ref, index)
               : 0;
}

/* Returns the value or pointer that `ref` binds, if `ref` is this kind of binding and has an empty
 * expression; otherwise 0. */
burin_ref burin_bound_by(const burin_module *m, burin_ref ref, uint32_t instruction);

/* Returns the debug_scope of a node, or 0. */
burin_ref burin_scope_of(const burin_module *m, burin_ref ref);

/* Returns the DebugInlinedAt of the inlined call that a node belongs to, or 0. */
burin_ref burin_inlined_at(const burin_module *m, burin_ref ref);

/* True if two bindings are of the same variable in the same inlined call. */
bool burin_are_same_variable(const burin_module *m, burin_ref a, burin_ref b);

/* Returns the DebugFunctionDefinition of a function, or 0. */
burin_ref burin_debug_definition(const burin_module *m, burin_ref func);

/* Returns a new debug instruction of the same set as `model`, in no list. The caller appends its
 * operands. */
burin_ref burin_start_debug(burin_module *m, burin_ref model, uint32_t instruction);

/* Returns a debug_scope of the same set as `model`. `inlined_at` may be 0. */
burin_ref burin_debug_scope(burin_module *m, burin_ref model, burin_ref lexical,
                            burin_ref inlined_at);

/* Returns a location with this scope and the lines of the location `lines`, which may be 0. */
burin_ref burin_location_in(burin_module *m, burin_ref lines, burin_ref scope);

/* Copies a binding to just before `before`, as this kind of `instruction` and binding `bound`.
 * Returns the copy. */
burin_ref burin_rebind(burin_module *m, burin_ref binding, uint32_t instruction, burin_ref bound,
                       burin_ref before);

/* True if the debug instructions from `first` on overwrite this DebugValue before any code runs. */
bool burin_is_rebound(const burin_module *m, burin_ref binding, burin_ref first);

/* Handles a debug instruction whose operands are being deleted: a DebugValue is kept and says that
 * the value is unknown, and any other is removed. */
void burin_forget_debug(burin_module *m, burin_ref debug);

/* Removes the bindings from code that will be deleted or run on other paths, from `first` up to
 * `stop`. Just before `before`, it marks the variables that they assigned as unknown. */
void burin_evict_debug(burin_module *m, burin_ref first, burin_ref stop, burin_ref before);

/* Does the same for the debug instructions just before a jump, and marks the variables as unknown
 * at the jump's target. */
void burin_evict_debug_before_jump(burin_module *m, burin_ref jump);

#endif
