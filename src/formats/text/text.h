/* The text form of the IR, which docs/ir.md describes. */
#ifndef BURIN_FORMATS_TEXT_TEXT_H
#define BURIN_FORMATS_TEXT_TEXT_H

#include "ir/module.h"

/* Replaces the module's contents with valid IR. Returns false, and reports the line at fault, if
 * the text is invalid. */
bool burin_parse_text(burin_module *m, const char *text, size_t length);

/* Prints the module into its scratch arena, without changing it or its marks. Returns false after a
 * failure. */
bool burin_print_text(const burin_module *m, const char **text, size_t *length);

/* The text of a node starts at this offset, and runs to the next one's. */
typedef struct burin_listed {
    uint32_t offset;
    burin_ref ref;
} burin_listed;

/* Text for comparing a module with itself after a pass. Names are numbered by ref, so that a line
 * changes only if its node does, and locations are left to the nodes. */
typedef struct burin_listing {
    const char *text;
    size_t length;
    const burin_listed *nodes;
    size_t count;
} burin_listing;

/* As burin_print_text(), but fills in a listing. */
bool burin_print_listing(const burin_module *m, burin_listing *listing);

#endif
