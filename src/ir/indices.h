/* An index is a literal operand of an intrinsic that has a name, as in `base=16`. Text leaves out
 * one that is 0. The names in indices.c, and the numbers of the values
 * below, are stored in files; the numbers of the kinds are not. */
#ifndef BURIN_IR_INDICES_H
#define BURIN_IR_INDICES_H

#include "ir/kinds_generated.h"

#include <stdbool.h>

/* In a shape, the kinds of index follow the kinds of SPIR-V's enumerations. */
enum { BURIN_FIRST_INDEX = BURIN_END_OF_ENUMERATIONS };

typedef enum burin_index_kind {
    BURIN_INDEX_ALIGN = BURIN_FIRST_INDEX, /* The address is a multiple of this, */
    BURIN_INDEX_ALIGN_OFFSET,              /* plus this. */
    BURIN_INDEX_BASE,
    BURIN_INDEX_COMPONENT,
    BURIN_INDEX_STRIDE,
    BURIN_INDEX_STREAM,
    BURIN_INDEX_FORMAT, /* A VkFormat. */
    BURIN_INDEX_MODES,
    BURIN_INDEX_STEPS,
    BURIN_INDEX_BINDING,
    BURIN_INDEX_CONVERSION,
    BURIN_INDEX_COUNT,
    BURIN_INDEX_LOCATION,
    BURIN_INDEX_SLOTS,
    BURIN_INDEX_OFFSET,
    BURIN_INDEX_OPERATION,
    BURIN_INDEX_IO,
    BURIN_INDEX_RANGE,      /* How many bytes it may touch, or 0 for any; */
    BURIN_INDEX_RANGE_BASE, /* and from where. */
    BURIN_INDEX_SET,
    BURIN_INDEX_TYPE,
    BURIN_INDEX_BUFFER,
    BURIN_INDEX_MASK,
    BURIN_INDEX_ACCESS,
    BURIN_INDEX_LAYOUT,
    BURIN_INDEX_PACKING,
    BURIN_INDEX_CLASS,     /* A burin_class. */
    BURIN_INDEX_PARAMETER, /* A burin_texture_parameter. */
    BURIN_END_OF_INDICES
} burin_index_kind;

_Static_assert(BURIN_END_OF_INDICES <= 256, "a shape has one byte for each kind");

/* `kind` may be a character of a shape, whether or not char is signed. */
static inline bool burin_is_index(int kind)
{
    return (unsigned char)kind >= BURIN_FIRST_INDEX;
}

/* What has been done to a module, and what that took for granted. */
enum burin_step_done {
    BURIN_DID_EXPLICIT_LAYOUT = 1 << 0,
    BURIN_DID_EXPLICIT_IO = 1 << 1,
    BURIN_DID_IO_LOCATIONS = 1 << 2,
    BURIN_DID_IO = 1 << 3,
    BURIN_DID_SYSTEM_VALUES = 1 << 4,
    BURIN_DID_DESCRIPTORS = 1 << 5,
    BURIN_DID_SAMPLERS = 1 << 6,
    BURIN_DID_GEOMETRY = 1 << 7,
    BURIN_DID_TESS_LEVELS = 1 << 8,
    BURIN_DID_MULTIVIEW = 1 << 9,
    BURIN_DID_16BIT_TEXTURE = 1 << 10,
    BURIN_DID_BOUNDS_CHECKS = 1 << 11,
    BURIN_DID_FORCE_SAMPLE = 1 << 12,
    BURIN_DID_SAMPLE_SHADING = 1 << 13,
    BURIN_DID_COUNT_PER_STREAM = 1 << 14,
    BURIN_DID_OVERWRITE_INCOMPLETE = 1 << 15,
    BURIN_DID_NAN_TO_ZERO = 1 << 16,
    BURIN_DID_UNSIGNED_ALPHA = 1 << 17,
    BURIN_DID_MESH = 1 << 18,
    BURIN_DID_PATCH_FUNCTION = 1 << 19,
};

enum burin_access_flag {
    BURIN_ACCESS_COHERENT = 1 << 0,
    BURIN_ACCESS_VOLATILE = 1 << 1,
    BURIN_ACCESS_RESTRICT = 1 << 2,
    BURIN_ACCESS_NON_WRITABLE = 1 << 3,
    BURIN_ACCESS_NON_READABLE = 1 << 4,
    BURIN_ACCESS_REORDERABLE = 1 << 5, /* Nothing writes there while the shader runs. */
    BURIN_ACCESS_NON_TEMPORAL = 1 << 6,
    BURIN_ACCESS_NON_PRIVATE = 1 << 7,
    BURIN_ACCESS_WRAPS = 1 << 8, /* The sum of offset and base is taken modulo 2^32. */
};

enum burin_io_flag {
    BURIN_IO_FLAT = 1 << 0,
    BURIN_IO_NO_PERSPECTIVE = 1 << 1,
    BURIN_IO_CENTROID = 1 << 2,
    BURIN_IO_SAMPLE = 1 << 3,
    BURIN_IO_PER_PRIMITIVE = 1 << 4,
    BURIN_IO_PATCH = 1 << 5,
    BURIN_IO_SECOND_SOURCE = 1 << 6,
    BURIN_IO_INVARIANT = 1 << 7,
    BURIN_IO_CAPTURED = 1 << 8,
    BURIN_IO_SPLIT = 1 << 9, /* Its components are the halves of 64-bit values. */
    BURIN_IO_VOLATILE = 1 << 10,
};

/* A built-in that passes between stages has two locations, from this one plus twice its number. */
enum { BURIN_FIRST_BUILT_IN_LOCATION = 1024 };

typedef enum burin_atomic {
    BURIN_ATOMIC_IADD,
    BURIN_ATOMIC_SMIN,
    BURIN_ATOMIC_UMIN,
    BURIN_ATOMIC_SMAX,
    BURIN_ATOMIC_UMAX,
    BURIN_ATOMIC_IAND,
    BURIN_ATOMIC_IOR,
    BURIN_ATOMIC_IXOR,
    BURIN_ATOMIC_FADD,
    BURIN_ATOMIC_FMIN,
    BURIN_ATOMIC_FMAX,
    BURIN_ATOMIC_EXCHANGE,
    BURIN_ATOMIC_LOAD,
    BURIN_ATOMIC_STORE,
} burin_atomic;

/* How the data of a variable is laid out. */
typedef enum burin_layout_rule {
    BURIN_LAYOUT_SCALAR,   /* All is aligned as its scalars are. */
    BURIN_LAYOUT_VECTOR,   /* As std430. */
    BURIN_LAYOUT_PADDED,   /* A scalar or vector starts a row of 16 bytes. */
    BURIN_LAYOUT_DECLARED, /* As its decorations say. */
} burin_layout_rule;

/* How export_color holds four channels. */
typedef enum burin_packing {
    BURIN_PACKING_WORDS,
    BURIN_PACKING_HALF,
    BURIN_PACKING_UNORM16,
    BURIN_PACKING_SNORM16,
    BURIN_PACKING_UINT16,
    BURIN_PACKING_SINT16,
} burin_packing;

/* With none of the first three, it rounds to nearest even. */
enum burin_conversion_flag {
    BURIN_CONVERT_TO_ZERO = 1 << 0,
    BURIN_CONVERT_UP = 1 << 1,
    BURIN_CONVERT_DOWN = 1 << 2,
    BURIN_CONVERT_SATURATE = 1 << 3,
};

#endif
