/* Runs a plan on a module. Where spirv-opt and `burin opt` differ, this follows spirv-opt: -O
 * drops the unused part of the interface and unrolls marked loops, and -Os inlines everything. */
#include "plan.h"

#include "ir/arith/integer.h"
#include "ir/ir.h"
#include "ir/validate.h"

#include "formats/spirv/spirv.h"
#include "passes/lower/convert/pack_blocks.h"
#include "pipeline/context.h"
#include "pipeline/no_larger.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

/* What -Os does. The last two are fallbacks, for when the first makes a module longer. */
typedef enum size_strategy { INLINE_ALL, INLINE_IF_SHORTER, DO_NOT_SHRINK } size_strategy;

typedef struct executor {
    burin_pass_context *c;
    burin_plan_settings settings;
    bool makes_variant;
    size_strategy size_strategy;
} executor;

/* The memory whose unused variables may go, besides locals and inputs. */
static unsigned droppable_modes(const executor *e)
{
    return BURIN_MODE_PRIVATE | BURIN_MODE_SHARED | BURIN_MODE_PUSH |
           (e->settings.keeps_bindings ? 0 : BURIN_MODE_UNIFORM | BURIN_MODE_STORAGE);
}

static void drop_unreferenced(const executor *e, bool variables, bool constants)
{
    burin_run_remove_unreferenced(e->c,
                                  .modes = variables ? droppable_modes(e) | BURIN_MODE_INPUT : 0,
                                  .constants = constants && !e->settings.keeps_constants);
}

/* What --preserve-interface keeps is what the entry points list, and from SPIR-V 1.4 that is more
 * than the inputs. */
static void drop_unused(const executor *e)
{
    const bool keeps_listed = e->settings.keeps_interface;
    const unsigned modes =
        droppable_modes(e) | BURIN_MODE_LOCAL | (keeps_listed ? 0 : BURIN_MODE_INPUT);
    if (!keeps_listed || e->c->m->version < BURIN_LISTS_ALL_GLOBALS)
        burin_run_remove_dead_vars(e->c, .modes = modes);
    drop_unreferenced(e, true, true);
}

static void optimize(const executor *e, bool prefers_small)
{
    burin_pass_context *c = e->c;
    const bool is_cautious = prefers_small && e->size_strategy == INLINE_IF_SHORTER;
    if (prefers_small && e->size_strategy == DO_NOT_SHRINK) {
        burin_legalize_values(c);
        burin_legalize_rest(c);
        return;
    }
    c->prefers_small = is_cautious;
    burin_prepare(c, &(burin_options){0});
    c->prefers_small = prefers_small;
    if (e->makes_variant)
        burin_prune_variant(c);
    burin_finish(c);
    for (unsigned i = 0; i < BURIN_MAX_UNROLLINGS && !is_cautious && burin_unroll_marked(c); i++)
        burin_finish(c);
    c->prefers_small = false;
    drop_unused(e);
}

/* Simplifies only as far as HLSL's front ends count on: they leave it to inlining, constant folding
 * and [unroll] to decide resources and offsets, and to remove what a stage may not have. */
static void legalize(const executor *e)
{
    burin_pass_context *c = e->c;
    burin_prepare(c, &(burin_options){0});
    burin_run_promote_resources(c);
    burin_clean_up(c);
    for (unsigned i = 0; i < BURIN_MAX_UNROLLINGS && burin_unroll_marked(c); i++)
        burin_clean_up(c);
    burin_run_fix_call_arguments(c);
    burin_run_constant_offsets(c);
    burin_run_place_interlock(c);
    drop_unused(e);
    if (!e->settings.keeps_interface)
        burin_run_trim_entry_points(c);
    burin_legalize_declarations(c);
}

/* Each unrolled iteration keeps its exit test until that is folded. */
static void unroll(burin_pass_context *c)
{
    for (unsigned i = 0; i < BURIN_MAX_UNROLLINGS && burin_unroll_marked(c); i++) {
        burin_run_remove_phis(c);
        burin_run_constant_fold(c);
        burin_run_dead_cf(c);
    }
}

static void set_default(burin_module *m, const burin_plan_step *step)
{
    burin_for_declarations(ref, m) {
        const burin_ref spec_id = burin_op_of(m, ref) == BURIN_OP_SPEC_CONST
                                      ? burin_find_decoration(m, ref, BURIN_DECORATION_SPEC_ID)
                                      : 0;
        if (!spec_id || burin_literal_arg(m, spec_id, 2) != step->id)
            continue;
        const burin_type_info type = burin_value_info(m, ref);
        uint64_t bits = type.kind == BURIN_CLASS_BOOL ? step->bits != 0
                                                      : burin_truncate_bits(step->bits, type.bits);
        if (step->value && !burin_read_opt_literal(m->scratch, type, step->value, &bits)) {
            burin_report_failure(
                m->report, BURIN_ERROR_INVALID_ARGUMENT,
                "'%.60s' is no value for specialisation constant %lu, as spirv-opt "
                "reads values",
                step->value, (unsigned long)step->id);
            return;
        }
        burin_at(m, ref)->bits.low = (uint32_t)bits;
        burin_at(m, ref)->bits.high = (uint32_t)(bits >> 32);
    }
}

