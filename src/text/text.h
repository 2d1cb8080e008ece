/* The text form of the IR, which docs/ir.md describes. */
#ifndef BURIN_TEXT_TEXT_H
#define BURIN_TEXT_TEXT_H

#include "ir/module.h"

/* Replaces what the module holds with valid IR, or reports the line at fault. */
bool burin_parse_text(burin_module *m, const char *text, size_t length);

/* Changes nothing in the module, marks included. The text is in its scratch arena. */
bool burin_print_text(const burin_module *m, const char **text, size_t *length);

#endif
