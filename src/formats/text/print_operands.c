/* Prints operands, attributes and locations, following the shapes of the operation table. */
#include "formats/text/printer.h"

#include <string.h>

enum { WRAP_COLUMN = 80 };

typedef struct operands {
    burin_printer *out;
    burin_ref ref, stated;
    uint32_t next;
} operands;

static void print_operand(operands *list, int kind);

static bool has_more(const operands *list)
{
    return list->next < burin_arg_count(list->out->m, list->ref);
}

static void print_enumerant(operands *list, const burin_enumeration *enumeration, uint32_t value)
{
    const burin_enumerant *enumerant = burin_find_enumerant(enumeration, value);
    if (!enumerant) {
        burin_put_number(list->out, value);
        return;
    }
    burin_put(list->out, enumerant->name);
    for (const char *kind = enumerant->parameters; *kind && has_more(list); kind++) {
        burin_put(list->out, kind == enumerant->parameters ? "(" : ", ");
        print_operand(list, (unsigned char)*kind);
        burin_put(list->out, kind[1] ? "" : ")");
    }
}

static void print_enumeration(operands *list, const burin_enumeration *enumeration, uint32_t value)
{
    do {
        uint32_t part = enumeration->is_mask ? value & (0 - value) : value;
        print_enumerant(list, enumeration, part);
        value -= part;
        burin_put(list->out, value ? "|" : "");
    } while (value);
}

static void print_operand(operands *list, int kind)
{
    burin_printer *out = list->out;
    const burin_module *m = out->m;
    uint32_t index = list->next++;
    burin_ref operand = burin_arg(m, list->ref, index);
    if (burin_is_index(kind)) {
        burin_put(out, burin_enumeration_of(kind)->name);
        burin_put(out, "=");
    }
    if (burin_enumeration_of(kind))
        print_enumeration(list, burin_enumeration_of(kind), burin_literal_value(m, operand));
    else if (!burin_is_ref(operand) || burin_op_of(m, operand) == BURIN_OP_WIDE_LITERAL)
        burin_put_number(out, burin_literal_value(m, operand));
    else if (burin_op_of(m, operand) == BURIN_OP_TEXT)
        burin_put_string(out, operand);
    else if (burin_is_literal_op(burin_op_of(m, operand)))
        burin_print_value(out, operand, burin_infer_operand(m, list->ref, index, list->stated));
    else
        burin_print_value(out, operand, burin_exactly(0));
}

static bool is_left_out(const operands *list, int kind)
{
    return burin_is_index(kind) && !burin_literal_arg(list->out->m, list->ref, list->next) &&
           !burin_find_enumerant(burin_enumeration_of(kind), 0);
}

void burin_print_operands(burin_printer *out, burin_ref ref, uint32_t first, const char *shape,
                          burin_ref stated)
{
    operands list = {out, ref, stated, first};
    burin_shape rest = {.rest = shape};
    bool wraps = burin_op_of(out->m, ref) == BURIN_OP_CONST_COMPOSITE &&
                 !burin_is_written_in_place(out->m, ref);
    uint32_t line_start = out->text.count;
    for (bool follows = false; has_more(&list);) {
        const int kind = burin_shape_next(&rest);
        if (is_left_out(&list, kind)) {
            list.next++;
            continue;
        }
        if (follows && wraps && out->text.count - line_start > WRAP_COLUMN) {
            burin_put(out, ",\n  ");
            line_start = out->text.count;
        } else if (follows) {
            burin_put(out, ", ");
        }
        const burin_ref operand = burin_arg(out->m, ref, list.next);
        if (kind == 'v' && burin_is_ref(operand) &&
            !burin_has_flag(out->m, operand, BURIN_GLOBAL)) {
            burin_put_name(out, operand);
            list.next++;
        } else {
            print_operand(&list, kind);
        }
        follows = true;
    }
}

static void print_in_parentheses(burin_printer *out, burin_ref ref, uint32_t first)
{
    burin_put(out, burin_op_name(out->m, ref));
    burin_put(out, "(");
    burin_print_operands(out, ref, first, burin_op_table[burin_op_of(out->m, ref)].shape + first,
                         0);
    burin_put(out, ")");
}

/* Can its decoration be written alone, on a member or on the whole? */
static bool is_common(const burin_module *m, burin_ref decoration_node, bool of_member)
{
    const burin_enumerant *decoration = burin_find_enumerant(
        burin_enumeration_of(BURIN_KIND_DECORATION), burin_decoration_kind(m, decoration_node));
    return decoration &&
           burin_op_of(m, decoration_node) == burin_implied_decoration_op(decoration, of_member);
}

static void start_attribute(burin_printer *out, bool *open)
{
    burin_put(out, *open ? ", " : " [");
    *open = true;
}

static void end_attributes(burin_printer *out, bool *open)
{
    burin_put(out, *open ? "]" : "");
    *open = false;
}

static void print_decoration(burin_printer *out, burin_ref decoration_node, bool of_member,
                             bool *open)
{
    start_attribute(out, open);
    if (is_common(out->m, decoration_node, of_member))
        burin_print_operands(out, decoration_node, of_member ? 2 : 1, BURIN_SHAPE_DECORATION, 0);
    else
        print_in_parentheses(out, decoration_node, 1);
}

static void print_flags(burin_printer *out, burin_ref ref, bool *open)
{
    for (const burin_spelling *flag = burin_flag_words; flag->word; flag++) {
        if (!burin_has_flag(out->m, ref, flag->meaning))
            continue;
        start_attribute(out, open);
        burin_put(out, flag->word);
    }
}

