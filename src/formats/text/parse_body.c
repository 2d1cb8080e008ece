/* Parses function bodies. Open constructs are on an explicit stack, so nesting needs no
 * recursion. */
#include "formats/text/parser.h"
#include "ir/builder.h"
#include "ir/validate.h"

#include <string.h>

typedef struct construct {
    burin_ref opener, end;
    burin_ref part;      /* The marker that started the latest region. */
    burin_ref before;    /* The marker that will close that region; 0 between cases. */
    burin_ref next_case; /* Made early, for a fallthrough. */
    bool has_default;
    uint32_t outer_scope, region_scope;
    uint32_t nesting;      /* As SPIR-V counts it: a block need not become a construct. */
    uint32_t first_result; /* In the parser's params. */
} construct;

typedef struct body {
    burin_parser *p;
    burin_module *m;
    burin_ref func;
    BURIN_VECTOR(construct) open;
    /* The values of jumps wait for the end of the function, when every label has its params. */
    burin_postponed_list jump_values;
} body;

static burin_ref parse_named_param(burin_parser *p, bool needs_type)
{
    burin_token name = burin_expect(p, BURIN_TOKEN_LOCAL, "a %name");
    burin_ref type = 0;
    if (burin_accept(p, ':'))
        type = burin_parse_type(p);
    else if (needs_type)
        burin_expected(p, "':' and a type");
    burin_ref param = burin_create(p->m, BURIN_OP_PARAM, type);
    burin_parse_trailer(p, param);
    burin_set_line(p, param, name.line);
    (void)burin_push(p->m->scratch, p->params, (burin_named_param){name, param});
    return param;
}

burin_ref burin_parse_param(burin_parser *p)
{
    return parse_named_param(p, true);
}

/* Brings the params from `first` on into scope. */
static void define_params(burin_parser *p, uint32_t first)
{
    for (uint32_t i = first; i < p->params.count; i++)
        burin_define_name(p, p->params.items[i].name, p->params.items[i].param);
    p->params.count = first;
}

static void place_params(body *b, burin_ref label, uint32_t first)
{
    burin_ref before = burin_next(b->m, label);
    for (uint32_t i = first; i < b->p->params.count; i++)
        burin_insert_before(b->m, b->p->params.items[i].param, before);
}

/* The params of a loop, case or continue part, its trailer, and the brace. */
static void parse_label(body *b, burin_ref label)
{
    burin_parser *p = b->p;
    uint32_t first = p->params.count;
    if (burin_accept(p, '(') && !burin_accept(p, ')')) {
        do {
            burin_ref type = burin_type_of(b->m, burin_parse_param(p));
            if (!burin_is_edge(b->m, label))
                continue;
            burin_expect(p, '=', "'=' and a first value");
            burin_append(b->m, label, burin_parse_value(p, burin_exactly(type)));
        } while (burin_accept(p, ','));
        burin_expect(p, ')', "',' or ')'");
    }
    place_params(b, label, first);
    define_params(p, first);
    burin_parse_trailer(p, label);
    burin_expect(p, '{', "'{'");
}

static void open_construct(body *b, burin_op op, uint32_t first_result)
{
    burin_parser *p = b->p;
    burin_module *m = b->m;
    size_t line = p->token.line;
    for (uint32_t i = first_result; i < p->params.count; i++)
        if (!burin_type_of(m, p->params.items[i].param))
            burin_fail_at_token(p, p->token, "%.*s needs a type, being the result of a construct",
                                BURIN_QUOTE(p->params.items[i].name));
    burin_builder builder = burin_builder_before(m, burin_top(b->open).before);
    burin_ref opener = burin_empty_construct(&builder, op, 0);
    if (burin_failed(m))
        return;
    construct c = {.opener = opener,
                   .end = burin_end_of(m, opener),
                   .part = opener,
                   .before = op == BURIN_OP_SWITCH ? 0 : burin_peer(m, opener),
                   .outer_scope = p->scope.count,
                   .nesting = burin_top(b->open).nesting + (op != BURIN_OP_BLOCK),
                   .first_result = first_result};
    if (c.nesting > BURIN_MAX_NESTING + 1)
        burin_fail_at_token(p, p->token, "control flow is nested more than %d deep",
                            BURIN_MAX_NESTING);
    place_params(b, c.end, first_result);
    if (p->token.kind == BURIN_TOKEN_LABEL)
        burin_define_symbol(p, burin_take(p), b->open.count);
    if (op == BURIN_OP_LOOP) {
        parse_label(b, opener);
    } else {
        burin_parse_operands(p, opener, burin_op_table[op].shape, 0);
        burin_parse_trailer(p, opener);
        burin_expect(p, '{', "'{'");
    }
    c.region_scope = p->scope.count;
    burin_set_line(p, opener, line);
    (void)burin_push(m->scratch, b->open, c);
}

