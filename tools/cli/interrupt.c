/* Puts off fatal signals. Blocking them would not do: another thread would take them. */
#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static atomic_int holders;
static atomic_int pending_signal;

static void die_if_due(void)
{
    if (!pending_signal || holders > 0)
        return;
    signal(pending_signal, SIG_DFL);
    raise(pending_signal);
}

static void on_signal(int number)
{
    pending_signal = number;
    die_if_due();
}

void catch_interrupts(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], on_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    /* A write past the limit on file size then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

void hold_interrupts(void)
{
    holders++;
    if (!pending_signal)
        return;
    /* Too late to begin another file: wait for the other threads to finish theirs. */
    release_interrupts();
    for (;;)
        pause();
}

void release_interrupts(void)
{
    holders--;
    die_if_due();
}
