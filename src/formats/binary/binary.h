/* The binary form of the IR, for shader caches. docs/binary-form.md describes it. */
#ifndef BURIN_FORMATS_BINARY_BINARY_H
#define BURIN_FORMATS_BINARY_BINARY_H

#include "ir/module.h"
#include "ir/op_index.h"

#define BURIN_BINARY_MAGIC "\211BURIN\r\n"

/* Is that what it claims to be? A file whose line ends were converted still does. */
bool burin_looks_binary(const void *bytes, size_t size);

/* Replaces what the module holds with valid IR, or reports what is wrong with the file. */
bool burin_read_binary(burin_module *m, burin_op_index *ops, const void *bytes, size_t size);

/* Changes nothing in the module. The bytes come from `output`. */
bool burin_write_binary(const burin_module *m, bool with_names, burin_arena *output,
                        const void **bytes, size_t *size);

#endif
