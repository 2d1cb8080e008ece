/* The pass order of -O and -Os. */
#include "analysis/language_level.h"
#include "ir/decorations.h"
#include "passes/link/stage.h"

#include "pipeline/context.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

/* Another round runs only if it is expected to remove one instruction in MIN_GAIN. */
enum { MAX_ROUNDS = 4, MIN_GAIN = 10 };

void burin_protect_invariance(burin_pass_context *c)
{
    const burin_module *m = c->m;
    if (!burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT))
        return;
    if (c->target->machine)
        burin_run_propagate_invariant(c);
    else
        burin_run_mark_invariant(c);
}

void burin_prepare(burin_pass_context *c, const burin_options *options)
{
    if (c->target->machine)
        options->prepare_for_machine(c);
    else
        burin_run_inline(c);
    burin_run_globals_to_locals(c);
    burin_run_lower_copies(c);
    burin_protect_invariance(c);
    burin_legalize_values(c);
}

static void run_round(burin_pass_context *c, bool shrinks)
{
    burin_module *m = c->m;
    if (c->may_split_more)
        burin_run_split_vars(c);
    c->may_split_more = c->has_dead_code = false;
    c->gains = 0;
    burin_run_simplify(c);
    /* A driver narrows vectors itself, but cannot do so for another stage or after lowering. */
    if (shrinks && !c->is_swept)
        burin_run_shrink_vectors(c, .vectors = c->target->machine || c->stage);
    else if (!c->is_swept)
        burin_run_sweep(c);
    c->may_split_more &= m->may_have_locals;
}

static bool is_worth_a_round(const burin_pass_context *c)
{
    return c->may_split_more || (uint64_t)c->gains * MIN_GAIN > c->live_count;
}

static void iterate(burin_pass_context *c)
{
    for (unsigned round = 0; round < MAX_ROUNDS && is_worth_a_round(c); round++)
        run_round(c, false);
}

void burin_clean_up(burin_pass_context *c)
{
    /* What a lowering has made has no flags yet. */
    if (!c->target->machine)
        burin_protect_invariance(c);
    c->may_split_more = true;
    iterate(c);
}

/* The optimisations that change control flow or replace whole variables. */
static void restructure(burin_pass_context *c)
{
    burin_module *m = c->m;
    /* ESSL 1.00 can fill an array only element by element. */
    if (m->may_have_locals && !c->lacks_constant_locals)
        burin_run_large_constants(c, .parts = burin_allows_level(m, c->target, BURIN_ESSL_300));
    if (m->may_have_locals && !c->lacks_copied_locals &&
        burin_run_find_array_copies(c, .join = false))
        c->gains = BURIN_SURE_GAIN;
    burin_run_opt_if(c, .conditions = false);
    if (burin_may_contain(m, BURIN_OP_LOOP) && burin_run_loop_unroll(c, .grow = false))
        c->gains = BURIN_SURE_GAIN;
    if (burin_may_contain(m, BURIN_OP_IF))
        burin_run_peephole_select(c, .limit = 2, .lanes = 1);
}

void burin_finish(burin_pass_context *c)
{
    burin_module *m = c->m;
    c->may_split_more = true;
    /* Shrinking trades one instruction for several cheaper ones, which can make the code longer. */
    run_round(c, !c->prefers_small);
    if (c->may_split_more)
        run_round(c, false);
    restructure(c);
    /* Whether invariant code gets another round must not depend on the rest of the shader. */
    if (burin_may_be_decorated(m, BURIN_DECORATION_INVARIANT))
        c->gains = BURIN_SURE_GAIN;
    iterate(c);
    if (c->has_dead_code)
        burin_run_sweep(c);
    burin_legalize_rest(c);
}

void burin_start_passes(burin_pass_context *c, const burin_options *options)
{
    c->exact_floats = options->exact_floats;
    c->prefers_small = options->small;
    c->has_target = options->has_target;
    c->target = options->has_target ? &options->target : &burin_plain_vulkan;
    c->state = c->stage ? c->stage->state : options->state;
    burin_check_after(c->m, "reading");
    /* No other pass may see a pointer that lies about its storage class. */
    if (burin_may_contain(c->m, BURIN_OP_POINTER_CAST))
        burin_run_fix_storage_class(c);
    if (options->steps)
        options->steps->start(c, options);
}

void burin_end_passes(burin_pass_context *c, const burin_options *options)
{
    if (options->steps)
        options->steps->end(c, options);
    c->has_target = false;
    c->target = &burin_plain_vulkan;
    c->state = NULL;
    c->observer = NULL;
    c->declared = NULL;
    c->reach = NULL;
    c->is_canonical = c->is_swept = c->lacks_constant_locals = c->lacks_copied_locals = false;
}

void burin_run_passes(burin_pass_context *c, const burin_options *options,
                      const burin_observer *observer)
{
    c->observer = observer;
    burin_start_passes(c, options);
    if (options->passes) {
        options->run_list(c, options->passes);
    } else {
        burin_prepare(c, options);
        if (options->steps)
            options->steps->after_inlining(c, options);
        burin_finish(c);
    }
    burin_end_passes(c, options);
}
