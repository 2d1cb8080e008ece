/* Checks on the IR. Each reports the first fault as an invalid module, and returns false. */
#ifndef BURIN_IR_VALIDATE_H
#define BURIN_IR_VALIDATE_H

#include "ir/module.h"

/* For a module that was valid until its specialisation constants got values. Returns false. */
#define burin_fail_specialization(m, ...)                                                          \
    burin_report_failure(                                                                          \
        (m)->report, BURIN_ERROR_INVALID_ARGUMENT,                                                 \
        "the module is not valid with these specialisation constants: " __VA_ARGS__)

/* What an operand of this kind (ir/shape.h) must be, in words; NULL if it is that. */
const char *burin_operand_fault(const burin_module *m, int kind, burin_ref operand);

/* An operand of kind 'i' may be of many sorts, but not of every sort for every user. */
bool burin_check_reference(burin_module *m, burin_ref user, burin_ref operand);

/* Are its operands as many, and of the kinds, that its shape says? */
bool burin_check_shape(burin_module *m, burin_ref ref);

/* Do its type and its operands' types agree? It must have the right shape, and a type must be
 * finished. Edges and returns, whose types depend on where they are, are left to burin_validate().
 */
bool burin_check_types(burin_module *m, burin_ref ref);

/* Takes one step of an access chain: `*type` becomes what `index` reaches in it, or 0. Returns what
 * is wrong with the index, or NULL. */
const char *burin_index_fault(const burin_module *m, burin_ref index, burin_ref *type);

/* The part of burin_check_types() that a row's signature describes. */
bool burin_check_signature(burin_module *m, burin_ref ref);

/* May an instruction with this operation stand in a function? */
static inline bool burin_may_be_in_body(burin_op op)
{
    return op != BURIN_OP_UNDEF && !(burin_op_table[op].properties &
                                     (BURIN_IS_TYPE | BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE |
                                      BURIN_IS_DECLARATION | BURIN_IS_ANNOTATION));
}

/* May the node stand outside functions? */
static inline bool burin_may_be_global(const burin_module *m, burin_ref ref)
{
    burin_op op = burin_op_of(m, ref);
    return !burin_may_be_in_body(op) || op == BURIN_OP_VAR || op == BURIN_OP_UNTYPED_VARIABLE_KHR ||
           op == BURIN_OP_EXT_INST || op == BURIN_OP_EXT_INST_FORWARD || op == BURIN_OP_DEBUG;
}

/* Checks the whole module: shapes, types, structure, scopes and calls. On failure, `*culprit` is
 * the node at fault. */
bool burin_validate(burin_module *m, burin_ref *culprit);

/* The same for the functions' bodies alone. The caller has checked `globals`, which must include
 * all that they refer to. */
bool burin_validate_bodies(burin_module *m, burin_refs globals);

#endif
