/* spvtools::Optimizer, called in the ways that glslang, shaderc, DXC, Filament and bgfx call it. */
#include <spirv-tools/optimizer.hpp>

#include <fstream>
#include <sstream>

/* cmocka.h includes nothing itself. */
#include <csetjmp>
#include <cstdarg>

extern "C" {
#include <cmocka.h>
}

using namespace spvtools;
using words = std::vector<uint32_t>;

namespace
{

const char *module_path;

words read_module()
{
    std::ifstream file(module_path, std::ios::binary);
    words module;
    for (uint32_t word = 0; file.read(reinterpret_cast<char *>(&word), sizeof word);)
        module.push_back(word);
    return module;
}

bool contains(const std::string &text, const char *part)
{
    return text.find(part) != std::string::npos;
}

/* An optimizer that collects its messages, and a module that it changes in place. */
struct session : Optimizer {
    std::string messages;
    words module = read_module();

    explicit session(spv_target_env environment = SPV_ENV_VULKAN_1_1) : Optimizer(environment)
    {
        SetMessageConsumer([this](spv_message_level_t, const char *, const spv_position_t &,
                                  const char *message) { messages += message; });
    }

    template <typename... Options> bool run(Options &&...options)
    {
        return Run(module.data(), module.size(), &module, options...);
    }

