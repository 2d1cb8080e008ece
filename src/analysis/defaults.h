/* What specialisation constants, and the expressions of them, come to at their defaults. */
#ifndef BURIN_ANALYSIS_DEFAULTS_H
#define BURIN_ANALYSIS_DEFAULTS_H

#include "ir/arith/evaluate.h"
#include "ir/module.h"

/* Remembers what it has worked out, in the scratch arena. Start with `{m}`. */
typedef struct burin_defaults {
    const burin_module *m;
    const burin_value **known;
    uint32_t depth;
} burin_defaults;

/* Of integers or booleans, as a scalar or a vector; NULL if it cannot be worked out. */
const burin_value *burin_default_value(burin_defaults *defaults, burin_ref constant);

#endif
