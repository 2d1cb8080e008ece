/* Prints functions. The list is flat, so this is two plain loops: one finds what is referred to,
 * and one prints. It leaves out only what the parser puts back. */
#include "formats/text/printer.h"

/* Indentation stops here, or the text would grow with the square of the nesting. */
enum { MAX_INDENTATION = 32 };

static bool has_trailer(const burin_printer *out, burin_ref ref)
{
    return burin_has_attributes(out->m, ref) || burin_shown_location(out, ref);
}

static burin_ref opener_of(const burin_printer *out, burin_ref marker)
{
    return out->nodes[marker].opener;
}

/* Does this jump go where the end of its region leads anyway? */
static bool goes_onward(const burin_printer *out, burin_ref jump)
{
    const burin_module *m = out->m;
    if (burin_op_of(m, jump) != BURIN_OP_JUMP)
        return false;
    burin_ref label = burin_arg(m, jump, 0);
    burin_ref closer = burin_next(m, jump);
    burin_ref opener = opener_of(out, closer);
    if (burin_op_of(m, opener) == BURIN_OP_LOOP)
        return label == (burin_op_of(m, closer) == BURIN_OP_CONTINUE ? closer : opener);
    return burin_op_of(m, label) == BURIN_OP_END && opener_of(out, label) == opener;
}

static bool is_implied_jump(const burin_printer *out, burin_ref ref)
{
    return goes_onward(out, ref) && burin_arg_count(out->m, ref) == 1 && !has_trailer(out, ref);
}

static bool is_yield(const burin_printer *out, burin_ref ref)
{
    return goes_onward(out, ref) && burin_op_of(out->m, burin_arg(out->m, ref, 0)) == BURIN_OP_END;
}

/* Is it an else or a continue part that only hands its params on? */
static bool is_implied_part(const burin_printer *out, burin_ref marker)
{
    const burin_module *m = out->m;
    burin_op op = burin_op_of(m, marker);
    if ((op != BURIN_OP_ELSE && op != BURIN_OP_CONTINUE) || has_trailer(out, marker))
        return false;
    burin_ref jump = burin_after_params(m, marker);
    if (!goes_onward(out, jump) || has_trailer(out, jump))
        return false;
    uint32_t index = 1;
    burin_for_params(param, m, marker)
        if (index == burin_arg_count(m, jump) || burin_arg(m, jump, index++) != param ||
            burin_at(m, param)->name || has_trailer(out, param))
            return false;
    return index == burin_arg_count(m, jump);
}

/* The node to look at after `ref`. */
static inline burin_ref next_shown(const burin_printer *out, burin_ref ref)
{
    if (!burin_is_control(burin_op_of(out->m, burin_next(out->m, ref))))
        return burin_next(out->m, ref);
    ref = burin_after_params(out->m, ref);
    if (is_implied_jump(out, ref))
        ref = burin_next(out->m, ref);
    return is_implied_part(out, ref) ? burin_peer(out->m, ref) : ref;
}

static void find_uses(burin_printer *out, burin_ref func)
{
    const burin_module *m = out->m;
    for (burin_ref ref = burin_body(m, func); ref; ref = next_shown(out, ref)) {
        if (burin_opens_construct(burin_op_of(m, ref))) {
            out->nodes[ref].opener = ref;
            burin_for_parts(part, m, ref)
                out->nodes[part].opener = ref;
        }
        burin_for_args(arg, m, ref) {
            if (!burin_is(m, *arg, BURIN_IS_MARKER))
                out->nodes[*arg].used = true;
            else if (!is_yield(out, ref))
                out->nodes[opener_of(out, *arg)].used = true;
        }
    }
}

static void indent(burin_printer *out)
{
    static const char spaces[2 * MAX_INDENTATION + 1] = "                                "
                                                        "                                ";
    burin_put_bytes(out, spaces,
                    2 * (size_t)(out->depth < MAX_INDENTATION ? out->depth : MAX_INDENTATION));
}

