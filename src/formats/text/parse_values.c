/* Parses types and constants, as they are written in place. */
#include "formats/text/parser.h"
#include "ir/validate.h"

#include <string.h>

enum { MAX_TYPE_WORD_LENGTH = 64 };

static bool go_deeper(burin_parser *p)
{
    if (++p->depth > BURIN_MAX_TYPE_DEPTH)
        burin_fail_at_token(p, p->token, "a type or constant is nested more than %d deep",
                            BURIN_MAX_TYPE_DEPTH);
    return !burin_failed(p->m);
}

BURIN_NOINLINE burin_ref burin_accept_type(burin_parser *p, burin_ref type, burin_token start)
{
    burin_module *m = p->m;
    m->report->position = start.line;
    if (burin_failed(m) || !burin_check_shape(m, type))
        return BURIN_POISON;
    type = burin_finish_type(m, type);
    if (burin_info(m, type).depth > BURIN_MAX_TYPE_DEPTH + burin_is_pointer_type(m, type))
        burin_fail_at_token(p, start, "a type is nested more than %d deep", BURIN_MAX_TYPE_DEPTH);
    return !burin_failed(m) && burin_check_types(m, type) ? type : BURIN_POISON;
}

static burin_ref make_type(burin_module *m, burin_op op, burin_ref first, uint32_t second)
{
    burin_ref type = burin_create(m, op, 0);
    burin_append(m, type, first);
    burin_append(m, type, burin_literal(m, second));
    return burin_finish_type(m, type);
}

/* Is `rest` up to two sizes, as in `x4x3`? */
static bool are_sizes(const char *rest, size_t length)
{
    for (size_t i = 0; i + 1 < length; i += 2)
        if (rest[i] != 'x' || rest[i + 1] < '2' || rest[i + 1] > '0' + BURIN_MAX_COMPONENTS)
            return false;
    return length == 0 || length == 2 || length == 4;
}

/* The type that a word such as f32x4 stands for, or 0. */
BURIN_NOINLINE static burin_ref short_type(burin_module *m, burin_token word)
{
    for (const burin_scalar_spelling *row = burin_scalar_words; row->word; row++) {
        if (*word.text != *row->word)
            continue;
        size_t at = strlen(row->word);
        if (at > word.length || memcmp(word.text, row->word, at) != 0 ||
            !are_sizes(word.text + at, word.length - at))
            continue;
        burin_ref type =
            row->encoding == BURIN_NO_ENCODING
                ? burin_scalar_type(m, row->kind, row->bits)
                : make_type(m, BURIN_OP_TYPE_FLOAT, burin_literal(m, row->bits), row->encoding);
        for (burin_op op = BURIN_OP_TYPE_VECTOR; at < word.length; at += 2) {
            type = make_type(m, op, type, burin_digit_value(word.text[at + 1]));
            op = BURIN_OP_TYPE_MATRIX;
        }
        return type;
    }
    return 0;
}

/* Its buffers must stay out of the frames of the recursion over nested types. */
BURIN_NOINLINE static burin_op type_operation(burin_parser *p, burin_token word)
{
    if (burin_is_word(word, "ptr"))
        return BURIN_OP_TYPE_POINTER;
    char name[sizeof BURIN_TYPE_PREFIX + MAX_TYPE_WORD_LENGTH] = BURIN_TYPE_PREFIX;
    const size_t prefix = strlen(BURIN_TYPE_PREFIX);
    if (word.length <= MAX_TYPE_WORD_LENGTH) {
        memcpy(name + prefix, word.text, word.length);
        burin_op op = burin_op_named(name, prefix + word.length);
        if (op == BURIN_OP_TYPE_STRUCT)
            burin_fail_at_token(p, word, "a struct needs a definition: $name = struct { ... }");
        if (op != BURIN_OP_NONE)
            return op;
    }
    burin_misspelling search = {.typed = word};
    burin_offer_word(&search, "ptr");
    for (const burin_scalar_spelling *row = burin_scalar_words; row->word; row++)
        burin_offer_word(&search, row->word);
    for (size_t op = 0; op < BURIN_OP_COUNT; op++)
        if (burin_op_table[op].properties & BURIN_IS_TYPE)
            burin_offer_word(&search, burin_op_table[op].name + prefix);
    burin_fail_misspelling(p, &search, "type");
    return BURIN_OP_NONE;
}