    /* The module must be valid. */
    bool shows(const char *part) const
    {
        const SpirvTools tools(SPV_ENV_VULKAN_1_1);
        std::string text;
        assert_true(tools.Validate(module) && tools.Disassemble(module, &text));
        return contains(text, part);
    }
};

void levels_drop_what_is_unused(void ** /* state */)
{
    for (const bool for_size : {false, true}) {
        session s;
        assert_true(s.shows("%idle_texture"));
        for_size ? s.RegisterSizePasses() : s.RegisterPerformancePasses();
        assert_true(s.run());
        assert_false(s.shows("%idle_texture"));
        assert_true(s.shows("%idle_output"));
        assert_string_equal(s.messages.c_str(), "");
    }
}

void options_and_arguments_preserve(void ** /* state */)
{
    session s;
    OptimizerOptions options;
    options.set_validator_options(ValidatorOptions());
    options.set_max_id_bound(0x3FFFFFFF);
    options.set_preserve_bindings(true);
    s.RegisterPass(CreateAggressiveDCEPass(true)).RegisterPass(CreateCompactIdsPass());
    assert_true(s.run(options));
    assert_true(s.shows("%idle_texture") && s.shows("%idle_input"));
    assert_false(s.shows("%idle_count"));
}

void unused_outputs_go_on_request(void ** /* state */)
{
    session s;
    s.RegisterPass(CreateAggressiveDCEPass(false, true)).RegisterPass(CreateStripDebugInfoPass());
    assert_true(s.run());
    assert_false(s.shows("OpName"));
    session kept;
    kept.RegisterPass(CreateAggressiveDCEPass()).RegisterPass(CreateStripDebugInfoPass());
    assert_true(kept.run());
    assert_true(s.module.size() < kept.module.size());
}

/* The installed header may be too old to declare some of these. */
#define PASS(name, parameters, ...) Optimizer::PassToken name parameters;
#define UNSUPPORTED(name, parameters)
} // namespace
namespace spvtools
{
#include "passes.def" /* NOLINT(readability-redundant-declaration) */
PASS(CreateInvocationInterlockPlacementPass, (), )
} // namespace spvtools
#undef PASS
namespace
{

template <typename... Parameters> void check_pass(Optimizer::PassToken (*create)(Parameters...))
{
    session s;
    s.RegisterPass(create(Parameters{}...));
    s.run();
    assert_string_equal(s.messages.c_str(), "");
    assert_true(s.shows("OpEntryPoint"));
}

void every_pass_has_a_flag_that_works(void ** /* state */)
{
    /* Debian 12's validator does not know untyped pointers. */
#define PASS(name, parameters, ...)                                                                \
    if (std::string(#name) != "CreateConvertToUntypedPass")                                        \
        check_pass(name);
#include "passes.def" /* NOLINT(readability-duplicate-include) */
#undef PASS
    check_pass(CreateInterfaceVariableScalarReplacementPass);
    check_pass(CreateInvocationInterlockPlacementPass);
    check_pass(CreateLoopUnrollPass);
}

void defaults_come_as_text_or_bits(void ** /* state */)
{
    session s;
    s.RegisterPass(CreateSetSpecConstantDefaultValuePass(
        std::unordered_map<uint32_t, std::string>{{0, "71"}, {99, "1"}}));
    s.RegisterPass(
        CreateSetSpecConstantDefaultValuePass(std::unordered_map<uint32_t, words>{{1, {72}}}));
    assert_true(s.run());
    assert_true(s.shows(" 71\n") && s.shows(" 72\n"));
}

void an_unsupported_pass_fails_by_name(void ** /* state */)
{
    session s;
    s.RegisterPerformancePasses().RegisterPass(CreateEliminateDeadOutputComponentsPass());
    assert_false(s.run());
    assert_true(contains(s.messages, "CreateEliminateDeadOutputComponentsPass"));
    assert_true(s.module == read_module());
}

void flags_are_checked_when_registered(void ** /* state */)
{
    session s;
    assert_true(s.FlagHasValidForm("--anything") && s.FlagHasValidForm("-Os"));
    assert_false(s.FlagHasValidForm("-O2"));
    assert_false(s.RegisterPassesFromFlags({"--strip-debug", "--no-such-pass"}));
    assert_true(contains(s.messages, "'--no-such-pass'"));
    assert_int_equal(s.GetPassNames().size(), 1);
    assert_string_equal(s.GetPassNames()[0], "strip-debug");
    assert_true(s.run());
    assert_false(s.shows("OpName"));
}

void the_environment_holds_unless_validation_is_skipped(void ** /* state */)
{
    session s(SPV_ENV_VULKAN_1_0);
    s.RegisterLegalizationPasses();
    const ValidatorOptions options;
    assert_false(s.run(options, false));
    assert_true(contains(s.messages, "too new for vulkan1.0"));
    assert_true(s.run(options, true));
    s.SetTargetEnv(SPV_ENV_VULKAN_1_1);
    assert_true(s.run(options, false));
}

void a_bad_module_changes_nothing(void ** /* state */)
{
    session s;
    s.RegisterPerformancePasses();
    s.module.pop_back();
    const words before = s.module;
    assert_false(s.run());
    assert_false(s.messages.empty());
    assert_true(s.module == before);
    assert_false(Optimizer(SPV_ENV_VULKAN_1_1).Run(nullptr, 0, &s.module));
}

void passes_are_printed_and_timed(void ** /* state */)
{
    session s;
    std::ostringstream listing;
    std::ostringstream times;
    s.SetPrintAll(&listing).SetTimeReport(&times).SetValidateAfterAll(true);
    s.RegisterPass(CreateRedundancyEliminationPass());
    assert_true(s.run());
    assert_true(contains(listing.str(), "; after cse\n") && contains(listing.str(), "func @main"));
    assert_true(contains(times.str(), "cse "));
}

} // namespace

int main(int count, char **arguments)
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(levels_drop_what_is_unused),
        cmocka_unit_test(options_and_arguments_preserve),
        cmocka_unit_test(unused_outputs_go_on_request),
        cmocka_unit_test(every_pass_has_a_flag_that_works),
        cmocka_unit_test(defaults_come_as_text_or_bits),
        cmocka_unit_test(an_unsupported_pass_fails_by_name),
        cmocka_unit_test(flags_are_checked_when_registered),
        cmocka_unit_test(the_environment_holds_unless_validation_is_skipped),
        cmocka_unit_test(a_bad_module_changes_nothing),
        cmocka_unit_test(passes_are_printed_and_timed),
    };
    if (count != 2)
        return 2;
    module_path = arguments[1];
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
