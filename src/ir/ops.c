/* The operation table, and the shorthands that ops.def is written in. */
#include "ir/ops.h"

#include "ir/indices.h"
#include "ir/kinds_generated.h"

#include <stddef.h>

#define VALUE (BURIN_HAS_RESULT | BURIN_HAS_TYPE)
#define TYPE (BURIN_HAS_RESULT | BURIN_IS_TYPE)
#define CONSTANT (VALUE | BURIN_IS_CONSTANT)
#define SPECIALIZABLE (VALUE | BURIN_IS_SPECIALIZABLE)
#define DECLARATION BURIN_IS_DECLARATION
#define ANNOTATION BURIN_IS_ANNOTATION
#define DECORATION (ANNOTATION | BURIN_IS_DECORATION)
#define CONTROL BURIN_IS_CONTROL
#define MARKER (CONTROL | BURIN_IS_MARKER)
#define MOVES BURIN_MOVES_DATA
#define PASS_THROUGH BURIN_IS_PASS_THROUGH
#define TERMINATOR BURIN_IS_TERMINATOR
#define TEXTURE BURIN_IS_TEXTURE
#define READS_FIXED BURIN_READS_FIXED_STATE
#define READS_ALL BURIN_READS_ALL
#define COMMUTATIVE BURIN_COMMUTATIVE
#define CONVERGENT BURIN_CONVERGENT
#define ELIMINABLE BURIN_ELIMINABLE
#define RESULT BURIN_HAS_RESULT

/* Has no effect, but some operands make it undefined behaviour. */
#define PARTIAL (VALUE | BURIN_ELIMINABLE | BURIN_REORDERABLE)
#define PURE (PARTIAL | BURIN_SPECULATABLE)
#define PURE_COMPONENTWISE (PURE | BURIN_COMPONENTWISE)
#define PARTIAL_COMPONENTWISE (PARTIAL | BURIN_COMPONENTWISE)
#define LOADS (VALUE | BURIN_ELIMINABLE | BURIN_READS_POINTEE)
#define STORES BURIN_WRITES_POINTEE
#define UPDATES (BURIN_READS_POINTEE | BURIN_WRITES_POINTEE)
#define LOADS_IMAGE (VALUE | BURIN_ELIMINABLE | BURIN_READS_IMAGES)
#define STORES_IMAGE BURIN_WRITES_IMAGES
#define ENDS_INVOCATION (TERMINATOR | BURIN_ENDS_INVOCATION)
#define ANY_EFFECT                                                                                 \
    (UPDATES | BURIN_READS_IMAGES | BURIN_WRITES_IMAGES | BURIN_READS_ALL | BURIN_WRITES_ALL |     \
     CONVERGENT)

/* These share the properties' column, above its 32 bits. */
#define CATEGORY(name) ((uint64_t)BURIN_CATEGORY_##name << 32)
#define VARIANT(name) ((uint64_t)BURIN_VARIANT_##name << 48)

/* A shape as a list of kinds, for one that has indices. */
#define KINDS(...) ((const char *)(const unsigned char[]){__VA_ARGS__, 0})
#define UNTYPED(shape) shape, NULL
#define UNARY(result, a) "v", result a
#define BINARY(result, a, b) "vv", result a b
#define TERNARY(result, a, b, c) "vvv", result a b c
#define QUATERNARY(result, a, b, c, d) "vvvv", result a b c d
#define FLOAT_1 UNARY("fwn.", "fwn.")
#define FLOAT_2 BINARY("fwn.", "fwn.", "fwn.")
#define FLOAT_3 TERNARY("fwn.", "fwn.", "fwn.", "fwn.")
#define INT_1 UNARY("iwn.", "iwn.")
#define INT_2 BINARY("iwn.", "iwn.", "iwn.")
#define INT_3 TERNARY("iwn.", "iwn.", "iwn.", "iwn.")
#define BOOL_2 BINARY("b*n.", "b*n.", "b*n.")
#define SHIFT BINARY("iwn.", "iwn.", "i*n.")
#define INT_TEST BINARY("b*n.", "iwn.", "iwn.")
#define FLOAT_TEST BINARY("b*n.", "fwn.", "fwn.")
#define INT_PAIR BINARY("????", "iwn.", "iwn.")
#define INT_DOT "vv?" BURIN_SHAPE_PACKED_VECTOR_FORMAT, "i*1.iwn.iwn."
#define INT_DOT_ACCUMULATE "vvv?" BURIN_SHAPE_PACKED_VECTOR_FORMAT, "i*1.iwn.iwn.i*1."

const burin_op_row burin_op_table[BURIN_OP_COUNT] = {
#define OP(id, name, encoding, operands, properties)                                               \
    {name, operands, (uint32_t)(properties), (uint16_t)((uint64_t)(properties) >> 32),             \
     (uint16_t)((uint64_t)(properties) >> 48)},
#include "ir/ops.def"
};

bool burin_is_core_subgroup_op(burin_op op)
{
    switch (burin_category_of(op)) {
    case BURIN_CATEGORY_SUBGROUP_VOTE:
    case BURIN_CATEGORY_SUBGROUP_BALLOT:
    case BURIN_CATEGORY_SUBGROUP_SHUFFLE:
    case BURIN_CATEGORY_SUBGROUP_SHUFFLE_RELATIVE:
    case BURIN_CATEGORY_SUBGROUP_ARITHMETIC:
    case BURIN_CATEGORY_SUBGROUP_QUAD:
        return true;
    default:
        return op == BURIN_OP_SUBGROUP_ELECT;
    }
}

static const struct {
    burin_op plain, member;
} decoration_forms[] = {
    {BURIN_OP_DECORATE, BURIN_OP_MEMBER_DECORATE},
    {BURIN_OP_DECORATE_ID, BURIN_OP_MEMBER_DECORATE_ID},
    {BURIN_OP_DECORATE_STRING, BURIN_OP_MEMBER_DECORATE_STRING},
};

burin_op burin_member_form_of_decoration(burin_op op)
{
    for (size_t i = 0; i < sizeof decoration_forms / sizeof *decoration_forms; i++)
        if (decoration_forms[i].plain == op)
            return decoration_forms[i].member;
    return BURIN_OP_NONE;
}

burin_op burin_plain_form_of_decoration(burin_op op)
{
    for (size_t i = 0; i < sizeof decoration_forms / sizeof *decoration_forms; i++)
        if (decoration_forms[i].member == op)
            return decoration_forms[i].plain;
    return BURIN_OP_NONE;
}
