/* Compares the runs of two chains. Where they differ, the first runs again in other ways that a
 * driver might: in another order and, unless bits are compared, with small errors in its floats. An
 * output that changes in those reruns is unstable, and may differ by a few times as much. Last, it
 * runs with racing loads undefined. If the first chain has undefined behaviour, the trial is
 * inconclusive. */
#include "interp/verify/trial.h"

#include "ir/capabilities.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    OTHER_ORDERS = 2,
    JITTERED_RUNS = 14,
    /* Full jitter turns a hash function's output into noise, so these runs perturb only a few
     * floats, to measure its sensitivity. */
    SLIGHT_RUNS = 32,
    SPREADS_ALLOWED = 4,
    ULPS_ALLOWED = 4,
    /* Lowering makes code longer, but not without end. */
    STEPS_ALLOWED = 50,
    STEPS_ALLOWED_IN_SOFTWARE = 2000,
    SPARE_STEPS = 100000,
    TRIANGLE = 3,
};

typedef struct mismatch {
    burin_place place;
    burin_ref variable;
    burin_cell first, second;
    double spread;
    bool is_tolerated;
} mismatch;

typedef struct comparison {
    burin_trial *trial;
    BURIN_VECTOR(mismatch) mismatches;
    uint64_t compared;
} comparison;

static bool is_built_in(uint32_t slot, uint32_t built_in)
{
    return slot / BURIN_BUILT_IN_SLOTS == BURIN_SLOT_BUILT_IN / BURIN_BUILT_IN_SLOTS + built_in;
}

static bool leaves_chain(const burin_trial *trial, burin_place place)
{
    if (place.space.kind != BURIN_SPACE_OUTPUT)
        return place.space.kind != BURIN_SPACE_SHARED && place.space.kind != BURIN_SPACE_SCRATCH;
    uint32_t slot = (uint32_t)(place.address / BURIN_ENTRY_BYTES);
    uint32_t stage = place.space.set;
    bool is_last = stage + 1 == trial->count;
    uint32_t reader = burin_shader_model(trial->chains[0][is_last ? stage : stage + 1]);
    if (trial->how->drops_point_size && is_built_in(slot, BURIN_BUILT_IN_POINT_SIZE))
        return false;
    if (is_last)
        return reader != BURIN_EXECUTION_MODEL_FRAGMENT ||
               !(burin_unsigned_shift_right(trial->how->dropped_colors,
                                            slot & ~(uint32_t)BURIN_SLOT_SECOND_SOURCE) &
                 1);
    if (slot < BURIN_SLOT_BUILT_IN || slot >= BURIN_SLOT_DISCARDED)
        return slot >= BURIN_SLOT_CAPTURED;
    if (reader == BURIN_EXECUTION_MODEL_FRAGMENT)
        return !is_built_in(slot, BURIN_BUILT_IN_PRIMITIVE_ID);
    return is_built_in(slot, BURIN_BUILT_IN_TESS_LEVEL_OUTER) ||
           is_built_in(slot, BURIN_BUILT_IN_TESS_LEVEL_INNER);
}

/* Does `second` refine `first`: is it one of the values that `first` may have? */
static inline bool refines(burin_scalar scalar, burin_cell first, burin_cell second)
{
    if (first.bits == second.bits && !second.unknown)
        return true;
    if (burin_is_some_nan(scalar, first))
        return burin_is_some_nan(scalar, second);
    return !(((first.bits ^ second.bits) | second.unknown) & ~first.unknown &
             burin_scalar_mask(scalar));
}

/* That a fragment was not discarded, or that nothing was emitted, does not count as a compared
 * result. */
static bool is_result(burin_place place, burin_cell cell)
{
    return burin_is_definite(place.scalar, cell) &&
           (place.space.kind != BURIN_SPACE_OUTPUT || cell.bits ||
            place.address / BURIN_ENTRY_BYTES < BURIN_SLOT_DISCARDED);
}

/* Returns what one side left in a place. `entry` is its entry for that, or NULL. */
static inline burin_cell left_in(burin_trial *trial, unsigned side, const burin_entry *entry,
                                 burin_place place)
{
    burin_cell cell;
    return burin_read_whole(entry, place.address, place.scalar, &cell)
               ? cell
               : burin_observe(&trial->inputs, &trial->traces[side], place);
}

