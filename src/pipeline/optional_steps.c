/* What the options add to -O: specialising, stripping, trimming, and lowering for a target. */
#include "pipeline/context.h"
#include "pipeline/no_larger.h"
#include "pipeline/orders.h"
#include "pipeline/resources.h"
#include "pipeline/run.h"

static void start(burin_pass_context *c, const burin_options *options)
{
    burin_module *m = c->m;
    const bool freezes = burin_freezes(options);
    if (options->setting_count || freezes) {
        burin_arena_mark mark = m->scratch->top;
        burin_set_spec_constants(c, options->settings, options->setting_count, freezes);
        burin_arena_release(m->scratch, mark);
        burin_check_after(m, "specialising");
    }
    if (options->adapt)
        options->adapt(c, options);
    /* The stages of a pipeline are planned together, and moved once they have all started. */
    if (burin_maps_bindings(options) && !c->stage && !burin_failed(m)) {
        if (!options->translates)
            options->binding_steps->plan(c->bindings, options, &m, 1);
        options->binding_steps->apply(c);
    }
    if (options->strip_debug)
        burin_run_strip_debug(c);
    if (options->passes && *options->passes)
        burin_protect_invariance(c);
}

/* Variants that come to the same code must have the same bytes. */
static bool makes_variant(const burin_pass_context *c, const burin_options *options)
{
    return (options->setting_count || options->freeze) && !options->passes && !c->target->machine;
}

static void after_inlining(burin_pass_context *c, const burin_options *options)
{
    if (makes_variant(c, options))
        burin_prune_variant(c);
}

static void end(burin_pass_context *c, const burin_options *options)
{
    if (options->binding_steps && !c->stage)
        options->binding_steps->finish(c);
    if (burin_lowers(options))
        options->lower(c);
    if (options->trim || options->small)
        burin_run_trim(c);
    /* Another API's order has put instructions where its writer needs them. */
    if (makes_variant(c, options) && !c->target->api)
        burin_canonicalize_variant(c);
}

const burin_optional_steps burin_steps_for_options = {start, after_inlining, end,
                                                      burin_store_optimized};
