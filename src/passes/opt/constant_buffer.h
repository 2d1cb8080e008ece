/* The storage buffer that large-constants can move tables into. Its words are left in the module as
 * a string, "burin.constants SET BINDING " and then eight hexadecimal digits for each. */
#ifndef BURIN_PASSES_OPT_CONSTANT_BUFFER_H
#define BURIN_PASSES_OPT_CONSTANT_BUFFER_H

#include "analysis/locals.h"
#include "ir/pass_options.h"

#define BURIN_CONSTANTS_HEADING "burin.constants "
#define BURIN_NO_BINDING BURIN_OMITTED

typedef struct burin_placed_table {
    burin_ref contents;
    uint32_t start;
} burin_placed_table;

typedef struct burin_constant_buffer {
    burin_module *m;
    uint32_t set, binding;
    bool pads_vectors; /* Three components take the room of four. */
    burin_ref var;
    BURIN_VECTOR(uint32_t) words;
    BURIN_VECTOR(burin_placed_table) tables;
} burin_constant_buffer;

/* Appends `contents` to the buffer, and makes the local's loads read it there. Returns false, and
 * changes nothing, if there is no binding or the table cannot be laid out in the buffer. */
bool burin_move_to_buffer(burin_constant_buffer *buffer, const burin_local *local,
                          burin_ref contents);

/* Declares the string that holds the buffer's words, if any table was moved. */
void burin_finish_constant_buffer(burin_constant_buffer *buffer);

#endif
