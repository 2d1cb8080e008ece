/* Runs one pass, or a list of them. */
#include "ir/validate.h"
#include "passes/machine/machine.h"
#include "pipeline/context.h"
#include "pipeline/registry.h"

bool burin_check_after(burin_module *m, const char *step)
{
#ifndef NDEBUG
    burin_ref culprit = 0;
    if (!burin_failed(m) && !burin_validate(m, &culprit) &&
        m->report->status != BURIN_ERROR_OUT_OF_MEMORY) {
        burin_report fault = *m->report;
        burin_report_clear(m->report);
        burin_report_failure(m->report, BURIN_ERROR_INTERNAL,
                             "a bug in burin: after %s, %s (at %s)", step, fault.message,
                             burin_op_name(m, culprit));
    }
#endif
    (void)step;
    return !burin_failed(m);
}

static bool run_pass(const burin_manager *manager, const burin_pass *pass,
                     const burin_pass_options *options)
{
    burin_module *m = manager->m;
    const burin_observer *observer = manager->observer;
    const bool has_phases =
        burin_may_contain(m, BURIN_OP_LOWERED) || burin_is_machine_pass(pass) || m->stage;
    if (burin_failed(m) || (has_phases && !burin_check_phase(m, pass->name)))
        return false;
    if (observer && observer->before)
        observer->before(observer->user, pass);
    burin_arena_mark mark = m->scratch->top;
    m->pass_options = options;
    m->unmet_need = NULL;
    bool changed = pass->run(m);
    m->pass_options = NULL;
    burin_arena_release(m->scratch, mark);
    if (burin_check_after(m, pass->name) && observer && observer->after)
        observer->after(observer->user, pass, changed);
    return changed;
}

bool burin_run(const burin_manager *manager, burin_pass_id id)
{
    return run_pass(manager, burin_pass_at(id), NULL);
}

bool burin_run_call(const burin_manager *manager, const burin_pass_call *call)
{
    return run_pass(manager, call->pass, &call->options);
}

bool burin_run_list(const burin_manager *manager, const char *list)
{
    bool changed = false;
    for (burin_pass_call call; burin_next_pass(&list, &call, manager->m->report);)
        changed |= run_pass(manager, call.pass, &call.options);
    return changed;
}
