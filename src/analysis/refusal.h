/* The error for what a back end's format or API cannot do. */
#ifndef BURIN_ANALYSIS_REFUSAL_H
#define BURIN_ANALYSIS_REFUSAL_H

#include "ir/module.h"

/* Reports "FILE:LINE: cannot translate WHAT: `why`" for an instruction or a declaration. `why` says
 * what is in the way, and then the way round. Returns false. */
BURIN_COLD bool burin_refuse(burin_module *m, burin_ref ref, const char *why);

#endif