/* `entries` holds each side's entry for the place, or NULL. */
static void compare_place(comparison *c, const burin_entry *const entries[2], burin_place place,
                          burin_ref variable, bool is_of_first)
{
    if (!is_of_first && burin_read_whole(entries[0], place.address, place.scalar, &(burin_cell){0}))
        return;
    const burin_cell first = left_in(c->trial, 0, entries[0], place);
    const burin_cell second = left_in(c->trial, 1, entries[1], place);
    if (refines(place.scalar, first, second))
        c->compared += is_of_first && is_result(place, first);
    else
        burin_push(c->trial->inputs.arena, c->mismatches,
                   (mismatch){place, variable, first, second, 0, false});
}

burin_scalar burin_scalar_at(const burin_entry *entry, unsigned byte)
{
    burin_scalar scalar = burin_scalar_of_byte(entry, byte);
    const uint64_t mask = burin_scalar_mask(scalar);
    const bool is_whole =
        (entry->scalars >> 8 * byte & mask) == (UINT64_MAX / UINT8_MAX * scalar & mask);
    return is_whole ? scalar : BURIN_SCALAR(BURIN_CLASS_UINT, 1);
}

/* Returns the entry of `memory` for the same bytes as another's entry number `index`, or NULL. */
static const burin_entry *counterpart(const burin_shadow_memory *memory, const burin_entry *entry,
                                      uint32_t index)
{
    /* Both sides mostly write in the same order. */
    const burin_entry *guess = index < memory->entries.count ? &memory->entries.items[index] : NULL;
    return guess && guess->address == entry->address && burin_same_space(guess->space, entry->space)
               ? guess
               : burin_find_entry(memory, entry->space, entry->address);
}

/* Returns true if the other side wrote nothing more. */
static bool compare_written(comparison *c, bool is_of_first)
{
    uint32_t covered = 0;
    const burin_trace *traces = c->trial->traces;
    const burin_shadow_memory *written = &traces[!is_of_first].written;
    burin_for_items(i, written->entries) {
        const burin_entry *entry = &written->entries.items[i];
        const burin_entry *other = counterpart(&traces[is_of_first].written, entry, i);
        const burin_entry *entries[2] = {is_of_first ? entry : other, is_of_first ? other : entry};
        covered += other && !(other->present & ~entry->present);
        const bool is_done = !is_of_first && other && !(entry->present & ~other->present);
        if (is_done || !leaves_chain(c->trial, (burin_place){entry->space, entry->address, 0}))
            continue;
        bool can_name =
            is_of_first && (c->trial->count == 1 || entry->space.kind == BURIN_SPACE_OUTPUT);
        for (unsigned byte = 0; burin_unsigned_shift_right(entry->present, UINT64_C(8) * byte);) {
            burin_scalar scalar = burin_scalar_at(entry, byte);
            if (scalar)
                compare_place(c, entries,
                              (burin_place){entry->space, entry->address + byte, scalar},
                              can_name ? entry->variable : 0, is_of_first);
            byte += scalar ? burin_scalar_bytes(scalar) : 1;
        }
    }
    return covered == traces[is_of_first].written.entries.count;
}

static bool is_near(const burin_trial *trial, const mismatch *s)
{
    burin_scalar scalar = s->place.scalar;
    if (!trial->how->equivalence || burin_scalar_class(scalar) != BURIN_CLASS_FLOAT ||
        !burin_is_definite(scalar, s->second))
        return false;
    double first = burin_to_real(scalar, s->first.bits);
    double ulp = fabs(burin_to_real(scalar, s->first.bits ^ 1) - first);
    double allowed = s->spread > 0 ? SPREADS_ALLOWED * s->spread + ULPS_ALLOWED * ulp : 0;
    return fabs(burin_to_real(scalar, s->second.bits) - first) <= allowed;
}

/* Updates a mismatch with the value that a rerun of the first chain left in its place. */
static void compare_rerun(const burin_trial *trial, mismatch *s, burin_cell other,
                          bool is_reordered)
{
    burin_scalar scalar = s->place.scalar;
    if (refines(scalar, s->first, other) && burin_is_definite(scalar, other))
        return;
    double change = fabs(burin_to_real(scalar, other.bits) - burin_to_real(scalar, s->first.bits));
    bool is_real = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT &&
                   burin_is_definite(scalar, other) && isfinite(change);
    s->spread = is_real ? fmax(s->spread, change) : s->spread;
    s->is_tolerated |= is_real ? (is_reordered && change > 0) || is_near(trial, s)
                               : other.bits != s->first.bits || other.unknown != s->first.unknown;
}

