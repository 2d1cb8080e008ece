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

/* A parsed description. Components are 1 to 4, one of these, or 0 for what is absent. */
enum { BURIN_INSTRUCTION_WIDTH = 5, BURIN_ANY_SHAPE };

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
    burin_custom custom;
    burin_hook hooks[BURIN_CALLBACK_COUNT];
} burin_registration;

/* Is it the operation of an instruction that a back end has registered? */
static inline bool burin_is_custom(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_CUSTOM;
}

/* Parses a description into `*custom`. Returns false, and reports an invalid argument, if it is
 * malformed or unsound. */
bool burin_read_description(const char *text, burin_custom *custom, burin_report *report);

/* Returns the parsed description of an `operation`, or of an instruction that uses one. */
burin_custom burin_custom_of(const burin_module *m, burin_ref ref);

/* Returns the name of the same. */
const char *burin_custom_name(const burin_module *m, burin_ref ref);

/* Returns the registered operation of this name, or NULL. */
burin_registration *burin_find_registration(const burin_module *m, const char *name);

/* Fails if the module describes a registered operation differently, as one from an old cache
 * may. */
bool burin_check_declared(burin_module *m, const burin_registration *known);

/* Returns a callback of the instruction's operation, or NULL if it has none of that kind. */
const burin_hook *burin_hook_of(const burin_module *m, burin_ref ref, burin_callback_kind kind);

/* Asks a callback that takes one fact for each source, which are in `facts`, and then the indices,
 * for which it has room. False if there is no answer. */
bool burin_ask_hook(const burin_module *m, burin_ref ref, burin_callback_kind kind, uint64_t *facts,
                    uint64_t *answer);

/* What is wrong with an `operation`, or with an instruction that uses one; or NULL. */
const char *burin_custom_fault(const burin_module *m, burin_ref ref);

/* Removes the declarations of custom operations before SPIR-V is written. Fails if the module still
 * uses one. */
void burin_forget_custom(burin_module *m);

#endif
