/* Compares two runs. Where they differ, the first chain runs again in other ways that a driver
 * might: in another order and, unless bits are compared, with small errors in its floats. An output
 * that changes then was not certain, and may differ by a few times as much. Last, it runs with
 * racing loads undefined. If the first chain has undefined behaviour, the trial shows nothing at
 * all. */
#include "interp/verify/trial.h"

#include "ir/capabilities.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    OTHER_ORDERS = 2,
    JITTERED_RUNS = 14,
    /* Errors everywhere make noise of a hash, and seldom land near enough to show its slope. */
    SLIGHT_RUNS = 32,
    SPREADS_ALLOWED = 4,
    ULPS_ALLOWED = 4,
    /* Lowering makes code longer, but not without end. */
    STEPS_ALLOWED = 50,
    STEPS_ALLOWED_IN_SOFTWARE = 2000,
    SPARE_STEPS = 100000,
    TRIANGLE = 3,
};

typedef struct suspect {
    burin_place place;
    burin_ref variable;
    burin_cell first, second;
    double spread;
    bool is_excused;
} suspect;

typedef struct comparison {
    burin_trial *trial;
    BURIN_VECTOR(suspect) suspects;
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
               !(burin_unsigned_shift_right(trial->how->dropped_colours,
                                            slot & ~(uint32_t)BURIN_SLOT_SECOND_SOURCE) &
                 1);
    if (slot < BURIN_SLOT_BUILT_IN || slot >= BURIN_SLOT_DISCARDED)
        return slot >= BURIN_SLOT_CAPTURED;
    if (reader == BURIN_EXECUTION_MODEL_FRAGMENT)
        return !is_built_in(slot, BURIN_BUILT_IN_PRIMITIVE_ID);
    return is_built_in(slot, BURIN_BUILT_IN_TESS_LEVEL_OUTER) ||
           is_built_in(slot, BURIN_BUILT_IN_TESS_LEVEL_INNER);
}

/* Is the second one of the things that the first may be? */
static bool refines(burin_scalar scalar, burin_cell first, burin_cell second)
{
    if (burin_is_some_nan(scalar, first))
        return burin_is_some_nan(scalar, second);
    return !(((first.bits ^ second.bits) | second.unknown) & ~first.unknown &
             burin_scalar_mask(scalar));
}

/* That a fragment lives, or that nothing was emitted, is not yet a result. */
static bool is_result(burin_place place, burin_cell cell)
{
    return burin_is_definite(place.scalar, cell) &&
           (place.space.kind != BURIN_SPACE_OUTPUT || cell.bits ||
            place.address / BURIN_ENTRY_BYTES < BURIN_SLOT_DISCARDED);
}

static void compare_place(comparison *c, burin_place place, burin_ref variable, bool is_firsts)
{
    burin_trial *trial = c->trial;
    const burin_trace *trace = trial->traces;
    burin_cell first = {0};
    if (!leaves_chain(trial, place) ||
        (!is_firsts && burin_shadow_memory_read(&trace->written, place, &first) ==
                           burin_scalar_mask(place.scalar)))
        return;
    first = burin_observe(&trial->world, trace, place);
    burin_cell second = burin_observe(&trial->world, &trial->traces[1], place);
    if (refines(place.scalar, first, second))
        c->compared += is_firsts && is_result(place, first);
    else
        burin_push(trial->world.arena, c->suspects,
                   (suspect){place, variable, first, second, 0, false});
}

/* Bytes that are only part of what was stored are compared one by one. */
static burin_scalar scalar_at(const burin_entry *entry, unsigned byte)
{
    burin_scalar scalar = entry->scalars[byte];
    for (unsigned i = byte; i < byte + burin_scalar_bytes(scalar); i++)
        if (i == BURIN_ENTRY_BYTES || entry->scalars[i] != scalar)
            return BURIN_SCALAR(BURIN_CLASS_UINT, 1);
    return scalar;
}

