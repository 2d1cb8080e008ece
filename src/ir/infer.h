/* Type inference, for the builder and the text form. The parser builds the type that is inferred
 * here, and the printer omits a type only if it matches, so the two cannot disagree.
 *
 * Stored files depend on these answers. A result that had no inferred type may gain one; any other
 * change, such as a signature for an operation that had none, alters what a bare `1` means there
 * and needs a new format version. */
#ifndef BURIN_IR_INFER_H
#define BURIN_IR_INFER_H

#include "ir/module.h"

/* Is it the kind of value that can be written in place of an operand? */
static inline bool burin_is_literal_op(burin_op op)
{
    return op == BURIN_OP_UNDEF || (burin_op_table[op].properties & BURIN_IS_CONSTANT);
}

/* Describes a type without making it, since the printer must leave the module alone. */
typedef struct burin_inferred {
    enum {
        BURIN_INFERRED_NOTHING,
        BURIN_INFERRED_TYPE,    /* `type` itself. */
        BURIN_INFERRED_NUMERIC, /* The scalar, vector or matrix of `info`. */
        BURIN_INFERRED_POINTER, /* To `type`, in `storage`. */
        BURIN_INFERRED_SAMPLED, /* The sampled image of `type`. */
        BURIN_INFERRED_VOID,
    } form;
    burin_ref type;
    uint32_t storage;
    burin_type_info info;
} burin_inferred;

/* Describes `type` itself, or nothing if that is 0. */
burin_inferred burin_exactly(burin_ref type);

/* Describes a scalar type. */
burin_inferred burin_inferred_scalar(burin_class kind, unsigned bits);

/* Returns the type of the result of `ref`, inferred from all of its operands. */
burin_inferred burin_infer_result(const burin_module *m, burin_ref ref);

/* The type of a constant operand, from the operands that are not constants and from the result
 * type if the text `stated` one. The values of edges and returns are left to the caller. */
burin_inferred burin_infer_operand(const burin_module *m, burin_ref ref, uint32_t index,
                                   burin_ref stated);

/* Creates and returns the described type, or returns 0 if nothing was inferred. */
burin_ref burin_make_inferred(burin_module *m, burin_inferred inferred);

#endif
