/* The progress bar, which shows only when standard error is a terminal. */
#ifndef BURIN_CLI_PROGRESS_H
#define BURIN_CLI_PROGRESS_H

#include <stddef.h>

/* Shows an empty bar for `total` things, which `unit` names in the plural. */
void progress_start(size_t total, const char *unit);

/* One more thing is done. Any thread may call it. */
void progress_step(void);

/* Clears the bar's line until a later step. The caller holds platform_lock(), or is the only
 * thread. */
void progress_erase(void);

#endif