static burin_ref parse_compound_type(burin_parser *p, burin_token word)
{
    burin_module *m = p->m;
    burin_op op = type_operation(p, word);
    burin_ref type = burin_create(m, op, 0);
    const char *shape = burin_op_table[op].shape;
    if (*shape) {
        burin_expect(p, '<', "'<'");
        /* Storage classes start with capitals, and types do not. */
        if (op == BURIN_OP_TYPE_POINTER && burin_peek(p).kind != ',' && !burin_failed(m) &&
            !(p->token.kind == BURIN_TOKEN_WORD && *p->token.text <= 'Z')) {
            burin_append(m, type, burin_literal(m, BURIN_STORAGE_CLASS_FUNCTION));
            shape++;
        }
        burin_parse_operands(p, type, shape, 0);
        burin_expect(p, '>', "'>'");
    }
    return burin_accept_type(p, type, word);
}

/* Text spells the same few types again and again. This consumes one that it has spelt before. */
BURIN_NOINLINE static burin_ref accept_known_type(burin_parser *p)
{
    burin_token spelling = p->token;
    spelling.length = burin_length_with_angles(spelling);
    const burin_ref type = burin_recall_type(p, spelling);
    if (type) {
        p->token.length = spelling.length;
        burin_advance(p);
    }
    return type;
}

BURIN_NOINLINE static void remember_type(burin_parser *p, burin_token word, burin_ref type,
                                         bool is_short)
{
    burin_token spelling = word;
    spelling.length = burin_length_with_angles(word);
    if (is_short == (spelling.length == word.length))
        burin_remember_type(p, spelling, type);
}

burin_ref burin_parse_type(burin_parser *p)
{
    if (p->token.kind == BURIN_TOKEN_TYPE)
        return burin_parse_name(p);
    burin_ref type = p->token.kind == BURIN_TOKEN_WORD ? accept_known_type(p) : 0;
    if (type)
        return type;
    burin_token word = burin_expect(p, BURIN_TOKEN_WORD, "a type");
    type = go_deeper(p) ? short_type(p->m, word) : BURIN_POISON;
    const bool is_short = type;
    if (!is_short)
        type = parse_compound_type(p, word);
    if (!burin_failed(p->m))
        remember_type(p, word, type, is_short);
    p->depth--;
    return type;
}

static bool is_hexadecimal(burin_token word)
{
    size_t sign = *word.text == '-';
    return word.length > sign + 2 && word.text[sign] == '0' && word.text[sign + 1] == 'x';
}

static bool is_number(burin_token token)
{
    return token.kind == BURIN_TOKEN_WORD && (burin_is_digit(*token.text) || *token.text == '-');
}

static bool has_unsigned_suffix(burin_token token)
{
    return is_number(token) && token.text[token.length - 1] == 'u';
}

static bool is_truth(burin_token token)
{
    return burin_is_word(token, "true") || burin_is_word(token, "false");
}

static bool is_float(burin_token token)
{
    if (!is_number(token))
        return burin_is_word(token, "inf") || burin_is_word(token, "nan");
    for (size_t i = 1; i < token.length; i++)
        if (!burin_is_digit(token.text[i]))
            return !is_hexadecimal(token) && !has_unsigned_suffix(token);
    return false;
}

static bool at_constant(const burin_parser *p)
{
    burin_token token = p->token;
    return token.kind == '(' || is_number(token) || is_float(token) || is_truth(token) ||
           burin_is_word(token, "undef") || burin_is_word(token, "null");
}

bool burin_at_untyped_constant(const burin_parser *p)
{
    return at_constant(p) && !has_unsigned_suffix(p->token);
}

