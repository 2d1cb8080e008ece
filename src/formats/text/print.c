/* Prints the top level of the text form. Declarations keep their order, on which the order of
 * SPIR-V depends. A type or a constant that is not written in place is defined just ahead of its
 * first use. */
#include "formats/text/printer.h"
#include "formats/text/text.h"
#include "support/hash.h"

enum { UNSEEN, WAITING, PRINTED };

typedef enum paragraph { HEADER, DECLARATIONS, GLOBALS, ALONE } paragraph;

typedef struct top_level {
    burin_printer out;
    burin_refs stack;
    burin_refs pointees; /* Pointees of recursive pointers, which are still to be defined. */
    paragraph paragraph;
} top_level;

static void start_line(top_level *top, burin_ref ref, paragraph kind)
{
    burin_start_listed_node(&top->out, ref);
    if (kind != top->paragraph || kind == ALONE)
        burin_put(&top->out, "\n");
    top->paragraph = kind;
}

static void print_header(burin_printer *out)
{
    const burin_module *m = out->m;
    burin_put(out, "burin ");
    burin_put_number(out, BURIN_TEXT_FORMAT);
    burin_put(out, "\nspirv ");
    burin_put_number(out, m->version >> 16);
    burin_put(out, ".");
    burin_put_number(out, m->version >> 8 & 0xFF);
    burin_put(out, "\n");
    if (!m->generator)
        return;
    burin_put(out, "generator ");
    burin_put_hexadecimal(out, m->generator, 32);
    burin_put(out, "\n");
}

static void print_type_definition(top_level *top, burin_ref type)
{
    burin_printer *out = &top->out;
    bool is_struct = burin_op_of(out->m, type) == BURIN_OP_TYPE_STRUCT;
    start_line(top, type, is_struct ? ALONE : GLOBALS);
    burin_put_name(out, type);
    burin_put(out, burin_has_flag(out->m, type, BURIN_RECURSIVE) ? " = recursive " : " = ");
    if (is_struct) {
        burin_print_struct(out, type);
    } else {
        burin_spell_out_type(out, type);
        burin_print_trailer(out, type);
    }
    burin_put(out, "\n");
}

static void print_statement(top_level *top, burin_ref ref)
{
    burin_printer *out = &top->out;
    const burin_module *m = out->m;
    burin_ref type = burin_type_of(m, ref);
    start_line(top, ref, type ? GLOBALS : DECLARATIONS);
    if (burin_is(m, ref, BURIN_HAS_RESULT)) {
        if (!type || (burin_is_extended_op(burin_op_of(m, ref)) && burin_is_plain_void(m, type)))
            burin_put_name(out, ref);
        else
            burin_print_typed_name(out, ref);
        burin_put(out, " = ");
    }
    burin_print_operation(out, ref, type);
    burin_print_trailer(out, ref);
    burin_put(out, "\n");
}

static void print_definition(top_level *top, burin_ref ref)
{
    const burin_module *m = top->out.m;
    if (!burin_is(m, ref, BURIN_HAS_RESULT) || burin_is_written_in_place(m, ref))
        return;
    if (burin_is(m, ref, BURIN_IS_TYPE))
        print_type_definition(top, ref);
    else
        print_statement(top, ref);
}

/* A declaration that is no constant may be named from anywhere, so nothing waits for it. */
static bool waits_its_turn(const burin_module *m, burin_ref ref)
{
    return burin_has_flag(m, ref, BURIN_DECLARED) && !burin_is_constant_op(burin_op_of(m, ref));
}

static inline void need(top_level *top, burin_ref ref)
{
    const burin_module *m = top->out.m;
    if (burin_is_ref(ref) && top->out.nodes[ref].state == UNSEEN &&
        burin_has_flag(m, ref, BURIN_GLOBAL) && !waits_its_turn(m, ref))
        (void)burin_push(m->scratch, top->stack, ref);
}

/* In reverse, as they go on a stack. */
static void need_type_and_operands(top_level *top, burin_ref ref)
{
    const burin_module *m = top->out.m;
    const burin_ref *args = burin_args(m, ref);
    for (uint32_t i = burin_arg_count(m, ref); i-- > 0;)
        need(top, args[i]);
    if (burin_is(m, ref, BURIN_HAS_TYPE))
        need(top, burin_type_of(m, ref));
}

