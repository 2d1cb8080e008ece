/* What other lowerings need of lower-copies. */
#ifndef BURIN_PASSES_LOWER_COPIES_H
#define BURIN_PASSES_LOWER_COPIES_H

#include "ir/builder.h"

/* True if burin_split_copy() can handle this copy_memory. */
bool burin_can_split_copy(const burin_module *m, burin_ref copy);

/* Replaces a copy_memory by one load and one store, each with the memory operands that concern it.
 * Returns false, and changes nothing, if it cannot. */
bool burin_split_copy(burin_module *m, burin_ref copy);

/* Returns `value` rebuilt as `type`, which has the same members with another layout; or 0 if it
 * has more than `limit` members, or cannot be taken apart. */
burin_ref burin_change_layout(burin_builder *b, burin_ref type, burin_ref value, uint32_t limit);

#endif
