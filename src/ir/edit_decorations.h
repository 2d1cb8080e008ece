/* Notes are interned, so a list of them changes by being made again. */
#ifndef BURIN_IR_EDIT_DECORATIONS_H
#define BURIN_IR_EDIT_DECORATIONS_H

#include "ir/module.h"

/* Given a copy of a note, which it may change. False drops it. */
typedef bool burin_decoration_editor(burin_module *m, burin_ref copy, const void *user);

/* Edits the decorations of a record that is not interned. True if they changed. */
bool burin_edit_decorations(burin_module *m, burin_ref ref, burin_decoration_editor *edit,
                            const void *user);

#endif
