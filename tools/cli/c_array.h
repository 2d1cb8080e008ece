/* The form of --emit=c: SPIR-V as a C array, to include in a program. */
#ifndef BURIN_CLI_C_ARRAY_H
#define BURIN_CLI_C_ARRAY_H

#include "arguments.h"
#include "output.h"

/* Does the name consist of ASCII letters, digits and underscores, and not begin with a digit? */
bool is_c_identifier(const char *name);

/* The source text for the words in `spirv`; the caller frees its bytes. Without --array-name, the
 * array is named after the output, or after the input if the output is a stream. */
output spell_as_c(const request *asked, output spirv, const char *input_path,
                  const char *output_path);

#endif
