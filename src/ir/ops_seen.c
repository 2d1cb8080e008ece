/* Queries of the set of operations that a module has ever held. */
#include "ir/ops_seen.h"

#include "support/bits.h"

static bool may_contain(const burin_module *m, burin_category category, uint32_t properties)
{
    for (uint32_t word = 0; word < sizeof m->ops_seen / sizeof *m->ops_seen; word++)
        for (uint32_t bits = m->ops_seen[word]; bits; bits &= bits - 1) {
            const burin_op op = (burin_op)(32 * word + burin_count_trailing_zeros(bits));
            if (burin_category_of(op) == category || burin_op_is(op, properties))
                return true;
        }
    return false;
}

bool burin_may_contain_category(const burin_module *m, burin_category category)
{
    return may_contain(m, category, 0);
}

bool burin_may_contain_property(const burin_module *m, uint32_t properties)
{
    return may_contain(m, BURIN_CATEGORY_COUNT, properties);
}
