/* The Create...Pass() functions. All are defined, whichever of them the installed header declares,
 * so that a program that was built against another release finds those that it calls. */
#include "pass_token.h"

namespace spvtools
{

/* SPIRV-Tools defines this in a header that it does not install. */
struct opt::DescriptorSetAndBinding {
    uint32_t descriptor_set, binding;
};

using token = Optimizer::PassToken;
using id_set = std::unordered_set<uint32_t>;

static token make_token(token::Impl contents)
{
    return {std::make_unique<token::Impl>(std::move(contents))};
}

static token from_flags(std::vector<std::string> flags)
{
    return make_token({std::move(flags), {}, {}});
}

static std::string pair_of(uint32_t first, const std::string &second)
{
    return std::to_string(first) + ":" + second;
}

#define PASS(name, parameters, ...)                                                                \
    token name parameters                                                                          \
    {                                                                                              \
        return from_flags({__VA_ARGS__});                                                          \
    }
#define UNSUPPORTED(name, parameters)                                                              \
    token name parameters                                                                          \
    {                                                                                              \
        return make_token({{}, {}, #name});                                                        \
    }
#include "passes.def"
#undef PASS
#undef UNSUPPORTED

token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs)
{
    std::vector<std::string> flags = {"--eliminate-dead-code-aggressive"};
    if (preserve_interface)
        flags.emplace_back("--preserve-interface");
    else if (remove_outputs)
        flags.emplace_back("--remove-unused-interface-variables");
    return from_flags(std::move(flags));
}

token CreateAggressiveDCEPass(bool preserve_interface)
{
    return CreateAggressiveDCEPass(preserve_interface, false);
}

token CreateAggressiveDCEPass()
{
    return CreateAggressiveDCEPass(false, false);
}

token CreateInterfaceVariableScalarReplacementPass()
{
    return make_token({{}, {}, {}, "split-io-arrays"});
}

token CreateInvocationInterlockPlacementPass()
{
    return make_token({{}, {}, {}, "place-interlock"});
}

token CreateLoopUnrollPass(bool fully_unroll, int /* factor */)
{
    return from_flags({fully_unroll ? "--loop-unroll" : "--loop-unroll-partial=1"});
}

token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string> &id_value_map)
{
    std::string flag = "--set-spec-const-default-value=";
    for (const auto &[id, value] : id_value_map)
        flag += pair_of(id, value) + " ";
    return from_flags({flag});
}

token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>> &id_value_map)
{
    token::Impl contents;
    for (const auto &[id, words] : id_value_map)
        if (!words.empty())
            contents.defaults.emplace_back(id, (words.size() > 1 ? uint64_t{words[1]} << 32 : 0) |
                                                   words[0]);
    return make_token(std::move(contents));
}

token CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding> &descriptor_set_binding_pairs)
{
    std::vector<std::string> flags;
    flags.reserve(descriptor_set_binding_pairs.size());
    for (const auto &place : descriptor_set_binding_pairs)
        flags.push_back("--convert-to-sampled-image=" +
                        pair_of(place.descriptor_set, std::to_string(place.binding)));
    return from_flags(std::move(flags));
}

token CreateSwitchDescriptorSetPass(uint32_t ds_from, uint32_t ds_to)
{
    return from_flags({"--switch-descriptorset=" + pair_of(ds_from, std::to_string(ds_to))});
}

token CreateStructPackingPass(const char *structToPack, const char *packingRule)
{
    return from_flags({std::string("--struct-packing=") + (structToPack ? structToPack : "") + ":" +
                       (packingRule ? packingRule : "")});
}

token CreateModifyMaximalReconvergencePass(bool add)
{
    return from_flags({std::string("--modify-maximal-reconvergence=") + (add ? "add" : "remove")});
}

} // namespace spvtools
