/* Replacing global variables, and sharing one among entry points. */
#ifndef BURIN_PASSES_LOWER_VARIABLES_H
#define BURIN_PASSES_LOWER_VARIABLES_H

#include "ir/module.h"

/* Makes the code use another variable for each that has one in this table of `count` entries. */
void burin_substitute_variables(burin_module *m, const burin_ref *substitutes, uint32_t count);

/* Undeclares the variables, which no code may use any more. */
void burin_forget_variables(burin_module *m, const burin_refs *vars);

/* Returns the input variable that is this built-in, which every entry point of this execution model
 * then lists; or 0 if there is no such entry point. */
burin_ref burin_require_stage_input(burin_module *m, uint32_t model, uint32_t built_in,
                                    burin_ref type);

#endif
