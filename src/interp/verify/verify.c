/* Differential testing: chooses the trials, and decides when to stop. A trial's seed alone decides
 * its inputs. */
#include "interp/verify/trial.h"

#include "interp/machine.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_STEPS = 1000000,
    MIN_TRIALS = 8,
    MAX_TRIALS = 32,
    MAX_IDLE_TRIALS = 6, /* How many trials in a row may reach no new code. */
    MAX_HINTS = 64,
    MAX_HINT = 4096,
    VERTICES = 12,
};

static burin_ref find_constant(const burin_module *m, uint32_t id)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_SPEC_CONST &&
            burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, ~id) == id)
            return ref;
    return 0;
}

static uint64_t varied(burin_type_info type, uint64_t default_value, uint64_t hash)
{
    burin_scalar scalar = BURIN_SCALAR(type.kind, type.bits / 8);
    if (type.kind == BURIN_CLASS_BOOL)
        return hash & 1;
    if (type.kind == BURIN_CLASS_FLOAT)
        return burin_from_real(scalar,
                               burin_to_real(scalar, default_value) + (double)(hash % 4) / 4);
    if (!burin_is_integer(type) || hash % 2)
        return default_value;
    return default_value < 4 ? default_value + hash / 2 % 3 : default_value / 2;
}

/* Only those that both sides have, since the other may have been frozen at its default. */
static void vary_constants(burin_trial *trial, uint32_t stage)
{
    burin_inputs *inputs = &trial->inputs;
    const burin_module *m = trial->chains[0][stage].m;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST)
            continue;
        uint32_t id = burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, UINT32_MAX);
        bool is_shared = id != UINT32_MAX && (trial->how->keeps_constants ||
                                              find_constant(trial->chains[1][stage].m, id));
        uint64_t bits =
            varied(burin_value_info(m, ref), burin_const_bits(m, ref), burin_mix(inputs->seed, id));
        if (is_shared)
            burin_push(inputs->arena, inputs->constants, (burin_specialization){id, bits});
    }
}

/* What a shader compares with, or switches on, is likely to be among its constants. */
static void collect_hints(burin_inputs *inputs, const burin_module *m)
{
    for (burin_ref ref = 0; ref < m->count && inputs->hints.count < MAX_HINTS; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_CONST && burin_is_integer(burin_value_info(m, ref)) &&
            burin_const_bits(m, ref) <= MAX_HINT)
            burin_push(inputs->arena, inputs->hints, (uint32_t)burin_const_bits(m, ref));
}

static void join_aliased(burin_inputs *inputs, const burin_module *m)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR &&
            burin_is_decorated(m, ref, BURIN_DECORATION_ALIASED) &&
            burin_is_decorated(m, ref, BURIN_DECORATION_BINDING))
            burin_push(inputs->arena, inputs->joined, burin_binding_of(m, ref));
}

void burin_invent_inputs(burin_trial *trial, burin_arena *arena, uint64_t seed)
{
    static const uint32_t sizes[] = {8, 32, 16, 4, 8, 64, 32};
    burin_inputs *inputs = &trial->inputs;
    const burin_verify_options *how = trial->how;
    *inputs = (burin_inputs){
        .arena = arena,
        .invents = true,
        .invents_specials = how->equivalence == BURIN_SAME_BITS && seed % 3 != 0,
        .seed = seed,
        .subgroup_size =
            how->subgroup_size ? how->subgroup_size : sizes[seed % (sizeof sizes / sizeof *sizes)],
        .groups = {seed % 3 == 1 ? 2 : 1, seed % 5 == 2 ? 2 : 1, seed % 7 == 6 ? 2 : 1},
        .vertices = VERTICES,
        .ends_buffers = how->ends_buffers,
        .thins_groups = true,
        .state = how->state,
    };
    for (uint32_t i = 0; i < trial->count; i++) {
        collect_hints(inputs, trial->chains[0][i].m);
        burin_assume(inputs, trial->chains[1][i].m);
        burin_assume_raw_images(inputs, trial->chains[0][i].m, trial->chains[1][i].m);
        inputs->ends_arrays |= burin_may_contain(trial->chains[1][i].m, BURIN_OP_ARRAY_LENGTH) ||
                               burin_may_contain(trial->chains[1][i].m, BURIN_OP_BUFFER_SIZE);
        if (seed % 2)
            join_aliased(inputs, trial->chains[0][i].m);
        if (seed % 2 || seed % 8 == 6)
            vary_constants(trial, i);
        for (uint32_t k = 0; k < how->fixed_count; k++)
            burin_push(arena, inputs->constants, how->fixed[k]);
        for (unsigned side = 0; side < 2; side++)
            inputs->thins_groups &=
                !burin_may_contain(trial->chains[side][i].m, BURIN_OP_CONTROL_BARRIER);
    }
}