static const mismatch *first_untolerated(const comparison *c)
{
    burin_for_items(i, c->mismatches)
        if (!c->mismatches.items[i].is_tolerated)
            return &c->mismatches.items[i];
    return NULL;
}

static burin_run_options rerun_options(burin_run_options run_options, unsigned run)
{
    run_options.serial = run < OTHER_ORDERS;
    run_options.backwards = run == 0;
    run_options.jitter = run < OTHER_ORDERS ? 0 : run;
    run_options.has_slight_jitter = run >= OTHER_ORDERS + JITTERED_RUNS;
    return run_options;
}

/* Reruns the first chain. Returns false if that faults, which makes the trial inconclusive. */
static bool rerun(comparison *c, burin_run_options run_options)
{
    burin_trial *trial = c->trial;
    burin_trace trace;
    run_options.seen = NULL;
    run_options.max_steps *= 2;
    bool ran =
        burin_interpret(&trial->inputs, trial->chains[0], trial->count, &run_options, &trace);
    trial->steps += trace.steps;
    burin_for_items(i, c->mismatches) {
        mismatch *s = &c->mismatches.items[i];
        if (ran && !s->is_tolerated)
            compare_rerun(trial, s, burin_observe(&trial->inputs, &trace, s->place),
                          run_options.serial);
    }
    return ran && !trace.has_severe_fault;
}

static void declare_different(const burin_trial *trial, burin_verdict *verdict, const char *text)
{
    verdict->answer = BURIN_DIFFERENT;
    verdict->seed = trial->inputs.seed;
    snprintf(verdict->text, sizeof verdict->text, "%.440s (seed %" PRIu64 ")", text, verdict->seed);
}

static void report_mismatch(const burin_trial *trial, const mismatch *s, burin_verdict *verdict)
{
    char place[200];
    char first[BURIN_CELL_TEXT];
    char second[BURIN_CELL_TEXT];
    char text[sizeof verdict->text];
    burin_describe_place(trial->chains[0], s->place, s->variable, place, sizeof place);
    burin_describe_cell(s->place.scalar, s->first, first);
    burin_describe_cell(s->place.scalar, s->second, second);
    snprintf(text, sizeof text, "%s was %s and is now %s", place, first, second);
    declare_different(trial, verdict, text);
}

static void give_reason(burin_verdict *verdict, const char *preface, const char *reason)
{
    if (!*verdict->text)
        snprintf(verdict->text, sizeof verdict->text, "%.40s%.400s", preface, reason);
}

static void compare_runs(burin_trial *trial, burin_verdict *verdict)
{
    comparison c = {.trial = trial};
    char text[sizeof verdict->text];
    if (!compare_written(&c, true))
        compare_written(&c, false);
    bool has_new_fault = trial->traces[1].faults && (trial->traces[1].has_severe_fault ||
                                                     !trial->how->allows_out_of_bounds_loads);
    unsigned runs = OTHER_ORDERS + (trial->how->equivalence ? JITTERED_RUNS + SLIGHT_RUNS : 0);
    bool is_sound = true;
    for (unsigned i = 0; is_sound && i < runs && (first_untolerated(&c) || has_new_fault); i++)
        /* Rounding is the likelier cause, so it goes first. */
        is_sound =
            rerun(&c, rerun_options(trial->run_options, runs > OTHER_ORDERS && i < 4 ? 3 - i : i));
    burin_run_options racing = trial->run_options;
    racing.races_are_undefined = true;
    if (is_sound && (first_untolerated(&c) || has_new_fault))
        is_sound = rerun(&c, racing);

    if (!is_sound || trial->inputs.arena->report->status != BURIN_OK) {
        give_reason(verdict, "", "what it does hangs on rounding, or on the order of invocations");
    } else if (first_untolerated(&c)) {
        report_mismatch(trial, first_untolerated(&c), verdict);
    } else if (has_new_fault) {
        snprintf(text, sizeof text, "there is now undefined behaviour: %s",
                 trial->traces[1].first_fault);
        declare_different(trial, verdict, text);
    } else {
        verdict->trials++;
        verdict->compared += c.compared;
        burin_for_items(i, c.mismatches)
            verdict->compared += is_near(trial, &c.mismatches.items[i]);
    }
}