static void print_label(burin_printer *out, burin_ref opener)
{
    uint32_t *number = &out->nodes[opener].number;
    if (!*number)
        *number = out->is_listing ? opener : ++out->labels;
    burin_put(out, " ^");
    burin_put(out, burin_op_name(out->m, opener));
    burin_put_number(out, *number);
}

/* With their first values, if the label is its own way in. */
static void print_params(burin_printer *out, burin_ref label)
{
    const burin_module *m = out->m;
    uint32_t index = 0;
    burin_for_params(param, m, label) {
        burin_put(out, index ? ", " : "");
        burin_print_typed_name(out, param);
        burin_print_trailer(out, param);
        if (burin_is_edge(m, label)) {
            burin_put(out, " = ");
            burin_print_value(out, burin_edge_value(m, label, index),
                              burin_exactly(burin_type_of(m, param)));
        }
        index++;
    }
}

/* `opening` is the parenthesis, with or without a space. */
static void open_region(burin_printer *out, burin_ref marker, const char *opening)
{
    if (burin_has_params(out->m, marker)) {
        burin_put(out, opening);
        print_params(out, marker);
        burin_put(out, ")");
    }
    burin_print_trailer(out, marker);
    burin_put(out, " {\n");
    out->depth++;
}

static void close_region(burin_printer *out)
{
    out->depth--;
    indent(out);
    burin_put(out, "}");
}

static void print_opener(burin_printer *out, burin_ref opener)
{
    const burin_module *m = out->m;
    burin_op op = burin_op_of(m, opener);
    burin_ref end = burin_end_of(m, opener);
    bool has_label = out->nodes[opener].used;
    indent(out);
    print_params(out, end);
    burin_put(out, burin_has_params(m, end) ? " = " : "");
    burin_put(out, burin_op_name(m, opener));
    if (has_label)
        print_label(out, opener);
    if (op == BURIN_OP_IF || op == BURIN_OP_SWITCH) {
        burin_put(out, " ");
        burin_print_value(out, burin_arg(m, opener, 0), burin_exactly(0));
    }
    open_region(out, opener, has_label ? "(" : " (");
}

static void print_case(burin_printer *out, burin_ref label)
{
    const burin_module *m = out->m;
    burin_ref opener = opener_of(out, label);
    burin_ref values = burin_arg(m, label, 0);
    burin_inferred type = burin_exactly(burin_type_of(m, burin_arg(m, opener, 0)));
    if (label != burin_peer(m, opener)) {
        close_region(out);
        burin_put(out, "\n");
    }
    indent(out);
    for (uint32_t i = 0; i < burin_arg_count(m, values); i++) {
        burin_put(out, i ? ", " : "case ");
        burin_print_value(out, burin_arg(m, values, i), type);
    }
    if (burin_has_flag(m, label, BURIN_DEFAULT))
        burin_put(out, burin_arg_count(m, values) ? ", default" : "default");
    open_region(out, label, " (");
}

static void print_second_part(burin_printer *out, burin_ref marker)
{
    close_region(out);
    burin_put(out, " ");
    burin_put(out, burin_op_name(out->m, marker));
    open_region(out, marker, " (");
}

static void print_end(burin_printer *out, burin_ref end)
{
    if (burin_op_of(out->m, opener_of(out, end)) == BURIN_OP_SWITCH) {
        close_region(out);
        burin_put(out, "\n");
    }
    close_region(out);
    burin_print_trailer(out, end);
    burin_put(out, "\n");
}

static void print_jump_values(burin_printer *out, burin_ref jump)
{
    const burin_module *m = out->m;
    uint32_t first = burin_first_value(m, jump);
    burin_ref param = burin_target_of(m, jump);
    for (uint32_t i = first; i < burin_arg_count(m, jump); i++) {
        param = burin_next(m, param);
        burin_put(out, i > first ? ", " : "");
        burin_print_value(out, burin_arg(m, jump, i), burin_exactly(burin_type_of(m, param)));
    }
}

