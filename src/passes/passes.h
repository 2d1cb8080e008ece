/* Every pass, and its options. They are generated from the passes.toml of each folder. For a row
 * called `my-pass`, there are:
 *
 *     bool burin_my_pass(burin_pass_context *c, const burin_my_pass_options *options);
 *     burin_my_pass_defaults(c, .limit = 4)    a pointer to the defaults, with any overrides
 *     BURIN_MY_PASS_OPTION_VALUE               for each value of a choice or a set
 *
 * A pass with no options has no second parameter. Each pass leaves valid IR, and returns true if
 * and only if it changed the module. The pass manager frees what it took from the scratch arena. */
#ifndef BURIN_PASSES_PASSES_H
#define BURIN_PASSES_PASSES_H

#include "passes/context.h"
#include "passes_generated.h"

#endif