static burin_ref add_jump(body *b, burin_op op, burin_ref label, burin_ref before)
{
    burin_ref jump = burin_create(b->m, op, 0);
    burin_append(b->m, jump, label);
    burin_insert_before(b->m, jump, before);
    return jump;
}

static bool is_terminated(const burin_module *m, burin_ref before)
{
    return burin_is(m, burin_prev(m, before), BURIN_IS_TERMINATOR);
}

/* Adds the jump that was left out of the region that `before` closes. */
static void terminate(body *b, burin_ref before, burin_ref label, burin_token brace)
{
    if (burin_failed(b->m) || is_terminated(b->m, before))
        return;
    if (burin_has_params(b->m, label))
        burin_fail_at_token(b->p, brace, "this region must end with a jump that gives values");
    burin_set_line(b->p, add_jump(b, BURIN_OP_JUMP, label, before), brace.line);
}

static burin_ref take_next_case(body *b, construct *c)
{
    burin_ref next = c->next_case ? c->next_case : burin_create(b->m, BURIN_OP_CASE, 0);
    c->next_case = 0;
    return next;
}

static burin_ref add_case(body *b, construct *c, burin_ref values, bool is_default)
{
    burin_module *m = b->m;
    burin_ref label = take_next_case(b, c);
    burin_append(m, label, burin_intern(m, values));
    burin_set_flag(m, label, is_default ? BURIN_DEFAULT : 0);
    burin_insert_before(m, label, c->end);
    burin_at(m, c->part)->peer = label;
    burin_at(m, label)->peer = c->end;
    c->part = label;
    c->has_default |= is_default;
    return label;
}

static void open_case(body *b, construct *c)
{
    burin_parser *p = b->p;
    burin_module *m = b->m;
    size_t line = p->token.line;
    burin_ref selector = burin_arg(m, c->opener, 0);
    burin_ref type = burin_is(m, selector, BURIN_HAS_TYPE) ? burin_type_of(m, selector) : 0;
    burin_ref values = burin_create(m, BURIN_OP_CASE_VALUES, 0);
    bool is_default = burin_accept_word(p, "default");
    if (!is_default && !burin_accept_word(p, "case"))
        burin_expected(p, "case, default or '}'");
    for (bool more = !is_default; more; more = burin_accept(p, ',')) {
        if (burin_accept_word(p, "default"))
            is_default = true;
        else if (p->token.kind == BURIN_TOKEN_LOCAL)
            burin_expected(p, "a constant");
        else
            burin_append(m, values, burin_parse_value(p, burin_exactly(type)));
    }
    burin_ref label = add_case(b, c, values, is_default);
    parse_label(b, label);
    burin_set_line(p, label, line);
    c->before = c->end;
}

static void add_missing_default(body *b, construct *c, burin_token brace)
{
    if (c->next_case)
        burin_fail_at_token(b->p, brace, "the last case has no case to fall through to");
    if (c->has_default)
        return;
    if (burin_has_params(b->m, c->end))
        burin_fail_at_token(b->p, brace, "a switch with results needs a default");
    add_case(b, c, burin_create(b->m, BURIN_OP_CASE_VALUES, 0), true);
    terminate(b, c->end, c->end, brace);
}