uint64_t burin_parse_scalar(burin_parser *p, burin_ref type)
{
    burin_type_info info = burin_info(p->m, type);
    burin_token word = burin_expect(p, BURIN_TOKEN_WORD, "a constant");
    if (burin_failed(p->m))
        return 0;
    if (!burin_is_scalar(info)) {
        burin_fail_at_token(p, word, "'%.*s' stands where a %s is needed", BURIN_QUOTE(word),
                            burin_op_name(p->m, type) + strlen(BURIN_TYPE_PREFIX));
        return 0;
    }
    const burin_scalar_spelling *row = burin_scalar_spelling_of(p->m, type);
    burin_token digits = word;
    digits.length -= has_unsigned_suffix(word) && info.kind == BURIN_CLASS_UINT;
    uint64_t bits = burin_is_word(word, "true");
    bool fits = false;
    if (info.kind == BURIN_CLASS_BOOL)
        fits = is_truth(word);
    else if (burin_is_integer(info))
        fits = burin_read_integer(digits, info.bits, &bits);
    else if (is_hexadecimal(word))
        fits = *word.text != '-' && burin_read_integer(word, info.bits, &bits);
    else
        fits = row && burin_read_decimal(row->format, word.text, word.length, &bits);
    if (!fits)
        burin_fail_at_token(p, word, "'%.*s' is not a value of type %s", BURIN_QUOTE(word),
                            row ? row->word : "given");
    return bits;
}

static burin_ref parse_composite(burin_parser *p, burin_ref type)
{
    burin_module *m = p->m;
    burin_token start = burin_take(p);
    burin_ref composite = burin_create(m, BURIN_OP_CONST_COMPOSITE, type);
    if (go_deeper(p) && p->token.kind != ')') {
        do {
            burin_ref member_type = burin_member_type(m, type, burin_arg_count(m, composite));
            burin_append(m, composite, burin_parse_value(p, burin_exactly(member_type)));
        } while (burin_accept(p, ','));
    }
    p->depth--;
    burin_expect(p, ')', "',' or ')'");
    m->report->position = start.line;
    if (burin_failed(m) || !burin_check_shape(m, composite) || !burin_check_types(m, composite))
        return BURIN_POISON;
    return burin_intern(m, composite);
}

static burin_ref parse_constant(burin_parser *p, burin_ref type)
{
    burin_module *m = p->m;
    if (burin_failed(m))
        return BURIN_POISON;
    if (p->token.kind == '(')
        return parse_composite(p, type);
    if (burin_accept_word(p, "undef"))
        return burin_undef(m, type);
    if (burin_accept_word(p, "null"))
        return burin_const_null(m, type);

    burin_type_info info = burin_info(m, type);
    burin_ref scalar = burin_is_vector(info) ? burin_member_type(m, type, 0) : type;
    burin_ref component_index = burin_const(m, scalar, burin_parse_scalar(p, scalar));
    const burin_ref component_count[BURIN_MAX_COMPONENTS] = {component_index, component_index,
                                                             component_index, component_index};
    return scalar == type ? component_index
                          : burin_const_composite(m, type, component_count, info.rows);
}

/* Returns the default type of the next constant, which follows from how it is written. */
static burin_ref default_type(burin_parser *p)
{
    burin_token token = p->token;
    if (is_truth(token))
        return burin_scalar_type(p->m, BURIN_CLASS_BOOL, 1);
    if (is_float(token))
        return burin_scalar_type(p->m, BURIN_CLASS_FLOAT, 32);
    if (has_unsigned_suffix(token))
        return burin_scalar_type(p->m, BURIN_CLASS_UINT, 32);
    if (is_number(token))
        return burin_scalar_type(p->m, BURIN_CLASS_SINT, 32);
    burin_fail_at_token(p, token, "the type of '%.*s' cannot be inferred here; write it in front",
                        BURIN_QUOTE(token));
    return BURIN_POISON;
}

burin_ref burin_parse_value(burin_parser *p, burin_inferred inferred)
{
    burin_token token = p->token;
    if (token.kind == BURIN_TOKEN_LOCAL && p->depth)
        return burin_expected(p, "a constant or a global");
    if (token.kind == BURIN_TOKEN_LOCAL || token.kind == BURIN_TOKEN_GLOBAL)
        return burin_parse_name(p);
    if (at_constant(p)) {
        burin_ref type = has_unsigned_suffix(token) ? 0 : burin_make_inferred(p->m, inferred);
        return parse_constant(p, type ? type : default_type(p));
    }
    if (token.kind != BURIN_TOKEN_WORD && token.kind != BURIN_TOKEN_TYPE)
        return burin_expected(p, "a value");
    burin_ref type = burin_parse_type(p);
    return at_constant(p) ? parse_constant(p, type) : type;
}
