/* The order of -O and -Os. */
#include "pipeline/context.h"
#include "pipeline/registry.h"

enum { MOST_ROUNDS = 4 };

void burin_prepare(const burin_manager *manager)
{
    burin_run(manager, BURIN_PASS_INLINE);
    burin_run(manager, BURIN_PASS_GLOBALS_TO_LOCALS);
    burin_run(manager, BURIN_PASS_LOWER_COPIES);
    burin_run(manager, BURIN_PASS_PROPAGATE_INVARIANT);
}

void burin_clean_up(const burin_manager *manager)
{
    burin_module *m = manager->m;
    m->may_gain_more = true;
    for (unsigned round = 0; round < MOST_ROUNDS && m->may_gain_more; round++) {
        m->may_gain_more = false;
        burin_run(manager, BURIN_PASS_SPLIT_VARS);
        burin_run(manager, BURIN_PASS_SIMPLIFY);
        burin_run(manager, BURIN_PASS_SWEEP);
    }
}

void burin_finish(const burin_manager *manager)
{
    burin_clean_up(manager);
    bool changed = burin_run(manager, BURIN_PASS_LARGE_CONSTANTS);
    changed |= burin_run(manager, BURIN_PASS_FIND_ARRAY_COPIES);
    changed |= burin_run(manager, BURIN_PASS_OPT_IF);
    changed |= burin_run_list(manager, "loop-unroll(grow=off),peephole-select(limit=2,lanes=1)");
    changed |= burin_run(manager, BURIN_PASS_SHRINK_VECTORS);
    if (changed)
        burin_clean_up(manager);
}

void burin_start_passes(const burin_manager *manager, const burin_options *options)
{
    burin_module *m = manager->m;
    m->exact_floats = options->exact_floats;
    m->prefers_small = options->small;
    burin_check_after(m, "reading");
    if (options->setting_count || options->freeze) {
        burin_arena_mark mark = m->scratch->top;
        burin_specialise(m, options->settings, options->setting_count, options->freeze);
        burin_arena_release(m->scratch, mark);
        burin_check_after(m, "specialising");
    }
    if (options->strip_debug)
        burin_run(manager, BURIN_PASS_STRIP_DEBUG);
}

void burin_end_passes(const burin_manager *manager, const burin_options *options)
{
    if (options->trim || options->small)
        burin_run(manager, BURIN_PASS_TRIM);
}

void burin_run_passes(burin_module *m, const burin_options *options, const burin_observer *observer)
{
    const burin_manager manager = {m, observer};
    burin_start_passes(&manager, options);
    if (options->passes) {
        burin_run_list(&manager, options->passes);
    } else {
        burin_prepare(&manager);
        burin_finish(&manager);
    }
    burin_end_passes(&manager, options);
}
