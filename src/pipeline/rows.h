/* What the rows of the passes.toml files say of each pass. Nothing here refers to a pass's code,
 * so a program links only the passes that it can run. */
#ifndef BURIN_PIPELINE_ROWS_H
#define BURIN_PIPELINE_ROWS_H

#include "ir/equivalence.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum burin_pass_level {
    BURIN_LEVEL_MODULE,
    BURIN_LEVEL_LINK,    /* It does nothing outside a link. */
    BURIN_LEVEL_MACHINE, /* It may leave what SPIR-V cannot express. */
} burin_pass_level;

typedef enum burin_option_type {
    BURIN_OPTION_TYPE_SWITCH, /* A bool. */
    BURIN_OPTION_TYPE_FLOAT,
    BURIN_OPTION_TYPE_NUMBER, /* This and the rest are uint32_t. */
    BURIN_OPTION_TYPE_CHOICE,
    BURIN_OPTION_TYPE_SET,
} burin_option_type;

typedef struct burin_pass_option {
    burin_option_type type;
    uint32_t offset; /* In the pass's options struct. */

    /* These hold when the option is on, or has a value. */
    burin_equivalence equivalence;
    uint32_t equivalence_for; /* A bit for each of the only values that count, or 0. */
    bool loads_out_of_bounds; /* Only where the result is not used. */
} burin_pass_option;

typedef struct burin_pass {
    const char *name;
    burin_pass_level level;
    const char *includes;      /* The comma-separated passes whose work it does, or NULL. */
    const char *option_syntax; /* As ir/pass_options.h declares options, or NULL. */
    const burin_pass_option *options;
    uint32_t option_count;
    uint32_t needs, must_precede; /* Steps that the module must, and must not, record as done. */
    bool changes_consumer;        /* In a link, it may change the next stage too. */
    burin_equivalence equivalence;
} burin_pass;

typedef struct burin_step_provider {
    uint32_t step;
    const char *pass;
} burin_step_provider;

extern const burin_pass burin_pass_rows[];
extern const burin_step_provider burin_step_providers[]; /* The last has no step. */

size_t burin_pass_count(void);
const burin_pass *burin_pass_at(size_t index);

/* Returns its line of help. That is not in the row, so that only programs which show it hold it. */
const char *burin_pass_summary(const burin_pass *pass);

/* Returns the pass with this name, or NULL. */
const burin_pass *burin_find_pass(const char *name, size_t length);

/* True if `pass` is called `name`, or includes the work of the pass that is. */
bool burin_pass_covers(const burin_pass *pass, const char *name);

#endif
