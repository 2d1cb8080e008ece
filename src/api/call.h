/* How the public calls that give SPIR-V check their arguments. */
#ifndef BURIN_API_CALL_H
#define BURIN_API_CALL_H

#include "pipeline/context.h"

/* Starts a public call. Returns false if the context or another argument is missing, and reports
 * that if there is a context. */
bool burin_begin_call(burin_context *context, bool has_arguments, const char *function);

/* Clears both outputs. Returns false if either pointer is NULL. */
bool burin_clear_output(const uint32_t **out, size_t *out_count);

#endif
