/* Times reflection from words beside -O, on every SPIR-V module under a directory. Each gets its
 * best of a few runs, in one warm context. */
#include "measure.hpp"

#include <burin/reflect.h>

#include <cmath>
#include <cstdio>
#include <memory>

namespace
{

constexpr uint32_t magic = 0x07230203;

struct Totals {
    size_t modules = 0;
    double optimising = 0, reflecting = 0, sum_of_logs = 0;
};

void measure(burin_context *context, const std::filesystem::path &path, Totals &totals)
{
    const std::vector<uint32_t> words = read_words(path);
    if (words.empty() || words[0] != magic)
        return;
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
    try {
        if (count != 2)
            throw std::runtime_error("give one directory of SPIR-V modules");
        std::unique_ptr<burin_context, decltype(&burin_context_destroy)> context(
            burin_context_create(nullptr), burin_context_destroy);
        Totals totals;
        for (const auto &entry : std::filesystem::recursive_directory_iterator(arguments[1]))
            if (entry.is_regular_file())
                measure(context.get(), entry.path(), totals);
        if (totals.modules == 0)
            throw std::runtime_error(std::string("no modules in ") + arguments[1]);
        report(totals);
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        return 1;
    }
}
