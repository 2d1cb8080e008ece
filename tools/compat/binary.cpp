/* Programs that use the C++ class also link SPIRV-Tools' core library, whose spvBinaryDestroy()
 * frees with `delete`. */
#include <spirv-tools/libspirv.h>

#include "optimizer.h"

#include <algorithm>
#include <new>

spv_binary burin_copy_binary(const uint32_t *words, size_t count)
{
    auto *code = new (std::nothrow) uint32_t[count];
    auto *binary = code ? new (std::nothrow) spv_binary_t{code, count} : nullptr;
    if (binary)
        std::copy_n(words, count, code);
    else
        delete[] code;
    return binary;
}
