/* What the parser's files share. Failure is sticky: after the first, no token is accepted and what
 * is asked for comes back as BURIN_POISON, so only loops need to look. */
#ifndef BURIN_FORMATS_TEXT_PARSER_H
#define BURIN_FORMATS_TEXT_PARSER_H

#include "formats/text/infer.h"
#include "formats/text/lexer.h"
#include "formats/text/spelling.h"
#include "ir/ir.h"

/* A name with its sigil, or the name of an operation. */
typedef struct burin_symbol {
    const char *text;
    size_t length;
    uint32_t meaning; /* 0 once it is out of scope. */
} burin_symbol;

/* A constant operand that is read later, when its type can be inferred. */
typedef struct burin_postponed {
    burin_token token;
    burin_ref user;
    uint32_t index;
} burin_postponed;
typedef BURIN_VECTOR(burin_postponed) burin_postponed_list;

/* A param whose name is not in scope yet. */
typedef struct burin_named_param {
    burin_token name;
    burin_ref param;
} burin_named_param;

typedef struct burin_parser {
    burin_module *m;
    burin_token token; /* The next to be read. */
    const char *end;

    BURIN_VECTOR(burin_symbol) symbols;
    uint32_t *slots; /* A hash table of indices of symbols, plus one. */
    uint32_t slot_count;
    BURIN_VECTOR(uint32_t) scope; /* The symbols in scope, innermost last. */

    BURIN_VECTOR(size_t) lines; /* By ref. */
    BURIN_VECTOR(char) bytes;   /* Of the string being read. */
    BURIN_VECTOR(burin_named_param) params;
    burin_postponed_list postponed;
    unsigned depth; /* Of types, constants and annotations, in which locals have no place. */
    bool in_order;  /* Types and constants are being read, and later names are unknown. */
} burin_parser;

/* The arguments of a "%.*s" that quotes a token. */
#define BURIN_QUOTE(token) ((token).length < 60 ? (int)(token).length : 60), (token).text

/* Reports a fault in the line of `token`. */
#define burin_reject_token(p, token, ...)                                                          \
    ((p)->m->report->position = (token).line,                                                      \
     (void)burin_report_failure((p)->m->report, BURIN_ERROR_INVALID_MODULE, __VA_ARGS__))

/* parse_tokens.c */

/* Moves on, and returns the token that was next. */
burin_token burin_take(burin_parser *p);
burin_token burin_peek(const burin_parser *p);
void burin_seek(burin_parser *p, burin_token token);
bool burin_accept(burin_parser *p, int kind);
bool burin_accept_word(burin_parser *p, const char *word);
/* `what` completes "expected ...". */
burin_token burin_expect(burin_parser *p, int kind, const char *what);
burin_ref burin_expected(burin_parser *p, const char *what);
/* Skips empty lines. False at the end of the text, at a closing brace, or after a failure. */
bool burin_start_statement(burin_parser *p);
void burin_end_statement(burin_parser *p);
/* Skips to just after the bracket that closes the next token. */
void burin_skip_group(burin_parser *p, int closer);

/* Reads a whole word as a number of so many bits, signed or not. */
bool burin_read_integer(burin_token word, unsigned width, uint64_t *bits);
uint32_t burin_parse_number(burin_parser *p);
/* A text record of a word, or of a string without its quotes and escapes. */
burin_ref burin_text_of_token(burin_parser *p, burin_token token);

/* Gives this line to `ref`, and to every new record that has none. */
void burin_note_line(burin_parser *p, burin_ref ref, size_t line);

/* parse_names.c */

void burin_define_operations(burin_parser *p);
/* BURIN_OP_NONE if there is none. */
burin_op burin_find_operation(const burin_parser *p, const char *name, size_t length);
burin_op burin_parse_operation(burin_parser *p);
void burin_define_symbol(burin_parser *p, burin_token name, uint32_t meaning);
/* Defines the symbol, and gives the record the name that it spells. */
void burin_define_name(burin_parser *p, burin_token name, burin_ref ref);
/* Reads a name, and returns its meaning. */
uint32_t burin_parse_name(burin_parser *p);
void burin_leave_scope(burin_parser *p, uint32_t count);

/* Set `typed`, offer every word that would do, and then reject it. */
typedef struct burin_misspelling {
    burin_token typed;
    const char *nearest;
    size_t distance;
} burin_misspelling;

void burin_offer_word(burin_misspelling *search, const char *known);
void burin_reject_misspelling(burin_parser *p, const burin_misspelling *search, const char *kind);

/* parse_values.c */

burin_ref burin_parse_type(burin_parser *p);
/* Finishes a type, and checks it. */
burin_ref burin_accept_type(burin_parser *p, burin_ref type, burin_token start);
uint64_t burin_parse_scalar(burin_parser *p, burin_ref type);
/* Is the next token a constant that needs to be told its type? */
bool burin_at_untyped_constant(const burin_parser *p);
/* A name, a constant, or a type. */
burin_ref burin_parse_value(burin_parser *p, burin_inferred inferred);

/* parse_operands.c */

/* Appends a value. For an untyped constant that is 0, and an entry in `postponed`. */
void burin_parse_or_postpone(burin_parser *p, burin_ref ref, burin_postponed_list *postponed);
/* Appends the operands that `shape` describes. `stated` is the result's type, if it was given. */
void burin_parse_operands(burin_parser *p, burin_ref ref, const char *shape, burin_ref stated);
/* If brackets follow, adds what is in them to the record, or to one of its members. */
#define BURIN_NO_MEMBER UINT32_MAX
void burin_parse_attributes(burin_parser *p, burin_ref ref, uint32_t member);
/* Attributes, then a location. */
void burin_parse_trailer(burin_parser *p, burin_ref ref);

/* parse_body.c */

/* Reads `%name: type` and its trailer, and adds the new param to `params`. */
burin_ref burin_parse_param(burin_parser *p);
/* From the opening brace on. The function's params are in scope. */
void burin_parse_body(burin_parser *p, burin_ref func);

/* parse_defaults.c */

void burin_declare_defaults(burin_module *m);

#endif
