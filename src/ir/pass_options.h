/* The options of the pass that is running, as in `sink(classes=copies+comparisons)`.
 *
 * A pass declares its options as words like these, and any may be left out by the user:
 *
 *     limit=N           a whole number
 *     indirect          on or off; the bare name means on
 *     func=less|equal   one of these, which gives its index
 *     modes=in+out      any of these, which gives a bit for each
 */
#ifndef BURIN_IR_PASS_OPTIONS_H
#define BURIN_IR_PASS_OPTIONS_H

#include "ir/module.h"

enum { BURIN_MAX_PASS_OPTIONS = 24 };

struct burin_pass_options {
    const char *declared;
    uint32_t given; /* A bit for each. */
    uint32_t values[BURIN_MAX_PASS_OPTIONS];
};

/* Reads what stands between the brackets, or reports the mistake. */
bool burin_parse_pass_options(burin_pass_options *options, const char *text, size_t length,
                              burin_report *report);

uint32_t burin_pass_option(const burin_module *m, const char *name, uint32_t otherwise);

/* One value of a kind such as "N", or "" for a switch. False if it is not of that kind. */
bool burin_parse_option_value(const char *kind, const char *text, uint32_t *value);

/* For a pass that lacks the state that it needs: leaves a warning, and returns false. */
bool burin_pass_needs(burin_module *m, const char *what);

/* Kinds of memory, as a set: declare `"modes=" BURIN_MODE_NAMES`. */
#define BURIN_MODE_NAMES "local+private+shared+input+output+uniform+push+storage+global+other"

enum burin_mode {
    BURIN_MODE_LOCAL = 1 << 0,
    BURIN_MODE_PRIVATE = 1 << 1,
    BURIN_MODE_SHARED = 1 << 2,
    BURIN_MODE_INPUT = 1 << 3,
    BURIN_MODE_OUTPUT = 1 << 4,
    BURIN_MODE_UNIFORM = 1 << 5, /* Uniform buffers, and descriptors of images and the like. */
    BURIN_MODE_PUSH = 1 << 6,
    BURIN_MODE_STORAGE = 1 << 7,
    BURIN_MODE_GLOBAL = 1 << 8, /* At a device address. */
    BURIN_MODE_OTHER = 1 << 9,  /* Payloads, hit attributes, texels. */
    BURIN_ALL_MODES = (1 << 10) - 1,
};

#endif
