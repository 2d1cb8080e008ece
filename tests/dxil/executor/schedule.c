/* Runs the invocations of a workgroup as coroutines. Each runs until it reaches a barrier, a wave
 * operation or, in a shader that has those, the start of an iteration. Once all the lanes of a wave
 * have stopped, those at the earliest position go on together. */
#include "executor.h"

#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 20, MAX_ITERATIONS = 1 << 24, UNINITIALISED = 0xCD };

typedef enum state { READY, WAITS_FOR_WAVE, WAITS_FOR_GROUP, FINISHED } state;

typedef struct lane {
    ucontext_t context;
    void *stack;
    invocation *runs;
    state state;
    uint32_t position;
    const call *pending;
} lane;

dispatch running;
static lane lanes[MAX_INVOCATIONS], *current;
static ucontext_t scheduler;
static uint32_t iterations;

static void stop(state why)
{
    current->state = why;
    swapcontext(&current->context, &scheduler);
}

void set_position(uint32_t position)
{
    current->position = position;
}

void wait_for_group(void)
{
    stop(WAITS_FOR_GROUP);
}

void wait_for_wave(const call *c)
{
    current->pending = c;
    stop(WAITS_FOR_WAVE);
}

void begin_iteration(uint32_t loop_end)
{
    if (++iterations > MAX_ITERATIONS)
        fault("a loop does not end");
    set_position(loop_end);
    if (running.s->uses_waves)
        wait_for_wave(NULL);
}

static void run_invocation(void)
{
    running.s->code();
    stop(FINISHED);
}

/* Returns false if no lane waits for its wave. */
static bool release_earliest(lane *wave, unsigned count)
{
    uint32_t earliest = UINT32_MAX;
    for (unsigned i = 0; i < count; i++)
        if (wave[i].state == WAITS_FOR_WAVE && wave[i].position < earliest)
            earliest = wave[i].position;
    const call *calls[MAX_WAVE_SIZE] = {0};
    for (unsigned i = 0; i < count; i++)
        if (wave[i].state == WAITS_FOR_WAVE && wave[i].position == earliest) {
            wave[i].state = READY;
            calls[i] = wave[i].pending;
        }
    for (unsigned i = 0; i < count; i++)
        if (calls[i])
            compute_across_wave(calls, running.wave_size, i);
    return earliest != UINT32_MAX;
}

static void run_wave(lane *wave, unsigned count)
{
    do {
        for (current = wave; current < wave + count; current++) {
            running.current = current->runs;
            if (current->state == READY)
                swapcontext(&scheduler, &current->context);
        }
    } while (release_earliest(wave, count));
}

/* Returns false if all have finished. */
static bool release_barrier(unsigned count)
{
    const lane *first = NULL;
    for (lane *l = lanes; l < lanes + count; l++) {
        if (l->state == FINISHED)
            continue;
        first = first ? first : l;
        if (l->position != first->position)
            fault("the invocations of a workgroup wait at different barriers");
        l->state = READY;
    }
    return first;
}

static void start(lane *l, invocation *runs)
{
    getcontext(&l->context);
    l->stack = l->stack ? l->stack : malloc(STACK_BYTES);
    l->context.uc_stack = (stack_t){.ss_sp = l->stack, .ss_size = STACK_BYTES};
    makecontext(&l->context, run_invocation, 0);
    l->runs = runs;
    l->state = READY;
}

void run_group(invocation *invocations, unsigned count)
{
    const unsigned size = running.wave_size;
    iterations = 0;
    for (unsigned i = 0; i < running.s->shared_count; i++)
        memset(running.s->shared[i].address, UNINITIALISED, running.s->shared[i].size);
    for (unsigned i = 0; i < count; i++)
        start(&lanes[i], &invocations[i]);
    do {
        for (unsigned first = 0; first < count; first += size)
            run_wave(lanes + first, count - first < size ? count - first : size);
    } while (release_barrier(count));
}