/* Adds a continue part that passes its params straight to the next iteration. */
static void add_missing_continue(body *b, const construct *c)
{
    burin_module *m = b->m;
    burin_ref jump = add_jump(b, BURIN_OP_JUMP, c->opener, c->end);
    burin_for_params(param, m, c->opener) {
        burin_ref copy = burin_create(m, BURIN_OP_PARAM, burin_type_of(m, param));
        burin_insert_before(m, copy, jump);
        burin_append(m, jump, copy);
    }
}

/* After the first region of an `if` or a loop. Does the second follow? */
static bool open_second_region(body *b, construct *c, burin_token brace)
{
    burin_parser *p = b->p;
    burin_ref marker = c->before;
    bool is_loop = burin_op_of(b->m, c->opener) == BURIN_OP_LOOP;
    bool is_written = burin_accept_word(p, burin_op_name(b->m, marker));
    if (is_written && is_loop) {
        parse_label(b, marker);
    } else if (is_written) {
        burin_parse_trailer(p, marker);
        burin_expect(p, '{', "'{'");
    } else if (is_loop) {
        add_missing_continue(b, c);
    } else if (burin_has_params(b->m, c->end)) {
        burin_fail_at_token(p, brace, "an if with results needs '} else {'");
    }
    terminate(b, marker, is_loop ? marker : c->end, brace);
    burin_set_line(p, marker, brace.line);
    c->part = marker;
    c->before = c->end;
    return is_written;
}

static void add_missing_return(body *b, burin_ref end, burin_token brace)
{
    if (is_terminated(b->m, end))
        return;
    if (burin_op_of(b->m, burin_type_of(b->m, b->func)) != BURIN_OP_TYPE_VOID)
        burin_fail_at_token(b->p, brace, "this function must end with return or unreachable");
    burin_insert_before(b->m, burin_create(b->m, BURIN_OP_RETURN, 0), end);
}

static void close_region(body *b)
{
    burin_parser *p = b->p;
    construct *c = &burin_top(b->open);
    burin_op op = burin_op_of(b->m, c->opener);
    burin_token brace = burin_expect(p, '}', "'}'");
    burin_leave_scope(p, c->region_scope);
    if (op == BURIN_OP_SWITCH && c->before) {
        terminate(b, c->end, c->end, brace);
        c->before = 0;
        return;
    }
    if (op == BURIN_OP_SWITCH)
        add_missing_default(b, c, brace);
    else if (op == BURIN_OP_BODY)
        add_missing_return(b, c->end, brace);
    else if (c->before != c->end && open_second_region(b, c, brace))
        return;
    terminate(b, c->end, op == BURIN_OP_LOOP ? c->opener : c->end, brace);
    burin_parse_trailer(p, c->end);
    burin_end_statement(p);
    burin_set_line(p, c->end, brace.line);
    burin_leave_scope(p, c->outer_scope);
    define_params(p, c->first_result);
    b->open.count--;
}

/* Reads a label, and returns the marker of its construct that has this operation. */
static burin_ref parse_target(body *b, burin_token word, burin_op op)
{
    burin_token label = b->p->token;
    if (label.kind != BURIN_TOKEN_LABEL)
        return burin_expected(b->p, "a ^label");
    uint32_t depth = burin_parse_name(b->p);
    if (burin_failed(b->m))
        return BURIN_POISON;
    construct *c = &b->open.items[depth];
    if (op == BURIN_OP_END)
        return c->end;
    burin_op needed = op == BURIN_OP_CASE ? BURIN_OP_SWITCH : BURIN_OP_LOOP;
    if (burin_op_of(b->m, c->opener) != needed)
        burin_fail_at_token(b->p, label, "%.*s needs a %s, which %.*s is not", BURIN_QUOTE(word),
                            burin_op_table[needed].name, BURIN_QUOTE(label));
    if (op != BURIN_OP_CASE)
        return op == BURIN_OP_LOOP ? c->opener : burin_peer(b->m, c->opener);
    c->next_case = take_next_case(b, c);
    return c->next_case;
}

