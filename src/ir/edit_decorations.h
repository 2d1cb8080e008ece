/* Editing a node's decorations. They are interned, so the list is rebuilt from copies. */
#ifndef BURIN_IR_EDIT_DECORATIONS_H
#define BURIN_IR_EDIT_DECORATIONS_H

#include "ir/module.h"

/* Is given a copy of one decoration, which it may change. Returns false to drop it. */
typedef bool burin_decoration_editor(burin_module *m, burin_ref copy, const void *user);

/* Calls `edit` on each decoration of a node that is not interned. Returns whether they changed. */
bool burin_edit_decorations(burin_module *m, burin_ref ref, burin_decoration_editor *edit,
                            const void *user);

#endif