static void run_step(const executor *e, const burin_plan_step *step)
{
    burin_pass_context *c = e->c;
    burin_module *m = c->m;
    switch (step->action) {
    case BURIN_DO_LIST:
        burin_protect_invariance(c);
        burin_run_list(c, step->passes);
        break;
    case BURIN_DO_OPTIMIZE:
    case BURIN_DO_SHRINK:
        optimize(e, step->action == BURIN_DO_SHRINK);
        break;
    case BURIN_DO_LEGALIZE:
        legalize(e);
        break;
    case BURIN_DO_SWEEP:
        burin_run_remove_unreferenced(c, .modes = 0, .functions = true);
        burin_run_sweep(c);
        drop_unused(e);
        break;
    case BURIN_DO_DROP_CONSTANTS:
    case BURIN_DO_DROP_VARIABLES:
        drop_unreferenced(e, step->action == BURIN_DO_DROP_VARIABLES,
                          step->action == BURIN_DO_DROP_CONSTANTS);
        break;
    case BURIN_DO_UNROLL:
        unroll(c);
        break;
    case BURIN_DO_SET_DEFAULTS:
        set_default(m, step);
        break;
    case BURIN_DO_PACK_STRUCT:
        burin_pack_named_struct(m, step->value, step->id);
        break;
    case BURIN_DO_FREEZE:
    case BURIN_DO_FOLD:
        /* An earlier run may have frozen the last of them, and left what depends on it. */
        burin_track_op(m, BURIN_OP_SPEC_CONST);
        burin_set_spec_constants(c, NULL, 0, step->action == BURIN_DO_FREEZE);
        break;
    default:
        break;
    }
}

static bool check_environment(burin_module *m, burin_plan_settings settings)
{
    const burin_environment *environment = settings.environment;
    if (settings.skips_validation || !environment || m->version <= environment->newest_version)
        return true;
    return burin_fail_invalid(m, "SPIR-V 1.%u is too new for %s, which takes up to 1.%u",
                              (unsigned)(m->version >> 8 & 0xff), environment->name,
                              (unsigned)(environment->newest_version >> 8 & 0xff));
}

/* The writer assigns the ids, so only the last flag that chooses them has an effect. */
static bool wants_canonical_ids(const burin_plan *plan)
{
    bool wanted = false;
    burin_for_items(i, plan->steps) {
        const burin_flag_action action = plan->steps.items[i].action;
        wanted = action == BURIN_DO_CANONICAL_IDS || (wanted && action != BURIN_DO_COMPACT_IDS);
    }
    return wanted;
}

static bool has_step(const burin_plan *plan, burin_flag_action action)
{
    burin_for_items(i, plan->steps)
        if (plan->steps.items[i].action == action)
            return true;
    return false;
}

/* Those who ask for canonical ids are comparing modules, whose variants may come from macros. */
static bool makes_variant(const burin_plan *plan)
{
    return (has_step(plan, BURIN_DO_OPTIMIZE) || has_step(plan, BURIN_DO_SHRINK)) &&
           (has_step(plan, BURIN_DO_FREEZE) || wants_canonical_ids(plan));
}

static void run_steps(const executor *e, const burin_plan *plan)
{
    burin_module *m = e->c->m;
    burin_start_passes(e->c, &(burin_options){0});
    for (uint32_t i = 0; i < plan->steps.count && !burin_failed(m); i++) {
        const burin_arena_mark mark = m->scratch->top;
        burin_ref invalid = 0;
        run_step(e, &plan->steps.items[i]);
        if (e->settings.validates_each && !burin_failed(m))
            burin_validate(m, &invalid);
        burin_arena_release(m->scratch, mark);
    }
    if (!burin_failed(m) && e->makes_variant)
        burin_canonicalize_variant(e->c);
}

typedef struct request {
    const burin_plan *plan;
    burin_plan_settings settings;
    bool *was_retried;
} request;

/* The fallback of -Os. It cannot return the input itself if a flag asks for new ids. */
static bool retry_plan(burin_pass_context *c, const void *user, bool shrinks)
{
    const request *asked = user;
    const burin_plan *plan = asked->plan;
    *asked->was_retried = true;
    if (!shrinks &&
        (has_step(plan, BURIN_DO_COMPACT_IDS) || has_step(plan, BURIN_DO_CANONICAL_IDS)))
        return false;
    run_steps(&(executor){c, asked->settings, shrinks && makes_variant(plan),
                          shrinks ? INLINE_IF_SHORTER : DO_NOT_SHRINK},
              plan);
    return true;
}

burin_status burin_execute_plan(burin_context *context, const burin_plan *plan,
                                burin_plan_settings settings, const burin_observer *observer,
                                const uint32_t *words, size_t count, const uint32_t **out,
                                size_t *out_count)
{
    burin_module *m = burin_module_of(context);
    *out = words;
    *out_count = count;
    if (burin_load_spirv(context, words, count) != BURIN_OK || !check_environment(m, settings) ||
        !plan->steps.count)
        return context->report.status;
    context->passes.observer = observer;
    run_steps(&(executor){&context->passes, settings, makes_variant(plan), INLINE_ALL}, plan);
    context->passes.observer = NULL;
    bool was_retried = false;
    if (!burin_failed(m) && has_step(plan, BURIN_DO_SHRINK))
        burin_store_no_larger(context, (burin_spirv_span){words, count}, retry_plan,
                              &(request){plan, settings, &was_retried}, out, out_count);
    else if (!burin_failed(m))
        burin_store_spirv(context, out, out_count);
    /* Renumbering writes the module again, and the last attempt may not be the one that won. */
    if (!burin_failed(m) && wants_canonical_ids(plan) && was_retried &&
        burin_load_spirv(context, *out, *out_count) == BURIN_OK)
        burin_store_spirv(context, out, out_count);
    if (!burin_failed(m) && wants_canonical_ids(plan))
        burin_canonicalize_ids(m, &context->output, out, *out_count);
    return context->report.status;
}
