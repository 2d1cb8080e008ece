/* The public calls that walk and inspect a module. A number that is not a node is treated as node
 * 0, which is empty. */
#include "analysis/pointers.h"
#include "analysis/source.h"
#include "api/handle.h"
#include "formats/text/spelling.h"
#include "ir/admit.h"
#include "ir/ir.h"
#include "ir/shape.h"

#include <string.h>

static const burin_spelling properties[] = {
    {"type", BURIN_IS_TYPE},
    {"constant", BURIN_IS_CONSTANT},
    {"marker", BURIN_IS_MARKER},
    {"terminator", BURIN_IS_TERMINATOR},
    {"debug", BURIN_IS_DEBUG},
    {"commutative", BURIN_COMMUTATIVE},
    {"componentwise", BURIN_COMPONENTWISE},
    {"eliminable", BURIN_ELIMINABLE},
    {"reorderable", BURIN_REORDERABLE},
    {"speculatable", BURIN_SPECULATABLE},
    {"convergent", BURIN_CONVERGENT},
    {0},
};

/* The text form shows these without a word of their own. */
static const burin_spelling other_flags[] = {
    {"negated", BURIN_NEGATED},
    {"default", BURIN_DEFAULT},
    {0},
};

static unsigned meaning_of(const burin_spelling *words, const char *word)
{
    while (words->word && strcmp(words->word, burin_word(word)) != 0)
        words++;
    return words->meaning;
}

unsigned burin_flag_named(const char *name)
{
    return meaning_of(burin_flag_words, name) | meaning_of(other_flags, name);
}

const burin_enumerant *burin_enumerant_named(int kind, const char *name)
{
    const burin_enumeration *enumeration = burin_enumeration_of(kind);
    for (uint32_t i = 0; enumeration && i < enumeration->count; i++)
        if (strcmp(enumeration->values[i].name, burin_word(name)) == 0)
            return &enumeration->values[i];
    return NULL;
}

/* A callback may run in the middle of a pass. */
static bool is_readable(const burin_ir *ir)
{
    return ir && ir->is_sound && (!ir->is_busy || ir->is_filtering);
}

static bool is_in_range(const burin_ir *ir, burin_node node)
{
    return is_readable(ir) && node > BURIN_DECLARATIONS && node < ir->m->count;
}

burin_ref burin_ref_of_node(const burin_ir *ir, burin_node node)
{
    const burin_ref ref = is_in_range(ir, node) ? burin_resolve(ir->m, node) : 0;
    return ref && burin_op_of(ir->m, ref) != BURIN_OP_NONE ? ref : 0;
}

bool burin_is_literal_node(const burin_ir *ir, burin_node node)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    return ref ? burin_op_of(ir->m, ref) == BURIN_OP_WIDE_LITERAL
               : is_readable(ir) && node > INT32_MAX;
}

uint32_t burin_ir_node_limit(const burin_ir *ir)
{
    return is_readable(ir) ? ir->m->count : 0;
}

burin_node burin_ir_first(const burin_ir *ir, burin_node function)
{
    const burin_ref ref = burin_ref_of_node(ir, function);
    if (ref)
        return burin_op_of(ir->m, ref) == BURIN_OP_FUNC ? burin_body(ir->m, ref) : 0;
    return is_readable(ir) && !function
               ? burin_ref_of_node(ir, burin_next(ir->m, BURIN_DECLARATIONS))
               : 0;
}

static bool has_neighbors(const burin_ir *ir, burin_node node)
{
    return is_in_range(ir, node) && (!burin_has_flag(ir->m, node, BURIN_GLOBAL) ||
                                     burin_has_flag(ir->m, node, BURIN_DECLARED));
}

burin_node burin_ir_next(const burin_ir *ir, burin_node node)
{
    while (has_neighbors(ir, node)) {
        node = burin_next(ir->m, node);
        if (burin_ref_of_node(ir, node) == node)
            return node;
    }
    return 0;
}

burin_node burin_ir_previous(const burin_ir *ir, burin_node node)
{
    return has_neighbors(ir, node) && burin_ref_of_node(ir, node) == node
               ? burin_ref_of_node(ir, burin_prev(ir->m, node))
               : 0;
}

burin_node burin_ir_part(const burin_ir *ir, burin_node marker)
{
    const burin_ref ref = burin_ref_of_node(ir, marker);
    return ref && burin_is(ir->m, ref, BURIN_IS_MARKER) ? burin_peer(ir->m, ref) : 0;
}

const char *burin_ir_op(const burin_ir *ir, burin_node node)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    if (burin_is_literal_node(ir, node))
        return "literal";
    if (!ref)
        return "";
    return burin_hidden_operands(ir->m, ref) ? burin_custom_name(ir->m, ref)
                                             : burin_op_name(ir->m, ref);
}

burin_node burin_ir_type(const burin_ir *ir, burin_node value)
{
    const burin_ref ref = burin_ref_of_node(ir, value);
    return ref && burin_is(ir->m, ref, BURIN_HAS_TYPE) ? burin_type_of(ir->m, ref) : 0;
}

burin_ir_shape burin_ir_shape_of(const burin_ir *ir, burin_node value_or_type)
{
    static const burin_ir_kind kinds[BURIN_CLASS_ENCODED_FLOAT + 1] = {
        [BURIN_CLASS_BOOL] = BURIN_IR_BOOL,
        [BURIN_CLASS_UINT] = BURIN_IR_UNSIGNED,
        [BURIN_CLASS_SINT] = BURIN_IR_SIGNED,
        [BURIN_CLASS_FLOAT] = BURIN_IR_FLOAT,
    };
    const burin_ref type =
        burin_ir_is(ir, value_or_type, "type") ? value_or_type : burin_ir_type(ir, value_or_type);
    const burin_type_info info = type ? burin_info(ir->m, type) : (burin_type_info){0};
    return kinds[info.kind] && !info.columns
               ? (burin_ir_shape){kinds[info.kind], info.bits, info.rows}
               : (burin_ir_shape){BURIN_IR_OTHER, 0, 0};
}

