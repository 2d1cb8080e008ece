/* Visiting and replacing instructions, which is all that most lowerings do:
 *
 *     static burin_ref lower_fsub(burin_builder *b, burin_ref inst, void *state)
 *     {
 *         return burin_fadd(b, burin_arg(b->m, inst, 0), burin_fneg(b, burin_arg(b->m, inst, 1)));
 *     }
 *
 *     return burin_replace_each_op(m, BURIN_OP_FSUB, lower_fsub, NULL); */
#ifndef BURIN_IR_REWRITE_H
#define BURIN_IR_REWRITE_H

#include "ir/builder.h"

/* Is given an instruction whose operands are resolved, and a builder that inserts before it.
 * Returns the value that replaces it; `inst` itself after changing or removing it; or 0 to leave it
 * alone. */
typedef burin_ref burin_replacer(burin_builder *b, burin_ref inst, void *state);

enum burin_replace_option {
    /* After a change, also visit the new code, and `inst` again if it is still there. */
    BURIN_REVISIT = 1 << 0,
    /* New code does not inherit the instruction's flags and fast-math mode. */
    BURIN_INHERIT_NO_FLAGS = 1 << 1,
    /* The replacement does not inherit its debug name. */
    BURIN_INHERIT_NO_NAME = 1 << 2,
    /* `replace` is not called for arithmetic, which is most of a shader. */
    BURIN_SKIP_ARITHMETIC = 1 << 3,
    /* It is called only for intrinsics and markers. */
    BURIN_ONLY_INTRINSICS = 1 << 4,
    /* It is not called for componentwise arithmetic on scalars, nor for extracts. */
    BURIN_SKIP_SCALARS = 1 << 5,
};

/* Calls `replace` on every instruction of every function, in order, and updates the uses of those
 * that it replaces. `options` is a set of burin_replace_option. Returns whether anything changed.
 */
bool burin_replace_each(burin_module *m, burin_replacer *replace, void *state, unsigned options);

/* The same for one function. */
bool burin_replace_each_in(burin_module *m, burin_ref func, burin_replacer *replace, void *state,
                           unsigned options);

/* The same as the first, with no options, for the instructions of one operation. */
bool burin_replace_each_op(burin_module *m, burin_op op, burin_replacer *replace, void *state);

/* The same as the first, for the instructions of one category. */
bool burin_replace_each_of(burin_module *m, burin_category category, burin_replacer *replace,
                           void *state, unsigned options);

/* As burin_replace(), and `value` takes the debug name of `old` if it has none. */
void burin_replace_with_name(burin_module *m, burin_ref old, burin_ref value);

#endif
