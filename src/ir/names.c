#include "ir/names.h"

#include "ir/types.h"

enum { BFLOAT16 = 0, FLOAT8_E4M3 = 4214, FLOAT8_E5M2 = 4215 };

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

const burin_scalar_spelling *burin_scalar_spelling_of(const burin_module *m, burin_ref type)
{
    if (!burin_is(m, type, BURIN_IS_TYPE))
        return NULL;
    burin_type_info info = burin_info(m, type);
    if (info.kind == BURIN_CLASS_OTHER)
        return NULL;
    while (burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR ||
           burin_op_of(m, type) == BURIN_OP_TYPE_MATRIX)
        type = burin_arg(m, type, 0);
    uint32_t encoding =
        info.kind == BURIN_CLASS_ENCODED_FLOAT ? burin_literal_arg(m, type, 1) : BURIN_NO_ENCODING;
    for (const burin_scalar_spelling *row = burin_scalar_words; row->word; row++)
        if (row->kind == info.kind && row->bits == info.bits && row->encoding == encoding)
            return row;
    return NULL;
}

const char *burin_member_name(const burin_module *m, burin_ref type, uint32_t member)
{
    burin_for_decorations(decoration, m, type)
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_NAME &&
            burin_literal_arg(m, decoration, 1) == member)
            return burin_text_of(m, burin_arg(m, decoration, 2));
    return "";
}
