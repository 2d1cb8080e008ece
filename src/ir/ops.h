/* The operation table. Passes ask a row what an operation may do; they do not list opcodes, and no
 * code depends on the order of the rows. */
#ifndef BURIN_IR_OPS_H
#define BURIN_IR_OPS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum burin_op {
#define OP(id, ...) BURIN_OP_##id,
#include "ir/ops.def"
#undef OP
    BURIN_OP_COUNT
} burin_op;

enum burin_property {
    /* What it is. */
    BURIN_HAS_RESULT = 1 << 0, /* Others can refer to it. */
    BURIN_HAS_TYPE = 1 << 1,
    BURIN_IS_TYPE = 1 << 2,
    BURIN_IS_CONSTANT = 1 << 3,      /* Known now. */
    BURIN_IS_SPECIALIZABLE = 1 << 4, /* Known when the pipeline is made. */
    BURIN_IS_DECLARATION = 1 << 5,   /* Stands only in the module's list. */
    BURIN_IS_ANNOTATION = 1 << 6,    /* Stands in no list: text, a decoration, a location. */
    BURIN_IS_MARKER = 1 << 7,        /* Opens, divides or closes a construct. */
    BURIN_IS_JUMP = 1 << 8,
    BURIN_IS_TERMINATOR = 1 << 9, /* Control does not reach the next instruction. */
    BURIN_IS_TEXTURE = 1 << 10,   /* Its first two operands are a texture and a sampler. */
    BURIN_IS_DEBUG = 1 << 11,     /* Its operands are weak, and it never changes the code. */

    /* Algebra. */
    BURIN_COMMUTATIVE = 1 << 12,   /* In its first two operands. */
    BURIN_COMPONENTWISE = 1 << 13, /* Component i comes from component i of vector operands. */

    /* Effects. */
    BURIN_ELIMINABLE = 1 << 14,   /* May go if its result is unused. */
    BURIN_REORDERABLE = 1 << 15,  /* Its result depends only on operands and fixed state. */
    BURIN_SPECULATABLE = 1 << 16, /* Safe on any operands, where the program would not run it. */
    BURIN_CONVERGENT = 1 << 17,   /* Depends on which invocations run it together. */
    BURIN_ENDS_INVOCATION = 1 << 18,
    BURIN_READS_POINTEE = 1 << 19, /* Of its pointer operands, in their storage class. */
    BURIN_WRITES_POINTEE = 1 << 20,
    BURIN_READS_IMAGES = 1 << 21, /* Storage images; sampled ones are fixed state. */
    BURIN_WRITES_IMAGES = 1 << 22,
    BURIN_READS_ALL = 1 << 23, /* Any memory but locals whose address it cannot have. */
    BURIN_WRITES_ALL = 1 << 24,
    /* What it reads is fixed unless its operands or a declaration say otherwise, in which case it
     * may be neither reorderable nor eliminable. analysis/pointers.h knows. */
    BURIN_READS_FIXED_STATE = 1 << 25,

    /* Broad classes, which span categories. */
    BURIN_IS_CONTROL = 1 << 26,      /* A marker, param, jump, return, `unreachable` or call. */
    BURIN_IS_DECORATION = 1 << 27,   /* An annotation in an instruction's list of decorations. */
    BURIN_IS_INTRINSIC = 1 << 28,    /* Of machine level: a row of intrinsics.def. */
    BURIN_IS_PASS_THROUGH = 1 << 29, /* Its row is generated from SPIR-V's grammar. */
    BURIN_MOVES_DATA = 1 << 30, /* Copies, selects or rearranges values, and computes nothing. */
};

