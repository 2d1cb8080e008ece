/* The order of -O and -Os. */
#include "analysis/language_level.h"
#include "ir/decorations.h"
#include "passes/link/stage.h"
#include "passes/opt/passes.h"
#include "pipeline/context.h"
#include "pipeline/registry.h"

/* Another round must promise to save one instruction in so many. */
enum { MAX_ROUNDS = 4, MIN_GAIN = 50 };

void burin_protect_invariance(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    if (burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT))
        burin_run(manager, burin_target_for(m)->machine ? BURIN_PASS_PROPAGATE_INVARIANT
                                                        : BURIN_PASS_MARK_INVARIANT);
}

void burin_prepare(const burin_manager *manager)
{
    if (burin_target_for(manager->m)->machine)
        burin_prepare_for_machine(manager);
    else
        burin_run(manager, BURIN_PASS_INLINE);
    burin_run(manager, BURIN_PASS_GLOBALS_TO_LOCALS);
    burin_run(manager, BURIN_PASS_LOWER_COPIES);
    burin_protect_invariance(manager);
}

bool burin_run_part(const burin_manager *manager, burin_pass_id id, bool (*part)(burin_module *))
{
    burin_pass pass = *burin_pass_at(id);
    pass.run = part;
    return burin_run_call(manager, &(burin_pass_call){.pass = &pass});
}

static void run_round(const burin_manager *manager, burin_pass_id sweep)
{
    burin_module *m = manager->m;
    if (m->may_split_more)
        burin_run(manager, BURIN_PASS_SPLIT_VARS);
    m->may_split_more = false;
    m->gains = 0;
    burin_run(manager, BURIN_PASS_SIMPLIFY);
    burin_run(manager, sweep);
    m->may_split_more &= m->may_have_locals;
}

static bool is_worth_a_round(const burin_module *m)
{
    return m->may_split_more || (uint64_t)m->gains * MIN_GAIN > m->live_count;
}

static void settle(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    for (unsigned round = 0; round < MAX_ROUNDS && is_worth_a_round(m); round++)
        run_round(manager, BURIN_PASS_SWEEP);
}

void burin_clean_up(const burin_manager *manager)
{
    /* What a lowering has made has no flags yet. */
    if (!burin_target_for(manager->m)->machine)
        burin_protect_invariance(manager);
    manager->m->may_split_more = true;
    settle(manager);
}

/* What changes the code's shape. */
static void reshape(const burin_manager *manager)
{
    burin_module *m = manager->m;
    /* ESSL 1.00 can fill an array only element by element. */
    if (m->may_have_locals)
        burin_run_list(manager, burin_allows_level(m, BURIN_ESSL_300)
                                    ? "large-constants"
                                    : "large-constants(parts=off)");
    if (m->may_have_locals &&
        burin_run_part(manager, BURIN_PASS_FIND_ARRAY_COPIES, burin_forward_array_copies))
        m->gains = BURIN_SURE_GAIN;
    burin_run_part(manager, BURIN_PASS_OPT_IF, burin_tidy_ifs);
    if (burin_may_contain(m, BURIN_OP_LOOP) && burin_run_list(manager, "loop-unroll(grow=off)"))
        m->gains = BURIN_SURE_GAIN;
    if (burin_may_contain(m, BURIN_OP_IF))
        burin_run_list(manager, "peephole-select(limit=2,lanes=1)");
}

void burin_finish(const burin_manager *manager)
{
    burin_module *m = manager->m;
    m->may_split_more = true;
    /* Narrowing trades arithmetic for shuffles, which can make the code longer. */
    run_round(manager, m->prefers_small ? BURIN_PASS_SWEEP : BURIN_PASS_SHRINK_VECTORS);
    if (m->may_split_more)
        run_round(manager, BURIN_PASS_SWEEP);
    reshape(manager);
    /* Whether invariant code gets another round must not depend on the rest of the shader. */
    if (burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT))
        m->gains = BURIN_SURE_GAIN;
    settle(manager);
}

void burin_start_passes(const burin_manager *manager, const burin_options *options)
{
    burin_module *m = manager->m;
    m->exact_floats = options->exact_floats;
    m->prefers_small = options->small;
    m->target = options->has_target ? &options->target : NULL;
    m->state = m->stage ? m->stage->state : options->state;
    burin_check_after(m, "reading");
    const bool freezes = burin_freezes(options);
    if (options->setting_count || freezes) {
        burin_arena_mark mark = m->scratch->top;
        burin_set_spec_constants(m, options->settings, options->setting_count, freezes);
        burin_arena_release(m->scratch, mark);
        burin_check_after(m, "specialising");
    }
    if (options->strip_debug)
        burin_run(manager, BURIN_PASS_STRIP_DEBUG);
    if (options->passes && *options->passes)
        burin_protect_invariance(manager);
}

/* Variants that come to the same code must have the same bytes. */
static bool makes_variant(const burin_module *m, const burin_options *options)
{
    return (options->setting_count || options->freeze) && !options->passes &&
           !burin_target_for(m)->machine;
}

void burin_end_passes(const burin_manager *manager, const burin_options *options)
{
    const bool is_machine = burin_target_for(manager->m)->machine;
    if (!options->passes && is_machine)
        burin_lower_to_machine(manager);
    else if (!options->passes && options->has_target)
        burin_lower_for_target(manager);
    if (options->trim || options->small)
        burin_run(manager, BURIN_PASS_TRIM);
    if (makes_variant(manager->m, options))
        burin_canonicalize_variant(manager);
    manager->m->target = NULL; /* The module may outlive the options. */
    manager->m->state = NULL;
}

void burin_run_passes(burin_module *m, const burin_options *options, const burin_observer *observer)
{
    const burin_manager manager = {m, observer};
    burin_start_passes(&manager, options);
    if (options->passes) {
        burin_run_list(&manager, options->passes);
    } else {
        burin_prepare(&manager);
        if (makes_variant(m, options))
            burin_prune_variant(&manager);
        burin_finish(&manager);
    }
    burin_end_passes(&manager, options);
}
