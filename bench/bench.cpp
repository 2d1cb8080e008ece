/* Times burin_optimize() beside spirv-opt -O on every SPIR-V module under a directory. With
 * --specialise it times burin_specialize() on a loaded shader beside spirv-opt's set, freeze and
 * -O, on the modules that have specialisation constants. Both set each number to its default.
 * Without it, the target `scalar` is timed too, from SPIR-V to the binary form, and so is
 * translation from SPIR-V to a DXIL container.
 *
 * Both run in the same process, from words in memory to words in memory, and each gets its best of
 * a few runs. spirv-opt is charged neither for its validator nor for building its list of passes.
 * This is C++ because older SPIRV-Tools have no C interface to the optimiser. */
#include "measure.hpp"

#include <burin/ir.h>
#include <burin/target.h>
#include <burin/translate.h>
#include <spirv-tools/optimizer.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unordered_map>
#include <vector>

namespace
{

constexpr uint32_t magic = 0x07230203;
constexpr size_t header_words = 5;
constexpr unsigned patience_seconds = 10; /* For all the runs of one module. */

using Constants = std::unordered_map<uint32_t, std::vector<uint32_t>>;

struct Module {
    std::string path;
    std::vector<uint32_t> words;
    Constants constants; /* Empty unless it is to be specialised. */
};

/* Nanoseconds, or 0 for a side that failed. */
struct Times {
    double burin;
    double lowering;
    double dxil;
    double peer;
    bool begun;
};

/* The 32-bit numbers that can be specialised, by their ids. */
Constants find_constants(const std::vector<uint32_t> &words)
{
    constexpr uint32_t word_type[] = {4 << 16 | 21, 3 << 16 | 22}, spec_constant = 4 << 16 | 50,
                       decorate = 4 << 16 | 71, spec_id = 1;
    std::unordered_map<uint32_t, uint32_t> ids, widths;
    Constants constants;
    for (size_t at = header_words; at + 3 < words.size(); at += std::max(words[at] >> 16, 1u)) {
        if (words[at] == decorate && words[at + 2] == spec_id)
            ids[words[at + 1]] = words[at + 3];
        else if (words[at] == word_type[0] || words[at] == word_type[1])
            widths[words[at + 1]] = words[at + 2];
        else if (words[at] == spec_constant && ids.count(words[at + 2]) &&
                 widths[words[at + 1]] == 32)
            constants[ids[words[at + 2]]] = {words[at + 3]};
    }
    return constants;
}

std::vector<Module> load_modules(const char *directory, bool specialises)
{
    std::vector<Module> modules;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(directory)) {
        if (!entry.is_regular_file())
            continue;
        std::vector<uint32_t> words = read_words(entry.path());
        if (words.size() <= header_words || words[0] != magic)
            continue;
        Constants constants = specialises ? find_constants(words) : Constants();
        if (!specialises || !constants.empty())
            modules.push_back({entry.path(), std::move(words), std::move(constants)});
    }
    std::sort(modules.begin(), modules.end(), [](auto &a, auto &b) { return a.path < b.path; });
    return modules;
}

size_t count_instructions(const std::vector<uint32_t> &words)
{
    size_t count = 0;
    for (size_t at = header_words; at < words.size(); at += std::max(words[at] >> 16, 1u))
        count++;
    return count;
}

double time_specialising(burin_context *context, const Module &module)
{
    burin_shader *loaded = nullptr;
    burin_shader_create(context, nullptr, module.words.data(), module.words.size(), &loaded);
    std::unique_ptr<burin_shader, decltype(&burin_shader_destroy)> shader(loaded,
                                                                          burin_shader_destroy);
    std::unique_ptr<burin_options, decltype(&burin_options_destroy)> options(
        burin_options_create(nullptr), burin_options_destroy);
    burin_options_set(options.get(), BURIN_OPTION_FREEZE, true);
    const uint32_t *out = nullptr;
    size_t count = 0;
    return time_once([&] {
        for (const auto &[id, value] : module.constants)
            burin_options_set_constant(options.get(), id, value.data(), sizeof(uint32_t));
        return burin_specialize(context, options.get(), shader.get(), &out, &count) == BURIN_OK;
    });
}

double time_burin(burin_context *context, const Module &module)
{
    if (!module.constants.empty())
        return time_specialising(context, module);
    const uint32_t *out = nullptr;
    size_t count = 0;
    return time_once([&] {
        return burin_optimize(context, nullptr, module.words.data(), module.words.size(), &out,
                              &count) == BURIN_OK;
    });
}

double time_lowering(burin_ir *ir, const burin_options *options, const Module &module)
{
    const void *bytes = nullptr;
    size_t size = module.words.size() * sizeof(uint32_t);
    return time_once([&] {
        return burin_ir_load(ir, module.words.data(), size) == BURIN_OK &&
               burin_ir_run(ir, options, nullptr, nullptr) == BURIN_OK &&
               burin_ir_save(ir, BURIN_IR_BINARY, &bytes, &size) == BURIN_OK;
    });
}

double time_dxil(burin_context *context, const burin_options *options, const Module &module)
{
    burin_translation container;
    return time_once([&] {
        return burin_translate(context, options, BURIN_LANGUAGE_DXIL, module.words.data(),
                               module.words.size(), &container) == BURIN_OK;
    });
}

double time_peer(const Module &module)
{
    const std::vector<uint32_t> &words = module.words;
    /* An optimiser forgets its passes once they have run. */
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    optimizer.SetMessageConsumer([](auto...) {});
    if (!module.constants.empty()) {
        optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(module.constants));
        optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
        optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    }
    optimizer.RegisterPerformancePasses();
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> out;
    return time_once([&] { return optimizer.Run(words.data(), words.size(), &out, options); });
}

