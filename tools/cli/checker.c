/* Translation validation. The baseline is taken again after each pass that changes behaviour on
 * purpose, so every stretch between such passes is checked. */
#include "checker.h"

#include "report.h"
#include "target/target.h"

#include <inttypes.h>
#include <stdio.h>

burin_equivalence equivalence_asked(const request *asked)
{
    return asked->exact_floats ? BURIN_SAME_BITS : BURIN_SAME_FLOATS;
}

void checker_destroy(checker *self)
{
    burin_context_destroy(self->baseline);
    burin_context_destroy(self->output);
}

static void take_baseline(checker *self, const burin_module *m)
{
    if (!self->baseline)
        self->baseline = or_exit(burin_context_create(NULL));
    or_exit(burin_module_clone(burin_module_of(self->baseline), m) ? self : NULL);
    self->how.equivalence = equivalence_asked(self->request);
    self->how.allows_out_of_bounds_loads = false;
    self->how.plans[0] = self->how.plans[1];
    self->has_baseline = true;
    self->has_changed = false;
}

void checker_begin(checker *self, const request *asked, bool blames)
{
    self->request = asked;
    self->how = (burin_verify_options){.keeps_constants = true};
    if (blames) {
        self->how.seed = self->verdict.seed;
        self->how.trials = 1;
    } else {
        self->verdict = (burin_verdict){.answer = BURIN_SAME};
    }
    self->is_blaming = blames;
    self->culprit = NULL;
    self->has_baseline = false;
}

void checker_notice(checker *self, const burin_module *m)
{
    if (!self->has_baseline)
        take_baseline(self, m);
}

static burin_verdict check(const checker *self, const burin_module *m)
{
    return burin_verify_modules(burin_module_of(self->baseline), m, &self->how);
}

static void keep_worst(checker *self, burin_verdict verdict)
{
    if (verdict.answer >= self->verdict.answer && self->verdict.answer != BURIN_DIFFERENT)
        self->verdict = verdict;
}

static bool means_to_change(const burin_pass_run *run)
{
    burin_verify_options how = {0};
    burin_allow_for(&how, run);
    return how.equivalence == BURIN_NOT_THE_SAME;
}

void checker_before(checker *self, const burin_pass_context *c, const burin_pass_run *run)
{
    const burin_module *m = c->m;
    checker_notice(self, m);
    self->how.state = c->state;
    if (means_to_change(run) && self->has_changed && !self->is_blaming)
        keep_worst(self, check(self, m));
}

void checker_after(checker *self, const burin_pass_context *c, const burin_pass_run *run,
                   bool changed)
{
    const burin_module *m = c->m;
    if (means_to_change(run)) {
        take_baseline(self, m);
        return;
    }
    self->has_changed |= changed;
    if (c->bindings && c->bindings->is_made)
        self->how.plans[1] = c->bindings;
    burin_allow_for(&self->how, run);
    burin_allow_for_features(&self->how, c->target->features);
    /* SPIR-V cannot declare the size of subgroups that it has been lowered for. */
    const uint32_t lanes = burin_subgroup_size_of(c->target->subgroup_size);
    if (!c->target->machine && lanes <= BURIN_MAX_SUBGROUP_SIZE)
        self->how.subgroup_size = lanes;
    if (!self->is_blaming || self->culprit || !changed)
        return;
    burin_verdict verdict = check(self, m);
    if (verdict.answer == BURIN_DIFFERENT) {
        self->verdict = verdict;
        self->culprit = run->pass->name;
    }
}

void checker_end(checker *self, const burin_module *m, const uint32_t *words, size_t count)
{
    if (words && !self->output)
        self->output = or_exit(burin_context_create(NULL));
    if (words && burin_load_spirv(self->output, words, count) != BURIN_OK) {
        burin_verdict unread = {.answer = BURIN_DIFFERENT};
        snprintf(unread.text, sizeof unread.text, "the output cannot be read back: %s",
                 burin_context_message(self->output));
        keep_worst(self, unread);
        return;
    }
    keep_worst(self, check(self, words ? burin_module_of(self->output) : m));
}

void spell_verdict(const burin_verdict *verdict, char *text, size_t size)
{
    if (verdict->answer == BURIN_SAME)
        snprintf(text, size,
                 "same: %" PRIu64 " values agree in %" PRIu32 " trial%s, which ran %" PRIu32
                 " of %" PRIu32 " instructions",
                 verdict->compared, verdict->trials, verdict->trials == 1 ? "" : "s", verdict->ran,
                 verdict->instructions);
    else
        snprintf(text, size, "%s: %s",
                 verdict->answer == BURIN_DIFFERENT ? "different" : "not checked", verdict->text);
}
