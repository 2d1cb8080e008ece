/* What a burin_ir holds, and the guards that the public calls share.
 *
 * A node is an operand as records hold it. Every instruction that has left its function has the
 * operation `none` or `forward`, so any number can be told to be a node or not. Each edit checks
 * the record that it touches; the module as a whole is validated before burin itself works on it.
 */
#ifndef BURIN_API_HANDLE_H
#define BURIN_API_HANDLE_H

#include "analysis/divergence.h"
#include "analysis/liveness.h"
#include "analysis/summary.h"
#include "burin/ir.h"
#include "ir/custom_ops.h"
#include "pipeline/context.h"

typedef struct burin_custom_pass {
    struct burin_custom_pass *next;
    const char *name;
    burin_ir_pass *run;
    void *user;
} burin_custom_pass;

/* In the scratch arena. Each is all zeros until it is needed. */
typedef struct burin_answers {
    burin_liveness live;
    burin_divergence divergence;
    uint32_t *uses;
    burin_ref summarised; /* An entry point. */
    burin_summary summary;
} burin_answers;

struct burin_ir {
    burin_context *context;
    burin_module *m;    /* The context's. */
    burin_module spare; /* A copy to write as SPIR-V. */
    burin_arena kept;
    burin_registration *operations;
    burin_custom_pass *passes;
    burin_answers answers;
    bool is_sound;   /* It has a module, which is not spoilt. */
    bool is_settled; /* That has been validated since the last edit. */
    bool is_edited;  /* Since the running pass began. */
    bool is_in_pass; /* One of the user's. */
    bool is_busy;    /* A call is at work, so this one comes from a callback. */
};

/* Returns false. */
#define burin_misuse(ir, ...)                                                                      \
    burin_report_failure((ir)->m->report, BURIN_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* A word from the caller, for "%.80s". */
static inline const char *burin_word(const char *word)
{
    return word ? word : "";
}

/* Start a call that can fail. The second needs a sound module, the third a valid one too. */
bool burin_enter(burin_ir *ir);
bool burin_enter_module(burin_ir *ir);
bool burin_enter_settled(burin_ir *ir);

/* What such a call returns, whether or not it could start. */
burin_status burin_status_of(const burin_ir *ir);

bool burin_settle(burin_ir *ir);
void burin_forget_answers(burin_ir *ir);

/* After burin's own work on the module, which is then valid or spoilt. */
void burin_adopt_module(burin_ir *ir);

/* The record that a node stands for now; 0 for a literal, and for what is no node. */
burin_ref burin_record_of(const burin_ir *ir, burin_node node);

/* How many of its first operands the interface hides. */
static inline uint32_t burin_hidden_operands(const burin_module *m, burin_ref ref)
{
    return burin_is_custom(burin_op_of(m, ref));
}

/* 0 if there is none of that name. */
unsigned burin_flag_named(const char *name);

/* NULL if there is none of that name. */
const struct burin_enumerant *burin_enumerant_named(int kind, const char *name);

#endif
