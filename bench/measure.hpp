/* How the benchmark times and compares jobs.
 *
 * A job takes each input once in turn, as an application would, since repeating one input would
 * keep it in the caches and teach it to the branch predictor. All the jobs then run again, and the
 * best round counts for each input. */
#ifndef BURIN_BENCH_MEASURE_HPP
#define BURIN_BENCH_MEASURE_HPP

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

constexpr int rounds = 3;

/* Returns how many nanoseconds `work` took, or 0 if it returned false. */
template <typename Work> double timed(Work work)
{
    const auto began = std::chrono::steady_clock::now();
    const bool succeeded = work();
    const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - began;
    return succeeded ? took.count() : 0;
}

struct Job {
    const char *name;
    std::function<double(size_t input)> run; /* Returns what timed() does. */
    std::vector<double> best = {};           /* By input; 0 where it failed. */
};

/* spirv-opt crashes or hangs on some valid modules, so a child does the work, and another takes
 * over from one that dies. */
inline void run_round(Job &job)
{
    constexpr unsigned patience_seconds = 10;
    const size_t count = job.best.size(), size = sizeof(size_t) + count * sizeof(double);
    void *shared = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        throw std::bad_alloc();
    size_t &next = *static_cast<size_t *>(shared);
    double *times = reinterpret_cast<double *>(&next + 1);
    while (next < count) {
        const pid_t child = fork();
        if (child < 0)
            throw std::runtime_error("cannot start a process");
        while (child == 0) {
            if (next == count)
                _exit(0);
            const size_t input = next++;
            alarm(patience_seconds);
            times[input] = job.best[input] > 0 ? job.run(input) : 0;
        }
        waitpid(child, nullptr, 0);
    }
    for (size_t i = 0; i < count; i++)
        job.best[i] = std::min(job.best[i], times[i]);
    munmap(shared, size);
}

inline void measure(const std::vector<Job *> &jobs, size_t input_count)
{
    for (Job *job : jobs)
        job->best.assign(input_count, INFINITY);
    for (int round = 0; round < rounds; round++)
        for (Job *job : jobs)
            run_round(*job);
}

inline void print_heading(const char *title)
{
    std::printf("\n%-62s %7s %9s %9s %10s\n", title, "inputs", "geomean", "in total", "median us");
}

/* Prints the time of `above` over that of `below`, on the inputs that both take. The median is that
 * of `own`, which is one of them. */
inline void print_ratio(const Job &above, const Job &below, const Job &own)
{
    std::vector<double> times;
    double sums[2] = {0, 0}, sum_of_logs = 0;
    for (size_t i = 0; i < own.best.size(); i++) {
        if (above.best[i] == 0 || below.best[i] == 0)
            continue;
        times.push_back(own.best[i]);
        sums[0] += above.best[i];
        sums[1] += below.best[i];
        sum_of_logs += std::log(above.best[i] / below.best[i]);
    }
    if (times.empty())
        return;
    std::sort(times.begin(), times.end());
    std::printf("%-32s %-29s %7zu %9.2f %9.2f %10.1f\n", own.name,
                (&own == &above ? below : above).name, times.size(),
                std::exp(sum_of_logs / times.size()), sums[0] / sums[1],
                times[times.size() / 2] / 1e3);
}

inline void print_speedup(const Job &own, const Job &peer)
{
    print_ratio(peer, own, own);
}

inline void print_cost(const Job &own, const Job &base)
{
    print_ratio(own, base, own);
}

#endif
