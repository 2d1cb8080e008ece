/* What the fuzzers share. Each defines libFuzzer's two entry points, which replay.c can call too.
 */
#ifndef BURIN_TESTS_FUZZ_H
#define BURIN_TESTS_FUZZ_H

#include "pipeline/pipeline.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

/* The engine's own change, which knows nothing of the form. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* How many inputs were not refused. */
extern size_t accepted_count;

/* A linear congruential generator, so that every host tries the same cases. */
static inline uint32_t random_below(uint64_t *state, uint64_t limit)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*state >> 32) % limit);
}

/* Ends the program in a way that makes the engine keep the input. */
_Noreturn void report_finding(const char *step, const char *message);

/* It has far more memory than a small input can justify, so running out is a finding. */
burin_context *create_capped_context(void);

/* True for success, and false for a proper refusal. All else is a finding. */
bool check_step(const burin_context *context, burin_status status, const char *step);

/* A build with NDEBUG does not validate by itself. */
void expect_valid(burin_context *context, const char *step);

/* Takes a module that has just been read through the validator, reflection, -O and the writers,
 * and then lowers or translates it. `variety` picks the options. */
void exercise_module(burin_context *context, size_t variety);

/* It is a finding if the fast paths of the SPIR-V reader or writer change any result: the status,
 * the message, the IR or the words. */
void compare_fast_paths(const uint32_t *words, size_t count);

#endif
