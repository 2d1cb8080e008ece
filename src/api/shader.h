/* What the calls that start from a burin_shader share. */
#ifndef BURIN_API_SHADER_H
#define BURIN_API_SHADER_H

#include "pipeline/context.h"

/* Gives the context a copy of the shader's module. Returns the options, which may be NULL, without
 * what was done to the shader when it was made; that may be a copy in `room`. A failure is left in
 * the context's report. */
const burin_options *burin_load_shader(burin_context *context, const burin_options *options,
                                       const burin_shader *shader, burin_options *room);

#endif
