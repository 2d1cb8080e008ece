/* Divergence (uniformity) analysis. Which values can differ between the invocations that compute
 * them together. A value that is not divergent is the same in all of those, and so in all that
 * reach any one of its uses. It may still change from one iteration of a loop to the next. Nothing
 * is claimed of undefined bits. */
#ifndef BURIN_ANALYSIS_DIVERGENCE_H
#define BURIN_ANALYSIS_DIVERGENCE_H

#include "ir/module.h"

typedef enum burin_variance {
    BURIN_NO_OPINION,
    BURIN_ALWAYS_UNIFORM,
    BURIN_VARIES_WITH_OPERANDS,
    BURIN_ALWAYS_DIVERGENT,
} burin_variance;

/* All zeros asks about a subgroup, on any hardware. */
typedef struct burin_divergence_query {
    /* Asks about a whole workgroup or draw: is it dynamically uniform? */
    bool spans_group;
    /* A subgroup of fragments never holds more than one primitive. */
    bool has_one_primitive;

    /* If not NULL, is asked first about each instruction that has a value, other than a param or
     * a call. An operation that neither it nor the analysis knows is divergent. */
    burin_variance (*variance_of)(void *user, const burin_module *m, burin_ref ref);
    void *user;
} burin_divergence_query;

typedef struct burin_divergence {
    const bool *diverges;
    uint32_t count;
} burin_divergence;

/* Analyzes the whole module in linear time. The result is in scratch memory. */
burin_divergence burin_find_divergence(const burin_module *m, burin_divergence_query query);

/* True if `value` may diverge, or was created after the analysis. */
static inline bool burin_is_divergent(const burin_divergence *found, burin_ref value)
{
    return value >= found->count || found->diverges[value];
}

/* Returns how the result of one instruction, other than a param or a call, depends on its operands.
 * It is never BURIN_NO_OPINION. */
burin_variance burin_variance_of(const burin_module *m, const burin_divergence_query *query,
                                 burin_ref ref);

#endif
