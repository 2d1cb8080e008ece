/* `burin link`. */
#ifndef BURIN_CLI_LINK_H
#define BURIN_CLI_LINK_H

#include "arguments.h"

/* Checks the inputs and the output of the request. Complains and returns false on a mistake. */
bool check_link_files(const request *asked);

/* Returns the exit status. */
int link_stages(const request *asked);

#endif
