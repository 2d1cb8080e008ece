/* The text form of the IR, which docs/ir.md describes. */
#ifndef BURIN_FORMATS_TEXT_TEXT_H
#define BURIN_FORMATS_TEXT_TEXT_H

#include "ir/module.h"

/* Replaces what the module holds with valid IR, or reports the line at fault. */
bool burin_parse_text(burin_module *m, const char *text, size_t length);

/* Changes nothing in the module, marks included. The text is in its scratch arena. */
bool burin_print_text(const burin_module *m, const char **text, size_t *length);

/* The text of a record starts at this offset, and runs to the next one's. */
typedef struct burin_listed {
    uint32_t offset;
    burin_ref ref;
} burin_listed;

/* Text for comparing a module with itself after a pass. Names are numbered by ref, so that a line
 * changes only if its record does, and locations are left to the records. */
typedef struct burin_listing {
    const char *text;
    size_t length;
    const burin_listed *records;
    size_t count;
} burin_listing;

/* As burin_print_text(). */
bool burin_print_listing(const burin_module *m, burin_listing *listing);

#endif
