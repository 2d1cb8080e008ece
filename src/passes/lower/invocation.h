/* What an entry point can know of where its invocation is. */
#ifndef BURIN_PASSES_LOWER_INVOCATION_H
#define BURIN_PASSES_LOWER_INVOCATION_H

#include "ir/module.h"

/* The module's one entry point of this execution model; 0 if it has none, or several. */
burin_ref burin_only_entry_of(const burin_module *m, uint32_t model);

bool burin_entry_lists(const burin_module *m, burin_ref entry, burin_ref var);

/* The variable of this built-in that the entry point lists, or 0. It is not a block. */
burin_ref burin_listed_built_in(const burin_module *m, burin_ref entry, uint32_t storage,
                                uint32_t built_in);

/* Such an input, which is listed, and declared with this type, if need be. */
burin_ref burin_require_input(burin_module *m, burin_ref entry, uint32_t built_in, burin_ref type);

/* The three sides of its workgroup, as constants that may be specialised. False if it has none. */
bool burin_find_group_size(burin_module *m, burin_ref entry, burin_ref size[3]);

/* For many entry points: leaves in the mark of each the declaration that gives its size, or 0. It
 * uses functions' marks too. */
void burin_mark_size_declarations(const burin_module *m);
bool burin_group_size_in(burin_module *m, burin_ref declaration, burin_ref size[3]);

typedef struct burin_sized_function {
    burin_ref func;
    burin_ref size[3]; /* All 0 unless the entry points that reach it have one. */
    bool is_reached;
} burin_sized_function;

typedef BURIN_VECTOR(burin_sized_function) burin_sized_functions;

/* Every function. Uses their marks. */
burin_sized_functions burin_size_functions(burin_module *m);

#endif
