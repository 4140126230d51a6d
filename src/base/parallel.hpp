#pragma once

#include <cstddef>
#include <functional>

namespace voxlume {

/// Calls `body(begin, end)` on many threads, for pieces of [0, count) that are no shorter than need be and
/// split no further than `grain`.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(i)` on many threads for each i in [0, count).
template <class Body>
void parallel_for(std::size_t count, std::size_t grain, const Body& body) {
  parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second);

/// Runs `work` with `threads` threads for its parallel loops, which may outnumber the cores; 0 is one a core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace voxlume
