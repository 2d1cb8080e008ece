/* Entry points, their execution modes and their interface lists. */
#ifndef BURIN_IR_ENTRY_POINTS_H
#define BURIN_IR_ENTRY_POINTS_H

#include "ir/declare.h"

#define BURIN_ANY_MODEL UINT32_MAX

#define burin_for_entry_points(entry, m)                                                           \
    burin_for_declarations(entry, m)                                                               \
        if (burin_op_of(m, entry) == BURIN_OP_ENTRY_POINT)

/* Returns an entry point's execution model. */
static inline uint32_t burin_entry_model(const burin_module *m, burin_ref entry)
{
    return burin_literal_arg(m, entry, BURIN_ENTRY_MODEL);
}

/* Returns an entry point's function. */
static inline burin_ref burin_entry_function(const burin_module *m, burin_ref entry)
{
    return burin_arg(m, entry, BURIN_ENTRY_FUNCTION);
}

/* True if `entry` is not 0, and has this execution model. */
static inline bool burin_entry_has_model(const burin_module *m, burin_ref entry, uint32_t model)
{
    return entry && burin_entry_model(m, entry) == model;
}

/* Returns the only entry point of this execution model, which may be BURIN_ANY_MODEL; or 0 if there
 * are none or several. */
burin_ref burin_single_entry_point(const burin_module *m, uint32_t model);

/* Returns a table, in scratch memory, from each function to its first entry point or to 0. Returns
 * NULL when out of memory. */
const burin_ref *burin_entry_points_by_function(const burin_module *m);

/* Removes the other entry points, with the functions, inputs and outputs that only they use. */
void burin_keep_only_entry_point(burin_module *m, burin_ref entry);

/* True if `ref` declares an execution mode. Its operands are the function, the mode, and then the
 * mode's own. */
static inline bool burin_is_execution_mode(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE ||
           burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE_ID;
}

/* Returns the declaration that gives this execution mode to `entry`, or 0. An `entry` of 0 means
 * any entry point. */
burin_ref burin_find_execution_mode(const burin_module *m, burin_ref entry, uint32_t mode);

/* True if the entry point's interface lists this variable. */
bool burin_interface_has(const burin_module *m, burin_ref entry, burin_ref var);

/* Adds a global variable to the entry point's interface, if the module's SPIR-V version requires
 * that and it is not there yet. */
void burin_add_to_interface(burin_module *m, burin_ref entry, burin_ref var);

/* Declares and returns a global variable that holds `type`, and adds it to the interface. */
burin_ref burin_add_global_variable(burin_module *m, burin_ref entry, uint32_t storage,
                                    burin_ref type);

#endif
