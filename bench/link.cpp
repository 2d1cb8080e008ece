/* Times burin_link() beside burin_optimize() on each stage, for a list of pipelines: one a line, as
 * tab-separated paths from the list's directory. Both go from words in memory to words in memory,
 * in a warm context, and each gets its best of a few runs. */
#include "measure.hpp"

#include <burin/link.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <sstream>

namespace
{

using Stages = std::vector<std::vector<uint32_t>>;

Stages load_stages(const std::filesystem::path &directory, const std::string &line)
{
    Stages stages;
    std::istringstream names(line.substr(0, line.find('\r')));
    for (std::string name; std::getline(names, name, '\t');)
        if (!name.empty())
            stages.push_back(read_words(directory / name));
    return stages;
}

bool optimise_each(burin_context *context, const Stages &stages)
{
    const uint32_t *out = nullptr;
    size_t count = 0;
    return std::all_of(stages.begin(), stages.end(), [&](auto &words) {
        return burin_optimize(context, nullptr, words.data(), words.size(), &out, &count) ==
               BURIN_OK;
    });
}

bool link_all(burin_context *context, const Stages &stages)
{
    burin_pipeline *pipeline = burin_pipeline_create(nullptr);
    for (const auto &words : stages)
        burin_pipeline_add(pipeline, nullptr, words.data(), words.size(), nullptr);
    burin_status status = burin_link(context, nullptr, pipeline);
    burin_pipeline_destroy(pipeline);
    return status == BURIN_OK;
}

void compare(const std::filesystem::path &listing)
{
    std::ifstream file(listing);
    std::unique_ptr<burin_context, decltype(&burin_context_destroy)> context(
        burin_context_create(nullptr), burin_context_destroy);
    double optimising = 0, linking = 0, sum_of_logs = 0;
    size_t count = 0;
    for (std::string line; std::getline(file, line);) {
        const Stages stages = load_stages(listing.parent_path(), line);
        if (stages.empty())
            continue;
        auto time = [&](auto work) {
            double best = best_of_runs(
                [&] { return time_once([&] { return work(context.get(), stages); }); });
            if (best == 0)
                throw std::runtime_error(line + ": " + burin_context_message(context.get()));
            return best;
        };
        const double alone = time(optimise_each), together = time(link_all);
        optimising += alone;
        linking += together;
        sum_of_logs += std::log(together / alone);
        count++;
    }
    if (count == 0)
        throw std::runtime_error("no pipelines in " + listing.string());
    std::printf("%zu pipelines, best of %d runs: %.2f ms to link, %.2f ms to optimise the stages\n",
                count, runs, linking / 1e6, optimising / 1e6);
    std::printf(
        "linking costs %.2f times as much in total time, and %.2f in the geometric mean\n\n",
        linking / optimising, std::exp(sum_of_logs / count));
}

} // namespace

int main(int count, char **arguments)
{
    try {
        if (count != 2)
            throw std::runtime_error("give one list of pipelines");
        compare(arguments[1]);
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "bench: %s\n", error.what());
        return 1;
    }
}
