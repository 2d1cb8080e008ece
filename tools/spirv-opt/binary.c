/* The results of libburin-spirv-opt, which needs nothing of SPIRV-Tools. */
#include "optimizer.h"

#include <stdlib.h>
#include <string.h>

void spvBinaryDestroy(spv_binary binary)
{
    if (binary)
        free(binary->code);
    free(binary);
}

/* In two parts, as SPIRV-Tools makes one, since a program with both libraries has only one
 * spvBinaryDestroy(). */
spv_binary burin_copy_binary(const uint32_t *words, size_t count)
{
    spv_binary binary = malloc(sizeof *binary);
    uint32_t *code = binary ? malloc(count * sizeof *code) : NULL;
    if (!code) {
        free(binary);
        return NULL;
    }
    *binary = (spv_binary_t){memcpy(code, words, count * sizeof *code), count};
    return binary;
}
