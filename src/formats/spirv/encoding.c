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

/* One block of text, since a pointer to each name would take more room than the name. */
typedef struct opcode_names {
#define OPCODE(name, number) char of_##name[sizeof #name];
#include "formats/spirv/opcodes_generated.def"
#undef OPCODE
} opcode_names;

static const opcode_names names = {
#define OPCODE(name, number) #name,
#include "formats/spirv/opcodes_generated.def"
#undef OPCODE
};

static const struct {
    uint16_t opcode, name;
} opcodes[] = {
#define OPCODE(name, number) {number, offsetof(opcode_names, of_##name)},
#include "formats/spirv/opcodes_generated.def"
#undef OPCODE
};

const char *burin_opcode_name(uint32_t opcode)
{
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++)
        if (opcodes[i].opcode == opcode)
            return (const char *)&names + opcodes[i].name;
    return NULL;
}
