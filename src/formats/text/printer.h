/* The printer's internal interface. */
#ifndef BURIN_FORMATS_TEXT_PRINTER_H
#define BURIN_FORMATS_TEXT_PRINTER_H

#include "formats/text/spelling.h"
#include "formats/text/text.h"
#include "ir/infer.h"
#include "ir/ir.h"

#include <string.h>

/* What the printer keeps for a node, in place of its mark. */
typedef struct burin_printed {
    uint32_t number;   /* After its sigil, or after its name; 0 until it is first mentioned. */
    burin_ref opener;  /* Of a marker: the one that opens its construct. */
    burin_ref sampled; /* Of an image type: its sampled image type, if that has a name. */
    uint8_t state;     /* Of a global: how far print.c has come with it. */
    bool is_bare;      /* Its name needs no quotes. Known once it has a number. */
    bool used;         /* Of a local: something printed refers to it, or to its label. */
} burin_printed;

/* How many nodes have been given one name under one sigil. */
typedef struct burin_namesakes {
    burin_ref text;
    burin_ref func; /* Which they are local to, or 0. */
    uint32_t count;
    char sigil;
} burin_namesakes;

typedef struct burin_printer {
    const burin_module *m;
    BURIN_VECTOR(char) text;
    burin_printed *nodes;
    burin_namesakes *namesakes; /* A hash table, with room for every name. */
    uint32_t namesake_slots;
    uint32_t types, globals, locals, labels; /* Numbered so far. */
    burin_ref func;
    unsigned depth; /* Of the region being printed. */
    burin_refs decorations;
    bool is_listing;
    BURIN_VECTOR(burin_listed) listed;
} burin_printer;

/* print_words.c */

/* Tells a listing that the text of `ref` starts here. */
void burin_start_listed_node(burin_printer *out, burin_ref ref);

/* Returns the location to print for a node, or 0. */
static inline burin_ref burin_shown_location(const burin_printer *out, burin_ref ref)
{
    return out->is_listing ? 0 : burin_at(out->m, ref)->location;
}

/* Makes room for `length` more bytes. Returns false when out of memory. */
bool burin_grow_text(burin_printer *out, size_t length);

/* Appends bytes to the output. */
static inline void burin_put_bytes(burin_printer *out, const char *bytes, size_t length)
{
    const uint32_t count = out->text.count;
    if (!length ||
        (BURIN_RARELY(length > out->text.capacity - count) && !burin_grow_text(out, length)))
        return;
    out->text.count = count + (uint32_t)length;
    memcpy(out->text.items + count, bytes, length);
}

/* Appends text, which is mostly a literal whose length the compiler knows. */
static inline void burin_put(burin_printer *out, const char *text)
{
    burin_put_bytes(out, text, strlen(text));
}

/* Appends a number in decimal. */
void burin_put_number(burin_printer *out, uint64_t number);

/* Appends a number of this width in hexadecimal. */
void burin_put_hexadecimal(burin_printer *out, uint64_t number, unsigned bits);

/* Appends a text node as a quoted string. */
void burin_put_string(burin_printer *out, burin_ref text);

/* Appends a text node, in quotes only if it needs them. */
void burin_put_bare_or_string(burin_printer *out, burin_ref text);

/* Appends a node's name with its sigil, made unique in its function or at the top level. */
void burin_put_name(burin_printer *out, burin_ref ref);

/* print_values.c */

/* Is it a type or a constant that needs no definition? */
bool burin_is_written_in_place(const burin_module *m, burin_ref ref);

/* Prints a type in place, or its name if it has a definition. */
void burin_print_type(burin_printer *out, burin_ref type);

/* Prints `%name: type`. */
void burin_print_typed_name(burin_printer *out, burin_ref value);

/* Prints a type in full, even if it has a definition. */
void burin_spell_out_type(burin_printer *out, burin_ref type);

/* Prints the value of a scalar constant, without its type. */
void burin_print_scalar(burin_printer *out, burin_ref constant);

/* Prints a name, a type or a constant. A constant's type is left out as far as `inferred` gives
 * it. */
void burin_print_value(burin_printer *out, burin_ref value, burin_inferred inferred);

/* print_operands.c */

/* Prints the operands from `first` on, which `shape` describes. `stated` is the result's type, if
 * that was printed. */
void burin_print_operands(burin_printer *out, burin_ref ref, uint32_t first, const char *shape,
                          burin_ref stated);

/* Prints the operation's name and its operands. */
void burin_print_operation(burin_printer *out, burin_ref ref, burin_ref stated);

/* Prints any attributes, and then any location. */
void burin_print_trailer(burin_printer *out, burin_ref ref);

/* Prints a struct type's members, with their names and decorations. */
void burin_print_struct(burin_printer *out, burin_ref type);

/* print_body.c */

/* Prints a function's head and body. */
void burin_print_function(burin_printer *out, burin_ref func);

#endif
