/* What a burin_ir holds, and the guards that the public calls share.
 *
 * A burin_node is an operand word: a ref or a literal. Every instruction that has left its function
 * has the operation `none` or `forward`, so any number that a caller passes can be checked. Each
 * edit checks the node that it touches; the module as a whole is validated before burin itself
 * works on it.
 */
#ifndef BURIN_API_HANDLE_H
#define BURIN_API_HANDLE_H

#include "api/answers.h"
#include "burin/ir.h"
#include "ir/custom_ops.h"
#include "passes/driver_hooks.h"
#include "pipeline/context.h"

typedef struct burin_custom_pass {
    struct burin_custom_pass *next;
    const char *name;
    burin_ir_pass *run;
    void *user;
} burin_custom_pass;

typedef struct burin_lowering_filter {
    struct burin_lowering_filter *next;
    const char *pass;
    burin_ir_filter *accepts; /* Or NULL. */
    void *user;
} burin_lowering_filter;

struct burin_ir {
    burin_context *context;
    burin_module *m;    /* The context's. */
    burin_module spare; /* A copy to write as SPIR-V. */
    burin_arena kept;
    burin_registration *operations;
    burin_custom_pass *passes;
    const char *passes_at[BURIN_POINT_COUNT];
    burin_lowering_filter *filters;
    burin_driver_hooks hooks;
    burin_answers answers;
    bool is_sound;     /* It has a module, and nothing has failed on that. */
    bool is_settled;   /* That has been validated since the last edit. */
    bool is_edited;    /* Since the running pass began. */
    bool is_changed;   /* Since the running list of passes began. */
    bool is_in_pass;   /* One of the user's. */
    bool is_busy;      /* A call is running, so a new one must come from a callback. */
    bool is_filtering; /* That callback is a filter, which may read. */
};

/* Reports the caller's mistake, and returns false. */
#define burin_misuse(ir, ...)                                                                      \
    burin_report_failure((ir)->m->report, BURIN_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* Returns a string from the caller in a form that "%.80s" can print. */
static inline const char *burin_word(const char *word)
{
    return word ? word : "";
}

/* These start a call that can fail, and return false if it cannot go on. The second needs a module
 * on which nothing has failed, and the third also validates it. */
bool burin_enter(burin_ir *ir);
bool burin_enter_module(burin_ir *ir);
bool burin_enter_settled(burin_ir *ir);

/* Returns the status of such a call, whether or not it could start. */
burin_status burin_status_of(const burin_ir *ir);

bool burin_settle(burin_ir *ir);

/* Updates the handle after burin itself has loaded or changed the module. */
void burin_adopt_module(burin_ir *ir);

/* Returns the ref that a node stands for now; or 0 for a literal, or for a number that is not a
 * node. */
burin_ref burin_ref_of_node(const burin_ir *ir, burin_node node);

bool burin_is_literal_node(const burin_ir *ir, burin_node node);

/* Returns the kind of the first literal operand with this name, and stores its position; or 0. */
int burin_find_index(const burin_ir *ir, burin_node node, const char *name, uint32_t *position);

/* Returns how many of its leading operands the public interface hides. */
static inline uint32_t burin_hidden_operands(const burin_module *m, burin_ref ref)
{
    return burin_is_custom(burin_op_of(m, ref));
}

/* Returns the flag with this name, or 0. */
unsigned burin_flag_named(const char *name);

/* Returns the enumerant of this kind with this name, or NULL. */
const struct burin_enumerant *burin_enumerant_named(int kind, const char *name);

#endif
