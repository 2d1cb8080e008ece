/* Parses operands, attributes and locations. All follow the shapes of the operation table, so a new
 * operation or enumerant needs nothing here. */
#include "formats/text/parser.h"

#include <string.h>

static void parse_operand(burin_parser *p, burin_ref ref, int kind);

BURIN_NOINLINE void burin_parse_or_postpone(burin_parser *p, burin_ref ref,
                                            burin_postponed_list *postponed)
{
    if (!burin_at_untyped_constant(p)) {
        burin_append(p->m, ref, burin_parse_value(p, burin_exactly(0)));
        return;
    }
    burin_postponed constant = {p->token, ref, burin_arg_count(p->m, ref)};
    (void)burin_push(p->m->scratch, *postponed, constant);
    burin_append(p->m, ref, 0);
    if (p->token.kind == '(')
        burin_skip_group(p, ')');
    else
        burin_take(p);
}

static const burin_enumerant *enumerant_named(const burin_enumeration *enumeration,
                                              burin_token word)
{
    if (word.kind != BURIN_TOKEN_WORD || !enumeration->count)
        return NULL;
    /* Many names start alike, but few of those go on alike. */
    const bool has_second = word.length > 1;
    const burin_enumerant *end = enumeration->values + enumeration->count;
    for (const burin_enumerant *known = enumeration->values; known < end; known++)
        if (known->name[0] == word.text[0] && known->name[has_second] == word.text[has_second] &&
            burin_is_word(word, known->name))
            return known;
    return NULL;
}

static void offer_enumerants(burin_misspelling *search, const burin_enumeration *enumeration)
{
    for (uint32_t i = 0; i < enumeration->count; i++)
        burin_offer_word(search, enumeration->values[i].name);
}

/* Appends the parameters that follow an enumerant to `ref`. */
static void parse_parameters(burin_parser *p, burin_ref ref, const burin_enumerant *enumerant)
{
    for (const char *kind = enumerant->parameters; *kind; kind++) {
        if (kind == enumerant->parameters)
            burin_expect(p, '(', "'(' and parameters");
        parse_operand(p, ref, (unsigned char)*kind);
        burin_expect(p, kind[1] ? ',' : ')', kind[1] ? "',' and another parameter" : "')'");
    }
}

/* One name or number, and its parameters. */
static uint32_t parse_enumerant(burin_parser *p, burin_ref ref,
                                const burin_enumeration *enumeration)
{
    burin_misspelling search = {.typed = burin_expect(p, BURIN_TOKEN_WORD, enumeration->name)};
    const burin_enumerant *enumerant = enumerant_named(enumeration, search.typed);
    uint64_t number = 0;
    if (!enumerant && burin_read_integer(search.typed, 32, &number)) {
        enumerant = burin_find_enumerant(enumeration, (uint32_t)number);
    } else if (!enumerant) {
        offer_enumerants(&search, enumeration);
        burin_fail_misspelling(p, &search, enumeration->name);
    }
    if (!enumerant)
        return (uint32_t)number;
    parse_parameters(p, ref, enumerant);
    return enumerant->value;
}

BURIN_NOINLINE static void parse_enumeration(burin_parser *p, burin_ref ref,
                                             const burin_enumeration *enumeration)
{
    burin_module *m = p->m;
    uint32_t index = burin_arg_count(m, ref);
    burin_append(m, ref, 0);
    uint32_t value = 0;
    uint32_t last_with_parameters = 0;
    do {
        burin_token word = p->token;
        uint32_t count = burin_arg_count(m, ref);
        uint32_t bit = parse_enumerant(p, ref, enumeration);
        value |= bit;
        if (count == burin_arg_count(m, ref))
            continue;
        if (last_with_parameters && bit <= last_with_parameters)
            burin_fail_at_token(p, word,
                                "'%.*s' must come earlier: parameters go in SPIR-V's order",
                                BURIN_QUOTE(word));
        last_with_parameters = bit;
    } while (enumeration->is_mask && burin_accept(p, '|'));
    burin_set_arg(m, ref, index, burin_literal(m, value));
}

static void parse_operand(burin_parser *p, burin_ref ref, int kind)
{
    burin_module *m = p->m;
    if (burin_failed(m))
        return;
    if (burin_is_index(kind)) {
        burin_take(p);
        burin_expect(p, '=', "'='");
    }
    if (burin_enumeration_of(kind))
        parse_enumeration(p, ref, burin_enumeration_of(kind));
    else if (kind == '#')
        burin_append(m, ref, burin_literal(m, burin_parse_number(p)));
    else if (kind == 's')
        burin_append(m, ref, burin_text_of_token(p, burin_expect(p, '"', "a string")));
    else if (kind == 't')
        burin_append(m, ref, burin_parse_type(p));
    else
        burin_parse_or_postpone(p, ref, &p->postponed);
}

