/* The memory that a burin_options owns. */
#ifndef BURIN_API_OPTIONS_H
#define BURIN_API_OPTIONS_H

#include "pipeline/context.h"

/* A copy of the text, which ends with a zero. NULL when out of memory. */
char *burin_copy_for_options(const burin_options *options, const char *text, size_t length);

/* `memory` may be NULL. */
void burin_release_from_options(const burin_options *options, void *memory);

void burin_release_setting(const burin_options *options, const burin_setting *setting);

#endif
