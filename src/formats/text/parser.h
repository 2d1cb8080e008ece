/* The parser's internal interface. Failure is sticky: after the first, no token is accepted and
 * every function that returns a node returns BURIN_POISON, so only loops need to check. */
#ifndef BURIN_FORMATS_TEXT_PARSER_H
#define BURIN_FORMATS_TEXT_PARSER_H

#include "formats/text/lexer.h"
#include "formats/text/spelling.h"
#include "ir/infer.h"
#include "ir/ir.h"
#include "ir/op_index.h"

/* A name with its sigil, or the spelling of a type. */
typedef struct burin_symbol {
    const char *text;
    uint64_t key; /* The text itself if that fits, or else its hash. */
    uint32_t length;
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

    BURIN_VECTOR(uint32_t) lines; /* By ref. */
    BURIN_VECTOR(char) bytes;     /* Of the string being read. */
    BURIN_VECTOR(burin_named_param) params;
    burin_postponed_list postponed;
    unsigned depth; /* Of types, constants and annotations, in which locals have no place. */
    bool in_order;  /* Types and constants are being read, and later names are unknown. */
} burin_parser;

/* The arguments of a "%.*s" that quotes a token. */
#define BURIN_QUOTE(token) ((token).length < 60 ? (int)(token).length : 60), (token).text

/* Reports a fault in the line of `token`. */
#define burin_fail_at_token(p, token, ...)                                                         \
    ((p)->m->report->position = (token).line,                                                      \
     (void)burin_report_failure((p)->m->report, BURIN_ERROR_INVALID_MODULE, __VA_ARGS__))

/* parse_tokens.c */

/* Fails with "expected `what`" at the current token. */
burin_ref burin_expected(burin_parser *p, const char *what);

/* Consumes the current token. */
static inline void burin_advance(burin_parser *p)
{
    burin_advance_token(&p->token, p->end);
    p->m->report->position = p->token.line;
}

/* Consumes the current token, and returns it. */
static inline burin_token burin_take(burin_parser *p)
{
    const burin_token taken = p->token;
    burin_advance(p);
    return taken;
}

/* Returns the token after the current one. */
burin_token burin_peek(const burin_parser *p);

/* Makes `token` the current one. */
void burin_seek(burin_parser *p, burin_token token);

/* Consumes the current token if it is of this kind, and returns whether it was. */
static inline bool burin_accept(burin_parser *p, int kind)
{
    if (p->token.kind != kind || burin_failed(p->m))
        return false;
    burin_advance(p);
    return true;
}

/* Consumes the current token if it is this word, and returns whether it was. */
static inline bool burin_accept_word(burin_parser *p, const char *word)
{
    return burin_is_word(p->token, word) && burin_accept(p, BURIN_TOKEN_WORD);
}

/* Consumes and returns a token of this kind, or fails. `what` completes "expected ...". */
static inline burin_token burin_expect(burin_parser *p, int kind, const char *what)
{
    const burin_token token = p->token;
    if (!burin_accept(p, kind))
        burin_expected(p, what);
    return token;
}

/* Skips empty lines. False at the end of the text, at a closing brace, or after a failure. */
bool burin_start_statement(burin_parser *p);

/* Checks that the statement ends here. */
void burin_end_statement(burin_parser *p);
/* Skips to just after the bracket that closes the next token. */
void burin_skip_group(burin_parser *p, int closer);

/* Reads a whole word as a number of so many bits, signed or not. */
bool burin_read_integer(burin_token word, unsigned width, uint64_t *bits);

/* Parses a 32-bit number. */
uint32_t burin_parse_number(burin_parser *p);

/* Returns a text node for a word, or for a string without its quotes and escapes. */
burin_ref burin_text_of_token(burin_parser *p, burin_token token);

/* Gives this line to `ref`, and to every new node that has none. */
void burin_set_line(burin_parser *p, burin_ref ref, size_t line);

/* parse_names.c */

/* Parses the name of an operation. An unknown name fails with a suggestion. */
burin_op burin_parse_operation(burin_parser *p);

/* Adds a name to the current scope. `meaning` is a ref, or for a label the depth of its construct.
 */
void burin_define_symbol(burin_parser *p, burin_token name, uint32_t meaning);
/* Defines the symbol, and gives the node the name that it spells. */
void burin_define_name(burin_parser *p, burin_token name, burin_ref ref);
/* Reads a name, and returns its meaning. */
uint32_t burin_parse_name(burin_parser *p);

/* Returns the type that has been spelt exactly so before, or 0. */
burin_ref burin_recall_type(const burin_parser *p, burin_token spelling);
void burin_remember_type(burin_parser *p, burin_token spelling, burin_ref type);

/* Takes all but the first `count` symbols out of scope. */
void burin_leave_scope(burin_parser *p, uint32_t count);

/* A search for the known word that is nearest to `typed`, for "did you mean". */
typedef struct burin_misspelling {
    burin_token typed;
    const char *nearest;
    size_t distance;
} burin_misspelling;

/* Offers one known word to the search. */
void burin_offer_word(burin_misspelling *search, const char *known);

/* Reports that the word is no known `kind`, and suggests the nearest that was offered. */
void burin_fail_misspelling(burin_parser *p, const burin_misspelling *search, const char *kind);

/* parse_values.c */

/* Parses a type, or the name of one. */
burin_ref burin_parse_type(burin_parser *p);

/* Interns and checks a new type, and returns the ref to use. A fault is reported at `start`. */
burin_ref burin_accept_type(burin_parser *p, burin_ref type, burin_token start);

/* Parses a number or boolean of this type, and returns its bits. */
uint64_t burin_parse_scalar(burin_parser *p, burin_ref type);
/* Is the next token a constant that needs to be told its type? */
bool burin_at_untyped_constant(const burin_parser *p);

/* Parses a name, a constant or a type. An untyped constant takes its type from `inferred`. */
burin_ref burin_parse_value(burin_parser *p, burin_inferred inferred);

/* parse_operands.c */

/* Parses a value, and appends it to `ref`. For an untyped constant it appends 0, and adds an entry
 * to `postponed`. */
void burin_parse_or_postpone(burin_parser *p, burin_ref ref, burin_postponed_list *postponed);
/* Appends the operands that `shape` describes. `stated` is the result's type, if it was given. */
void burin_parse_operands(burin_parser *p, burin_ref ref, const char *shape, burin_ref stated);
/* If brackets follow, adds what is in them to the node, or to one of its members. */
void burin_parse_attributes(burin_parser *p, burin_ref ref, uint32_t member);

/* Parses a location, from its first `!`. */
void burin_parse_location(burin_parser *p, burin_ref ref);

/* Parses any attributes, and then any location. */
static inline void burin_parse_trailer(burin_parser *p, burin_ref ref)
{
    if (p->token.kind == '[')
        burin_parse_attributes(p, ref, BURIN_NO_MEMBER);
    if (p->token.kind == '!')
        burin_parse_location(p, ref);
}

/* parse_body.c */

/* Reads `%name: type` and its trailer, and adds the new param to `params`. */
burin_ref burin_parse_param(burin_parser *p);

/* Parses a function's body from its opening brace. The function's params must be in scope. */
void burin_parse_body(burin_parser *p, burin_ref func);

/* parse_defaults.c */

/* Adds the declarations that the text has left out. */
void burin_declare_defaults(burin_module *m);

#endif
