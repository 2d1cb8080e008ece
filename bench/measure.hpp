/* What the benchmarks share. Times are in nanoseconds, and 0 for work that failed. */
#ifndef BURIN_BENCH_MEASURE_HPP
#define BURIN_BENCH_MEASURE_HPP

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <vector>

constexpr int runs = 3;

inline std::vector<uint32_t> read_words(const std::filesystem::path &path)
{
    std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
    std::ifstream file(path, std::ios::binary);
    file.read(reinterpret_cast<char *>(words.data()), words.size() * sizeof(uint32_t));
    if (!file)
        throw std::runtime_error("cannot read " + path.string());
    return words;
}

template <typename Work> double time_once(Work work)
{
    auto began = std::chrono::steady_clock::now();
    bool succeeded = work();
    std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - began;
    return succeeded ? took.count() : 0;
}

template <typename Run> double best_of_runs(Run run)
{
    double best = run();
    for (int i = 1; i < runs && best > 0; i++)
        best = std::min(best, run());
    return best;
}

#endif
