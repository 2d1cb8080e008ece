/* Times reflection from words beside -O, on every SPIR-V module under a directory. Each gets its
 * best of a few runs, in one warm context. */
#include "measure.hpp"

#include <burin/reflect.h>

#include <cmath>
#include <cstdio>
#include <memory>

namespace
{

struct Totals {
    size_t modules = 0;
    double optimising = 0, reflecting = 0, sum_of_logs = 0;
};

void measure(burin_context *context, const std::filesystem::path &path,
             const std::vector<uint32_t> &words, Totals &totals)
{
    const uint32_t *out = nullptr;
    size_t count = 0;
    const burin_reflection *tree = nullptr;
    const auto optimise = [&] {
        return burin_optimize(context, nullptr, words.data(), words.size(), &out, &count) ==
               BURIN_OK;
    };
    const auto reflect = [&] {
        return burin_reflect(context, words.data(), words.size(), &tree) == BURIN_OK;
    };
    const double optimising = best_of_runs([&] { return time_once(optimise); });
    const double reflecting = optimising ? best_of_runs([&] { return time_once(reflect); }) : 0;
    if (reflecting == 0)
        throw std::runtime_error(path.string() + ": " + burin_context_message(context));
    totals.modules++;
    totals.optimising += optimising;
    totals.reflecting += reflecting;
    totals.sum_of_logs += std::log(reflecting / optimising);
}

void report(const Totals &totals)
{
    std::printf("Reflection of %zu modules, best of %d runs\n\n", totals.modules, runs);
    std::printf("%-26s %12s\n", "", "total ms");
    std::printf("%-26s %12.2f\n", "-O", totals.optimising / 1e6);
    std::printf("%-26s %12.2f\n", "reflect from words", totals.reflecting / 1e6);
    std::printf("\nreflecting takes %.2f of -O in total time, and %.2f in the geometric mean\n\n",
                totals.reflecting / totals.optimising,
                std::exp(totals.sum_of_logs / totals.modules));
}

} // namespace

int main(int count, char **arguments)
{
    std::unique_ptr<burin_context, decltype(&burin_context_destroy)> context(
        burin_context_create(nullptr), burin_context_destroy);
    Totals totals;
    return measure_directory(
        count, arguments,
        [&](const auto &path, const auto &words) { measure(context.get(), path, words, totals); },
        [&] { report(totals); });
}