uint32_t burin_ir_operand_count(const burin_ir *ir, burin_node node)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    return ref ? burin_arg_count(ir->m, ref) - burin_hidden_operands(ir->m, ref) : 0;
}

burin_node burin_ir_operand(const burin_ir *ir, burin_node node, uint32_t position)
{
    if (position >= burin_ir_operand_count(ir, node))
        return 0;
    const burin_ref ref = burin_ref_of_node(ir, node);
    const burin_ref operand = burin_arg(ir->m, ref, position + burin_hidden_operands(ir->m, ref));
    return burin_is_ref(operand) ? burin_ref_of_node(ir, operand) : operand;
}

uint64_t burin_ir_bits(const burin_ir *ir, burin_node node)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    if (burin_is_literal_node(ir, node))
        return burin_literal_value(ir->m, node);
    return ref && burin_holds_bits(burin_op_of(ir->m, ref)) ? burin_const_bits(ir->m, ref) : 0;
}

const char *burin_ir_text(const burin_ir *ir, burin_node node)
{
    burin_ref ref = burin_ref_of_node(ir, node);
    if (ref && burin_op_of(ir->m, ref) != BURIN_OP_TEXT)
        ref = burin_at(ir->m, ref)->name;
    return ref ? burin_text_of(ir->m, ref) : "";
}

int burin_find_index(const burin_ir *ir, burin_node node, const char *name, uint32_t *position)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    if (!ref)
        return 0;
    burin_shape shape = {.rest = burin_op_table[burin_op_of(ir->m, ref)].shape};
    for (uint32_t i = 0; i < burin_arg_count(ir->m, ref); i++) {
        const int kind = burin_shape_next(&shape);
        const burin_enumeration *enumeration = burin_enumeration_of(kind);
        if (!enumeration && kind != 'o')
            continue;
        *position = i;
        if (strcmp(enumeration ? enumeration->name : "op", burin_word(name)) == 0)
            return kind;
        burin_shape_choose(&shape, kind, burin_literal_arg(ir->m, ref, i));
    }
    return 0;
}

/* The operation of a spec_op is stored as the library's own number, which is not public. */
uint32_t burin_ir_index(const burin_ir *ir, burin_node node, const char *index)
{
    uint32_t position = 0;
    return burin_enumeration_of(burin_find_index(ir, node, index, &position))
               ? burin_literal_arg(ir->m, burin_ref_of_node(ir, node), position)
               : 0;
}

const char *burin_ir_index_word(const burin_ir *ir, burin_node node, const char *index)
{
    uint32_t position = 0;
    const int kind = burin_find_index(ir, node, index, &position);
    const uint32_t value =
        kind ? burin_literal_arg(ir->m, burin_ref_of_node(ir, node), position) : 0;
    if (kind == 'o')
        return burin_op_table[value].name;
    const burin_enumerant *found =
        kind ? burin_find_enumerant(burin_enumeration_of(kind), value) : NULL;
    return found ? found->name : "";
}

bool burin_ir_is(const burin_ir *ir, burin_node node, const char *what)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    const unsigned property = meaning_of(properties, what);
    if (!ref)
        return false;
    /* A volatile read has its row in common with any other, and so has a guarded built-in. */
    if (property == BURIN_ELIMINABLE && burin_is(ir->m, ref, BURIN_ELIMINABLE))
        return !burin_read_has_effect(ir->m, ref);
    if (property == BURIN_REORDERABLE)
        return burin_is_reorderable(ir->m, ref);
    if (property == BURIN_SPECULATABLE && burin_is(ir->m, ref, BURIN_SPECULATABLE))
        return burin_can_speculate(ir->m, ref);
    return property ? burin_is(ir->m, ref, property)
                    : burin_has_flag(ir->m, ref, burin_flag_named(what));
}

bool burin_ir_decoration(const burin_ir *ir, burin_node node, uint32_t member,
                         const char *decoration, uint32_t *value)
{
    const burin_ref ref = burin_ref_of_node(ir, node);
    const burin_enumerant *wanted = burin_enumerant_named(BURIN_KIND_DECORATION, decoration);
    const uint32_t position = member == BURIN_IR_WHOLE ? 1 : 2;
    if (value)
        *value = 0;
    if (!ref || !wanted)
        return false;
    burin_for_decorations(entry, ir->m, ref) {
        const burin_module *m = ir->m;
        if (burin_decoration_kind(m, entry) != wanted->value ||
            (burin_is_member_decoration(m, entry) ? burin_literal_arg(m, entry, 1)
                                                  : BURIN_IR_WHOLE) != member)
            continue;
        if (value)
            *value = (uint32_t)burin_ir_bits(ir, burin_ir_operand(ir, entry, position + 1));
        return true;
    }
    return false;
}

burin_ir_source burin_ir_source_of(const burin_ir *ir, burin_node operand, bool with_modifiers)
{
    burin_ir_source answer = {.swizzle = {0, 1, 2, 3}};
    if (!burin_ir_type(ir, operand))
        return answer;
    const burin_source found =
        burin_read_source(ir->m, burin_ref_of_node(ir, operand), with_modifiers);
    answer.value = burin_ref_of_node(ir, found.value);
    answer.absolute = found.is_absolute;
    answer.negate = found.is_negated;
    for (uint32_t i = 0; i < found.count; i++)
        answer.swizzle[i] = (uint8_t)found.components[i];
    return answer;
}
