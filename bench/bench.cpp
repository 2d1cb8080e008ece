/* Times burin's jobs on every SPIR-V module under a directory, beside spirv-opt and each other.
 *
 *     burin-bench [--specialise] DIRECTORY [PIPELINES]
 *
 * Every job goes from memory to memory. spirv-opt is charged neither for its validator nor for
 * building its list of passes. This is C++ because older SPIRV-Tools have no C interface to the
 * optimiser. */
#include "measure.hpp"

#include <burin/ir.h>
#include <burin/link.h>
#include <burin/reflect.h>
#include <burin/target.h>
#include <burin/translate.h>
#include <spirv-tools/optimizer.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <unordered_map>

namespace
{

constexpr uint32_t magic = 0x07230203;
constexpr size_t header_words = 5;

using Path = std::filesystem::path;
using Words = std::vector<uint32_t>;
using Modules = std::vector<Words>;
using Constants = std::unordered_map<uint32_t, Words>;
using Options = std::shared_ptr<burin_options>;

const std::shared_ptr<burin_context> context(burin_context_create(nullptr), burin_context_destroy);
const std::shared_ptr<burin_ir> ir(burin_ir_create(nullptr), burin_ir_destroy);

Words read_words(const Path &path)
{
    Words words(std::filesystem::file_size(path) / sizeof(uint32_t));
    std::ifstream file(path, std::ios::binary);
    file.read(reinterpret_cast<char *>(words.data()), words.size() * sizeof(uint32_t));
    if (!file)
        throw std::runtime_error("cannot read " + path.string());
    return words;
}

Modules read_modules(const Path &directory)
{
    std::vector<Path> paths;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(directory))
        if (entry.is_regular_file())
            paths.push_back(entry.path());
    std::sort(paths.begin(), paths.end());
    Modules modules;
    for (const Path &path : paths)
        if (Words words = read_words(path); words.size() > header_words && words[0] == magic)
            modules.push_back(std::move(words));
    if (modules.empty())
        throw std::runtime_error("no SPIR-V modules in " + directory.string());
    return modules;
}

/* Each line lists a pipeline's stages, as tab-separated paths from the list's directory. */
std::vector<Modules> read_pipelines(const Path &listing)
{
    std::vector<Modules> pipelines;
    std::ifstream file(listing);
    for (std::string line; std::getline(file, line);) {
        Modules stages;
        std::istringstream names(line.substr(0, line.find('\r')));
        for (std::string name; std::getline(names, name, '\t');)
            if (!name.empty())
                stages.push_back(read_words(listing.parent_path() / name));
        if (!stages.empty())
            pipelines.push_back(std::move(stages));
    }
    if (pipelines.empty())
        throw std::runtime_error("no pipelines in " + listing.string());
    return pipelines;
}

/* The 32-bit numbers that can be specialised, by their ids. */
Constants find_constants(const Words &words)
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

Options frozen(const Constants &constants = {})
{
    const Options options(burin_options_create(nullptr), burin_options_destroy);
    burin_options_set(options.get(), BURIN_OPTION_FREEZE, true);
    for (const auto &[id, value] : constants)
        burin_options_set_constant(options.get(), id, value.data(), sizeof(uint32_t));
    return options;
}

Options for_target(const char *name)
{
    const Options options(burin_options_create(nullptr), burin_options_destroy);
    burin_target *target = nullptr;
    if (burin_target_create(nullptr, name, &target) != BURIN_OK ||
        burin_options_set_target(options.get(), target) != BURIN_OK)
        throw std::bad_alloc();
    burin_target_destroy(target);
    return options;
}

bool optimise(const Words &words)
{
    const uint32_t *out = nullptr;
    size_t count = 0;
    return burin_optimize(context.get(), nullptr, words.data(), words.size(), &out, &count) ==
           BURIN_OK;
}

bool load(const Words &words)
{
    return burin_ir_load(ir.get(), words.data(), words.size() * sizeof(uint32_t)) == BURIN_OK;
}

bool run(const Options &options)
{
    return burin_ir_run(ir.get(), options.get(), nullptr, nullptr) == BURIN_OK;
}

/* Empty on failure. */
std::string_view save(burin_ir_form form)
{
    const void *bytes = nullptr;
    size_t size = 0;
    burin_ir_save(ir.get(), form, &bytes, &size);
    return {static_cast<const char *>(bytes), size};
}

double time_peer(const Words &words, const Constants &constants = {})
{
    /* An optimiser forgets its passes once they have run. */
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    optimizer.SetMessageConsumer([](auto...) {});
    if (!constants.empty()) {
        optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(constants));
        optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
        optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    }
    optimizer.RegisterPerformancePasses();
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Words out;
    return timed([&] { return optimizer.Run(words.data(), words.size(), &out, options); });
}

/* A job that is all of `work` on one of the inputs. */
template <typename Input, typename Work>
Job job_on(const std::vector<Input> &inputs, const char *name, Work work)
{
    return {name, [&inputs, work](size_t i) { return timed([&] { return work(inputs[i]); }); }};
}

Job lowering(const Modules &modules, const char *name, const char *target)
{
    return job_on(modules, name, [options = for_target(target)](const Words &words) {
        return load(words) && run(options) && !save(BURIN_IR_BINARY).empty();
    });
}

Job translation(const Modules &modules, const char *name, burin_language language)
{
    return job_on(modules, name, [options = frozen(), language](const Words &words) {
        burin_translation out;
        return burin_translate(context.get(), options.get(), language, words.data(), words.size(),
                               &out) == BURIN_OK;
    });
}

