/* Checks on the IR. Each reports the first fault as an invalid module, and returns false. */
#ifndef BURIN_IR_VALIDATE_H
#define BURIN_IR_VALIDATE_H

#include "ir/module.h"

/* Are its operands as many, and of the kinds, that its shape says? */
bool burin_check_shape(burin_module *m, burin_ref ref);

/* Do its type and its operands' types agree? It must have the right shape, and a type must be
 * finished. Edges and returns, whose types depend on where they are, are left to burin_validate().
 */
bool burin_check_types(burin_module *m, burin_ref ref);

/* Is no function reached from itself? */
bool burin_check_calls(burin_module *m);

/* Everything: shapes, types, structure, scopes and calls. `*culprit` is the record at fault. */
bool burin_validate(burin_module *m, burin_ref *culprit);

#endif
