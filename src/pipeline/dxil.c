/* The steps of a translation that are DXIL's own. */
#include "ir/ir.h"
#include "pipeline/translation_job.h"

bool burin_start_dxil(burin_translation_job *j)
{
    for (uint32_t i = 0; i < j->count; i++) {
        if (!burin_single_entry_point(j->modules[i], BURIN_ANY_MODEL))
            burin_report_failure(&j->context->report, BURIN_ERROR_INVALID_ARGUMENT,
                                 "DXIL holds exactly one entry point; if the module has several, "
                                 "name one to burin_pipeline_add()");
        if (!burin_stage_is_well(j, i))
            return false;
    }
    return true;
}

void burin_write_dxil_stages(const burin_translation_job *j, burin_reflection *root,
                             burin_translation *out)
{
    (void)root;
    (void)out;
    burin_fail_unsupported(j->modules[0], "this build cannot write DXIL");
}
