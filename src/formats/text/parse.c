/* Parses the top level of the text form. Types and constants are read in order. All else may use
 * names that are defined further down, so it is read in later sweeps: first what gives each name
 * its type, then operands, then bodies. */
#include "formats/text/parser.h"
#include "formats/text/text.h"
#include "ir/admit.h"
#include "ir/validate.h"

enum { DEFAULT_VERSION = 0x00010300, LATEST_MINOR_VERSION = 6 };

typedef struct statement {
    enum { CONSTANT, POINTEE, DECLARATION, FUNCTION } kind;
    burin_token rest; /* Where the next sweep carries on. */
    burin_ref ref;
    uint32_t first_param; /* In the parser's params. */
} statement;

typedef struct top_level {
    burin_parser p;
    BURIN_VECTOR(statement) statements;
} top_level;

static void parse_format_version(burin_parser *p)
{
    burin_token number = p->token;
    uint32_t version = burin_parse_number(p);
    p->m->report->position = number.line;
    if (version > BURIN_TEXT_FORMAT)
        (void)burin_fail_unsupported(
            p->m,
            "this text is in format %lu, and this burin reads up to format %d; "
            "use a newer burin",
            (unsigned long)version, BURIN_TEXT_FORMAT);
    else if (!version)
        burin_fail_at_token(p, number, "there is no format 0");
    burin_end_statement(p);
}

static void parse_spirv_version(burin_parser *p)
{
    burin_token word = p->token;
    if (word.kind != BURIN_TOKEN_WORD || word.length != 3 || word.text[0] != '1' ||
        word.text[1] != '.' || burin_digit_value(word.text[2]) > LATEST_MINOR_VERSION) {
        burin_expected(p, "a version from 1.0 to 1.6");
        return;
    }
    p->m->version = UINT32_C(1) << 16 | burin_digit_value(word.text[2]) << 8;
    burin_take(p);
}

static void parse_member(burin_parser *p, burin_ref type)
{
    burin_module *m = p->m;
    uint32_t index = burin_arg_count(m, type);
    bool may_be_name = p->token.kind == BURIN_TOKEN_WORD || p->token.kind == BURIN_TOKEN_STRING;
    if (may_be_name && burin_peek(p).kind == ':') {
        burin_ref decoration_node =
            burin_start_decoration(m, BURIN_OP_MEMBER_NAME, burin_at(m, type)->decorations);
        burin_append(m, decoration_node, burin_literal(m, index));
        burin_append(m, decoration_node, burin_text_of_token(p, burin_take(p)));
        decoration_node = burin_finish_decoration(m, decoration_node);
        burin_at(m, type)->decorations = decoration_node;
        burin_take(p);
    }
    burin_append(m, type, burin_parse_type(p));
    burin_parse_attributes(p, type, index);
    if (!burin_accept(p, ','))
        burin_end_statement(p);
}

static burin_ref parse_struct(burin_parser *p)
{
    burin_ref type = burin_create(p->m, BURIN_OP_TYPE_STRUCT, 0);
    burin_parse_attributes(p, type, BURIN_NO_MEMBER);
    burin_expect(p, '{', "'{'");
    while (burin_start_statement(p))
        parse_member(p, type);
    burin_expect(p, '}', "'}'");
    return type;
}

/* All but the pointee, which may be defined later. */
static burin_ref parse_recursive_pointer(top_level *top)
{
    burin_parser *p = &top->p;
    burin_ref type = burin_create(p->m, BURIN_OP_TYPE_POINTER, 0);
    burin_set_flag(p->m, type, BURIN_RECURSIVE);
    if (!burin_accept_word(p, "ptr") || p->token.kind != '<')
        return burin_expected(p, "ptr<...>");
    burin_token opener = burin_take(p);
    burin_token storage = burin_take(p);
    burin_expect(p, ',', "',' and a type");
    (void)burin_push(p->m->scratch, top->statements, (statement){POINTEE, p->token, type, 0});
    if (!burin_is_word(storage, "PhysicalStorageBuffer"))
        burin_fail_at_token(p, storage, "a recursive pointer points into PhysicalStorageBuffer");
    burin_append(p->m, type, burin_literal(p->m, BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER));
    burin_seek(p, opener);
    burin_skip_group(p, '>');
    burin_parse_attributes(p, type, BURIN_NO_MEMBER);
    return burin_finish_type(p->m, type);
}