static void print_jump(burin_printer *out, burin_ref jump)
{
    const burin_module *m = out->m;
    burin_ref label = burin_target_of(m, jump);
    bool has_values = burin_arg_count(m, jump) > burin_first_value(m, jump);
    if (is_yield(out, jump)) {
        burin_put(out, has_values ? "yield " : "yield");
        print_jump_values(out, jump);
        return;
    }
    for (const burin_spelling *row = burin_jump_words; row->word; row++)
        if (row->meaning == burin_op_of(m, label))
            burin_put(out, row->word);
    if (burin_op_of(m, jump) == BURIN_OP_JUMP_IF) {
        burin_put(out, burin_has_flag(m, jump, BURIN_NEGATED) ? "_unless " : "_if ");
        burin_print_value(out, burin_arg(m, jump, 1), burin_exactly(0));
        burin_put(out, ",");
    }
    print_label(out, opener_of(out, label));
    burin_put(out, has_values ? "(" : "");
    print_jump_values(out, jump);
    burin_put(out, has_values ? ")" : "");
}

/* What stands ahead of the operation. Returns the type, if that had to be stated. */
static burin_ref print_result(burin_printer *out, burin_ref ref)
{
    const burin_module *m = out->m;
    burin_ref type = burin_type_of(m, ref);
    if (burin_is(m, ref, BURIN_HAS_TYPE) &&
        !burin_inferred_is(m, burin_infer_result(m, ref), type)) {
        burin_print_typed_name(out, ref);
        burin_put(out, " = ");
        return type;
    }
    bool is_value = type && burin_op_of(m, type) != BURIN_OP_TYPE_VOID;
    if (is_value || out->nodes[ref].used || burin_at(m, ref)->name) {
        burin_put_name(out, ref);
        burin_put(out, " = ");
    }
    return 0;
}

static void print_instruction(burin_printer *out, burin_ref ref)
{
    const burin_module *m = out->m;
    indent(out);
    if (burin_is(m, ref, BURIN_IS_JUMP)) {
        print_jump(out, ref);
    } else if (burin_op_of(m, ref) == BURIN_OP_RETURN && burin_arg_count(m, ref)) {
        burin_put(out, "return ");
        burin_print_value(out, burin_arg(m, ref, 0), burin_exactly(burin_type_of(m, out->func)));
    } else {
        burin_print_operation(out, ref, print_result(out, ref));
    }
    burin_print_trailer(out, ref);
    burin_put(out, "\n");
}

static void print_head(burin_printer *out, burin_ref func)
{
    const burin_module *m = out->m;
    burin_put(out, "func ");
    burin_put_name(out, func);
    burin_put(out, "(");
    print_params(out, burin_body(m, func));
    burin_put(out, ")");
    if (!burin_is_plain_void(m, burin_type_of(m, func))) {
        burin_put(out, " -> ");
        burin_print_type(out, burin_type_of(m, func));
    }
    burin_print_trailer(out, func);
    burin_put(out, " {");
    burin_print_trailer(out, burin_body(m, func));
    burin_put(out, "\n");
}

void burin_print_function(burin_printer *out, burin_ref func)
{
    const burin_module *m = out->m;
    out->func = func;
    out->locals = out->labels = 0;
    out->depth = 1;
    find_uses(out, func);
    burin_start_listed_node(out, func);
    print_head(out, func);
    for (burin_ref ref = next_shown(out, burin_body(m, func)); ref; ref = next_shown(out, ref)) {
        burin_op op = burin_op_of(m, ref);
        burin_start_listed_node(out, ref);
        if (burin_opens_construct(op))
            print_opener(out, ref);
        else if (op == BURIN_OP_CASE)
            print_case(out, ref);
        else if (op == BURIN_OP_END)
            print_end(out, ref);
        else if (burin_is(m, ref, BURIN_IS_MARKER))
            print_second_part(out, ref);
        else
            print_instruction(out, ref);
    }
}