/* Returns how many steps the second chain may take for each step of the first. */
static uint64_t steps_allowed(const burin_trial *trial)
{
    const bool lost_doubles =
        burin_find_capability(trial->chains[0]->m, BURIN_CAPABILITY_FLOAT64) &&
        !burin_find_capability(trial->chains[1]->m, BURIN_CAPABILITY_FLOAT64);
    return lost_doubles ? STEPS_ALLOWED_IN_SOFTWARE : STEPS_ALLOWED;
}

static burin_plans *plans_for(const burin_trial *trial, unsigned kind)
{
    return trial->plans ? &trial->plans[kind] : NULL;
}

/* A shader that holds its own vertices, as a full-screen one does, is defined for only a few. */
static bool run_first(burin_trial *trial)
{
    burin_inputs *inputs = &trial->inputs;
    const bool draws = burin_shader_model(*trial->chains[0]) == BURIN_EXECUTION_MODEL_VERTEX;
    trial->steps = 0;
    trial->run_options.plans = plans_for(trial, BURIN_FIRST_STRICT);
    for (;; inputs->vertices /= 2) {
        const bool ran = burin_interpret(inputs, trial->chains[0], trial->count,
                                         &trial->run_options, trial->traces);
        trial->steps += trial->traces[0].steps;
        if (!ran || !trial->traces[0].faults || !draws || inputs->vertices < 2 * TRIANGLE)
            return ran;
    }
}

static void reach_entries(burin_inputs *inputs, const burin_shadow_memory *memory)
{
    burin_for_items(i, memory->entries) {
        const burin_entry *entry = &memory->entries.items[i];
        unsigned length = BURIN_ENTRY_BYTES;
        while (length && !burin_scalar_of_byte(entry, length - 1))
            length--;
        if (entry->space.kind == BURIN_SPACE_BUFFER)
            burin_reach_in_buffer(inputs, entry->space, entry->address + length);
    }
}

void burin_fit_buffers(burin_trial *trial)
{
    burin_inputs *inputs = &trial->inputs;
    burin_run_options plain = {.max_steps = trial->run_options.max_steps};
    inputs->finds_ends = true;
    for (unsigned side = 0; side < 2; side++) {
        burin_trace trace;
        plain.plans = plans_for(trial, BURIN_FIRST_PLAIN + side);
        const bool ran = burin_interpret(inputs, trial->chains[side], trial->count, &plain, &trace);
        /* The trial itself will say what is wrong. */
        if (!ran || trace.faults) {
            if (inputs->arena->report->status != BURIN_ERROR_OUT_OF_MEMORY)
                burin_report_clear(inputs->arena->report);
            inputs->finds_ends = false;
            inputs->ends.count = 0;
            return;
        }
        reach_entries(inputs, &trace.written);
        plain.max_steps = steps_allowed(trial) * trace.steps + SPARE_STEPS;
    }
    reach_entries(inputs, &inputs->given);
    inputs->finds_ends = false;
}

void burin_run_trial(burin_trial *trial, burin_verdict *verdict)
{
    const burin_report *report = trial->inputs.arena->report;
    burin_trace *traces = trial->traces;
    bool ran = run_first(trial);
    if (ran && traces[0].faults) {
        give_reason(verdict, "on the invented inputs, ", traces[0].first_fault);
        return;
    }
    if (ran) {
        burin_run_options plain = {.max_steps =
                                       steps_allowed(trial) * traces[0].steps + SPARE_STEPS,
                                   .plans = plans_for(trial, BURIN_SECOND_PLAIN)};
        ran = burin_interpret(&trial->inputs, trial->chains[1], trial->count, &plain, &traces[1]);
        trial->steps += traces[1].steps;
    }
    if (ran)
        compare_runs(trial, verdict);
    else if (traces[1].reached_step_limit)
        declare_different(trial, verdict, "it came to an end, and now does not");
    else
        give_reason(verdict, "", report->message);
}
