#pragma once

#include "base/parallel.hpp"
#include "layout/picture.hpp"

namespace voxlume::cpu {

inline void run_pass(const layout::PassEntry& entry, const layout::PassArguments& arguments) {
  parallel_ranges(arguments.height, 1 + 8192 / arguments.width, [&](std::size_t begin, std::size_t end) {
    entry.run_rows(arguments, static_cast<int>(begin), static_cast<int>(end));
  });
}

}  // namespace voxlume::cpu
