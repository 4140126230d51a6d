#include "render/bvh/scene_tree.hpp"

#include <algorithm>
#include <bit>

#include "base/parallel.hpp"
#include "render/convert.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

using Kind = GeometryTables::Slot::Kind;

constexpr std::size_t usual_boxes = 256;

/// Single primitives, unless there are so many that no level of them could be drawn.
accel::PartTree sort(const accel::BvhInput& input, const accel::BvhPart& part) {
  const std::size_t count = part.triangles.size() + part.spheres.size();
  return accel::sort_part(input, part, static_cast<int>(std::bit_ceil(count / SceneTree::most_boxes + 1)));
}

std::uint64_t leaves_under(const accel::BinaryNode* node) {
  if (node == nullptr) return 0;
  return node->low ? leaves_under(node->low.get()) + leaves_under(node->high.get()) : 1;
}

Bounds bounds_of(const accel::Box& box) {
  return {from_layout(accel::to_triple(box.lower)), from_layout(accel::to_triple(box.upper))};
}

/// A grid's tree counts cells from here, where floats are exact.
Int3 anchor_of(const VoxelGrid& grid) { return chunk_at(grid.chunks().begin()->first) * VoxelChunk::side; }

/// Around the voxels of a chunk that are within `cells`, which count from a multiple of the chunk's side.
Bounds tightened(const VoxelChunk& chunk, const Bounds& cells) {
  const Int3 lower(cells.lower), upper(cells.upper);
  Bounds found;
  const auto add_brick = [&](Int3 corner) {
    const Double3 from(max(corner, lower)), to(min(corner + Int3{4, 4, 4}, upper));
    if (min(found.lower, from) == found.lower && max(found.upper, to) == found.upper) return;
    std::uint64_t occupied = chunk.occupancy(VoxelChunk::brick_index(corner));
    if (occupied == ~std::uint64_t{0}) return found.extend({from, to});
    for (; occupied != 0; occupied &= occupied - 1) {
      const Double3 cell(corner + VoxelChunk::cell_at(0, std::countr_zero(occupied))),
          end = cell + Double3{1, 1, 1};
      if (max(cell, from) == cell && min(end, to) == end) found.extend({cell, end});
    }
  };
  for (int y = lower.y & ~3; y < upper.y; y += 4) {
    for (int z = lower.z & ~3; z < upper.z; z += 4) {
      for (int x = lower.x & ~3; x < upper.x; x += 4) add_brick({x, y, z});
    }
  }
  return found;
}

void share_out(const SceneTree::Family& parent, SceneTree::Box& low, SceneTree::Box& high) {
  const auto size = [](const SceneTree::Box& box) { return dot(box.bounds.size(), box.bounds.size()); };
  const auto width = static_cast<float>(parent.width * size(low) / (size(low) + size(high) + 1e-300));
  const auto name = [&](std::uint32_t side) { return std::rotl(parent.name + side, 13) * 0x9e3779b1u; };
  low.family = {parent.first, width, name(1)};
  high.family = {parent.first + width, parent.width - width, name(2)};
}

}  // namespace

SceneTree::SceneTree(const Scene& scene, const DeviceScene& built) {
  // Edits leave holes among the merged primitives, so those that remain are gathered.
  const GeometryTables& geometry = built.geometry();
  std::vector<layout::Triangle> triangles;
  std::vector<layout::Sphere> spheres;
  std::vector<accel::BoxedInstance> instances;
  std::vector<accel::Subtree> grids;
  for (std::uint32_t i = 0; i < scene.all<Object>().size(); ++i) {
    const Object& object = scene.all<Object>()[i];
    const GeometryTables::Slot& slot = geometry.slot_of(i);
    if (const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape)) {
      if (!built.voxels().instance_of(i)) continue;
      const Transform anchor = Transform::translate(Double3(anchor_of(scene.get(*id))));
      placed_grids_.push_back({&grid(scene, *id), built.to_render() * object.transform * anchor});
      grids.push_back({accel::to_box(to_layout(built.to_render().bounds(built.extents().each[i])))});
    } else if (slot.instance != 0) {
      const Shape& shape = prototype(geometry, slot);
      if (shape.leaves == 0) continue;
      instances_.push_back({&shape, from_layout(geometry.instances[slot.instance].to_world)});
      instances.push_back({geometry.box_of(slot.instance), slot.instance});
    } else if (slot.kind == Kind::sphere) {
      spheres.push_back(geometry.spheres[slot.primitives.begin]);
    } else if (slot.kind == Kind::mesh) {
      triangles.insert(triangles.end(), &geometry.triangles[slot.primitives.begin],
                       &geometry.triangles[slot.primitives.end]);
    }
  }
  const auto all = [](const auto& items) {
    return accel::IndexRange{0, static_cast<std::uint32_t>(items.size())};
  };
  world_shape_.tree =
      sort({geometry.vertices.span(), triangles, spheres}, {all(triangles), all(spheres), instances, grids});
  leaves_ = leaves_under(world_shape_.tree.root.get());
  for (const auto* placements : {&instances_, &placed_grids_}) {
    for (const Placement& placement : *placements) leaves_ += placement.shape->leaves - 1;
  }
}

