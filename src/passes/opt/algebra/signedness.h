/* The signedness that an operation asks of its integer operands and result.
 *
 * SPIR-V asks little: the opcode says whether an operation is signed. But some consumers, such as
 * naga, go by the types alone, and silently compute something else if the two disagree. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_SIGNEDNESS_H
#define BURIN_PASSES_OPT_ALGEBRA_SIGNEDNESS_H

#include "ir/types.h"
#include "target/target.h"

/* Besides BURIN_CLASS_UINT and BURIN_CLASS_SINT. */
enum { BURIN_ANY_SIGN = BURIN_CLASS_OTHER, BURIN_SIGN_OF_RESULT = UINT8_MAX };

typedef struct burin_signedness {
    uint8_t result, operands;
    uint8_t exempt; /* A bit for each operand that may have either sign, as a shift's count may. */
} burin_signedness;

/* Returns what SPIR-V requires of the operation. */
burin_signedness burin_valid_signedness(burin_op op);

/* Returns what the target's consumers may require. A back end looks only at the opcode, so it needs
 * no more than SPIR-V does. */
burin_signedness burin_required_signedness(const burin_target *target, burin_op op);

/* Returns the class that operand `index` must have if the result has class `result`; or
 * BURIN_ANY_SIGN. */
static inline unsigned burin_operand_sign(burin_signedness signs, unsigned index, unsigned result)
{
    if (signs.exempt >> index & 1)
        return BURIN_ANY_SIGN;
    return signs.operands == BURIN_SIGN_OF_RESULT ? result : signs.operands;
}

#endif
