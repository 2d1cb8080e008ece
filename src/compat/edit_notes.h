/* Notes are interned, so a list of them changes by being made again. */
#ifndef BURIN_COMPAT_EDIT_NOTES_H
#define BURIN_COMPAT_EDIT_NOTES_H

#include "ir/module.h"

/* Given a copy of a note, which it may change. False drops it. */
typedef bool burin_note_editor(burin_module *m, burin_ref copy, const void *user);

/* Edits the notes of a record that is not interned. True if they changed. */
bool burin_edit_notes(burin_module *m, burin_ref ref, burin_note_editor *edit, const void *user);

#endif
