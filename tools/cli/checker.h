/* Translation validation for --verify: checks a module against its input as the passes run. */
#ifndef BURIN_CLI_CHECKER_H
#define BURIN_CLI_CHECKER_H

#include "arguments.h"
#include "pipeline/equivalence.h"
#include "pipeline/pipeline.h"

enum { LONGEST_VERDICT = 512 };

/* Follows one module through its passes. */
typedef struct checker {
    burin_context *baseline; /* The module as it was read, or as a pass changed it on purpose. */
    burin_context *output;
    const request *request;
    burin_verify_options how;
    burin_verdict verdict;
    bool has_baseline;   /* It is taken once constants have been specialised. */
    bool has_changed;    /* Since the baseline. */
    bool is_blaming;     /* It checks after every pass, with the seed that showed a difference. */
    const char *culprit; /* The pass that it then found. */
} checker;

/* Frees its contexts. */
void checker_destroy(checker *self);

/* Starts on a module. With `blames`, it repeats the last run to find the pass at fault. */
void checker_begin(checker *self, const request *asked, bool blames);

/* Takes the module as the baseline if there is none yet, as when no pass has run. */
void checker_notice(checker *self, const burin_module *m);

/* Call these before and after each pass. */
void checker_before(checker *self, const burin_pass_context *c, const burin_pass_run *run);
void checker_after(checker *self, const burin_pass_context *c, const burin_pass_run *run,
                   bool changed);

/* Checks the SPIR-V that was written, or with no `words` the module itself. */
void checker_end(checker *self, const burin_module *m, const uint32_t *words, size_t count);

/* Writes a verdict as one line: same, different or not checked, and the evidence. */
void spell_verdict(const burin_verdict *verdict, char *text, size_t size);

/* How closely the request wants floating-point results to agree. */
burin_equivalence equivalence_asked(const request *asked);

#endif
