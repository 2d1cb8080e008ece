/* Parses options, as in `sink(classes=copies+comparisons)`. Passes, the keys of targets and the
 * descriptions of custom operations share this syntax.
 *
 * Options are declared as words like these, and the user may leave any out:
 *
 *     limit=N           a whole number
 *     bias=X            a finite float, which gives its bits
 *     indirect          on or off; the bare name means on
 *     func=less|equal   one of these, which gives its index
 *     modes=in+out      any of these, which gives a bit for each
 */
#ifndef BURIN_IR_PASS_OPTIONS_H
#define BURIN_IR_PASS_OPTIONS_H

#include "ir/module.h"

enum { BURIN_MAX_PASS_OPTIONS = 24 };

/* The value of a number, a choice or a set that has no default and was left out. */
#define BURIN_OMITTED UINT32_MAX

typedef struct burin_pass_options {
    const char *declared;
    uint32_t given; /* A bit for each. */
    uint32_t values[BURIN_MAX_PASS_OPTIONS];
} burin_pass_options;

/* Reads what stands between the brackets, or reports the mistake. */
bool burin_parse_pass_options(burin_pass_options *options, const char *text, size_t length,
                              burin_report *report);

/* One value of a kind such as "N", or "" for a switch. False if it is not of that kind. */
bool burin_parse_option_value(const char *kind, const char *text, uint32_t *value);

/* Kinds of memory, as a set. */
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
