/* Phase tracking. A module's `lowered` declaration says what has been done to it. */
#include "passes/link/stage.h"
#include "passes/machine/machine.h"

#include <string.h>

static const struct rule {
    const char *pass, *other;
    uint32_t step;
    bool wants_it;
} rules[] = {
#define AFTER(pass, step, other) {pass, other, BURIN_DID_##step, true},
#define BEFORE(pass, step, other) {pass, other, BURIN_DID_##step, false},
#include "passes/machine/phases.def"
};

bool burin_too_early(burin_module *m, const char *pass, const char *needed)
{
    return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                "the pass '%s' needs '%s' to run before it", pass, needed);
}

bool burin_check_phase(burin_module *m, const char *pass)
{
    const uint32_t done = burin_steps_done(m);
    /* A pass across stages would take a lowered consumer for one that reads nothing. */
    const uint32_t done_next =
        burin_consumer_of(m) ? burin_steps_done(burin_consumer_of(m)) & BURIN_DID_IO : 0;
    for (const struct rule *rule = rules; rule != rules + sizeof rules / sizeof *rules; rule++) {
        const bool is_broken =
            rule->wants_it ? !(done & rule->step) : (done | done_next) & rule->step;
        if (!is_broken || strcmp(rule->pass, pass) != 0)
            continue;
        return rule->wants_it ? burin_too_early(m, pass, rule->other)
                              : burin_report_failure(
                                    m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                    "the pass '%s' must run before '%s', which has run already",
                                    pass, rule->other);
    }
    return true;
}