static burin_ref parse_type_definition(top_level *top)
{
    burin_parser *p = &top->p;
    burin_token start = p->token;
    if (burin_accept_word(p, "recursive"))
        return parse_recursive_pointer(top);
    if (start.kind != BURIN_TOKEN_WORD)
        return burin_expected(p, "a type that is spelt out");
    bool is_struct = burin_accept_word(p, "struct");
    burin_ref type = is_struct ? parse_struct(p) : burin_parse_type(p);
    if (!is_struct && p->token.kind != '[')
        return type;
    if (!is_struct) {
        type = burin_duplicate(p->m, type);
        burin_at(p->m, type)->name = 0;
    }
    burin_parse_attributes(p, type, BURIN_NO_MEMBER);
    return burin_accept_type(p, type, start);
}

/* Reads `@name: type =`, if it is there, and the operation. */
static burin_ref parse_head(burin_parser *p)
{
    burin_module *m = p->m;
    burin_token start = p->token;
    bool is_named = burin_accept(p, BURIN_TOKEN_GLOBAL);
    burin_ref type = is_named && burin_accept(p, ':') ? burin_parse_type(p) : 0;
    if (is_named)
        burin_expect(p, '=', "'='");
    burin_op op = burin_parse_operation(p);
    const burin_op_row *row = &burin_op_table[op];
    bool may_be_void = burin_is_extended_op(op);
    bool is_variable = op == BURIN_OP_VAR || op == BURIN_OP_UNTYPED_VARIABLE_KHR;
    if (may_be_void && !type)
        type = burin_void_type(m);

    if (op == BURIN_OP_FUNC)
        burin_fail_at_token(p, start, "a function is written 'func @name(...) { ... }'");
    else if (!(row->properties & BURIN_IS_DECLARATION) && !burin_is_constant_op(op) &&
             !may_be_void && !is_variable)
        burin_fail_at_token(p, start, "%s cannot stand outside a function", row->name);
    else if (is_named && !(row->properties & BURIN_HAS_RESULT))
        burin_fail_at_token(p, start, "%s has no result", row->name);
    else if (!type && (row->properties & BURIN_HAS_TYPE))
        burin_fail_at_token(p, start, "write the type, as in '@name: type = %s'", row->name);
    else if (type && !(row->properties & BURIN_HAS_TYPE))
        burin_fail_at_token(p, start, "%s has no type", row->name);
    return burin_create(m, op, type);
}

static void parse_tail(burin_parser *p, burin_ref ref)
{
    burin_module *m = p->m;
    burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_CONST || op == BURIN_OP_SPEC_CONST) {
        uint64_t bits = burin_parse_scalar(p, burin_type_of(m, ref));
        burin_at(m, ref)->bits.low = (uint32_t)bits;
        burin_at(m, ref)->bits.high = (uint32_t)(bits >> 32);
    } else {
        burin_parse_operands(p, ref, burin_op_table[op].shape, burin_type_of(m, ref));
    }
    burin_parse_trailer(p, ref);
    burin_end_statement(p);
}

static void define_constant(top_level *top)
{
    burin_parser *p = &top->p;
    burin_module *m = p->m;
    burin_token name = p->token;
    burin_ref ref = parse_head(p);
    parse_tail(p, ref);
    m->report->position = name.line;
    if (burin_failed(m) || !burin_check_shape(m, ref) || !burin_check_types(m, ref))
        return;
    if (burin_op_of(m, ref) == BURIN_OP_CONST_NULL && !burin_at(m, ref)->decorations)
        ref = burin_const_null(m, burin_type_of(m, ref));
    else
        ref = burin_finish_global(m, ref);
    burin_define_name(p, name, ref);
    burin_set_line(p, ref, name.line);
    if (burin_has_flag(m, ref, BURIN_DECLARED))
        (void)burin_push(m->scratch, top->statements, (statement){CONSTANT, name, ref, 0});
}

