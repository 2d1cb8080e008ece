/* The operation table. Passes ask a row what an operation may do; they do not list opcodes. */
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
    BURIN_IS_ANNOTATION = 1 << 6,    /* Stands in no list: text, a note, a location. */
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
};

typedef struct burin_op_row {
    const char *name;
    const char *shape;     /* Its operands; see ir/shape.h. */
    const char *signature; /* Its types, if it is arithmetic; see ops.def. Otherwise NULL. */
    uint32_t properties;
} burin_op_row;

extern const burin_op_row burin_op_table[BURIN_OP_COUNT];

/* It takes and gives only numbers and booleans, and so never a pointer. */
static inline bool burin_is_arithmetic(burin_op op)
{
    return burin_op_table[op].signature && op != BURIN_OP_SELECT && op != BURIN_OP_BITCAST;
}

#endif
