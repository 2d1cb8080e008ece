/* Deferred interrupts. Blocking a signal would not do, since another thread would take it. */
#include "interrupt.h"

#include "platform.h"

#include <stdatomic.h>

static atomic_int holders;
static atomic_int pending_cause;

static void die_if_due(void)
{
    if (pending_cause && holders == 0)
        platform_die(pending_cause);
}

static void on_interrupt(int cause)
{
    pending_cause = cause;
    die_if_due();
}

void catch_interrupts(void)
{
    platform_catch_interrupts(on_interrupt);
}

void hold_interrupts(void)
{
    holders++;
    if (!pending_cause)
        return;
    /* Too late to begin another file: wait for the other threads to finish theirs. */
    release_interrupts();
    platform_wait_forever();
}

void release_interrupts(void)
{
    holders--;
    die_if_due();
}
