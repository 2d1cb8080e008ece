/* The list of declarations: capabilities, entry points, global variables, specialization constants,
 * functions and the like. A global node that is not in it exists only while something uses it. */
#ifndef BURIN_IR_DECLARE_H
#define BURIN_IR_DECLARE_H

#include "ir/module.h"

/* Inserts a complete node in the list of declarations, before `before`. BURIN_DECLARATIONS means at
 * the end. */
void burin_declare(burin_module *m, burin_ref ref, burin_ref before);

/* Returns the first function, or BURIN_DECLARATIONS. Global variables are declared before it. */
burin_ref burin_first_function(const burin_module *m);

/* Adds a variable to the interface of each entry point that lists `beside`, or for 0 of all. */
void burin_list_beside(burin_module *m, burin_ref var, burin_ref beside);

/* Declares and returns a global variable that holds `type`. From SPIR-V 1.4, it is listed as
 * burin_list_beside() does. */
burin_ref burin_declare_beside(burin_module *m, burin_ref beside, uint32_t storage, burin_ref type);

/* Removes a node from the list of declarations. Call burin_forget_undeclared() after the last
 * removal. */
void burin_undeclare(burin_module *m, burin_ref ref);

/* Drops undeclared variables from entry points' interfaces, from debug info, and from other
 * variables' decorations. */
void burin_forget_undeclared(burin_module *m);

/* Finishes a new global value whose operands, decorations and flags are set, and returns the ref to
 * use. One with an identity of its own is declared, last; any other is interned. */
burin_ref burin_finish_global(burin_module *m, burin_ref ref);

/* Returns a function of this type, which is not declared yet and has no params or instructions. */
burin_ref burin_create_function(burin_module *m, burin_ref signature, uint32_t control);

/* The operands of an entry_point. */
enum { BURIN_ENTRY_MODEL, BURIN_ENTRY_FUNCTION, BURIN_ENTRY_NAME, BURIN_ENTRY_INTERFACE };

/* From this version on, an entry point lists every global that it may use. */
enum { BURIN_LISTS_ALL_GLOBALS = 0x10400 };

/* Returns an execution model's bit in `stages_seen`. All models differ modulo 61. */
static inline uint64_t burin_stage_bit(uint32_t model)
{
    return UINT64_C(1) << model % 61;
}

/* False only if the module has entry points, and none of this execution model. */
static inline bool burin_may_be_stage(const burin_module *m, uint32_t model)
{
    return !m->stages_seen || m->stages_seen & burin_stage_bit(model);
}

/* False only if the module has entry points, and none is a ray tracing stage. */
static inline bool burin_may_be_ray_stage(const burin_module *m)
{
    for (uint32_t model = BURIN_EXECUTION_MODEL_RAY_GENERATION_KHR;
         model <= BURIN_EXECUTION_MODEL_CALLABLE_KHR; model++)
        if (burin_may_be_stage(m, model))
            return true;
    return false;
}

#define BURIN_DEBUG_SET "NonSemantic.Shader.DebugInfo."

/* Is it an import of that set? */
bool burin_is_debug_set(const burin_module *m, burin_ref ref);

/* A `debug` instruction is one of that set: the import, one of these, and
 * then its operands. */
enum {
    BURIN_DEBUG_INFO_NONE = 0,
    BURIN_DEBUG_SCOPE = 23,
    BURIN_DEBUG_NO_SCOPE = 24,
    BURIN_DEBUG_DECLARE = 28,
    BURIN_DEBUG_VALUE = 29,
    BURIN_DEBUG_FUNCTION_DEFINITION = 101,
    BURIN_DEBUG_LINE = 103,
    BURIN_DEBUG_NO_LINE = 104,
};

/* The operands of a location. Any may be nothing. */
enum { BURIN_LOCATION_LINE, BURIN_LOCATION_DEBUG_LINE, BURIN_LOCATION_DEBUG_SCOPE };

#endif
