/* `burin stats`: what modules hold, and how two builds of them differ. */
#ifndef BURIN_CLI_STATS_H
#define BURIN_CLI_STATS_H

#include "arguments.h"

/* Returns the exit status. */
int stats_command(const request *asked);

#endif
