/* Counts the phis that an aggregate's phi becomes at machine level. */
#include "ir/phi_budget.h"

#include "ir/types.h"

/* Stops early once there are too many. */
static uint32_t count_leaves(const burin_module *m, burin_ref type, uint32_t room)
{
    const uint32_t count = burin_is_aggregate(m, type) ? burin_member_count(m, type) : 0;
    uint32_t leaves = !count;
    for (uint32_t i = 0; i < count && leaves <= room; i++)
        leaves += count_leaves(m, burin_member_type(m, type, i), room - leaves);
    return leaves;
}

uint32_t burin_leaves_to_split(const burin_module *m, burin_ref type)
{
    if (!burin_is_aggregate(m, type) || !burin_member_count(m, type))
        return 0;
    const uint32_t leaves = count_leaves(m, type, BURIN_MAX_SPLIT_LEAVES);
    return leaves <= BURIN_MAX_SPLIT_LEAVES ? leaves : 0;
}
