/* What translate.c shares with the steps of each language. */
#ifndef BURIN_PIPELINE_TRANSLATION_JOB_H
#define BURIN_PIPELINE_TRANSLATION_JOB_H

#include "burin/translate.h"
#include "formats/dxil/registers.h"
#include "pipeline/context.h"
#include "pipeline/linker.h"

typedef struct burin_translation_job {
    burin_context *context;
    burin_options options;
    uint32_t count;
    burin_module *modules[BURIN_STAGE_COUNT];
    burin_pass_context *passes[BURIN_STAGE_COUNT];
    const char *names[BURIN_STAGE_COUNT]; /* NULL if there is only the held module. */
} burin_translation_job;

/* What a context keeps of its last translation to DXIL. Reflection and the root signature are made
 * from it only when they are asked for. */
typedef struct burin_dxil_translation {
    burin_module declared[BURIN_STAGE_COUNT];
    burin_dxil_module modules[BURIN_STAGE_COUNT];
    burin_dxil_registers registers; /* In the context's arena for reflections. */
    /* A pointer, so that a program that writes no DXIL does not hold its code. */
    burin_reflection *(*reflect)(burin_context *context);
    char warning[BURIN_DXIL_WARNING_SIZE];
} burin_dxil_translation;

/* If anything has failed, blames the module at this index and returns false. */
static inline bool burin_stage_is_well(const burin_translation_job *j, uint32_t index)
{
    burin_report *report = &j->context->report;
    return j->names[index] ? burin_blame(report, j->names[index]) : report->status == BURIN_OK;
}

/* dxil.c: what precedes the passes, and what follows them. */
bool burin_start_dxil(burin_translation_job *j);
void burin_write_dxil_stages(const burin_translation_job *j, burin_reflection *root,
                             burin_translation *out);

#endif
