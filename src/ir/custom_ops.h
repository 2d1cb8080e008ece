/* Operations that a back end brings. A module declares each by name, with a description:
 *
 *     @tile = operation "pan.tile", "source0=1, indices=1, result=any, eliminable, reads=output"
 *     %pixel: f32x4 = foreign_read @tile, %sample, 0
 *
 * So the module can be read and optimised anywhere. The description decides which of a few rows
 * its instructions have, and passes ask that row as they do any other. Only callbacks need the
 * operation to be registered. docs/ir-interface.md lists the words of a description. */
#ifndef BURIN_IR_CUSTOM_OPS_H
#define BURIN_IR_CUSTOM_OPS_H

#include "ir/module.h"

enum {
    BURIN_MAX_SOURCES = 8,
    BURIN_MAX_INDICES = 16,
    BURIN_MAX_CALLBACK_INPUTS = BURIN_MAX_SOURCES * 4 + BURIN_MAX_INDICES,
};

/* A description, read. Components are 1 to 4, one of these, or 0 for what is absent. */
enum { BURIN_OWN_WIDTH = 5, BURIN_ANY_SHAPE };

typedef struct burin_custom {
    uint32_t op;
    uint32_t source_count, index_count;
    uint32_t sources[BURIN_MAX_SOURCES], result;
    uint32_t bits;          /* The result's widths: a bit for each of 1, 8, 16, 32 and 64. */
    uint32_t reads, writes; /* burin_modes */
} burin_custom;

typedef enum burin_callback_kind {
    BURIN_CALLBACK_EVALUATE,
    BURIN_CALLBACK_UNIFORM,
    BURIN_CALLBACK_UPPER_BOUND,
    BURIN_CALLBACK_COUNT
} burin_callback_kind;

typedef struct burin_hook {
    bool (*call)(void *user, const uint64_t *in, size_t in_count, uint64_t *out, size_t out_count);
    void *user;
} burin_hook;

typedef struct burin_registration {
    struct burin_registration *next;
    const char *name, *description;
    burin_custom foreign;
    burin_hook hooks[BURIN_CALLBACK_COUNT];
} burin_registration;

static inline bool burin_is_custom(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_CUSTOM;
}

/* Reports a description that is malformed or unsound as an invalid argument. */
bool burin_read_description(const char *text, burin_custom *foreign, burin_report *report);

/* These two take an `operation`, or an instruction that uses one. */
burin_custom burin_custom_of(const burin_module *m, burin_ref ref);
const char *burin_custom_name(const burin_module *m, burin_ref ref);

/* NULL if there is none of that name. */
burin_registration *burin_find_registration(const burin_module *m, const char *name);

/* Refuses a module that describes the operation otherwise, as one from an old cache may. */
bool burin_check_declared(burin_module *m, const burin_registration *known);

/* NULL if the instruction's operation has no such callback. */
const burin_hook *burin_hook_of(const burin_module *m, burin_ref ref, burin_callback_kind kind);

/* Asks a callback that takes one fact for each source, which are in `facts`, and then the indices,
 * for which it has room. False if there is no answer. */
bool burin_ask_hook(const burin_module *m, burin_ref ref, burin_callback_kind kind, uint64_t *facts,
                    uint64_t *answer);

/* What is wrong with an `operation`, or with an instruction that uses one; or NULL. */
const char *burin_custom_fault(const burin_module *m, burin_ref ref);

/* For writing SPIR-V: drops the declarations, and refuses a module that still uses one. */
void burin_forget_custom(burin_module *m);

#endif
