/* Times what a shader cache saves, on every SPIR-V module under a directory: loading the optimised
 * module's binary form, beside reading the SPIR-V and optimising it. Each gets its best of a few
 * runs, in one warm burin_ir. */
#include "measure.hpp"

#include <burin/ir.h>

#include <cmath>
#include <cstdio>
#include <memory>

namespace
{

struct Totals {
    size_t modules = 0, spirv_bytes = 0, binary_bytes = 0;
    double optimising = 0, loading = 0, sum_of_logs = 0;
};

void measure(burin_ir *ir, const std::filesystem::path &path, const std::vector<uint32_t> &words,
             Totals &totals)
{
    const size_t size = words.size() * sizeof(uint32_t);
    const double optimising = best_of_runs([&] {
        return time_once([&] {
            return burin_ir_load(ir, words.data(), size) == BURIN_OK &&
                   burin_ir_run(ir, nullptr, nullptr, nullptr) == BURIN_OK;
        });
    });
    const void *bytes = nullptr;
    size_t saved = 0;
    burin_ir_save(ir, BURIN_IR_BINARY, &bytes, &saved);
    const auto load = [&] { return burin_ir_load(ir, bytes, saved) == BURIN_OK; };
    const double loading = saved ? best_of_runs([&] { return time_once(load); }) : 0;
    if (loading == 0)
        throw std::runtime_error(path.string() + ": " + burin_ir_message(ir));
    totals.modules++;
    totals.spirv_bytes += size;
    totals.binary_bytes += saved;
    totals.optimising += optimising;
    totals.loading += loading;
    totals.sum_of_logs += std::log(optimising / loading);
}

void report(const Totals &totals)
{
    std::printf("The binary form of %zu modules, best of %d runs\n\n", totals.modules, runs);
    std::printf("%-26s %12s %12s\n", "", "total ms", "bytes");
    std::printf("%-26s %12.2f %12zu\n", "read and optimise SPIR-V", totals.optimising / 1e6,
                totals.spirv_bytes);
    std::printf("%-26s %12.2f %12zu\n", "load the binary form", totals.loading / 1e6,
                totals.binary_bytes);
    std::printf("\nloading is %.1f times as fast in total time, and %.1f in the geometric mean\n\n",
                totals.optimising / totals.loading, std::exp(totals.sum_of_logs / totals.modules));
}

} // namespace

int main(int count, char **arguments)
{
    std::unique_ptr<burin_ir, decltype(&burin_ir_destroy)> ir(burin_ir_create(nullptr),
                                                              burin_ir_destroy);
    Totals totals;
    return measure_directory(
        count, arguments,
        [&](const auto &path, const auto &words) { measure(ir.get(), path, words, totals); },
        [&] { report(totals); });
}