static void parse_jump_values(body *b, burin_ref jump)
{
    do
        burin_parse_or_postpone(b->p, jump, &b->jump_values);
    while (burin_accept(b->p, ','));
}

static burin_ref parse_yield(body *b, burin_token word)
{
    const construct *c = &burin_top(b->open);
    burin_op op = burin_op_of(b->m, c->opener);
    if (op == BURIN_OP_LOOP || op == BURIN_OP_BODY)
        burin_fail_at_token(b->p, word, "yield belongs directly in an if, a case or a block");
    burin_ref jump = add_jump(b, BURIN_OP_JUMP, c->end, c->before);
    int next = b->p->token.kind;
    if (next != '\n' && next != '}' && next != '[' && next != '!')
        parse_jump_values(b, jump);
    return jump;
}

static burin_ref parse_jump(body *b, burin_token word, burin_op label_op, burin_token suffix)
{
    burin_parser *p = b->p;
    burin_op op = suffix.length ? BURIN_OP_JUMP_IF : BURIN_OP_JUMP;
    burin_ref jump = add_jump(b, op, 0, burin_top(b->open).before);
    if (op == BURIN_OP_JUMP_IF) {
        burin_set_flag(b->m, jump, burin_is_word(suffix, "_unless") ? BURIN_NEGATED : 0);
        burin_append(b->m, jump, burin_parse_value(p, burin_exactly(0)));
        burin_expect(p, ',', "',' and a ^label");
    }
    burin_set_arg(b->m, jump, 0, parse_target(b, word, label_op));
    if (burin_accept(p, '(') && !burin_accept(p, ')')) {
        parse_jump_values(b, jump);
        burin_expect(p, ')', "',' or ')'");
    }
    return jump;
}

/* 0 unless the word that comes next is a jump. */
static burin_ref accept_jump(body *b)
{
    burin_token word = b->p->token;
    if (burin_accept_word(b->p, "yield"))
        return parse_yield(b, word);
    for (const burin_spelling *row = burin_jump_words; row->word; row++) {
        if (*word.text != *row->word)
            continue;
        size_t length = strlen(row->word);
        if (word.length < length || memcmp(word.text, row->word, length) != 0)
            continue;
        burin_token suffix = {word.text + length, word.length - length, word.line, word.kind};
        if (!suffix.length || burin_is_word(suffix, "_if") || burin_is_word(suffix, "_unless"))
            return parse_jump(b, burin_take(b->p), (burin_op)row->meaning, suffix);
    }
    return 0;
}

static void check_placement(burin_parser *p, burin_token word, burin_op op, uint32_t results)
{
    const burin_op_row *row = &burin_op_table[op];
    const uint32_t no_instruction = BURIN_IS_TYPE | BURIN_IS_DECLARATION | BURIN_IS_ANNOTATION |
                                    BURIN_IS_MARKER | BURIN_IS_JUMP;
    if (burin_is_constant_op(op))
        burin_fail_at_token(p, word,
                            "write a constant in place, or define it outside the function");
    else if (op == BURIN_OP_ELSE)
        burin_fail_at_token(p, word, "else must follow the '}' of an if, on the same line");
    else if ((row->properties & no_instruction) || op == BURIN_OP_PARAM)
        burin_fail_at_token(p, word, "%s cannot stand here", row->name);
    else if (results > (row->properties & BURIN_HAS_RESULT ? 1 : 0))
        burin_fail_at_token(p, word, "%s has %s result", row->name,
                            row->properties & BURIN_HAS_RESULT ? "only one" : "no");
}

static void infer_type(body *b, burin_ref ref, burin_token word)
{
    burin_module *m = b->m;
    if (burin_failed(m) || burin_type_of(m, ref) || !burin_is(m, ref, BURIN_HAS_TYPE))
        return;
    burin_ref type = burin_make_inferred(m, burin_infer_result(m, ref));
    if (!type)
        burin_fail_at_token(b->p, word,
                            "the type of this %.*s does not follow from its operands; check them, "
                            "or write '%%name: type = %.*s'",
                            BURIN_QUOTE(word), BURIN_QUOTE(word));
    burin_at(m, ref)->type = type;
}