static void need_all_it_uses(top_level *top, burin_ref ref)
{
    const burin_module *m = top->out.m;
    need(top, burin_shown_location(&top->out, ref));
    need(top, burin_at(m, ref)->decorations);
    if (burin_has_flag(m, ref, BURIN_RECURSIVE))
        (void)burin_push(m->scratch, top->pointees, burin_arg(m, ref, 1));
    else
        need_type_and_operands(top, ref);
}

static void define_needed(top_level *top)
{
    while (top->stack.count && !burin_failed(top->out.m)) {
        burin_ref ref = burin_top(top->stack);
        uint8_t *state = &top->out.nodes[ref].state;
        if (*state == UNSEEN) {
            *state = WAITING;
            need_all_it_uses(top, ref);
            continue;
        }
        top->stack.count--;
        if (*state == WAITING)
            print_definition(top, ref);
        *state = PRINTED;
    }
}

/* This may reach constants that are declared after `ref`. It is called only where bringing them
 * forward changes nothing in SPIR-V: at a function, and at the end. */
static void define_all_it_uses(top_level *top, burin_ref ref)
{
    need_all_it_uses(top, ref);
    if (top->stack.count)
        define_needed(top);
    while (top->pointees.count) {
        need(top, burin_pop(top->pointees));
        define_needed(top);
    }
}

static void print_function(top_level *top, burin_ref func)
{
    const burin_module *m = top->out.m;
    define_all_it_uses(top, func);
    burin_for_body(ref, m, func) {
        if (burin_is(m, ref, BURIN_IS_TEXTURE))
            need(top, top->out.nodes[burin_type_of(m, burin_arg(m, ref, 0))].sampled);
        define_all_it_uses(top, ref);
    }
    start_line(top, func, ALONE);
    burin_print_function(&top->out, func);
}

static void print_declaration(top_level *top, burin_ref ref)
{
    const burin_module *m = top->out.m;
    burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_FUNC) {
        print_function(top, ref);
    } else if (burin_is_constant_op(op)) {
        need(top, ref);
        define_needed(top);
    } else {
        if (burin_is(m, ref, BURIN_HAS_TYPE) && op != BURIN_OP_EXT_INST_FORWARD)
            need_type_and_operands(top, ref);
        define_needed(top);
        print_statement(top, ref);
    }
}

static bool allocate_tables(burin_printer *out)
{
    const burin_module *m = out->m;
    uint32_t names = 0;
    for (burin_ref ref = 0; ref < m->count; ref++)
        names += burin_at(m, ref)->name != 0;
    out->namesake_slots = burin_table_size(2 * names);
    out->namesakes = burin_arena_zeroed(m->scratch, out->namesake_slots, sizeof *out->namesakes);
    out->nodes = burin_arena_zeroed(m->scratch, m->count, sizeof *out->nodes);
    return out->namesakes && out->nodes;
}

/* Nothing need refer to the type that the writer gives a texture and sampler pair, yet its name
 * reaches SPIR-V. */
static void find_sampled_image_names(burin_printer *out)
{
    const burin_module *m = out->m;
    if (!burin_may_contain(m, BURIN_OP_TYPE_SAMPLED_IMAGE))
        return;
    for (burin_ref ref = 0; ref < m->count; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_TYPE_SAMPLED_IMAGE && burin_at(m, ref)->name &&
            burin_has_flag(m, ref, BURIN_INTERNED) && !burin_has_attributes(m, ref))
            out->nodes[burin_arg(m, ref, 0)].sampled = ref;
}

static bool print_module(top_level *top)
{
    const burin_module *m = top->out.m;
    if (!allocate_tables(&top->out))
        return false;
    find_sampled_image_names(&top->out);
    print_header(&top->out);
    burin_for_declarations(ref, m)
        print_declaration(top, ref);
    burin_for_declarations(ref, m)
        define_all_it_uses(top, ref);
    return !burin_failed(m);
}

bool burin_print_text(const burin_module *m, const char **text, size_t *length)
{
    top_level top = {.out = {.m = m}};
    const bool printed = print_module(&top);
    *text = top.out.text.items;
    *length = top.out.text.count;
    return printed;
}

bool burin_print_listing(const burin_module *m, burin_listing *listing)
{
    top_level top = {.out = {.m = m, .is_listing = true}};
    const bool printed = print_module(&top);
    const burin_printer *out = &top.out;
    *listing =
        (burin_listing){out->text.items, out->text.count, out->listed.items, out->listed.count};
    return printed;
}