static bool at_line_end(const burin_parser *p)
{
    return p->token.kind == '\n' || p->token.kind == BURIN_TOKEN_END;
}

/* Reads on to the operation of a statement, and returns it. */
static burin_op skip_to_operation(burin_parser *p)
{
    const burin_token start = p->token;
    if (start.kind == BURIN_TOKEN_LOCAL)
        burin_fail_at_token(p, start, "%.*s is outside a function, where names start with '@'",
                            BURIN_QUOTE(start));
    if (start.kind != BURIN_TOKEN_GLOBAL)
        return burin_parse_operation(p);
    while (p->token.kind != '=' && p->token.kind != '{' && !at_line_end(p))
        burin_advance(p);
    return burin_accept(p, '=') && p->token.kind == BURIN_TOKEN_WORD
               ? burin_op_named(p->token.text, p->token.length)
               : BURIN_OP_NONE;
}

static void define_or_set_aside(top_level *top)
{
    burin_parser *p = &top->p;
    const burin_token start = p->token;
    const burin_op op = skip_to_operation(p);
    if (start.kind == BURIN_TOKEN_GLOBAL && burin_is_constant_op(op)) {
        burin_seek(p, start);
        define_constant(top);
        return;
    }
    statement later = {burin_is_word(start, "func") ? FUNCTION : DECLARATION, start, 0, 0};
    (void)burin_push(p->m->scratch, top->statements, later);
    while (!at_line_end(p) && !burin_failed(p->m)) {
        if (p->token.kind == '{')
            burin_skip_group(p, '}');
        else
            burin_advance(p);
    }
}

static void read_in_order(top_level *top)
{
    burin_parser *p = &top->p;
    p->in_order = true;
    if (burin_start_statement(p) && burin_accept_word(p, "burin"))
        parse_format_version(p);
    while (burin_start_statement(p)) {
        burin_token name = p->token;
        if (burin_accept_word(p, "spirv")) {
            parse_spirv_version(p);
        } else if (burin_accept_word(p, "generator")) {
            p->m->generator = burin_parse_number(p);
        } else if (burin_accept(p, BURIN_TOKEN_TYPE)) {
            burin_expect(p, '=', "'='");
            burin_ref type = parse_type_definition(top);
            burin_define_name(p, name, type);
            burin_set_line(p, type, name.line);
        } else {
            define_or_set_aside(top);
        }
        burin_end_statement(p);
    }
    if (p->token.kind == '}')
        burin_fail_at_token(p, p->token, "'}' has no matching '{'");
    p->in_order = false;
}

static void read_head(burin_parser *p, statement *s)
{
    burin_token start = p->token;
    if (s->kind == POINTEE) {
        burin_append(p->m, s->ref, burin_parse_type(p));
        burin_expect(p, '>', "'>'");
    } else if (s->kind == DECLARATION) {
        s->ref = parse_head(p);
        burin_set_flag(p->m, s->ref, BURIN_GLOBAL);
        if (start.kind == BURIN_TOKEN_GLOBAL)
            burin_define_name(p, start, s->ref);
    }
}

static void read_function_head(burin_parser *p, statement *s)
{
    burin_module *m = p->m;
    if (s->kind != FUNCTION)
        return;
    burin_take(p);
    burin_token name = burin_expect(p, BURIN_TOKEN_GLOBAL, "the function's @name");
    burin_ref signature = burin_create(m, BURIN_OP_TYPE_FUNCTION, 0);
    burin_append(m, signature, 0);
    s->first_param = p->params.count;
    burin_expect(p, '(', "'('");
    for (bool more = p->token.kind != ')'; more; more = burin_accept(p, ','))
        burin_append(m, signature, burin_type_of(m, burin_parse_param(p)));
    burin_expect(p, ')', "',' or ')'");
    burin_set_arg(m, signature, 0,
                  burin_accept(p, BURIN_TOKEN_ARROW) ? burin_parse_type(p) : burin_void_type(m));
    s->ref = burin_create_function(m, burin_accept_type(p, signature, name), 0);
    if (burin_failed(m))
        return;
    burin_define_name(p, name, s->ref);
    for (uint32_t i = s->first_param; i < p->params.count; i++)
        burin_insert_before(m, p->params.items[i].param, burin_peer(m, burin_body(m, s->ref)));
}

