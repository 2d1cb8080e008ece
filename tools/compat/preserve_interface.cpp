/* The members of spvtools::Optimizer that take `preserve_interface`. Older headers lack them, but a
 * newer program still calls them. If this library left them out, a program that preloads it would
 * run SPIRV-Tools' own on our object. */
#ifdef BURIN_HEADER_HAS_OVERLOADS
#include <spirv-tools/optimizer.hpp>
#else
#include <string>
#include <vector>

namespace spvtools
{
/* Only names matter here: nothing below depends on the class's layout. */
class Optimizer
{
  public:
    Optimizer &RegisterPerformancePasses();
    Optimizer &RegisterPerformancePasses(bool preserve_interface);
    Optimizer &RegisterSizePasses();
    Optimizer &RegisterSizePasses(bool preserve_interface);
    Optimizer &RegisterLegalizationPasses();
    Optimizer &RegisterLegalizationPasses(bool preserve_interface);
    bool RegisterPassFromFlag(const std::string &flag);
    bool RegisterPassFromFlag(const std::string &flag, bool preserve_interface);
    bool RegisterPassesFromFlags(const std::vector<std::string> &flags);
    bool RegisterPassesFromFlags(const std::vector<std::string> &flags, bool preserve_interface);
};
} // namespace spvtools
#endif

namespace spvtools
{

static Optimizer &preserving_if(Optimizer &optimizer, bool preserve_interface)
{
    if (preserve_interface)
        optimizer.RegisterPassFromFlag("--preserve-interface");
    return optimizer;
}

Optimizer &Optimizer::RegisterPerformancePasses(bool preserve_interface)
{
    return preserving_if(*this, preserve_interface).RegisterPerformancePasses();
}

Optimizer &Optimizer::RegisterSizePasses(bool preserve_interface)
{
    return preserving_if(*this, preserve_interface).RegisterSizePasses();
}

Optimizer &Optimizer::RegisterLegalizationPasses(bool preserve_interface)
{
    return preserving_if(*this, preserve_interface).RegisterLegalizationPasses();
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag, bool preserve_interface)
{
    return preserving_if(*this, preserve_interface).RegisterPassFromFlag(flag);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags,
                                        bool preserve_interface)
{
    return preserving_if(*this, preserve_interface).RegisterPassesFromFlags(flags);
}

} // namespace spvtools
