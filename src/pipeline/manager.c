/* Runs passes: a list by name, or -O. */
#include "ir/validate.h"
#include "pipeline/context.h"
#include "pipeline/registry.h"

#include <string.h>

enum { MOST_ROUNDS = 4 };

typedef struct manager {
    burin_module *m;
    const burin_observer *observer;
} manager;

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

static bool run_pass(const manager *self, const burin_pass *pass)
{
    const burin_observer *observer = self->observer;
    if (burin_failed(self->m))
        return false;
    if (observer && observer->before)
        observer->before(observer->user, pass);
    burin_arena_mark mark = self->m->scratch->top;
    bool changed = pass->run(self->m);
    burin_arena_release(self->m->scratch, mark);
    if (burin_check_after(self->m, pass->name) && observer && observer->after)
        observer->after(observer->user, pass, changed);
    return changed;
}

static bool run(const manager *self, burin_pass_id id)
{
    return run_pass(self, burin_pass_at(id));
}

static void run_list(const manager *self, const char *list)
{
    size_t length = 0;
    for (const char *name; (name = burin_next_name(&list, &length));) {
        const burin_pass *pass = burin_find_pass(name, length);
        if (pass)
            run_pass(self, pass);
        else
            burin_report_failure(self->m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                 "there is no pass called '%.*s'", length < 80 ? (int)length : 80,
                                 name);
    }
}

static void optimise(const manager *self)
{
    run(self, BURIN_PASS_INLINE);
    run(self, BURIN_PASS_GLOBALS_TO_LOCALS);
    run(self, BURIN_PASS_LOWER_COPIES);
    run(self, BURIN_PASS_PROPAGATE_INVARIANT);
    self->m->may_gain_more = true;
    for (unsigned round = 0; round < MOST_ROUNDS && self->m->may_gain_more; round++) {
        self->m->may_gain_more = false;
        run(self, BURIN_PASS_SPLIT_VARS);
        run(self, BURIN_PASS_SIMPLIFY);
        run(self, BURIN_PASS_SWEEP);
    }
}

void burin_run_passes(burin_module *m, const burin_options *options, const burin_observer *observer)
{
    const manager self = {m, observer};
    m->exact_floats = options->exact_floats;
    burin_check_after(m, "reading");
    if (options->strip_debug)
        run(&self, BURIN_PASS_STRIP_DEBUG);
    if (options->passes)
        run_list(&self, options->passes);
    else
        optimise(&self);
    if (options->trim || options->small)
        run(&self, BURIN_PASS_TRIM);
}
