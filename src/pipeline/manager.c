/* The pass manager: checks the order of passes, notifies the observer, and validates the module. */
#include "pipeline/manager.h"

#include "ir/validate.h"
#include "passes/link/stage.h"
#include "passes/machine/machine.h"

/* A mark means nothing outside the pass that set it. Debug builds overwrite every mark between
 * passes, so that a pass which reads one before setting it fails its tests. */
static void scramble_marks(burin_module *m)
{
#ifndef NDEBUG
    for (burin_ref ref = 0; m && ref < m->count; ref++) {
        assert(burin_at(m, ref)->properties == burin_op_table[burin_op_of(m, ref)].properties);
        burin_at(m, ref)->mark = (ref + m->count) * UINT32_C(0x9E3779B1);
    }
#endif
    (void)m;
}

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

/* A module's `lowered` declaration says which steps have been done to it. */
static bool check_order(const burin_pass_context *c, const burin_pass *pass)
{
    if (!pass->needs && !pass->must_precede)
        return true;
    const uint32_t done = burin_steps_done(c->m);
    /* A pass across stages would take a lowered consumer for one that reads nothing. */
    const burin_module *consumer = burin_consumer_of(c);
    const uint32_t done_next = consumer ? burin_steps_done(consumer) & BURIN_DID_IO : 0;
    for (const burin_step_provider *provider = burin_step_providers; provider->step; provider++) {
        if (provider->step & pass->needs & ~done)
            return burin_too_early(c->m, pass->name, provider->pass);
        if (provider->step & pass->must_precede & (done | done_next))
            return burin_report_failure(c->m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                        "the pass '%s' must run before '%s', which has run already",
                                        pass->name, provider->pass);
    }
    return true;
}

bool burin_begin_pass(burin_pass_context *c, burin_pass_run *run, const burin_pass *pass,
                      const void *options)
{
    if (burin_failed(c->m) || !check_order(c, pass))
        return false;
    *run = (burin_pass_run){.pass = pass, .options = options};
    if (c->observer && c->observer->before)
        c->observer->before(c->observer->user, run);
    scramble_marks(c->m);
    scramble_marks(burin_consumer_of(c));
    run->scratch = c->m->scratch->top;
    c->unmet_need = NULL;
    c->m->may_have_forwards = false;
    return true;
}

bool burin_end_pass(burin_pass_context *c, const burin_pass_run *run, bool changed)
{
    burin_arena_release(c->m->scratch, run->scratch);
    if (changed)
        c->is_swept = c->is_canonical = c->is_writable = false;
    scramble_marks(c->m);
    if (burin_check_after(c->m, run->pass->name) && c->observer && c->observer->after)
        c->observer->after(c->observer->user, run, changed);
    if (changed && run->pass->changes_consumer && burin_consumer_of(c))
        burin_check_after(burin_consumer_of(c), run->pass->name);
    return changed;
}
