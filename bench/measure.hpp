/* What the benchmarks share. Times are in nanoseconds, and 0 for work that failed. */
#ifndef BURIN_BENCH_MEASURE_HPP
#define BURIN_BENCH_MEASURE_HPP

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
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

/* A benchmark's main(): calls `measure` with the path and the words of each SPIR-V module under the
 * one directory that is given, and then `report`. */
template <typename Measure, typename Report>
int measure_directory(int count, char **arguments, Measure measure, Report report)
{
    constexpr uint32_t magic = 0x07230203;
    try {
        if (count != 2)
            throw std::runtime_error("give one directory of SPIR-V modules");
        size_t modules = 0;
        for (const auto &entry : std::filesystem::recursive_directory_iterator(arguments[1])) {
            const std::vector<uint32_t> words =
                entry.is_regular_file() ? read_words(entry.path()) : std::vector<uint32_t>();
            if (words.empty() || words[0] != magic)
                continue;
            measure(entry.path(), words);
            modules++;
        }
        if (modules == 0)
            throw std::runtime_error(std::string("no modules in ") + arguments[1]);
        report();
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        return 1;
    }
}

#endif
