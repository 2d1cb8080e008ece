/* Finds where the writer has put a constant. */
#include "formats/spirv/spirv.h"
#include "formats/spirv/writer.h"

enum { RESULT_WORD = 2, LITERAL_WORD };

uint32_t burin_find_literal(const burin_module *m, const uint32_t *words, size_t count,
                            burin_ref constant)
{
    const uint32_t id = burin_at(m, constant)->mark & BURIN_ID_MASK;
    for (uint32_t at = BURIN_SPIRV_HEADER_WORDS; at < count; at += words[at] >> 16)
        if ((uint16_t)words[at] == OpConstant && words[at + RESULT_WORD] == id)
            return at + LITERAL_WORD;
    return 0;
}
