/* `burin report`: one web page that shows what each pass did to a module. */
#ifndef BURIN_CLI_PAGE_H
#define BURIN_CLI_PAGE_H

#include "arguments.h"

/* Returns the exit status. */
int report_command(const request *asked);

#endif
