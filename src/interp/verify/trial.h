/* One trial of differential testing: two chains of stages, run on the same inputs. */
#ifndef BURIN_INTERP_VERIFY_TRIAL_H
#define BURIN_INTERP_VERIFY_TRIAL_H

#include "interp/verify/verify.h"

typedef struct burin_trial {
    const burin_entry_shader *chains[2];
    uint32_t count;
    const burin_verify_options *how;
    burin_inputs inputs;
    burin_run_options run_options; /* Of the first chain. */
    burin_trace traces[2];
    uint64_t steps; /* Of all its runs. */
} burin_trial;

/* Runs the trial, and adds its result to the verdict. */
void burin_run_trial(burin_trial *trial, burin_verdict *verdict);

/* Writes a description of a place to `text`, as in "location 0, component 2 ('colour') of vertex
 * 3". */
void burin_describe_place(const burin_entry_shader *chain, burin_place place, burin_ref variable,
                          char *text, size_t size);

enum { BURIN_CELL_TEXT = 64 };

/* Writes the value of a scalar to `text`. */
void burin_describe_cell(burin_scalar scalar, burin_cell cell, char text[BURIN_CELL_TEXT]);

#endif
