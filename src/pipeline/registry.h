/* The passes by number, for the library's own pipelines. */
#ifndef BURIN_PIPELINE_REGISTRY_H
#define BURIN_PIPELINE_REGISTRY_H

#include "pipeline/pipeline.h"

typedef enum burin_pass_id {
#define PASS(id, ...) BURIN_PASS_##id,
#include "opt/passes.def"
#undef PASS
    BURIN_PASS_COUNT
} burin_pass_id;

/* Steps through a list that commas or spaces divide. NULL at its end. */
const char *burin_next_name(const char **list, size_t *length);

#endif