static void compare_written(comparison *c, bool is_firsts)
{
    const burin_shadow_memory *written = &c->trial->traces[!is_firsts].written;
    burin_for_items(i, written->entries) {
        const burin_entry *entry = &written->entries.items[i];
        bool can_name =
            is_firsts && (c->trial->count == 1 || entry->space.kind == BURIN_SPACE_OUTPUT);
        for (unsigned byte = 0; byte < BURIN_ENTRY_BYTES;) {
            burin_scalar scalar = scalar_at(entry, byte);
            if (scalar)
                compare_place(c, (burin_place){entry->space, entry->address + byte, scalar},
                              can_name ? entry->variable : 0, is_firsts);
            byte += scalar ? burin_scalar_bytes(scalar) : 1;
        }
    }
}

static bool is_near(const burin_trial *trial, const suspect *s)
{
    burin_scalar scalar = s->place.scalar;
    if (!trial->how->likeness || burin_scalar_class(scalar) != BURIN_CLASS_FLOAT ||
        !burin_is_definite(scalar, s->second))
        return false;
    double first = burin_to_real(scalar, s->first.bits);
    double ulp = fabs(burin_to_real(scalar, s->first.bits ^ 1) - first);
    double allowed = s->spread > 0 ? SPREADS_ALLOWED * s->spread + ULPS_ALLOWED * ulp : 0;
    return fabs(burin_to_real(scalar, s->second.bits) - first) <= allowed;
}

/* Weighs what another run of the first chain left in a suspect's place. */
static void weigh(const burin_trial *trial, suspect *s, burin_cell other, bool is_reordered)
{
    burin_scalar scalar = s->place.scalar;
    if (refines(scalar, s->first, other) && burin_is_definite(scalar, other))
        return;
    double change = fabs(burin_to_real(scalar, other.bits) - burin_to_real(scalar, s->first.bits));
    bool is_real = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT &&
                   burin_is_definite(scalar, other) && isfinite(change);
    s->spread = is_real ? fmax(s->spread, change) : s->spread;
    s->is_excused |= is_real ? (is_reordered && change > 0) || is_near(trial, s)
                             : other.bits != s->first.bits || other.unknown != s->first.unknown;
}

static const suspect *first_unexcused(const comparison *c)
{
    burin_for_items(i, c->suspects)
        if (!c->suspects.items[i].is_excused)
            return &c->suspects.items[i];
    return NULL;
}

static burin_run_options other_manner(burin_run_options manner, unsigned run)
{
    manner.serial = run < OTHER_ORDERS;
    manner.backwards = run == 0;
    manner.jitter = run < OTHER_ORDERS ? 0 : run;
    manner.is_slight = run >= OTHER_ORDERS + JITTERED_RUNS;
    return manner;
}

/* False if such a run goes astray, so that the trial shows nothing. */
static bool run_otherwise(comparison *c, burin_run_options manner)
{
    burin_trial *trial = c->trial;
    burin_trace trace;
    manner.seen = NULL;
    manner.most_steps *= 2;
    bool ran = burin_interpret(&trial->world, trial->chains[0], trial->count, &manner, &trace);
    trial->steps += trace.steps;
    burin_for_items(i, c->suspects) {
        suspect *s = &c->suspects.items[i];
        if (ran && !s->is_excused)
            weigh(trial, s, burin_observe(&trial->world, &trace, s->place), manner.serial);
    }
    return ran && !trace.has_grave_fault;
}

static void declare_different(const burin_trial *trial, burin_verdict *verdict, const char *text)
{
    verdict->answer = BURIN_DIFFERENT;
    verdict->seed = trial->world.seed;
    snprintf(verdict->text, sizeof verdict->text, "%.440s (seed %" PRIu64 ")", text, verdict->seed);
}

static void accuse(const burin_trial *trial, const suspect *s, burin_verdict *verdict)
{
    char place[200];
    char first[BURIN_CELL_TEXT];
    char second[BURIN_CELL_TEXT];
    char text[sizeof verdict->text];
    burin_spell_place(trial->chains[0], s->place, s->variable, place, sizeof place);
    burin_spell_cell(s->place.scalar, s->first, first);
    burin_spell_cell(s->place.scalar, s->second, second);
    snprintf(text, sizeof text, "%s was %s and is now %s", place, first, second);
    declare_different(trial, verdict, text);
}