/* Reads the constants that were postponed since there were `first`. */
BURIN_NOINLINE static void parse_postponed(burin_parser *p, uint32_t first, burin_ref stated)
{
    burin_token resume = p->token;
    for (uint32_t i = first; i < p->postponed.count && !burin_failed(p->m); i++) {
        burin_postponed constant = p->postponed.items[i];
        burin_seek(p, constant.token);
        burin_inferred type = burin_infer_operand(p->m, constant.user, constant.index, stated);
        burin_set_arg(p->m, constant.user, constant.index, burin_parse_value(p, type));
    }
    p->postponed.count = first;
    burin_seek(p, resume);
}

static bool at_operand(const burin_parser *p)
{
    switch (p->token.kind) {
    case BURIN_TOKEN_END:
    case '\n':
    case '[':
    case '!':
    case '{':
    case '}':
    case ')':
    case '>':
        return false;
    default:
        return true;
    }
}

/* Gives 0 to each index that the text leaves out here. */
static void skip_indices(burin_parser *p, burin_ref ref, burin_shape *shape)
{
    while (burin_is_index(*shape->rest) &&
           !burin_is_word(p->token, burin_enumeration_of((unsigned char)*shape->rest)->name)) {
        burin_append(p->m, ref, burin_literal(p->m, 0));
        burin_shape_next(shape);
    }
}

static void parse_list(burin_parser *p, burin_ref ref, burin_shape *shape)
{
    for (bool more = at_operand(p); more; more = burin_accept(p, ',')) {
        skip_indices(p, ref, shape);
        int kind = burin_shape_next(shape);
        if (!kind && burin_peek(p).kind == '=')
            burin_fail_at_token(p, p->token, "%s has no index '%.*s', or not in this order",
                                burin_op_name(p->m, ref), BURIN_QUOTE(p->token));
        if (!kind)
            burin_fail_at_token(p, p->token, "%s has too many operands", burin_op_name(p->m, ref));
        if (kind == 'v' && p->token.kind == BURIN_TOKEN_LOCAL && !p->depth)
            burin_append(p->m, ref, burin_parse_name(p));
        else
            parse_operand(p, ref, kind);
    }
    skip_indices(p, ref, shape);
}

static void parse_call(burin_parser *p, burin_ref call, burin_shape *shape)
{
    if (p->token.kind != BURIN_TOKEN_GLOBAL)
        burin_expected(p, "a function's @name");
    parse_operand(p, call, burin_shape_next(shape));
    burin_expect(p, '(', "'('");
    parse_list(p, call, shape);
    burin_expect(p, ')', "',' or ')'");
}

static void parse_wrapped_operation(burin_parser *p, burin_ref ref, burin_shape *shape)
{
    burin_token word = p->token;
    burin_op op = burin_parse_operation(p);
    if (!burin_shape_choose(shape, burin_shape_next(shape), op))
        burin_fail_at_token(p, word, "%.*s cannot be specialised", BURIN_QUOTE(word));
    burin_append(p->m, ref, burin_literal(p->m, op));
}

void burin_parse_operands(burin_parser *p, burin_ref ref, const char *shape, burin_ref stated)
{
    uint32_t first = p->postponed.count;
    burin_shape rest = {.rest = shape};
    if (*shape == 'o')
        parse_wrapped_operation(p, ref, &rest);
    if (burin_op_of(p->m, ref) == BURIN_OP_CALL)
        parse_call(p, ref, &rest);
    else
        parse_list(p, ref, &rest);
    if (!burin_shape_may_end(&rest)) {
        if (at_operand(p))
            burin_expected(p, "','");
        burin_fail_at_token(p, p->token, "%s needs more operands", burin_op_name(p->m, ref));
    }
    p->m->report->position = p->token.line;
    if (first != p->postponed.count)
        parse_postponed(p, first, stated);
}

static void parse_in_parentheses(burin_parser *p, burin_ref ref, const char *shape)
{
    burin_expect(p, '(', "'('");
    burin_parse_operands(p, ref, shape, 0);
    burin_expect(p, ')', "',' or ')'");
}

static burin_ref fail_attribute(burin_parser *p)
{
    burin_misspelling search = {.typed = burin_expect(p, BURIN_TOKEN_WORD, "an attribute")};
    for (const burin_spelling *flag = burin_flag_words; flag->word; flag++)
        burin_offer_word(&search, flag->word);
    for (burin_op op = 0; op < BURIN_OP_COUNT; op++)
        if (burin_op_is(op, BURIN_IS_DECORATION))
            burin_offer_word(&search, burin_op_table[op].name);
    offer_enumerants(&search, burin_enumeration_of(BURIN_KIND_DECORATION));
    burin_fail_misspelling(p, &search, "attribute");
    return BURIN_POISON;
}

