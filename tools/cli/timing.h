/* The table that --time-passes prints. */
#ifndef BURIN_CLI_TIMING_H
#define BURIN_CLI_TIMING_H

#include <stdbool.h>

/* Adds one run to the row called `name`, which must outlive the table. Any thread may call it. */
void timing_record(const char *name, double seconds, bool changed);

/* Prints the rows in the order of their first runs, and empties the table. */
void timing_print(void);

#endif
