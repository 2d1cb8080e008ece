/* Runs a pass through the pass manager, with typed options. For a row called `my-pass`:
 *
 *     burin_run_my_pass(c);                with its defaults
 *     burin_run_my_pass(c, .limit = 4);    with some of them overridden
 *
 * Each is true if the pass changed the module, and may evaluate `c` more than once. */
#ifndef BURIN_PIPELINE_RUN_H
#define BURIN_PIPELINE_RUN_H

#include "run_generated.h"

#endif
