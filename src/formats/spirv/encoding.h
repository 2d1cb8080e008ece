/* How operations are numbered in SPIR-V. */
#ifndef BURIN_FORMATS_SPIRV_ENCODING_H
#define BURIN_FORMATS_SPIRV_ENCODING_H

#include "ir/ops.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Strings are copied to and from words, which takes a little-endian host."
#endif

enum {
#define OPCODE(name, number) name = (number),
#include "formats/spirv/opcodes_generated.def"
#undef OPCODE
};

enum {
    BURIN_SPIRV_MAGIC = 0x07230203,
    BURIN_SPIRV_HEADER_WORDS = 5,
    BURIN_SPIRV_MAX_WORDS = 0xFFFF, /* In one instruction. */

    /* An encoding is a core opcode, a GLSL.std.450 number from here on, or neither. */
    BURIN_FIRST_GLSL_ENCODING = 7000,
    BURIN_FIRST_INTERNAL_ENCODING = 7100,
};

#define BURIN_GLSL_SET "GLSL.std.450"

extern const uint16_t burin_encodings[BURIN_OP_COUNT];
extern const uint16_t burin_decodings[BURIN_FIRST_INTERNAL_ENCODING + BURIN_OP_COUNT];

/* Returns the operation for a core opcode, or BURIN_OP_NONE if it has no row. */
static inline burin_op burin_decode_core(uint32_t opcode)
{
    return opcode < BURIN_FIRST_GLSL_ENCODING ? (burin_op)burin_decodings[opcode] : BURIN_OP_NONE;
}

/* Returns the operation for a GLSL.std.450 number, or BURIN_OP_NONE if it has no row. */
static inline burin_op burin_decode_glsl(uint32_t number)
{
    return number < BURIN_FIRST_INTERNAL_ENCODING - BURIN_FIRST_GLSL_ENCODING
               ? (burin_op)burin_decodings[BURIN_FIRST_GLSL_ENCODING + number]
               : BURIN_OP_NONE;
}

/* Returns an opcode's name, such as "OpLoad", or NULL if the grammar has no such opcode. */
const char *burin_opcode_name(uint32_t opcode);

#endif
