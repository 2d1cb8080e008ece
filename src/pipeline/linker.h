/* The steps of burin_link() one at a time, for the command. Nothing here is public. */
#ifndef BURIN_PIPELINE_LINKER_H
#define BURIN_PIPELINE_LINKER_H

#include "passes/link/stage.h"
#include "pipeline/pipeline.h"

enum { BURIN_STAGE_COUNT = BURIN_STAGE_FRAGMENT + 1, BURIN_MAX_STAGE_NAME_LENGTH = 96 };

/* A module that burin_pipeline_add() was given. */
typedef struct burin_stage_source {
    const char *name, *entry_point;
    const uint32_t *words;
    size_t count;
} burin_stage_source;

struct burin_pipeline {
    burin_allocator allocator;
    burin_stage_source sources[BURIN_STAGE_COUNT];
    size_t source_count;
    burin_state state;
};

/* The state of a link. A context creates it on its first link, and then reuses it. */
typedef struct burin_linker {
    burin_link_stage stages[BURIN_STAGE_COUNT];
    char names[BURIN_STAGE_COUNT][BURIN_MAX_STAGE_NAME_LENGTH];
    const uint32_t *words[BURIN_STAGE_COUNT];
    size_t counts[BURIN_STAGE_COUNT];
    burin_arena output;              /* Those words, and the histories. */
    const burin_link_stage *current; /* For an observer: what the running pass was given. */
} burin_linker;

/* Loops over the stages that the pipeline has, in order. */
#define burin_for_stages(stage, linker)                                                            \
    for (burin_link_stage *stage = (linker)->stages;                                               \
         (stage) != (linker)->stages + BURIN_STAGE_COUNT; (stage)++)                               \
        if ((stage)->entry)

/* Returns a stage's name for messages, such as "tessellation control". */
const char *burin_stage_word(burin_stage kind);

/* Starts a link with no stages. Returns NULL when out of memory. */
burin_linker *burin_start_link(burin_context *context);

/* On failure, each function below leaves a message that names the stage in burin_context_message().
 */

/* Moves the entry points called `entry_point`, or all for NULL, from the context's module into
 * stages. That module is undefined afterwards. */
burin_status burin_take_stages(burin_context *context, const char *name, const char *entry_point);

/* Connects each stage to the next, and checks that their interfaces match. `state` must outlive the
 * link. */
burin_status burin_connect_stages(burin_context *context, const burin_state *state,
                                  bool keeps_history);

/* Connects the stages, and does what the options ask for before the passes, such as specialising.
 */
burin_status burin_start_stages(burin_context *context, const burin_options *options,
                                const burin_state *state, bool keeps_history);

/* Runs the passes on all stages. */
burin_status burin_transform_stages(burin_context *context, const burin_options *options,
                                    const burin_observer *observer);

/* Writes each stage as SPIR-V, for burin_linked_stage(). */
burin_status burin_store_stages(burin_context *context);

/* Stores the module of each stage in `modules`, in order, and returns how many there are. */
uint32_t burin_linked_modules(const burin_context *context, burin_module **modules);

/* If the report holds a failure, puts `name` in front of its message and returns false. */
bool burin_blame(burin_report *report, const char *name);

#endif