static unsigned undef_policy_of(burin_equivalence equivalence)
{
    return BURIN_UNDEF_CHOICES | (equivalence == BURIN_SAME_BITS ? 0 : BURIN_UNDEF_SPECIALS);
}

static void count_instructions(const burin_trial *trial, burin_verdict *verdict)
{
    verdict->instructions = verdict->ran = 0;
    for (uint32_t i = 0; i < trial->count; i++) {
        const burin_module *m = trial->chains[0][i].m;
        for (burin_ref ref = 0; ref < m->count; ref++) {
            verdict->instructions += trial->run_options.seen[i][ref] != BURIN_UNREACHED;
            verdict->ran += trial->run_options.seen[i][ref] == BURIN_RAN;
        }
    }
}

static void clear_plans(burin_plans plans[BURIN_RUN_KINDS], burin_arena *arena)
{
    for (unsigned kind = 0; kind < BURIN_RUN_KINDS; kind++)
        plans[kind] = (burin_plans){.arena = arena};
}

/* Trials that vary no constant and join no buffers share their plans, which are in `lasting`. */
static void run_trials(burin_trial *trial, burin_arena *arena, burin_arena *lasting,
                       burin_verdict *verdict)
{
    burin_plans shared[BURIN_RUN_KINDS];
    burin_plans own[BURIN_RUN_KINDS];
    clear_plans(shared, lasting);
    const burin_verify_options *how = trial->how;
    uint64_t spent = 0;
    uint32_t idle = 0;
    for (uint32_t i = 0; i < (how->trials ? how->trials : MAX_TRIALS); i++) {
        burin_arena_mark mark = arena->top;
        uint32_t ran_before = verdict->ran;
        memset(trial->traces, 0, sizeof trial->traces);
        burin_invent_inputs(trial, arena, how->seed + i);
        const bool varies = trial->inputs.joined.count ||
                            trial->inputs.constants.count > trial->count * how->fixed_count;
        clear_plans(own, arena);
        trial->plans = varies ? own : shared;
        if (how->reaches_ends && trial->inputs.ends_arrays && i % 2 == 0)
            burin_fit_buffers(trial);
        burin_run_trial(trial, verdict);
        burin_arena_release(arena, mark);
        count_instructions(trial, verdict);
        spent += trial->steps;
        idle = verdict->ran > ran_before ? 0 : idle + 1;

        bool cannot_run = arena->report->status == BURIN_ERROR_OUT_OF_MEMORY || (!i && !spent);
        bool is_thorough = i + 1 >= MIN_TRIALS && verdict->compared &&
                           (verdict->ran == verdict->instructions || idle >= MAX_IDLE_TRIALS);
        bool is_over_budget = spent > trial->run_options.max_steps * (verdict->compared ? 1 : 3);
        if (verdict->answer == BURIN_DIFFERENT || cannot_run ||
            (!how->trials && (is_thorough || is_over_budget)))
            return;
        burin_report_clear(arena->report);
    }
}

burin_verdict burin_verify_chains(const burin_entry_shader *first, const burin_entry_shader *second,
                                  uint32_t count, const burin_verify_options *how)
{
    burin_verdict verdict = {.answer = BURIN_NOT_CHECKED};
    if (!count || count > BURIN_MAX_STAGES)
        return (burin_verdict){BURIN_NOT_CHECKED, .text = "it is no chain of stages"};
    burin_report report = {0};
    burin_arena arena = {.allocator = first->m->scratch->allocator, .report = &report};
    burin_arena lasting = arena;
    uint8_t *seen[BURIN_MAX_STAGES];
    burin_trial trial = {
        .chains = {first, second},
        .count = count,
        .how = how,
        .run_options = {.max_steps = how->max_steps ? how->max_steps : DEFAULT_STEPS,
                        .undef_policy = undef_policy_of(how->equivalence),
                        .ignores_exact = how->equivalence >= BURIN_SAME_ROUNDED,
                        .relaxes = how->equivalence >= BURIN_SAME_RELAXED,
                        .checks_guarantees = true,
                        .seen = seen},
    };
    for (uint32_t i = 0; i < count; i++)
        seen[i] = burin_arena_zeroed(&arena, first[i].m->count, sizeof **seen);
    if (report.status == BURIN_OK)
        run_trials(&trial, &arena, &lasting, &verdict);
    burin_arena_destroy(&lasting);
    burin_arena_destroy(&arena);

    if (verdict.answer == BURIN_DIFFERENT)
        return verdict;
    if (report.status == BURIN_ERROR_OUT_OF_MEMORY)
        return (burin_verdict){BURIN_NOT_CHECKED, .text = "out of memory"};
    if (verdict.compared)
        verdict.answer = BURIN_SAME;
    if (verdict.compared || !*verdict.text)
        snprintf(verdict.text, sizeof verdict.text, "%s",
                 verdict.compared ? "" : "it writes nothing that is defined");
    return verdict;
}
