/* Linked after SPIRV-Tools' core library, burin gets that library's options. It must say so, and
 * not misread them. */
#include <spirv-tools/optimizer.hpp>

#include <cstring>

int main()
{
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
    bool was_told = false;
    optimizer.SetMessageConsumer(
        [&](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
            was_told = std::strstr(message, "before it on the link line") != nullptr;
        });
    std::vector<uint32_t> words(5);
    const bool ran =
        optimizer.Run(words.data(), words.size(), &words, spvtools::OptimizerOptions());
    return !ran && was_told ? 0 : 1;
}