static void print_function_operands(burin_printer *out, burin_ref func, bool *open)
{
    if (burin_literal_arg(out->m, func, 0)) {
        start_attribute(out, open);
        burin_put(out, "function_control(");
        print_operand(&(operands){out, func, 0, 0}, BURIN_KIND_FUNCTION_CONTROL);
        burin_put(out, ")");
    }
    if (burin_has_attributes(out->m, burin_arg(out->m, func, 1))) {
        start_attribute(out, open);
        burin_put(out, "signature(");
        burin_print_type(out, burin_arg(out->m, func, 1));
        burin_put(out, ")");
    }
}

/* Pushes its decorations, so that the first to be added is on top. */
static void push_decorations(burin_printer *out, burin_ref ref)
{
    burin_for_decorations(decoration_node, out->m, ref)
        (void)burin_push(out->m->scratch, out->decorations, decoration_node);
}

BURIN_NOINLINE static void print_trailer(burin_printer *out, burin_ref ref)
{
    const burin_module *m = out->m;
    bool open = false;
    print_flags(out, ref, &open);
    if (burin_op_of(m, ref) == BURIN_OP_FUNC)
        print_function_operands(out, ref, &open);
    push_decorations(out, ref);
    while (out->decorations.count)
        print_decoration(out, burin_pop(out->decorations), false, &open);
    end_attributes(out, &open);

    burin_for_args(part, m, burin_shown_location(out, ref)) {
        burin_put(out, " !");
        print_in_parentheses(out, *part, 0);
    }
}

void burin_print_trailer(burin_printer *out, burin_ref ref)
{
    if (burin_has_attributes(out->m, ref) || burin_shown_location(out, ref) ||
        burin_op_of(out->m, ref) == BURIN_OP_FUNC)
        print_trailer(out, ref);
}

void burin_print_operation(burin_printer *out, burin_ref ref, burin_ref stated)
{
    const burin_module *m = out->m;
    burin_op op = burin_op_of(m, ref);
    const char *shape = burin_op_table[op].shape;
    burin_put(out, burin_op_name(m, ref));
    if (op == BURIN_OP_CONST || op == BURIN_OP_SPEC_CONST) {
        burin_put(out, " ");
        burin_print_scalar(out, ref);
    } else if (op == BURIN_OP_CALL) {
        burin_put(out, " ");
        burin_put_name(out, burin_arg(m, ref, 0));
        burin_put(out, "(");
        burin_print_operands(out, ref, 1, shape + 1, stated);
        burin_put(out, ")");
    } else {
        uint32_t first = *shape == 'o';
        if (first) {
            const burin_op_row *wrapped = &burin_op_table[burin_literal_arg(m, ref, 0)];
            burin_put(out, " ");
            burin_put(out, wrapped->name);
            shape = wrapped->shape;
        }
        burin_put(out, " ");
        const uint32_t start = out->text.count;
        burin_print_operands(out, ref, first, shape, stated);
        out->text.count -= start && out->text.count == start;
    }
}

/* A struct's names and its decorations go to different sections of SPIR-V, so only the order within
 * each matters. This finds the next of either in the printer's decorations, among the first
 * `*count`. */
static burin_ref next_decoration(const burin_printer *out, uint32_t *count, bool is_name)
{
    for (; *count; --*count) {
        burin_ref decoration_node = out->decorations.items[*count - 1];
        if ((burin_op_of(out->m, decoration_node) == BURIN_OP_MEMBER_NAME) == is_name)
            return decoration_node;
    }
    return 0;
}

static bool is_of_member(const burin_module *m, burin_ref decoration_node, uint32_t member)
{
    return burin_is_member_decoration(m, decoration_node) &&
           burin_literal_arg(m, decoration_node, 1) == member;
}

void burin_print_struct(burin_printer *out, burin_ref type)
{
    const burin_module *m = out->m;
    push_decorations(out, type);
    uint32_t names = out->decorations.count;
    uint32_t others = out->decorations.count;
    burin_ref decoration_node = 0;
    bool open = false;
    burin_put(out, "struct");
    print_flags(out, type, &open);
    for (; (decoration_node = next_decoration(out, &others, false)) &&
           !burin_is_member_decoration(m, decoration_node);
         others--)
        print_decoration(out, decoration_node, false, &open);
    end_attributes(out, &open);

    burin_put(out, " {\n");
    for (uint32_t member = 0; member < burin_arg_count(m, type); member++) {
        burin_put(out, "  ");
        decoration_node = next_decoration(out, &names, true);
        if (is_of_member(m, decoration_node, member)) {
            burin_put_bare_or_string(out, burin_arg(m, decoration_node, 2));
            burin_put(out, ": ");
            names--;
        }
        burin_print_type(out, burin_arg(m, type, member));
        decoration_node = next_decoration(out, &others, false);
        while (is_of_member(m, decoration_node, member) && is_common(m, decoration_node, true)) {
            print_decoration(out, decoration_node, true, &open);
            others--;
            decoration_node = next_decoration(out, &others, false);
        }
        end_attributes(out, &open);
        burin_put(out, "\n");
    }
    burin_put(out, "}");

    /* What could not stand beside its member without changing the order. */
    for (; (decoration_node = next_decoration(out, &names, true)); names--)
        print_decoration(out, decoration_node, false, &open);
    for (; (decoration_node = next_decoration(out, &others, false)); others--)
        print_decoration(out, decoration_node, false, &open);
    end_attributes(out, &open);
    out->decorations.count = 0;
}
