/* Entry points, their modes and the variables that they list. */
#ifndef BURIN_PASSES_LINK_ENTRY_H
#define BURIN_PASSES_LINK_ENTRY_H

#include "ir/ir.h"

/* 0 if there are several, or none. */
burin_ref burin_only_entry(const burin_module *m);

static inline uint32_t burin_model_of(const burin_module *m, burin_ref entry)
{
    return burin_literal_arg(m, entry, BURIN_ENTRY_MODEL);
}

static inline burin_ref burin_function_of(const burin_module *m, burin_ref entry)
{
    return burin_arg(m, entry, BURIN_ENTRY_FUNCTION);
}

/* The declaration of this execution mode, or 0. */
burin_ref burin_find_mode(const burin_module *m, uint32_t mode);

/* Drops the other entry points, with the functions, inputs and outputs that only they use. */
void burin_isolate_entry(burin_module *m, burin_ref entry);

/* Adds a variable to the entry point's interface, if it must be there and is not. */
void burin_list_global(burin_module *m, burin_ref entry, burin_ref var);

/* A new global variable, declared and listed. */
burin_ref burin_add_global(burin_module *m, burin_ref entry, uint32_t storage, burin_ref type);

/* `decorations` with one more decoration, which has a literal unless `value` is
 * BURIN_NO_DECORATION. */
burin_ref burin_add_decoration(burin_module *m, burin_ref decorations, uint32_t decoration,
                               uint32_t value);

#endif