void measure_the_rest(const std::vector<Module> &modules, Times *times)
{
    burin_context *context = burin_context_create(nullptr);
    burin_ir *ir = burin_ir_create(nullptr);
    burin_options *scalar = burin_options_create(nullptr);
    burin_options *frozen = burin_options_create(nullptr);
    burin_options_set(frozen, BURIN_OPTION_FREEZE, true);
    burin_target *target = nullptr;
    if (burin_target_create(nullptr, "scalar", &target) != BURIN_OK ||
        burin_options_set_target(scalar, target) != BURIN_OK)
        throw std::bad_alloc();
    for (size_t i = 0; i < modules.size(); i++) {
        if (times[i].begun)
            continue;
        times[i].begun = true;
        if (isatty(STDERR_FILENO))
            std::fprintf(stderr, "\r%zu/%zu modules\r", i, modules.size());
        alarm(patience_seconds);
        times[i].burin = best_of_runs([&] { return time_burin(context, modules[i]); });
        if (modules[i].constants.empty()) {
            times[i].lowering = best_of_runs([&] { return time_lowering(ir, scalar, modules[i]); });
            times[i].dxil = best_of_runs([&] { return time_dxil(context, frozen, modules[i]); });
        }
        times[i].peer = best_of_runs([&] { return time_peer(modules[i]); });
    }
    burin_target_destroy(target);
    burin_options_destroy(frozen);
    burin_options_destroy(scalar);
    burin_ir_destroy(ir);
    burin_context_destroy(context);
}

/* spirv-opt crashes or hangs on some valid modules, so a child does the work, and another takes
 * over from one that dies. */
std::vector<Times> measure(const std::vector<Module> &modules)
{
    void *shared = mmap(nullptr, modules.size() * sizeof(Times), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        throw std::bad_alloc();
    auto *times = static_cast<Times *>(shared);
    for (size_t tries = 0; tries < modules.size() && !times[modules.size() - 1].begun; tries++) {
        pid_t child = fork();
        if (child < 0)
            throw std::runtime_error("cannot start a process");
        if (child == 0) {
            measure_the_rest(modules, times);
            _exit(0);
        }
        waitpid(child, nullptr, 0);
    }
    return {times, times + modules.size()};
}

/* A target refuses some modules, so each has a set of its own. */
void report_target(const std::vector<Times> &times, double Times::*own, const char *flag,
                   const char *name)
{
    size_t timed = 0, refused = 0;
    double total = 0, peer = 0, sum_of_logs = 0;
    for (const Times &module : times) {
        refused += module.*own == 0;
        if (module.*own == 0 || module.peer == 0)
            continue;
        timed++;
        total += module.*own;
        peer += module.peer;
        sum_of_logs += std::log(module.peer / module.*own);
    }
    if (timed == 0)
        return;
    std::printf("\n%s=%s on %zu modules; left out: %zu that it refuses\n\n", flag, name, timed,
                refused);
    std::printf("%-14s %12.2f\n%-14s %12.2f\n", name, total / 1e6, "spirv-opt -O", peer / 1e6);
    std::printf("\n%s is %.1f times as fast in total time, and %.1f in the geometric mean\n", name,
                peer / total, std::exp(sum_of_logs / timed));
}

/* Returns false if burin failed on any module. */
bool report(const std::vector<Module> &modules, const std::vector<Times> &times)
{
    size_t timed = 0, instructions = 0, burin_failures = 0, peer_failures = 0;
    double burin = 0, peer = 0, sum_of_logs = 0;
    for (size_t i = 0; i < modules.size(); i++) {
        if (times[i].burin == 0) {
            std::printf("burin failed on %s\n", modules[i].path.c_str());
            burin_failures++;
        } else if (times[i].peer == 0) {
            peer_failures++;
        } else {
            timed++;
            instructions += count_instructions(modules[i].words);
            burin += times[i].burin;
            peer += times[i].peer;
            sum_of_logs += std::log(times[i].peer / times[i].burin);
        }
    }
    if (timed == 0)
        throw std::runtime_error("no module was optimised by both");

    std::printf("burin %s beside SPIRV-Tools %s, best of %d runs\n", burin_version(),
                spvSoftwareVersionString(), runs);
    std::printf("%zu modules of %zu instructions; left out: %zu that burin failed on, %zu that "
                "spirv-opt did\n\n",
                timed, instructions, burin_failures, peer_failures);
    std::printf("%-14s %12s %18s\n", "", "total ms", "ns an instruction");
    std::printf("%-14s %12.2f %18.0f\n", "burin", burin / 1e6, burin / instructions);
    std::printf("%-14s %12.2f %18.0f\n", "spirv-opt -O", peer / 1e6, peer / instructions);
    std::printf("\nburin is %.1f times as fast in total time, and %.1f in the geometric mean\n",
                peer / burin, std::exp(sum_of_logs / timed));
    report_target(times, &Times::lowering, "--target", "scalar");
    report_target(times, &Times::dxil, "--to", "dxil");
    return burin_failures == 0;
}

} // namespace

int main(int count, char **arguments)
{
    try {
        const bool specialises = count == 3 && arguments[1] == std::string("--specialise");
        if (count != 2 + specialises)
            throw std::runtime_error(
                "give one directory of SPIR-V modules, perhaps after --specialise");
        std::vector<Module> modules = load_modules(arguments[count - 1], specialises);
        if (modules.empty())
            throw std::runtime_error(std::string("no such modules in ") + arguments[count - 1]);
        return report(modules, measure(modules)) ? 0 : 1;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        return 1;
    }
}
