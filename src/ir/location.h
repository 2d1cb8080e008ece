/* Where in the source an instruction came from, for messages. */
#ifndef BURIN_IR_LOCATION_H
#define BURIN_IR_LOCATION_H

#include "ir/module.h"

enum { BURIN_LONGEST_LOCATION = 80 };

/* "file:line: ", or nothing if the module does not say. */
void burin_spell_location(const burin_module *m, burin_ref ref, char *text, size_t size);

#endif
