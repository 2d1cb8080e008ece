/* What the subgroup operations compute, for the passes that rewrite them. */
#ifndef BURIN_IR_SUBGROUPS_H
#define BURIN_IR_SUBGROUPS_H

#include "ir/module.h"

/* The operands of a reduction or scan that follow its scope. */
enum { BURIN_SCAN_OPERATION = 1, BURIN_SCAN_VALUE, BURIN_SCAN_CLUSTER_SIZE };

/* Returns the arithmetic with which a reduction or scan combines two values, or BURIN_OP_NONE for
 * any other operation. */
burin_op burin_combining_op(burin_op op);

/* Returns the scalar or vector constant that such arithmetic leaves a value unchanged by. */
burin_ref burin_identity_of(burin_module *m, burin_op combining, burin_ref type);

/* True for a reduction or scan of the whole subgroup or of clusters, and not of partitions. */
bool burin_is_plain_scan(const burin_module *m, burin_ref inst);

/* True if the operation gives an invocation the value of another. */
bool burin_is_subgroup_move(burin_op op);

/* Returns the position of such an operation's value, or of that of all_equal. The older forms have
 * no scope ahead of it. */
static inline uint32_t burin_subgroup_value_index(burin_op op)
{
    return op != BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR &&
           op != BURIN_OP_SUBGROUP_READ_INVOCATION_KHR && op != BURIN_OP_SUBGROUP_ALL_EQUAL_KHR;
}

/* False if the module declares no capability for subgroups. */
bool burin_may_use_subgroups(const burin_module *m);

#endif
