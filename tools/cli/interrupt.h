/* Puts off Ctrl-C and its like while a temporary file exists, so that none is left behind. */
#ifndef BURIN_CLI_INTERRUPT_H
#define BURIN_CLI_INTERRUPT_H

/* Call this once, before any output is written. */
void catch_interrupts(void);

/* Any number of threads may hold at once. A signal ends the command when the last one releases. */
void hold_interrupts(void);
void release_interrupts(void);

#endif
