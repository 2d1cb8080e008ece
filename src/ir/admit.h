/* Checks on untrusted nodes, which come from the binary form or through the public builder. They
 * cover the faults that the text form cannot even express, which burin_validate() assumes are
 * absent. Each reports the first fault as an invalid module. */
#ifndef BURIN_IR_ADMIT_H
#define BURIN_IR_ADMIT_H

#include "ir/module.h"

/* Is it made before anything uses it, and written where it is used? Other globals are declared. */
static inline bool burin_is_defined_op(burin_op op)
{
    return op == BURIN_OP_UNDEF ||
           burin_op_table[op].properties &
               (BURIN_IS_TYPE | BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE | BURIN_IS_ANNOTATION);
}

/* Does a node with this operation hold a scalar's bits, in place of operands? */
static inline bool burin_holds_bits(burin_op op)
{
    return op == BURIN_OP_CONST || op == BURIN_OP_SPEC_CONST;
}

/* Are its type, flags, decorations and location of the right sorts? They must be nodes. */
bool burin_check_attachments(burin_module *m, burin_ref ref);

/* Checks the shape of a new node with a defined operation, finishes it, and returns the ref to
 * use. A recursive pointer has no pointee yet. */
burin_ref burin_admit_definition(burin_module *m, burin_ref ref);

/* Appends a 0 for each index that an intrinsic lacks at its end. Its row may have grown. */
void burin_complete_indices(burin_module *m, burin_ref ref);

/* In bytes, in any form. */
enum { BURIN_MAX_MODULE_BYTES = 1 << 30 };

/* Fails if a module of this many bytes is over the limit. */
bool burin_check_size(burin_module *m, uint64_t bytes);

/* Fails if a function's constructs are nested deeper than SPIR-V allows. */
bool burin_check_nesting(burin_module *m, burin_ref func);

#endif
