/* What the printer's files share. */
#ifndef BURIN_FORMATS_TEXT_PRINTER_H
#define BURIN_FORMATS_TEXT_PRINTER_H

#include "formats/text/infer.h"
#include "formats/text/spelling.h"
#include "formats/text/text.h"
#include "ir/ir.h"

/* What the printer keeps for a record, in place of its mark. */
typedef struct burin_printed {
    uint32_t number;   /* After its sigil, or after its name; 0 until it is first mentioned. */
    burin_ref opener;  /* Of a marker: the one that opens its construct. */
    burin_ref sampled; /* Of an image type: its sampled image type, if that has a name. */
    uint8_t state;     /* Of a global: how far print.c has come with it. */
    bool used;         /* Of a local: something printed refers to it, or to its label. */
} burin_printed;

/* How many records have been given one name under one sigil. */
typedef struct burin_namesakes {
    burin_ref text;
    burin_ref func; /* Which they are local to, or 0. */
    uint32_t count;
    char sigil;
} burin_namesakes;

typedef struct burin_printer {
    const burin_module *m;
    BURIN_VECTOR(char) text;
    burin_printed *records;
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

/* What follows is the text of this record. */
void burin_start_record(burin_printer *out, burin_ref ref);

static inline burin_ref burin_shown_location(const burin_printer *out, burin_ref ref)
{
    return out->is_listing ? 0 : burin_at(out->m, ref)->location;
}

void burin_put(burin_printer *out, const char *text);
void burin_put_number(burin_printer *out, uint64_t number);
void burin_put_hexadecimal(burin_printer *out, uint64_t number, unsigned bits);
void burin_put_string(burin_printer *out, burin_ref text);
/* In quotes only if it needs them. */
void burin_put_bare_or_string(burin_printer *out, burin_ref text);
/* With its sigil, and unlike any other in its function or at the top level. */
void burin_put_name(burin_printer *out, burin_ref ref);

/* print_values.c */

/* Is it a type or a constant that needs no definition? */
bool burin_is_written_in_place(const burin_module *m, burin_ref ref);
void burin_print_type(burin_printer *out, burin_ref type);
/* `%name: type` */
void burin_print_typed_name(burin_printer *out, burin_ref value);
/* Even if it has a definition. */
void burin_spell_out_type(burin_printer *out, burin_ref type);
void burin_print_scalar(burin_printer *out, burin_ref constant);
/* A name, a type, or a constant with as much of its type as is not `inferred`. */
void burin_print_value(burin_printer *out, burin_ref value, burin_inferred inferred);

/* print_operands.c */

/* From operand `first` on, which `shape` starts at. */
void burin_print_operands(burin_printer *out, burin_ref ref, uint32_t first, const char *shape,
                          burin_ref stated);
/* The operation and its operands. */
void burin_print_operation(burin_printer *out, burin_ref ref, burin_ref stated);
/* Attributes, then the location. */
void burin_print_trailer(burin_printer *out, burin_ref ref);
void burin_print_struct(burin_printer *out, burin_ref type);

/* print_body.c */

void burin_print_function(burin_printer *out, burin_ref func);

#endif
