/* --verify for a link: runs the stages together, before and after, and compares the results. */
#include "link_verify.h"

#include "checker.h"
#include "ir/ir.h"
#include "report.h"
#include "target/target.h"

#include <string.h>

/* Neighbours, which are run together. */
typedef struct stage_chain {
    burin_entry_shader before[BURIN_MAX_STAGES], after[BURIN_MAX_STAGES];
    uint32_t count;
    const burin_link_stage *first, *last;
} stage_chain;

void stage_copies_destroy(stage_copies *self)
{
    for (size_t i = 0; i < BURIN_STAGE_COUNT; i++)
        burin_context_destroy(self->stages[i]);
}

void keep_originals(stage_copies *originals, burin_linker *linker)
{
    burin_for_stages(stage, linker) {
        burin_context *own = originals->stages[stage->kind] = or_exit(burin_context_create(NULL));
        or_exit(burin_module_clone(burin_module_of(own), &stage->module) ? own : NULL);
    }
}

static burin_entry_shader shader_in(burin_context *context)
{
    const burin_module *m = burin_module_of(context);
    return (burin_entry_shader){m, burin_single_entry_point(m, BURIN_ANY_MODEL), NULL};
}

/* What the state says goes nowhere is not compared. */
static burin_verify_options verify_options_for(const burin_state *state, const request *asked)
{
    enum { COMPARED_LOCATIONS = 16, ALPHA = 8 };
    burin_verify_options how = {
        .equivalence = equivalence_asked(asked),
        .keeps_constants = true,
        .state = state,
        .drops_point_size =
            (state->topology || state->polygon_mode) && state->topology != BURIN_TOPOLOGY_POINTS,
    };
    if (asked->passes)
        burin_allow_for_list(&how, asked->passes, asked->target);
    burin_allow_for_features(&how, asked->target ? asked->target->features : 0);
    for (uint32_t i = 0; i < COMPARED_LOCATIONS; i++)
        how.dropped_colors |= (uint64_t)(state->ignored_attachments >> i & 1 ? 0xf : 0) << 4 * i;
    if (!state->lacks_alpha_to_coverage)
        how.dropped_colors &= ~(uint64_t)ALPHA;
    return how;
}

static bool compare(const stage_chain *run, const request *asked)
{
    const burin_verify_options how = verify_options_for(run->first->state, asked);
    burin_verdict verdict = {BURIN_NOT_CHECKED, .text = "a pass changes behaviour on purpose"};
    if (how.equivalence != BURIN_NOT_THE_SAME)
        verdict = burin_verify_chains(run->before, run->after, run->count, &how);
    char text[LONGEST_VERDICT];
    spell_verdict(&verdict, text, sizeof text);
    const char *to = run->count > 1 ? " to " : "";
    const char *last = run->count > 1 ? run->last->name : "";
    if (verdict.answer == BURIN_DIFFERENT)
        return complain("%s%s%s: %s", run->first->name, to, last, text);
    if (verdict.answer != BURIN_SAME || !asked->values[FLAG_QUIET])
        say("%s%s%s: %s", run->first->name, to, last, text);
    return true;
}

static bool compare_all(const stage_copies *originals, stage_copies *outputs, burin_linker *linker,
                        const request *asked)
{
    stage_chain run = {0};
    burin_for_stages(stage, linker) {
        const burin_stage kind = stage->kind;
        /* A stage at machine level is never SPIR-V. */
        burin_context *own = outputs->stages[kind] =
            linker->words[kind] ? or_exit(burin_context_create(NULL)) : NULL;
        if (own && burin_load_spirv(own, linker->words[kind], linker->counts[kind]) != BURIN_OK)
            return complain("%s: the output cannot be read back: %s", stage->name,
                            burin_context_message(own));
        run.first = run.count ? run.first : stage;
        run.last = stage;
        run.before[run.count] = shader_in(originals->stages[kind]);
        run.after[run.count] =
            own ? shader_in(own) : (burin_entry_shader){&stage->module, stage->entry, NULL};
        run.after[run.count++].plan =
            stage->context.bindings->is_made ? stage->context.bindings : NULL;
        if (stage->consumer || (kind == BURIN_STAGE_TASK && linker->stages[BURIN_STAGE_MESH].entry))
            continue;
        if (!compare(&run, asked))
            return false;
        run.count = 0;
    }
    return true;
}

bool verify_link(const stage_copies *originals, burin_linker *linker, const request *asked)
{
    stage_copies outputs = {0};
    const bool is_same = compare_all(originals, &outputs, linker, asked);
    stage_copies_destroy(&outputs);
    return is_same;
}
