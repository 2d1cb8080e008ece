/* What a Create...Pass() function returns. */
#ifndef BURIN_COMPAT_PASS_TOKEN_H
#define BURIN_COMPAT_PASS_TOKEN_H

#include <spirv-tools/optimizer.hpp>

struct spvtools::Optimizer::PassToken::Impl {
    std::vector<std::string> flags; /* Those of the command line that do the same. */
    std::vector<std::pair<uint32_t, uint64_t>> defaults; /* Of specialization constants, as bits. */
    std::string unsupported;                             /* Its name, if burin has no such pass. */
    const char *passes = nullptr;                        /* burin's own, if no flag runs them. */
};

#endif
