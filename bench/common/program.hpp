/// What every benchmark program does: take arguments, keep time, and print a figure a line.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <exception>
#include <limits>
#include <string>
#include <vector>

namespace voxlume::bench {

using Arguments = std::vector<std::string>;

/// Returns the exit status. `body` is given at least `required` arguments.
inline int run_program(int argc, char** argv, int required, const char* usage,
                       void (*body)(const Arguments&)) {
  if (argc <= required) {
    std::fprintf(stderr, "usage: %s %s\n", argv[0], usage);
    return 2;
  }
  try {
    body({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}

/// `bench/run` reads the first two words of the line.
inline void report(const std::string& name, double value, const std::string& remark) {
  std::printf("%-14s %10.6g  %s\n", name.c_str(), value, remark.c_str());
  std::fflush(stdout);
}

inline double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

inline double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Work>
double best_seconds(int runs, double (*clock)(), const Work& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < runs; ++i) {
    const double start = clock();
    work();
    best = std::min(best, clock() - start);
  }
  return best;
}

inline double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Of each timing that is reported, ours or a peer's.
inline constexpr int timed_runs = 5;

}  // namespace voxlume::bench
