/* Says in one walk what kinds of code a module has, so that an order can leave out the passes that
 * would find nothing. Unlike ir/ops_seen.h, it knows types, and forgets what has gone. */
#ifndef BURIN_ANALYSIS_CENSUS_H
#define BURIN_ANALYSIS_CENSUS_H

#include "ir/module.h"

typedef struct burin_census {
    bool has_branches, has_loops;
    bool has_integers;     /* In arithmetic. */
    bool has_wide_params;  /* Ones that are not scalars. */
    bool moves_aggregates; /* Other than by building them and taking them apart. */
} burin_census;

burin_census burin_take_census(const burin_module *m);

#endif
