/* Runs random shaders, and watches every operand that the divergence analysis calls uniform: no
 * defined bit of it may differ between the active lanes. Half of the shaders are first lowered to
 * machine level. No integer may pass the bound that range analysis gives it either. To show that
 * this can fail, the analysis is also told some lies, each of which must be caught. */
#include "analysis/ranges.h"
#include "burin/target.h"
#include "generator.h"

#include "analysis/divergence.h"
#include "interp/machine.h"
#include "pipeline/pipeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 32, USUAL_SEEDS = 1000 };

typedef enum lie { NO_LIE, INPUTS_AGREE, ELECTIONS_AGREE, BRANCHES_AGREE, LIE_COUNT } lie;

typedef struct watcher {
    lie told;
    burin_divergence found;
    uint64_t checked, of_params, broken;
    uint64_t uniform_intrinsics, bounded_intrinsics;
} watcher;

static burin_variance mislead(void *user, const burin_module *m, burin_ref ref)
{
    const watcher *w = user;
    const burin_op op = burin_op_of(m, ref);
    const bool is_lie =
        (w->told == INPUTS_AGREE && op == BURIN_OP_LOAD &&
         burin_storage_of(m, burin_arg(m, ref, 0)) == BURIN_STORAGE_CLASS_INPUT) ||
        (w->told == ELECTIONS_AGREE && op == BURIN_OP_SUBGROUP_ELECT) ||
        (w->told == BRANCHES_AGREE && burin_value_info(m, ref).kind == BURIN_CLASS_BOOL);
    return is_lie ? BURIN_ALWAYS_UNIFORM : BURIN_NO_OPINION;
}

static bool differs(const burin_machine *x, const burin_fact *value, uint64_t lanes)
{
    for (uint32_t k = 0; k < value->size; k++) {
        uint64_t ones = 0;
        uint64_t zeros = 0;
        burin_for_mask(lane, lanes) {
            const burin_cell cell = burin_get(x, value, lane, k);
            ones |= cell.bits & ~cell.unknown;
            zeros |= ~cell.bits & ~cell.unknown;
        }
        if (ones & zeros)
            return true;
    }
    return false;
}

static bool passes_bound(watcher *w, const burin_machine *x, const burin_fact *value)
{
    const burin_type_info info = burin_value_info(x->m, value->ref);
    for (uint32_t k = 0; burin_is_integer(info) && k < info.rows; k++) {
        const burin_bounds bounds = burin_bounds_of(x->m, value->ref, k);
        w->bounded_intrinsics += burin_is_intrinsic(value->op) && bounds.most < UINT8_MAX;
        burin_for_active(lane, x) {
            const burin_cell cell = burin_get(x, value, lane, k);
            if (!cell.unknown && (cell.bits > bounds.most || cell.bits & ~bounds.may_set))
                return true;
        }
    }
    return false;
}

static void watch(void *user, const burin_machine *x, const burin_fact *f)
{
    watcher *w = user;
    const uint64_t lanes = x->subgroup->active;
    for (uint32_t i = 0; i < f->count && burin_count_lanes(lanes) > 1 && !x->trace->faults; i++) {
        const burin_fact *value = burin_operand(x, f, i);
        const bool is_param = value->op == BURIN_OP_PARAM;
        if (w->told == NO_LIE && value->size && !value->is_constant && f->op != BURIN_OP_CASE)
            w->broken += passes_bound(w, x, value);
        if (!value->size || value->is_constant || burin_has_flag(x->m, value->ref, BURIN_GLOBAL) ||
            burin_is_divergent(&w->found, value->ref) || f->op == BURIN_OP_CASE)
            continue;
        /* That lie must show in what the branches merge, not in the conditions themselves. */
        if (w->told == BRANCHES_AGREE &&
            (!is_param || burin_value_info(x->m, value->ref).kind == BURIN_CLASS_BOOL))
            continue;
        w->checked++;
        w->uniform_intrinsics += burin_is_intrinsic(value->op);
        w->of_params += is_param;
        w->broken += differs(x, value, lanes);
    }
}

static bool run(burin_context *context, uint64_t seed, watcher *w)
{
    static const char *const preludes[] = {"", "vars-to-ssa",
                                           "globals-to-locals,split-vars,simplify",
                                           "inline,globals-to-locals,split-vars,vars-to-ssa"};
    burin_module *m = burin_module_of(context);
    burin_report_clear(m->report);
    generate_shader(m, (shader_options){seed, SIZE, false});
    burin_options *options = burin_options_create(NULL);
    static const char *const machines[] = {"scalar", "desktop", "vec4"};
    burin_target *target = NULL;
    if (seed / COUNT(preludes) % 2 &&
        burin_target_create(NULL, machines[seed % COUNT(machines)], &target) == BURIN_OK)
        burin_options_set_target(options, target);
    else
        burin_options_set_passes(options, preludes[seed % COUNT(preludes)]);
    burin_target_destroy(target);
    const burin_status status = burin_transform(context, options, NULL);
    burin_options_destroy(options);
    if (status != BURIN_OK)
        return false;

    burin_entry_shader shader = {m, 0, NULL};
    burin_for_declarations(ref, m)
        shader.entry = burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT ? ref : shader.entry;
    const burin_arena_mark mark = m->scratch->top;
    w->found =
        burin_find_divergence(m, (burin_divergence_query){.variance_of = mislead, .user = w});
    burin_inputs world = {.arena = m->scratch,
                          .invents = true,
                          .seed = seed,
                          .subgroup_size = 4U << seed / 8 % 4,
                          .groups = {1, 1, 1},
                          .vertices = 3};
    const burin_run_options manner = {.max_steps = 1000000, .watch = watch, .watcher = w};
    burin_trace trace;
    const bool ran = burin_interpret(&world, &shader, 1, &manner, &trace);
    burin_arena_release(m->scratch, mark);
    return ran;
}

static bool holds(burin_context *context, uint64_t seeds)
{
    watcher w = {.told = NO_LIE};
    uint64_t ran = 0;
    for (uint64_t seed = 0; seed < seeds && !w.broken; seed++) {
        ran += run(context, seed, &w);
        if (w.broken)
            printf("seed %" PRIu64
                   ": a value that is called uniform differs, or one passes its bound\n",
                   seed);
    }
    printf("%" PRIu64 " shaders ran; %" PRIu64 " uses of uniform values, %" PRIu64
           " of them of params\n",
           ran, w.checked, w.of_params);
    return !w.broken && 10 * ran > 9 * seeds && w.of_params > seeds &&
           w.uniform_intrinsics > seeds && w.bounded_intrinsics > seeds;
}

static bool is_caught(burin_context *context, lie told)
{
    watcher w = {.told = told};
    for (uint64_t seed = 0; seed < USUAL_SEEDS && !w.broken; seed++)
        run(context, seed, &w);
    if (!w.broken)
        printf("lie %d went unnoticed\n", (int)told);
    return w.broken;
}

int main(int count, char **arguments)
{
    burin_context *context = burin_context_create(NULL);
    bool passes = holds(context, count > 1 ? strtoull(arguments[1], NULL, 10) : USUAL_SEEDS);
    for (lie told = INPUTS_AGREE; told < LIE_COUNT; told++)
        passes &= is_caught(context, told);
    burin_context_destroy(context);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
