/* The keywords of the text form, and the tests that choose between its short and long forms. */
#include "formats/text/spelling.h"

#include "ir/types.h"

#include <string.h>

enum { BFLOAT16 = 0, FLOAT8_E4M3 = 4214, FLOAT8_E5M2 = 4215 };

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

const burin_scalar_spelling burin_scalar_words[] = {
    {"f32", BURIN_CLASS_FLOAT, 32, BURIN_NO_ENCODING, {8, 23, false}},
    {"u32", BURIN_CLASS_UINT, 32, BURIN_NO_ENCODING, {0}},
    {"i32", BURIN_CLASS_SINT, 32, BURIN_NO_ENCODING, {0}},
    {"bool", BURIN_CLASS_BOOL, 1, BURIN_NO_ENCODING, {0}},
    {"f16", BURIN_CLASS_FLOAT, 16, BURIN_NO_ENCODING, {5, 10, false}},
    {"f64", BURIN_CLASS_FLOAT, 64, BURIN_NO_ENCODING, {11, 52, false}},
    {"u8", BURIN_CLASS_UINT, 8, BURIN_NO_ENCODING, {0}},
    {"i8", BURIN_CLASS_SINT, 8, BURIN_NO_ENCODING, {0}},
    {"u16", BURIN_CLASS_UINT, 16, BURIN_NO_ENCODING, {0}},
    {"i16", BURIN_CLASS_SINT, 16, BURIN_NO_ENCODING, {0}},
    {"u64", BURIN_CLASS_UINT, 64, BURIN_NO_ENCODING, {0}},
    {"i64", BURIN_CLASS_SINT, 64, BURIN_NO_ENCODING, {0}},
    {"bf16", BURIN_CLASS_ENCODED_FLOAT, 16, BFLOAT16, {8, 7, false}},
    {"f8e4m3", BURIN_CLASS_ENCODED_FLOAT, 8, FLOAT8_E4M3, {4, 3, true}},
    {"f8e5m2", BURIN_CLASS_ENCODED_FLOAT, 8, FLOAT8_E5M2, {5, 2, false}},
    {0},
};

static bool has_components(const burin_module *m, burin_ref type)
{
    burin_op op = burin_op_of(m, type);
    return op == BURIN_OP_TYPE_VECTOR || op == BURIN_OP_TYPE_MATRIX;
}

const burin_scalar_spelling *burin_scalar_spelling_of(const burin_module *m, burin_ref type)
{
    if (!burin_is(m, type, BURIN_IS_TYPE))
        return NULL;
    burin_type_info info = burin_info(m, type);
    while (has_components(m, type))
        type = burin_arg(m, type, 0);
    uint32_t encoding =
        info.kind == BURIN_CLASS_ENCODED_FLOAT ? burin_literal_arg(m, type, 1) : BURIN_NO_ENCODING;
    for (const burin_scalar_spelling *row = burin_scalar_words; row->word; row++)
        if (row->kind == info.kind && row->bits == info.bits && row->encoding == encoding)
            return row;
    return NULL;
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
