/* For records that come from outside, in the binary form or through the public builder. What the
 * text form cannot even spell, burin_validate() takes for granted; so it is checked here. Each
 * reports the first fault as an invalid module. */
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

static inline bool burin_holds_bits(burin_op op)
{
    return op == BURIN_OP_CONST || op == BURIN_OP_SPEC_CONST;
}

/* Are its type, flags, decorations and location of the right sorts? They must be records. */
bool burin_check_attachments(burin_module *m, burin_ref ref);

/* Checks the shape of a new record with a defined operation, finishes it, and returns the ref to
 * use. A recursive pointer has no pointee yet. */
burin_ref burin_admit_definition(burin_module *m, burin_ref ref);

/* Appends a 0 for each index that an intrinsic lacks at its end. Its row may have grown. */
void burin_complete_indices(burin_module *m, burin_ref ref);

/* In bytes, in any form. */
enum { BURIN_LARGEST_MODULE = 1 << 30 };

bool burin_check_size(burin_module *m, uint64_t bytes);
bool burin_check_nesting(burin_module *m, burin_ref func);

#endif
