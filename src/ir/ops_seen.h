/* Asks whether a module may hold any operation of some kind, without a walk, so that a pass with
 * nothing to do can return at once. */
#ifndef BURIN_IR_OPS_SEEN_H
#define BURIN_IR_OPS_SEEN_H

#include "ir/module.h"

/* Each returns false only if the module has no operation in the category, or with any of the
 * properties. */
static inline bool burin_may_contain_category(const burin_module *m, burin_category category)
{
    _Static_assert(BURIN_CATEGORY_COUNT <= 64, "a bit for each");
    return m->categories_seen >> category & 1;
}

static inline bool burin_may_contain_property(const burin_module *m, uint32_t properties)
{
    return m->properties_seen & properties;
}

/* False only if all its code is straight. */
static inline bool burin_may_branch(const burin_module *m)
{
    return burin_may_contain(m, BURIN_OP_IF) || burin_may_contain(m, BURIN_OP_SWITCH) ||
           burin_may_contain(m, BURIN_OP_LOOP) || burin_may_contain(m, BURIN_OP_BLOCK) ||
           burin_may_contain(m, BURIN_OP_JUMP_IF);
}

#endif