/* Each operation is in one category. */
typedef enum burin_category {
    BURIN_CATEGORY_OTHER,

    BURIN_CATEGORY_BOOKKEEPING,     /* Storage inside the IR, which no format names. */
    BURIN_CATEGORY_DECORATE,        /* Holds a SPIR-V Decoration of the instruction, */
    BURIN_CATEGORY_MEMBER_DECORATE, /* or of one of its members. */
    BURIN_CATEGORY_SOURCE_INFO,     /* Says what the module was compiled from, and by what. */
    BURIN_CATEGORY_BASIC_TYPE,      /* Void, and scalar, vector and matrix types. */
    BURIN_CATEGORY_TEXTURE_TYPE,    /* Image, sampler and sampled image types. */
    BURIN_CATEGORY_EXT_INST,        /* An extended instruction without a row, or debug info. */
    BURIN_CATEGORY_CUSTOM,          /* Registered by a back end. */

    BURIN_CATEGORY_MEMORY,    /* var, deref, load, store and copy_memory. */
    BURIN_CATEGORY_POINTER,   /* The rarer core instructions that go through a pointer. */
    BURIN_CATEGORY_COPY,      /* copy and copy_logical. */
    BURIN_CATEGORY_COMPOSITE, /* construct, and extract, insert and shuffle by literal indices. */
    BURIN_CATEGORY_IMAGE_HANDLE, /* Makes a sampled image, or takes the image out of one. */

    /* Arithmetic. All but the last hold only operations that SPIR-V has. */
    BURIN_CATEGORY_MODULAR, /* The result's low bits depend only on the operands' low bits. */
    BURIN_CATEGORY_INTEGER_DIVISION, /* With remainders. */
    BURIN_CATEGORY_SHIFT,
    BURIN_CATEGORY_DOUBLE_WIDTH, /* Gives a low part, and a high part, carry or borrow. */
    BURIN_CATEGORY_INTEGER_DOT,
    BURIN_CATEGORY_FLOAT_DIVISION, /* With remainders. */
    BURIN_CATEGORY_TRANSCENDENTAL, /* With square roots. */
    BURIN_CATEGORY_EXACT_FLOAT,    /* Never rounds, as floor and fmin do not. */
    BURIN_CATEGORY_LINEAR_ALGEBRA, /* Products of vectors and matrices, and geometric functions. */
    BURIN_CATEGORY_COMPARISON,     /* Of numbers, with is_nan and is_inf. */
    BURIN_CATEGORY_PACK_FLOATS,    /* Narrows a vector of floats into the fields of a word. */
    BURIN_CATEGORY_INTERNAL_ARITHMETIC,

    BURIN_CATEGORY_INTERPOLATION,
    BURIN_CATEGORY_DERIVATIVE,
    BURIN_CATEGORY_IMAGE_ACCESS, /* Samples, gathers, fetches, reads or writes texels. */
    BURIN_CATEGORY_IMAGE_QUERY,
    BURIN_CATEGORY_EMIT, /* A geometry shader emits a vertex or ends a primitive. */
    BURIN_CATEGORY_BARRIER,
    BURIN_CATEGORY_ATOMIC, /* On a number, through a pointer. */

    /* OpGroupNonUniform instructions, divided as SPIR-V's capabilities divide them. */
    BURIN_CATEGORY_SUBGROUP_VOTE,
    BURIN_CATEGORY_SUBGROUP_BALLOT, /* With broadcasts. */
    BURIN_CATEGORY_SUBGROUP_SHUFFLE,
    BURIN_CATEGORY_SUBGROUP_SHUFFLE_RELATIVE,
    BURIN_CATEGORY_SUBGROUP_ARITHMETIC, /* Reductions and scans. */
    BURIN_CATEGORY_SUBGROUP_QUAD,
    BURIN_CATEGORY_GROUP_ARITHMETIC, /* The reductions and scans among the OpGroup instructions. */

    /* Intrinsics. */
    BURIN_CATEGORY_SAMPLE_STATE,
    BURIN_CATEGORY_BARYCENTRIC,
    BURIN_CATEGORY_DESCRIPTOR_BY_BINDING, /* Finds a descriptor by its set and binding. */
    BURIN_CATEGORY_DESCRIPTOR_BY_LAYOUT,  /* Finds one by its place in the pipeline layout. */
    BURIN_CATEGORY_MEMORY_INTRINSIC,
    BURIN_CATEGORY_IO_INTRINSIC,

    BURIN_CATEGORY_COUNT
} burin_category;

/* What tells apart the forms of an image instruction, or of a derivative. */
enum burin_op_variant {
    BURIN_VARIANT_IMPLICIT_LOD = 1 << 0, /* Takes derivatives of its coordinate. */
    BURIN_VARIANT_DREF = 1 << 1,         /* Compares with a depth reference. */
    BURIN_VARIANT_PROJ = 1 << 2,         /* Divides by the coordinate's last component. */
    BURIN_VARIANT_GATHER = 1 << 3,
    BURIN_VARIANT_SPARSE = 1 << 4, /* Also gives a residency code. */
    BURIN_VARIANT_ALONG_X = 1 << 5,
    BURIN_VARIANT_ALONG_Y = 1 << 6, /* fwidth is along both. */
    BURIN_VARIANT_FINE = 1 << 7,
    BURIN_VARIANT_COARSE = 1 << 8,
};

typedef struct burin_op_row {
    const char *name;
    const char *shape;     /* Its operands; see ir/shape.h. */
    const char *signature; /* Its types, if it is arithmetic; see ops.def. Otherwise NULL. */
    uint32_t properties;   /* enum burin_property */
    uint16_t category;     /* burin_category */
    uint16_t variant;      /* enum burin_op_variant */
} burin_op_row;

extern const burin_op_row burin_op_table[BURIN_OP_COUNT];

/* Has the operation any of these properties? */
static inline bool burin_op_is(burin_op op, uint32_t properties)
{
    return burin_op_table[op].properties & properties;
}

/* Returns the operation's category. */
static inline burin_category burin_category_of(burin_op op)
{
    return (burin_category)burin_op_table[op].category;
}

/* Has the operation any of these bits of enum burin_op_variant? */
static inline bool burin_has_variant(burin_op op, unsigned variant)
{
    return burin_op_table[op].variant & variant;
}

/* Is it control flow, a core memory operation or a move? These hand values on unchanged. */
static inline bool burin_only_moves_values(burin_op op)
{
    return burin_op_is(op, BURIN_IS_CONTROL | BURIN_MOVES_DATA) ||
           burin_category_of(op) == BURIN_CATEGORY_MEMORY;
}

/* Is it one of the OpGroupNonUniform instructions of core SPIR-V? Each takes a scope first. */
bool burin_is_core_subgroup_op(burin_op op);

/* These turn an operation of BURIN_CATEGORY_DECORATE into the one that decorates a member, and
 * back. Each returns BURIN_OP_NONE for any other operation. */
burin_op burin_member_form_of_decoration(burin_op op);
burin_op burin_plain_form_of_decoration(burin_op op);

/* It takes and gives only numbers and booleans, and so never a pointer. */
static inline bool burin_is_arithmetic(burin_op op)
{
    return burin_op_table[op].signature && op != BURIN_OP_SELECT && op != BURIN_OP_BITCAST;
}

#endif