/* Returns `decorations` with one more. */
static burin_ref parse_decoration(burin_parser *p, burin_ref decorations, uint32_t member)
{
    burin_module *m = p->m;
    burin_token word = p->token;
    if (word.kind != BURIN_TOKEN_WORD)
        return fail_attribute(p);
    /* SPIR-V's decorations start with capitals, and operations do not. */
    burin_op op = *word.text > 'Z' ? burin_op_named(word.text, word.length) : BURIN_OP_NONE;
    if (burin_op_is(op, BURIN_IS_DECORATION) && member == BURIN_NO_MEMBER) {
        burin_take(p);
        burin_ref decoration_node = burin_start_decoration(m, op, decorations);
        parse_in_parentheses(p, decoration_node, burin_op_table[op].shape + 1);
        return burin_finish_decoration(m, decoration_node);
    }
    const burin_enumerant *decoration =
        enumerant_named(burin_enumeration_of(BURIN_KIND_DECORATION), word);
    if (!decoration)
        return member == BURIN_NO_MEMBER || !burin_op_is(op, BURIN_IS_DECORATION)
                   ? fail_attribute(p)
                   : burin_expected(p, "a decoration");
    burin_ref decoration_node = burin_start_decoration(
        m, burin_implied_decoration_op(decoration, member != BURIN_NO_MEMBER), decorations);
    if (member != BURIN_NO_MEMBER)
        burin_append(m, decoration_node, burin_literal(m, member));
    uint32_t first = p->postponed.count;
    burin_advance(p);
    burin_append(m, decoration_node, burin_literal(m, decoration->value));
    parse_parameters(p, decoration_node, decoration);
    parse_postponed(p, first, 0);
    return burin_finish_decoration(m, decoration_node);
}

static bool accept_flag(burin_parser *p, burin_ref ref, uint32_t member)
{
    for (const burin_spelling *flag = burin_flag_words; flag->word; flag++) {
        if (!burin_is_word(p->token, flag->word))
            continue;
        if (member != BURIN_NO_MEMBER)
            burin_expected(p, "a decoration");
        burin_take(p);
        burin_set_flag(p->m, ref, flag->meaning);
        return true;
    }
    return false;
}

/* A function's two operands are written as attributes, since they mostly have their default
 * values. */
static bool accept_function_operand(burin_parser *p, burin_ref func)
{
    bool is_control = burin_accept_word(p, "function_control");
    if (!is_control && !burin_accept_word(p, "signature"))
        return false;
    burin_ref holder = burin_create(p->m, BURIN_OP_NONE, 0);
    parse_in_parentheses(p, holder, is_control ? BURIN_SHAPE_FUNCTION_CONTROL : "t");
    burin_set_arg(p->m, func, !is_control, burin_arg(p->m, holder, 0));
    return true;
}

void burin_parse_attributes(burin_parser *p, burin_ref ref, uint32_t member)
{
    burin_module *m = p->m;
    if (!burin_accept(p, '['))
        return;
    p->depth++;
    do {
        if (accept_flag(p, ref, member) ||
            (burin_op_of(m, ref) == BURIN_OP_FUNC && accept_function_operand(p, ref)))
            continue;
        burin_ref decorations = parse_decoration(p, burin_at(m, ref)->decorations, member);
        burin_at(m, ref)->decorations = decorations;
    } while (burin_accept(p, ','));
    p->depth--;
    burin_expect(p, ']', "',' or ']'");
}

void burin_parse_location(burin_parser *p, burin_ref ref)
{
    static const burin_op parts[] = {BURIN_OP_LINE, BURIN_OP_DEBUG_LINE, BURIN_OP_DEBUG_SCOPE};
    burin_module *m = p->m;
    burin_ref location = burin_create(m, BURIN_OP_LOCATION, 0);
    p->depth++;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const burin_op_row *row = &burin_op_table[parts[i]];
        burin_ref part = 0;
        if (p->token.kind == '!' && burin_is_word(burin_peek(p), row->name)) {
            burin_take(p);
            burin_take(p);
            part = burin_create(m, parts[i], 0);
            parse_in_parentheses(p, part, row->shape);
            part = burin_intern(m, part);
        }
        burin_append(m, location, part);
    }
    p->depth--;
    if (burin_accept(p, '!'))
        burin_expected(p, "line, debug_line or debug_scope, in that order");
    location = burin_intern(m, location);
    burin_at(m, ref)->location = location;
}
