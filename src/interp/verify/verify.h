/* Does one shader, or chain of stages, behave as another does? Both are run on invented inputs.
 *
 *     burin_verdict verdict = burin_verify_modules(before, after, &(burin_verify_options){0});
 *     if (verdict.answer == BURIN_DIFFERENT)
 *         puts(verdict.text);
 *
 * The order matters: what is undefined in the first may be anything in the second. Neither module
 * is changed, and memory comes from the first one's allocator. */
#ifndef BURIN_INTERP_VERIFY_VERIFY_H
#define BURIN_INTERP_VERIFY_VERIFY_H

#include "interp/interp.h"
#include "ir/equivalence.h"

/* All zeros compares bits, with the default effort. */
typedef struct burin_verify_options {
    burin_equivalence equivalence;
    uint64_t seed;          /* Of the first trial. The others' follow it. */
    uint32_t trials;        /* 0: for as long as they reach new code, within a budget. */
    uint32_t subgroup_size; /* 0: several. */
    uint64_t max_steps;     /* Of one run. 0: the default. */

    /* No specialisation constant was frozen, so one that the second lacks must have been unused. */
    bool keeps_constants;
    const burin_specialization *fixed; /* The values that the second was specialised with. */
    uint32_t fixed_count;

    bool allows_out_of_bounds_loads; /* The second may load out of range, so long as nothing comes
                                        of it. */
    bool ends_buffers; /* Every buffer ends where buffer_size says, as a bounds check assumes. */
    bool reaches_ends; /* In every other trial, each buffer ends with the last byte that is used. */

    const burin_state *state;           /* Of the pipeline, for its samplers; or NULL. */
    const burin_binding_plan *plans[2]; /* For burin_verify_modules(): each side's, or NULL. */

    /* Outputs that the second may leave out. */
    uint64_t dropped_colors; /* A bit for each: 4 * location + component. */
    bool drops_point_size;
} burin_verify_options;

typedef enum burin_answer { BURIN_SAME, BURIN_NOT_CHECKED, BURIN_DIFFERENT } burin_answer;

typedef struct burin_verdict {
    burin_answer answer;
    uint32_t trials;            /* That ran to their end. */
    uint64_t compared;          /* Defined scalars that the first wrote. */
    uint32_t instructions, ran; /* Of the first. */
    uint64_t seed;              /* Of the trial that differed. */
    char text[480];             /* The difference, or why it was not checked. */
} burin_verdict;

/* Each entry point of the first against the second's of that name and stage. */
burin_verdict burin_verify_modules(const burin_module *first, const burin_module *second,
                                   const burin_verify_options *how);

/* Stages in the order of their pipeline. Only what leaves the chain is compared: memory, the last
 * stage's outputs, transform feedback, and the built-ins that the fixed stages consume. */
burin_verdict burin_verify_chains(const burin_entry_shader *first, const burin_entry_shader *second,
                                  uint32_t count, const burin_verify_options *how);

#endif
