/* What `burin report` shows beside the IR. Source comes from the module, and never from disk. */
#ifndef BURIN_CLI_PAGE_FACTS_H
#define BURIN_CLI_PAGE_FACTS_H

#include "passes/context.h"

#include <jansson.h>

/* A list of {"name": ..., "lines": [...]}, for each text that the module holds. */
json_t *json_of_sources(const burin_module *m);

/* [file's name, line, then the lines of the calls that it was inlined at, innermost first]; or null
 * if it has no line. */
json_t *json_of_place(const burin_module *m, burin_ref ref);

/* How often each rule has fired since it was last called, by name. */
json_t *take_firings(burin_pass_context *c);

#endif
