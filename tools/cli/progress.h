/* The progress bar, which shows only when standard error is a terminal. */
#ifndef BURIN_CLI_PROGRESS_H
#define BURIN_CLI_PROGRESS_H

#include <stddef.h>

void progress_start(size_t total);

/* One more file is done. Any thread may call it. */
void progress_step(void);

/* Clears the bar's line until a later step. The caller holds standard error's lock, or is the only
 * thread. */
void progress_erase(void);

#endif
