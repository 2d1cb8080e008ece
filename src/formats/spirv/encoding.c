/* The tables that map between operations and SPIR-V opcodes. */
#include "formats/spirv/encoding.h"

#include <stddef.h>

#define CORE(number) (number)
#define GLSL(number) (BURIN_FIRST_GLSL_ENCODING + (number))
#define INTERNAL BURIN_FIRST_INTERNAL_ENCODING

const uint16_t burin_encodings[BURIN_OP_COUNT] = {
#define OP(id, name, encoding, ...) encoding,
#include "ir/ops.def"
#undef OP
};

/* Each internal operation gets an unused entry past the end, so that no two initialisers
 * collide. */
const uint16_t burin_decodings[BURIN_FIRST_INTERNAL_ENCODING + BURIN_OP_COUNT] = {
#define OP(id, name, encoding, ...)                                                                \
    [(encoding) + ((encoding) / INTERNAL) * BURIN_OP_##id] = BURIN_OP_##id,
#include "ir/ops.def"
#undef OP
};

const char *burin_opcode_name(uint32_t opcode)
{
    switch (opcode) {
#define OPCODE(name, number)                                                                       \
    case name:                                                                                     \
        return #name;
#include "formats/spirv/opcodes_generated.def"
    default:
        return NULL;
    }
}
