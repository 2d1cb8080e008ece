/* Times reflection and translation beside -O, on every SPIR-V module under a directory. Each gets
 * its best of a few runs, in one warm context. */
#include "measure.hpp"

#include <burin/reflect.h>
#include <burin/translate.h>

#include <cmath>
#include <cstdio>
#include <memory>

namespace
{

using Words = std::vector<uint32_t>;

struct Step {
    const char *name;
    burin_status (*run)(burin_context *context, const Words &words);
    size_t modules = 0;
    double optimising = 0, own = 0, sum_of_logs = 0;
};

burin_status optimise(burin_context *context, const Words &words)
{
    const uint32_t *out = nullptr;
    size_t count = 0;
    return burin_optimize(context, nullptr, words.data(), words.size(), &out, &count);
}

burin_status reflect(burin_context *context, const Words &words)
{
    const burin_reflection *tree = nullptr;
    return burin_reflect(context, words.data(), words.size(), &tree);
}

burin_status translate(burin_context *context, const Words &words)
{
    burin_translation out;
    return burin_translate(context, nullptr, BURIN_LANGUAGE_WGSL, words.data(), words.size(), &out);
}

/* A module that a step does not support is left out of that step's figures. */
void measure(burin_context *context, const std::filesystem::path &path, const Words &words,
             Step &step)
{
    if (step.run(context, words) == BURIN_ERROR_UNSUPPORTED)
        return;
    const auto time = [&](auto run) {
        return best_of_runs(
            [&] { return time_once([&] { return run(context, words) == BURIN_OK; }); });
    };
    const double optimising = time(optimise);
    const double own = optimising ? time(step.run) : 0;
    if (own == 0)
        throw std::runtime_error(path.string() + ": " + burin_context_message(context));
    step.modules++;
    step.optimising += optimising;
    step.own += own;
    step.sum_of_logs += std::log(own / optimising);
}

void report(const std::vector<Step> &steps)
{
    std::printf("Beside -O, best of %d runs\n\n", runs);
    std::printf("%-26s %8s %10s %10s %12s %15s\n", "", "modules", "total ms", "-O ms",
                "total ratio", "geometric mean");
    for (const Step &step : steps)
        if (step.modules)
            std::printf("%-26s %8zu %10.2f %10.2f %12.2f %15.2f\n", step.name, step.modules,
                        step.own / 1e6, step.optimising / 1e6, step.own / step.optimising,
                        std::exp(step.sum_of_logs / step.modules));
    std::printf("\n");
}

} // namespace

int main(int count, char **arguments)
{
    std::unique_ptr<burin_context, decltype(&burin_context_destroy)> context(
        burin_context_create(nullptr), burin_context_destroy);
    std::vector<Step> steps = {{"reflect from words", reflect}, {"-O, then WGSL", translate}};
    return measure_directory(
        count, arguments,
        [&](const auto &path, const auto &words) {
            for (Step &step : steps)
                measure(context.get(), path, words, step);
        },
        [&] { report(steps); });
}
