/* The keywords of the text form, and the tests that choose between its short and long forms. */
#include "formats/text/spelling.h"

#include "ir/types.h"

#include <string.h>

const burin_spelling burin_flag_words[] = {
    {"exact", BURIN_EXACT},
    {"invariant", BURIN_INVARIANT},
    {"relaxed", BURIN_RELAXED},
    {"non_uniform", BURIN_NON_UNIFORM},
    {"non_uniform_texture", BURIN_NON_UNIFORM_TEXTURE},
    {"in_bounds", BURIN_IN_BOUNDS},
    {"breakable", BURIN_BREAKABLE},
    {"has_phis", BURIN_HAS_PHIS},
    {0},
};

const burin_spelling burin_jump_words[] = {
    {"break", BURIN_OP_END},
    {"continue", BURIN_OP_CONTINUE},
    {"repeat", BURIN_OP_LOOP},
    {"fallthrough", BURIN_OP_CASE},
    {0},
};

static bool has_components(const burin_module *m, burin_ref type)
{
    burin_op op = burin_op_of(m, type);
    return op == BURIN_OP_TYPE_VECTOR || op == BURIN_OP_TYPE_MATRIX;
}

bool burin_has_attributes(const burin_module *m, burin_ref ref)
{
    const unsigned shown_otherwise =
        BURIN_GLOBAL | BURIN_INTERNED | BURIN_DECLARED | BURIN_NEGATED | BURIN_DEFAULT;
    return burin_at(m, ref)->decorations ||
           burin_has_flag(m, ref, ~shown_otherwise & ~BURIN_RECURSIVE);
}

bool burin_is_short_type(const burin_module *m, burin_ref type)
{
    if (!burin_scalar_spelling_of(m, type))
        return false;
    while (has_components(m, type) && !burin_has_attributes(m, type))
        type = burin_arg(m, type, 0);
    return !burin_has_attributes(m, type);
}

burin_op burin_implied_decoration_op(const burin_enumerant *decoration, bool of_member)
{
    const char *parameters = decoration ? decoration->parameters : "";
    if (strpbrk(parameters, "iv"))
        return of_member ? BURIN_OP_MEMBER_DECORATE_ID : BURIN_OP_DECORATE_ID;
    if (strchr(parameters, 's'))
        return of_member ? BURIN_OP_MEMBER_DECORATE_STRING : BURIN_OP_DECORATE_STRING;
    return of_member ? BURIN_OP_MEMBER_DECORATE : BURIN_OP_DECORATE;
}

bool burin_inferred_is(const burin_module *m, burin_inferred inferred, burin_ref type)
{
    if (inferred.form == BURIN_INFERRED_TYPE)
        return type == inferred.type;
    if (!burin_has_flag(m, type, BURIN_INTERNED) || burin_has_attributes(m, type))
        return false;
    burin_type_info info = burin_info(m, type);
    switch (inferred.form) {
    case BURIN_INFERRED_NUMERIC:
        return info.kind == inferred.info.kind && info.bits == inferred.info.bits &&
               info.rows == inferred.info.rows && info.columns == inferred.info.columns &&
               burin_is_short_type(m, type);
    case BURIN_INFERRED_POINTER:
        return burin_op_of(m, type) == BURIN_OP_TYPE_POINTER &&
               burin_arg(m, type, 1) == inferred.type &&
               burin_literal_arg(m, type, 0) == inferred.storage;
    case BURIN_INFERRED_SAMPLED:
        return burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE &&
               burin_arg(m, type, 0) == inferred.type;
    case BURIN_INFERRED_VOID:
        return burin_op_of(m, type) == BURIN_OP_TYPE_VOID;
    default:
        return false;
    }
}
