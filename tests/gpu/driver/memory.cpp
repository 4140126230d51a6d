#include <cstring>
#include <map>
#include <memory>
#include <new>

#include "parts.hpp"

namespace voxlume::stand_in {
namespace {

constexpr std::align_val_t alignment{256};
/// An address is a tag that no process has mapped, the allocation's number, and an offset.
constexpr CUdeviceptr tag = CUdeviceptr{0xde} << 56, spacing = CUdeviceptr{1} << 34;

struct Allocation {
  std::shared_ptr<void> bytes;
  std::size_t size;
};

std::map<CUdeviceptr, Allocation> allocations;
CUdeviceptr last = tag;

}  // namespace

CUdeviceptr allocate(std::size_t bytes) {
  require(bytes > 0 && bytes < spacing, "an allocation has a sensible size");
  // As a float this is huge, and as an index far out of range.
  allocations[last += spacing] = {{std::memset(operator new(bytes, alignment), 0x7b, bytes),
                                   [](void* memory) { operator delete(memory, alignment); }},
                                  bytes};
  stand_in_counts.allocated_bytes += bytes;
  return last;
}

void release(CUdeviceptr address) {
  const auto node = allocations.extract(address);
  require(!node.empty(), "only a live allocation is freed");
  stand_in_counts.allocated_bytes -= node.mapped().size;
}

void release_all() {
  while (!allocations.empty()) release(allocations.begin()->first);
}

bool is_live(CUdeviceptr address) {
  const auto found = allocations.find(address - address % spacing);
  return found != allocations.end() && address % spacing <= found->second.size;
}

void* locate(CUdeviceptr address, std::size_t bytes) {
  const std::size_t offset = address % spacing;
  const auto found = allocations.find(address - offset);
  require(found != allocations.end(), "an address lies in a live allocation");
  require(offset + bytes <= found->second.size, "a range ends within its allocation");
  return static_cast<std::byte*>(found->second.bytes.get()) + offset;
}

}  // namespace voxlume::stand_in