const SceneTree::Shape& SceneTree::prototype(const GeometryTables& geometry,
                                             const GeometryTables::Slot& slot) {
  const auto [found, is_new] = prototypes_.try_emplace({slot.kind, slot.primitives.begin});
  Shape& shape = found->second;
  if (!is_new) return shape;
  accel::BvhPart part;
  (slot.kind == Kind::mesh ? part.triangles : part.spheres) = slot.primitives;
  shape.tree = sort({geometry.vertices.span(), geometry.triangles.span(), geometry.spheres.span()}, part);
  shape.leaves = leaves_under(shape.tree.root.get());
  return shape;
}

const SceneTree::Shape& SceneTree::grid(const Scene& scene, Id<VoxelGrid> id) {
  const auto [found, is_new] = grids_.try_emplace(id.index);
  Shape& shape = found->second;
  if (!is_new) return shape;
  const VoxelGrid& voxels = scene.get(id);
  std::vector<accel::BoxedInstance> boxes;
  for (const auto& [key, chunk] : voxels.chunks()) {
    const Int3 corner = chunk_at(key) * VoxelChunk::side - anchor_of(voxels);
    shape.chunks.push_back({chunk, corner});
    boxes.push_back(
        {accel::to_box(to_layout(Transform::translate(Double3(corner)).bounds(chunk->bounds()))), 0});
  }
  shape.tree = sort({}, {.instances = boxes});
  shape.leaves = voxels.count();
  return shape;
}

SceneTree::Branch SceneTree::branch_at(const Placement& in, const accel::BinaryNode& node) {
  if (node.low || in.shape->chunks.empty()) return {{bounds_of(node.box), &in.to_render}, &in, &node};
  const Chunk& chunk = in.shape->chunks[node.primitives[0].id()];
  const Bounds cells = Transform::translate(Double3(chunk.corner)).bounds(chunk.voxels->bounds());
  return {{cells, &in.to_render}, &in, nullptr, &chunk};
}

SceneTree::Children SceneTree::children(const Branch& branch) const {
  if (branch.chunk != nullptr) return halves(branch);
  const accel::BinaryNode& node = *branch.node;
  if (node.low) return std::array{branch_at(*branch.in, *node.low), branch_at(*branch.in, *node.high)};
  const layout::LinkKind kind = branch.in->shape->tree.kind_of(node);
  if (kind != layout::link_instance && kind != layout::link_node) return std::nullopt;
  const Placement& inner =
      (kind == layout::link_instance ? instances_ : placed_grids_)[node.primitives[0].id()];
  return children(branch_at(inner, *inner.shape->tree.root));
}

/// At the coarsest plane of the grid's own octree, so that bricks appear on the way down.
SceneTree::Children SceneTree::halves(const Branch& branch) {
  const Bounds& cells = branch.box.bounds;
  const Int3 first(cells.lower), last = Int3(cells.upper) - Int3{1, 1, 1};
  const auto coarseness = [&](int axis) {
    return std::bit_floor(static_cast<unsigned>(first[axis] ^ last[axis]));
  };
  const int axis = std::ranges::max({0, 2, 1}, {}, coarseness);
  if (coarseness(axis) == 0) return std::nullopt;
  std::array parts{branch, branch};
  parts[0].box.bounds.upper[axis] = parts[1].box.bounds.lower[axis] =
      last[axis] & -static_cast<int>(coarseness(axis));
  for (Branch& part : parts) part.box.bounds = tightened(*branch.chunk->voxels, part.box.bounds);
  return parts;
}

SceneTree::Level SceneTree::level(std::optional<int> depth) const {
  Level result;
  std::vector<Branch> open;
  if (leaves_ > 0) open.push_back(branch_at(world_, *world_shape_.tree.root));
  const auto size = [&] { return result.boxes.size() + open.size(); };
  for (; size() < leaves_ && (depth ? result.depth < *depth : size() < usual_boxes); ++result.depth) {
    std::vector<Branch> next(2 * open.size());
    parallel_for(open.size(), 64, [&](std::size_t i) {
      Children two = children(open[i]);
      if (!two) return;
      share_out(open[i].box.family, (*two)[0].box, (*two)[1].box);
      std::ranges::copy(*two, &next[2 * i]);
    });
    const auto is_none = [](const Branch& branch) { return branch.in == nullptr; };
    result.cut_short = size() + (next.size() - std::ranges::count_if(next, is_none)) / 2 > most_boxes;
    if (result.cut_short) break;
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (is_none(next[2 * i])) result.boxes.push_back(open[i].box);
    }
    std::erase_if(next, is_none);
    open = std::move(next);
  }
  std::ranges::transform(open, std::back_inserter(result.boxes), &Branch::box);
  return result;
}

}  // namespace voxlume::render
