#include "device/gpu/arrays.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/parallel.hpp"

namespace voxlume::gpu {

const void* Mirror::update(Machine& machine, std::span<const std::byte> bytes) {
  constexpr std::size_t block = 64 << 10;
  const auto start_of = [&](std::size_t i) { return std::min(i * block, bytes.size()); };
  std::vector<std::size_t> now((bytes.size() + block - 1) / block), before = std::exchange(hashes_, {});
  parallel_for(now.size(), 16, [&](std::size_t i) {
    now[i] = std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(bytes.data()) + start_of(i), start_of(i + 1) - start_of(i)});
  });
  if (bytes.size() > memory_.capacity()) before.clear();
  std::byte* memory = memory_.reserve(machine, bytes.size());
  for (std::size_t begin = 0, end = 0; begin < now.size(); begin = ++end) {
    while (end < now.size() && (end >= before.size() || now[end] != before[end])) ++end;
    if (end > begin)
      machine.upload(memory + start_of(begin), bytes.data() + start_of(begin),
                     start_of(end) - start_of(begin));
  }
  hashes_ = std::move(now);
  return memory;
}

}  // namespace voxlume::gpu
