/* Finds what the values of specialization constants can change in an optimised module, so that each
 * specialization can leave the rest alone. The answer is the same for every value, which keeps
 * equal variants equal. */
#ifndef BURIN_ANALYSIS_CONSTANT_REACH_H
#define BURIN_ANALYSIS_CONSTANT_REACH_H

#include "ir/side_table.h"

enum burin_constant_reach {
    /* A specialization constant, or a node that refers to a global that is reached. A node that the
     * table does not cover counts as this too. */
    BURIN_REACHED_DIRECTLY,
    /* An instruction that may simplify once earlier ones have. */
    BURIN_REACHED_INDIRECTLY,
    BURIN_NOT_REACHED,
};

/* Returns a burin_constant_reach for each node, in scratch memory. The table is empty after a
 * failure, or if the search would take too long. */
burin_side_table burin_find_constant_reach(const burin_module *m);

#endif