/* `ref` is new, or the stand-in param of the result that was written. */
static void parse_instruction(body *b, burin_ref ref, burin_op op, burin_token word)
{
    burin_parser *p = b->p;
    burin_module *m = b->m;
    burin_morph(m, ref, op);
    if (op == BURIN_OP_RETURN && burin_at_untyped_constant(p))
        burin_append(m, ref, burin_parse_value(p, burin_exactly(burin_type_of(m, b->func))));
    else
        burin_parse_operands(p, ref, burin_op_table[op].shape, burin_type_of(m, ref));
    infer_type(b, ref, word);
    burin_insert_before(m, ref, burin_top(b->open).before);
}

static void parse_statement(body *b)
{
    burin_parser *p = b->p;
    burin_token start = p->token;
    if (is_terminated(b->m, burin_top(b->open).before))
        burin_fail_at_token(p, start, "nothing can follow the jump or return that ends a region");
    uint32_t first = p->params.count;
    burin_ref ref = start.kind == BURIN_TOKEN_WORD ? accept_jump(b) : 0;
    if (!ref) {
        if (start.kind == BURIN_TOKEN_LOCAL) {
            do
                ref = parse_named_param(p, false);
            while (burin_accept(p, ','));
            burin_expect(p, '=', "'='");
        }
        burin_token word = p->token;
        burin_op op = burin_parse_operation(p);
        if (burin_opens_construct(op) && op != BURIN_OP_BODY) {
            open_construct(b, op, first);
            return;
        }
        check_placement(p, word, op, p->params.count - first);
        ref = ref ? ref : burin_create(b->m, op, 0);
        parse_instruction(b, ref, op, word);
    }
    burin_parse_trailer(p, ref);
    burin_end_statement(p);
    define_params(p, first);
    burin_set_line(p, ref, start.line);
}

static void parse_postponed_jump_values(body *b)
{
    burin_module *m = b->m;
    burin_ref jump = 0;
    burin_ref param = 0;
    uint32_t index = 0;
    for (uint32_t i = 0; i < b->jump_values.count && !burin_failed(m); i++) {
        burin_postponed value = b->jump_values.items[i];
        if (value.user != jump) {
            jump = value.user;
            param = burin_next(m, burin_target_of(m, jump));
            index = burin_first_value(m, jump);
        }
        for (; index < value.index && burin_op_of(m, param) == BURIN_OP_PARAM; index++)
            param = burin_next(m, param);
        if (burin_op_of(m, param) != BURIN_OP_PARAM) {
            burin_fail_at_token(b->p, value.token,
                                "the jump gives more values than its label takes");
            return;
        }
        burin_seek(b->p, value.token);
        burin_ref constant = burin_parse_value(b->p, burin_exactly(burin_type_of(m, param)));
        burin_set_arg(m, jump, index, constant);
        burin_set_line(b->p, jump, value.token.line);
    }
}

void burin_parse_body(burin_parser *p, burin_ref func)
{
    burin_module *m = p->m;
    body b = {.p = p, .m = m, .func = func};
    burin_ref opener = burin_body(m, func);
    burin_ref end = burin_peer(m, opener);
    construct whole = {.opener = opener,
                       .end = end,
                       .part = opener,
                       .before = end,
                       .outer_scope = p->scope.count,
                       .region_scope = p->scope.count,
                       .first_result = p->params.count};
    if (!burin_push(m->scratch, b.open, whole))
        return;
    burin_expect(p, '{', "'{'");
    burin_parse_trailer(p, opener);
    while (b.open.count && !burin_failed(m)) {
        if (!burin_start_statement(p))
            close_region(&b);
        else if (burin_top(b.open).before)
            parse_statement(&b);
        else
            open_case(&b, &burin_top(b.open));
    }
    parse_postponed_jump_values(&b);
}
