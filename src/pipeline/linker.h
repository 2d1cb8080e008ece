/* The steps of burin_link() one at a time, for the command. Nothing here is public. */
#ifndef BURIN_PIPELINE_LINKER_H
#define BURIN_PIPELINE_LINKER_H

#include "passes/link/stage.h"
#include "pipeline/pipeline.h"

enum { BURIN_STAGE_COUNT = BURIN_STAGE_FRAGMENT + 1, BURIN_LONGEST_STAGE_NAME = 96 };

typedef struct burin_source {
    const char *name, *entry_point;
    const uint32_t *words;
    size_t count;
} burin_source;

struct burin_pipeline {
    burin_allocator allocator;
    burin_source sources[BURIN_STAGE_COUNT];
    size_t source_count;
    burin_state state;
};

/* A context has one from its first link on. */
typedef struct burin_linker {
    burin_link_stage stages[BURIN_STAGE_COUNT];
    char names[BURIN_STAGE_COUNT][BURIN_LONGEST_STAGE_NAME];
    const uint32_t *words[BURIN_STAGE_COUNT];
    size_t counts[BURIN_STAGE_COUNT];
    burin_arena output;              /* Those words, and the histories. */
    const burin_link_stage *current; /* For an observer: what the running pass was given. */
} burin_linker;

/* Those that the pipeline has, from the first on. */
#define burin_for_stages(stage, linker)                                                            \
    for (burin_link_stage *stage = (linker)->stages;                                               \
         (stage) != (linker)->stages + BURIN_STAGE_COUNT; (stage)++)                               \
        if ((stage)->entry)

/* As in "tessellation control". */
const char *burin_stage_word(burin_stage kind);

/* Starts a pipeline with no stages. NULL when out of memory. */
burin_linker *burin_start_link(burin_context *context);

/* Each of these leaves its complaint, which names the stage, in burin_context_message(). */

/* Takes entry points from the module that the context holds, which is left with nothing useful. */
burin_status burin_take_stages(burin_context *context, const char *name, const char *entry_point);

/* Makes neighbours of the stages, and checks that they match. `state` must outlast the link. */
burin_status burin_connect_stages(burin_context *context, const burin_state *state,
                                  bool keeps_history);

/* Does that, and what the options ask for ahead of the passes, such as specialising. */
burin_status burin_start_stages(burin_context *context, const burin_options *options,
                                const burin_state *state, bool keeps_history);

burin_status burin_transform_stages(burin_context *context, const burin_options *options,
                                    const burin_observer *observer);
burin_status burin_store_stages(burin_context *context);

/* The stages that the context is linking, in order. Returns how many. */
uint32_t burin_linked_modules(const burin_context *context, burin_module **modules);

/* Puts a name in front of the complaint, if there is one. Returns false if so. */
bool burin_blame(burin_report *report, const char *name);

#endif
