/* The error for what a back end or a legalisation cannot do. */
#ifndef BURIN_ANALYSIS_REFUSAL_H
#define BURIN_ANALYSIS_REFUSAL_H

#include "ir/module.h"

/* Reports "FILE:LINE: cannot VERB WHAT: `why`" for an instruction or a declaration. `why` says
 * what is in the way, and then the way round. Returns false. */
BURIN_COLD bool burin_refuse_to(burin_module *m, const char *verb, burin_ref ref, const char *why);

/* The same for a back end. */
#define burin_refuse(m, ref, why) burin_refuse_to(m, "translate", ref, why)

#endif
