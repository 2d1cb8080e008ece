/* Where in the source an instruction came from, for messages. */
#ifndef BURIN_IR_LOCATION_H
#define BURIN_IR_LOCATION_H

#include "ir/module.h"

enum { BURIN_MAX_LOCATION_LENGTH = 80 };

/* Writes "file:line: " for an instruction to `text`, or an empty string if it has no location. */
void burin_format_location(const burin_module *m, burin_ref ref, char *text, size_t size);

#endif
