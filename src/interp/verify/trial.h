/* One trial of differential testing: two chains of stages, run on the same inputs. */
#ifndef BURIN_INTERP_VERIFY_TRIAL_H
#define BURIN_INTERP_VERIFY_TRIAL_H

#include "interp/verify/verify.h"

/* The kinds of run that are decoded differently. */
enum { BURIN_FIRST_PLAIN, BURIN_SECOND_PLAIN, BURIN_FIRST_STRICT, BURIN_RUN_KINDS };

typedef struct burin_trial {
    const burin_entry_shader *chains[2];
    uint32_t count;
    const burin_verify_options *how;
    burin_inputs inputs;
    burin_run_options run_options; /* Of the first chain. */
    burin_plans *plans;            /* For each kind of run; or NULL. */
    burin_trace traces[2];
    uint64_t steps; /* Of all its runs. */
} burin_trial;

/* Sets the inputs of the trial to those of a seed. They grow in `arena`. */
void burin_invent_inputs(burin_trial *trial, burin_arena *arena, uint64_t seed);

/* Makes each invented buffer end with the last byte that either chain uses, so that a bounds check
 * which is too strict shows. */
void burin_fit_buffers(burin_trial *trial);

/* Runs the trial, and adds its result to the verdict. */
void burin_run_trial(burin_trial *trial, burin_verdict *verdict);

/* Returns the type of the scalar that starts at a byte, or 0. Bytes that are only part of what was
 * stored are compared one by one. */
burin_scalar burin_scalar_at(const burin_entry *entry, unsigned byte);

/* Writes a description of a place to `text`, as in "location 0, component 2 ('colour') of vertex
 * 3". */
void burin_describe_place(const burin_entry_shader *chain, burin_place place, burin_ref variable,
                          char *text, size_t size);

enum { BURIN_CELL_TEXT = 64 };

/* Writes the value of a scalar to `text`. */
void burin_describe_cell(burin_scalar scalar, burin_cell cell, char text[BURIN_CELL_TEXT]);

#endif
