/* spvtools::Optimizer, as a wrapper of the C calls. Every pass becomes one of the command's flags.
 */
#include "pass_token.h"

#include "optimizer.h"

#include <chrono>
#include <list>

namespace spvtools
{

struct Optimizer::Impl {
    /* NULL if memory ran out. */
    std::unique_ptr<spv_optimizer_t, void (*)(spv_optimizer_t *)> optimizer{
        spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_0), spvOptimizerDestroy};
    MessageConsumer consumer;
    std::list<std::string> names; /* A list, so that GetPassNames()' pointers stay valid. */
    std::ostream *listing = nullptr;
    std::ostream *times = nullptr;
    std::chrono::steady_clock::time_point pass_began;

    void report(spv_message_level_t level, const char *message) const
    {
        if (consumer)
            consumer(level, "", spv_position_t{}, message);
    }

    void remember(const std::string &flag)
    {
        names.push_back(flag.substr(flag.rfind("--", 0) == 0 ? 2 : 0));
    }

    void add_flag(const std::string &flag)
    {
        burin_optimizer_add_flag(optimizer.get(), flag.c_str());
        remember(flag);
    }

    static void before_pass(void *user)
    {
        static_cast<Impl *>(user)->pass_began = std::chrono::steady_clock::now();
    }

    static void after_pass(void *user, const char *pass)
    {
        const auto *self = static_cast<Impl *>(user);
        const std::chrono::duration<double, std::milli> time =
            std::chrono::steady_clock::now() - self->pass_began;
        if (self->times)
            *self->times << pass << ' ' << time.count() << " ms\n";
    }

    static void print_pass(void *user, const char *pass, const char *text, size_t length)
    {
        std::ostream &out = *static_cast<Impl *>(user)->listing;
        out << "; after " << pass << '\n';
        out.write(text, static_cast<std::streamsize>(length));
    }

    void update_hooks()
    {
        if (optimizer)
            burin_optimizer_set_hooks(optimizer.get(),
                                      {listing || times ? before_pass : nullptr, after_pass,
                                       listing ? print_pass : nullptr, this});
    }
};

Optimizer::PassToken::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl))
{
}

/* Such a pass works on SPIRV-Tools' own IR. It stays with the caller. */
Optimizer::PassToken::PassToken(std::unique_ptr<opt::Pass> && /* pass */)
    : impl_(new Impl{{}, {}, "a custom opt::Pass"})
{
}

/* NOLINTBEGIN(performance-noexcept-move-constructor): the header declares them so. */
Optimizer::PassToken::PassToken(PassToken &&) = default;
Optimizer::PassToken &Optimizer::PassToken::operator=(PassToken &&) = default;
/* NOLINTEND(performance-noexcept-move-constructor) */
Optimizer::PassToken::~PassToken() = default;

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl)
{
    burin_optimizer_set_consumer(
        impl_->optimizer.get(),
        [](void *user, spv_message_level_t level, const char *message) {
            static_cast<Impl *>(user)->report(level, message);
        },
        impl_.get());
    SetTargetEnv(env);
}

Optimizer::~Optimizer() = default;

void Optimizer::SetMessageConsumer(MessageConsumer consumer)
{
    impl_->consumer = std::move(consumer);
}

const MessageConsumer &Optimizer::consumer() const
{
    return impl_->consumer;
}

void Optimizer::SetTargetEnv(const spv_target_env env)
{
    if (impl_->optimizer)
        burin_optimizer_set_environment(impl_->optimizer.get(), env);
}

Optimizer &Optimizer::RegisterPass(PassToken &&pass)
{
    const std::unique_ptr<PassToken::Impl> token = std::move(pass.impl_);
    spv_optimizer_t *optimizer = impl_->optimizer.get();
    if (!token || !optimizer)
        return *this;
    for (const std::string &flag : token->flags)
        impl_->add_flag(flag);
    for (const auto &[id, bits] : token->defaults)
        burin_optimizer_add_default(optimizer, id, bits);
    if (token->passes)
        burin_optimizer_add_passes(optimizer, token->passes);
    if (!token->unsupported.empty())
        burin_optimizer_defer_error(optimizer,
                                    (token->unsupported + " is not supported by burin").c_str());
    return *this;
}

Optimizer &Optimizer::RegisterPerformancePasses()
{
    impl_->add_flag("-O");
    return *this;
}

Optimizer &Optimizer::RegisterSizePasses()
{
    impl_->add_flag("-Os");
    return *this;
}

Optimizer &Optimizer::RegisterLegalizationPasses()
{
    impl_->add_flag("--legalize-hlsl");
    return *this;
}

bool Optimizer::FlagHasValidForm(const std::string &flag) const
{
    if (flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.rfind("--", 0) == 0))
        return true;
    impl_->report(SPV_MSG_ERROR,
                  ("'" + flag + "' is not a flag; give -O, -Os, --name or --name=value").c_str());
    return false;
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag)
{
    if (!spvOptimizerRegisterPassFromFlag(impl_->optimizer.get(), flag.c_str()))
        return false;
    impl_->remember(flag);
    return true;
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags)
{
    for (const std::string &flag : flags)
        if (!RegisterPassFromFlag(flag))
            return false;
    return true;
}

/* The input may be the vector's own contents, so the vector changes only after a success. */
bool Optimizer::Run(const uint32_t *original_binary, const size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary,
                    spv_optimizer_options opt_options) const
{
    spv_binary result = nullptr;
    if (!impl_->optimizer)
        impl_->report(SPV_MSG_ERROR, "out of memory");
    if (spvOptimizerRun(impl_->optimizer.get(), original_binary, original_binary_size,
                        optimized_binary ? &result : nullptr, opt_options) != SPV_SUCCESS ||
        !result)
        return false;
    const std::unique_ptr<spv_binary_t> binary(result);
    const std::unique_ptr<uint32_t[]> code(binary->code);
    optimized_binary->assign(code.get(), code.get() + binary->wordCount);
    return true;
}

bool Optimizer::Run(const uint32_t *original_binary, size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary) const
{
    return Run(original_binary, original_binary_size, optimized_binary, nullptr);
}

bool Optimizer::Run(const uint32_t *original_binary, const size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary, const ValidatorOptions & /* options */,
                    bool skip_validation) const
{
    OptimizerOptions run_options;
    run_options.set_run_validator(!skip_validation);
    return Run(original_binary, original_binary_size, optimized_binary, run_options);
}

std::vector<const char *> Optimizer::GetPassNames() const
{
    std::vector<const char *> names;
    for (const std::string &name : impl_->names)
        names.push_back(name.c_str());
    return names;
}

Optimizer &Optimizer::SetPrintAll(std::ostream *out)
{
    impl_->listing = out;
    impl_->update_hooks();
    return *this;
}

Optimizer &Optimizer::SetTimeReport(std::ostream *out)
{
    impl_->times = out;
    impl_->update_hooks();
    return *this;
}

Optimizer &Optimizer::SetValidateAfterAll(bool validate)
{
    if (impl_->optimizer)
        burin_optimizer_set_validation(impl_->optimizer.get(), validate);
    return *this;
}

} // namespace spvtools
