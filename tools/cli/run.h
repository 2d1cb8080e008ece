/* `burin run`: runs a shader, or a chain of stages, on the interpreter. */
#ifndef BURIN_CLI_RUN_H
#define BURIN_CLI_RUN_H

#include "arguments.h"

/* Returns the exit status. */
int run_command(const request *asked);

#endif