/* Loads the same modules, as they were read, from another form. */
Job loading(const Modules &modules, const char *name, burin_ir_form form)
{
    std::vector<std::string> saved;
    for (const Words &words : modules)
        saved.emplace_back(load(words) ? save(form) : "");
    return {name, [saved](size_t i) {
                return timed([&] {
                    return burin_ir_load(ir.get(), saved[i].data(), saved[i].size()) == BURIN_OK;
                });
            }};
}

/* Returns the number of modules that -O fails on. */
size_t compare_jobs(const Modules &modules)
{
    Job peer = {"spirv-opt -O", [&](size_t i) { return time_peer(modules[i]); }};
    Job optimising = job_on(modules, "-O", optimise);
    Job scalar = lowering(modules, "--target=scalar", "scalar");
    Job minimal = lowering(modules, "--target=minimal", "minimal");
    Job dxil = translation(modules, "--to=dxil", BURIN_LANGUAGE_DXIL);
    Job wgsl = translation(modules, "--to=wgsl", BURIN_LANGUAGE_WGSL);
    Job reflecting = job_on(modules, "reflecting", [](const Words &words) {
        const burin_reflection *tree = nullptr;
        return burin_reflect(context.get(), words.data(), words.size(), &tree) == BURIN_OK;
    });
    Job reading = job_on(modules, "reading SPIR-V", load);
    Job binary = loading(modules, "loading the binary form", BURIN_IR_BINARY);
    Job text = loading(modules, "parsing text IR", BURIN_IR_TEXT);
    measure({&peer, &optimising, &scalar, &minimal, &dxil, &wgsl, &reflecting, &reading, &binary,
             &text},
            modules.size());

    print_heading("How many times as fast");
    for (const Job *job : {&optimising, &scalar, &dxil})
        print_speedup(*job, peer);
    print_heading("How many times as long");
    for (const Job *job : {&scalar, &dxil, &wgsl, &reflecting, &text})
        print_cost(*job, optimising);
    print_cost(minimal, scalar);
    print_cost(binary, reading);
    return std::count(optimising.best.begin(), optimising.best.end(), 0);
}

/* Both sides set each number to its default. spirv-opt must read the module each time, and unrolls
 * the loops that ask for it, so the first job does both too. */
size_t compare_specialising(Modules modules)
{
    const auto is_fixed = [](const Words &words) { return find_constants(words).empty(); };
    modules.erase(std::remove_if(modules.begin(), modules.end(), is_fixed), modules.end());
    if (modules.empty())
        throw std::runtime_error("no module has a specialisation constant");
    std::vector<Options> settings;
    std::vector<std::shared_ptr<burin_shader>> shaders;
    for (const Words &words : modules) {
        burin_shader *shader = nullptr;
        burin_shader_create(context.get(), nullptr, words.data(), words.size(), &shader);
        shaders.emplace_back(shader, burin_shader_destroy);
        settings.push_back(frozen(find_constants(words)));
    }
    const Options unrolling = frozen();
    burin_options_set_passes(unrolling.get(), "loop-unroll(hinted),split-vars,simplify,sweep");

    Job peer = {"spirv-opt's set, freeze, -O",
                [&](size_t i) { return time_peer(modules[i], find_constants(modules[i])); }};
    Job alike = {"read, specialise, unroll", [&](size_t i) {
                     return timed([&] {
                         return load(modules[i]) && run(settings[i]) && run(unrolling) &&
                                !save(BURIN_IR_SPIRV).empty();
                     });
                 }};
    Job loaded = {"specialise a loaded shader", [&](size_t i) {
                      const uint32_t *out = nullptr;
                      size_t count = 0;
                      return timed([&] {
                          return burin_specialize(context.get(), settings[i].get(),
                                                  shaders[i].get(), &out, &count) == BURIN_OK;
                      });
                  }};
    measure({&peer, &alike, &loaded}, modules.size());
    print_heading("How many times as fast");
    print_speedup(alike, peer);
    print_speedup(loaded, alike);
    return std::count(loaded.best.begin(), loaded.best.end(), 0);
}

size_t compare_linking(const std::vector<Modules> &pipelines)
{
    Job apart = job_on(pipelines, "-O on each stage", [](const Modules &stages) {
        return std::all_of(stages.begin(), stages.end(), optimise);
    });
    Job linking = job_on(pipelines, "linking", [](const Modules &stages) {
        const std::shared_ptr<burin_pipeline> pipeline(burin_pipeline_create(nullptr),
                                                       burin_pipeline_destroy);
        for (const Words &words : stages)
            burin_pipeline_add(pipeline.get(), nullptr, words.data(), words.size(), nullptr);
        return burin_link(context.get(), nullptr, pipeline.get()) == BURIN_OK;
    });
    measure({&apart, &linking}, pipelines.size());
    print_heading("How many times as long");
    print_cost(linking, apart);
    return std::count(linking.best.begin(), linking.best.end(), 0);
}

} // namespace

int main(int count, char **arguments)
{
    try {
        const bool specialises = count > 1 && arguments[1] == std::string("--specialise");
        const std::vector<Path> paths(arguments + 1 + specialises, arguments + count);
        if (paths.empty() || paths.size() > 2)
            throw std::runtime_error("usage: burin-bench [--specialise] DIRECTORY [PIPELINES]");
        const Modules modules = read_modules(paths[0]);
        std::printf("burin %s beside SPIRV-Tools %s: each of %zu modules in turn, best of %d "
                    "rounds\n",
                    burin_version(), spvSoftwareVersionString(), modules.size(), rounds);
        size_t failures = specialises ? compare_specialising(modules) : compare_jobs(modules);
        if (paths.size() == 2)
            failures += compare_linking(read_pipelines(paths[1]));
        if (failures)
            throw std::runtime_error("burin failed on " + std::to_string(failures) + " inputs");
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        return 1;
    }
}