static void read_operands(burin_parser *p, statement *s)
{
    if (s->kind == DECLARATION)
        parse_tail(p, s->ref);
    else if (s->kind == FUNCTION)
        burin_parse_trailer(p, s->ref);
}

static void read_body(burin_parser *p, statement *s)
{
    if (s->kind != FUNCTION)
        return;
    uint32_t scope = p->scope.count;
    uint32_t index = s->first_param;
    burin_for_params(param, p->m, burin_body(p->m, s->ref))
        burin_define_name(p, p->params.items[index++].name, param);
    burin_parse_body(p, s->ref);
    burin_leave_scope(p, scope);
}

static void sweep(top_level *top, void (*read)(burin_parser *, statement *))
{
    burin_parser *p = &top->p;
    for (uint32_t i = 0; i < top->statements.count && !burin_failed(p->m); i++) {
        statement *s = &top->statements.items[i];
        size_t line = s->rest.line;
        burin_seek(p, s->rest);
        read(p, s);
        burin_set_line(p, 0, line);
        s->rest = p->token;
    }
}

static void declare_in_order(top_level *top)
{
    burin_module *m = top->p.m;
    for (uint32_t i = 0; i < top->statements.count && !burin_failed(m); i++) {
        const statement *s = &top->statements.items[i];
        if (s->kind == CONSTANT)
            burin_undeclare(m, s->ref);
        if (s->kind != POINTEE)
            burin_declare(m, s->ref, BURIN_DECLARATIONS);
    }
}

/* The validator knows no line numbers, so its message is reported again with the line of the node
 * at fault. */
static void validate(burin_parser *p)
{
    burin_report *report = p->m->report;
    burin_ref culprit = 0;
    report->unit = NULL;
    if (burin_failed(p->m) || burin_validate(p->m, &culprit))
        return;
    burin_report fault = *report;
    burin_report_clear(report);
    report->unit = "line";
    report->position = culprit && culprit < p->lines.count ? p->lines.items[culprit] : 1;
    burin_report_failure(report, fault.status, "%s", fault.message);
}

/* The lexer needs one. After a failure the text is empty. */
static const char *with_final_newline(burin_module *m, const char *text, size_t *length)
{
    if (*length && text[*length - 1] == '\n')
        return text;
    char *copy = *length ? burin_arena_allocate(m->scratch, *length + 1, 1) : NULL;
    if (!copy) {
        *length = 0;
        return "";
    }
    memcpy(copy, text, *length);
    copy[(*length)++] = '\n';
    return copy;
}

bool burin_parse_text(burin_module *m, const char *text, size_t length)
{
    enum { BYTES_PER_NODE = 24, MAX_EXPECTED = 1 << 20 };
    size_t expected = length / BYTES_PER_NODE;
    if (!burin_check_size(m, length) ||
        !burin_module_reset(m, expected < MAX_EXPECTED ? (uint32_t)expected : MAX_EXPECTED))
        return false;
    m->version = DEFAULT_VERSION;
    m->report->unit = "line";
    burin_arena_mark mark = m->scratch->top;
    text = with_final_newline(m, text, &length);
    top_level top = {.p = {.m = m, .end = text + length}};
    burin_seek(&top.p, burin_first_token(text, top.p.end));

    read_in_order(&top);
    sweep(&top, read_head);
    sweep(&top, read_function_head);
    sweep(&top, read_operands);
    sweep(&top, read_body);
    declare_in_order(&top);
    burin_declare_defaults(m);
    validate(&top.p);

    m->report->unit = NULL;
    burin_arena_release(m->scratch, mark);
    return !burin_failed(m);
}