static void give_reason(burin_verdict *verdict, const char *preface, const char *reason)
{
    if (!*verdict->text)
        snprintf(verdict->text, sizeof verdict->text, "%.40s%.400s", preface, reason);
}

static void judge(burin_trial *trial, burin_verdict *verdict)
{
    comparison c = {.trial = trial};
    char text[sizeof verdict->text];
    compare_written(&c, true);
    compare_written(&c, false);
    bool has_new_fault = trial->traces[1].faults &&
                         (trial->traces[1].has_grave_fault || !trial->how->allows_stray_loads);
    unsigned runs = OTHER_ORDERS + (trial->how->likeness ? JITTERED_RUNS + SLIGHT_RUNS : 0);
    bool is_sound = true;
    for (unsigned i = 0; is_sound && i < runs && (first_unexcused(&c) || has_new_fault); i++)
        /* Rounding is the likelier cause, so it goes first. */
        is_sound = run_otherwise(
            &c, other_manner(trial->manner, runs > OTHER_ORDERS && i < 4 ? 3 - i : i));
    burin_run_options racing = trial->manner;
    racing.doubts_races = true;
    if (is_sound && (first_unexcused(&c) || has_new_fault))
        is_sound = run_otherwise(&c, racing);

    if (!is_sound || trial->world.arena->report->status != BURIN_OK) {
        give_reason(verdict, "", "what it does hangs on rounding, or on the order of invocations");
    } else if (first_unexcused(&c)) {
        accuse(trial, first_unexcused(&c), verdict);
    } else if (has_new_fault) {
        snprintf(text, sizeof text, "there is now undefined behaviour: %s",
                 trial->traces[1].first_fault);
        declare_different(trial, verdict, text);
    } else {
        verdict->trials++;
        verdict->compared += c.compared;
        burin_for_items(i, c.suspects)
            verdict->compared += is_near(trial, &c.suspects.items[i]);
    }
}

/* That B may take for each of A's. */
static uint64_t steps_allowed(const burin_trial *trial)
{
    const bool lost_doubles =
        burin_find_capability(trial->chains[0]->m, BURIN_CAPABILITY_FLOAT64) &&
        !burin_find_capability(trial->chains[1]->m, BURIN_CAPABILITY_FLOAT64);
    return lost_doubles ? STEPS_ALLOWED_IN_SOFTWARE : STEPS_ALLOWED;
}

/* A shader that holds its own vertices, as a full-screen one does, is defined for only a few. */
static bool run_first(burin_trial *trial)
{
    burin_inputs *world = &trial->world;
    const bool draws = burin_shader_model(*trial->chains[0]) == BURIN_EXECUTION_MODEL_VERTEX;
    trial->steps = 0;
    for (;; world->vertices /= 2) {
        const bool ran =
            burin_interpret(world, trial->chains[0], trial->count, &trial->manner, trial->traces);
        trial->steps += trial->traces[0].steps;
        if (!ran || !trial->traces[0].faults || !draws || world->vertices < 2 * TRIANGLE)
            return ran;
    }
}

void burin_try(burin_trial *trial, burin_verdict *verdict)
{
    const burin_report *report = trial->world.arena->report;
    burin_trace *traces = trial->traces;
    bool ran = run_first(trial);
    if (ran && traces[0].faults) {
        give_reason(verdict, "on the invented inputs, ", traces[0].first_fault);
        return;
    }
    if (ran) {
        burin_run_options plain = {.most_steps =
                                       steps_allowed(trial) * traces[0].steps + SPARE_STEPS};
        ran = burin_interpret(&trial->world, trial->chains[1], trial->count, &plain, &traces[1]);
        trial->steps += traces[1].steps;
    }
    if (ran)
        judge(trial, verdict);
    else if (traces[1].ran_out)
        declare_different(trial, verdict, "it came to an end, and now does not");
    else
        give_reason(verdict, "", report->message);
}
