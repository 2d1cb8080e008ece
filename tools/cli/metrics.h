/* What `burin stats` and `burin report` count in a module. docs/inspecting.md defines each. */
#ifndef BURIN_CLI_METRICS_H
#define BURIN_CLI_METRICS_H

#include "ir/module.h"

#include <jansson.h>

typedef enum metric {
#define METRIC(id, ...) METRIC_##id,
#include "metrics.def"
#undef METRIC
    METRIC_COUNT
} metric;

typedef struct metrics {
    json_int_t of[METRIC_COUNT];
} metrics;

typedef struct metric_row {
    const char *name;
    bool is_kind; /* The kinds add up to the operations. */
} metric_row;

extern const metric_row metric_table[METRIC_COUNT];

/* Counts the module's operations, without changing it. */
metrics measure(const burin_module *m);

/* The counts as an object, keyed by name. */
json_t *json_of_metrics(const metrics *counts);

#endif
