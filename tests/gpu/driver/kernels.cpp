#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string>

#include "device/gpu/launch.hpp"
#include "lanes/operations.hpp"
#include "layout/picture.hpp"
#include "parts.hpp"

namespace voxlume {

namespace scalar {
void run_kernel(gpu::Kernel kernel, const gpu::Launch& launch, int begin, int end);
void perform(testing::Call* call);
}  // namespace scalar

namespace stand_in {
namespace {

/// Turns device addresses that are not null into the host's. Each must have room for `count` items.
template <class... T>
void resolve(std::size_t count, T*&... pointers) {
  const auto one = [&]<class Item>(Item*& pointer) {
    if (pointer == nullptr) return;
    const auto address = reinterpret_cast<CUdeviceptr>(pointer);
    require(address % alignof(Item) == 0, "a pointer is aligned");
    pointer = static_cast<Item*>(locate(address, count * sizeof(Item)));
  };
  (one(pointers), ...);
}

/// The same for every word that is an address in a live allocation, which other bits all but never are.
template <class Block>
void resolve_the_rest(Block& block) {
  const std::span bytes = std::as_writable_bytes(std::span(&block, 1));
  for (std::size_t i = 0; i + sizeof(void*) <= bytes.size(); i += sizeof(void*)) {
    CUdeviceptr address = 0;
    std::memcpy(&address, &bytes[i], sizeof address);
    if (!is_live(address)) continue;
    const void* pointer = locate(address, 0);
    std::memcpy(&bytes[i], static_cast<const void*>(&pointer), sizeof pointer);
  }
}

/// The pointers that are named here are also checked for their alignment and room.
void resolve(gpu::Launch& launch) {
  layout::Scene& scene = launch.scene;
  layout::Voxels& voxels = scene.voxels;
  resolve(1, scene.bvh, scene.instances, scene.vertices, scene.paint, scene.triangles, scene.spheres,
          scene.materials, scene.textures, scene.texture_levels, scene.texels, scene.details, scene.albedo);
  layout::Sky& sky = launch.frame.sky;
  resolve(1, scene.lamps.lamps, scene.lamps.slots, scene.lamps.nodes, sky.map.texels, sky.map.splits,
          sky.beams, sky.beam_slots);
  resolve(1, voxels.nodes, voxels.instances, voxels.pages, voxels.bricks, voxels.chunk_starts, voxels.words);
  resolve(1, scene.instance_motions, scene.grid_motions);
  resolve(1, launch.tiles, launch.sums, launch.ray_counts);
  resolve(launch.count, launch.hits);
  resolve(1, launch.rows, launch.path_rays);
  for (layout::Picture& picture :
       std::span(&launch.now.pictures.depth, sizeof launch.now.pictures / sizeof(layout::Picture)))
    resolve(picture.channels * picture.plane, picture.words);
  for (gpu::Queue* queue : {&launch.in, &launch.next, &launch.sky, &launch.lamps, &launch.fog}) {
    resolve(launch.count, queue->rays, queue->items);
    resolve(1, queue->size);
  }
  resolve_the_rest(launch);
}

void require_grid(std::size_t blocks, std::size_t threads, std::int64_t count) {
  require(threads > 0 && threads <= gpu::threads_per_block, "a block is within the launch bounds");
  require(count > 0 && blocks == (count + threads - 1) / threads, "the grid just covers the work");
}

/// This library holds the scalar build of every pass, under its C++ name.
std::size_t run_pass(std::string_view name, std::size_t blocks, std::size_t threads,
                     layout::PassArguments arguments) {
  const std::string symbol = "_ZN7voxlume6scalar" + std::to_string(name.size()) + std::string(name) + "E";
  const auto* entry = static_cast<const layout::PassEntry*>(dlsym(RTLD_DEFAULT, symbol.c_str()));
  require(entry != nullptr, "the pass was built into the stand-in");
  const std::int64_t count = std::int64_t{arguments.width} * arguments.height;
  require_grid(blocks, threads, count);
  for (layout::Picture& picture : std::span(arguments.pictures, entry->inputs + entry->outputs)) {
    const std::int64_t last_row = std::int64_t{picture.height - 1} * picture.stride;
    resolve((picture.channels - 1) * picture.plane + last_row + picture.width, picture.words);
  }
  resolve_the_rest(arguments.parameters);
  for (int y = arguments.height; y-- > 0;) entry->run_rows(arguments, y, y + 1);
  return count;
}

}  // namespace

std::size_t run_kernel(std::string_view name, std::size_t blocks, std::size_t threads, const void* argument) {
  if (name == "perform") {
    testing::Call* call = *static_cast<testing::Call* const*>(argument);
    require(blocks * threads == 1, "a lane operation has one thread");
    resolve(1, call);
    scalar::perform(call);
    return 1;
  }
  if (name.starts_with("pass_"))
    return run_pass(name, blocks, threads, *static_cast<const layout::PassArguments*>(argument));
  const auto kernel = std::ranges::find(gpu::kernel_names, name) - gpu::kernel_names;
  require(kernel < gpu::kernel_count, "the kernel is one of the renderer's");
  gpu::Launch launch = *static_cast<const gpu::Launch*>(argument);
  const std::size_t count = launch.count;
  require_grid(blocks, threads, launch.count);
  resolve(launch);
  // Blocks run in no promised order, so here the last goes first.
  for (std::size_t block = blocks; block-- > 0;) {
    scalar::run_kernel(static_cast<gpu::Kernel>(kernel), launch, static_cast<int>(block * threads),
                       static_cast<int>(std::min((block + 1) * threads, count)));
  }
  return count;
}

}  // namespace stand_in
}  // namespace voxlume
