#include "render/upload/geometry.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "layout/rays.hpp"
#include "render/convert.hpp"
#include "render/upload/mesh_copy.hpp"
#include "scene/limits.hpp"

namespace voxlume::render {
namespace {

using Kind = GeometryTables::Slot::Kind;

/// A mesh is instanced when merging its copies would add more triangles than this.
constexpr std::uint64_t merged_copies_limit = 4096;

/// Each emitting triangle is a lamp. Past this many, copies are left for paths to find.
constexpr std::uint64_t lamp_copies_limit = 1 << 20;

/// Entering an instance takes a packet as long as this many triangles.
constexpr std::size_t instance_work = 8;

/// The triangles that a mesh's copies add to the first.
std::uint64_t copied_triangles(const Recipe& recipe, const Groups& by_mesh, std::uint64_t earlier_stand_ins) {
  if (recipe.mesh == nullptr) return 0;
  return (recipe.id ? by_mesh.of(recipe.id.index).size() - 1 : earlier_stand_ins) *
         recipe.mesh->triangles.size();
}

GeometryTables::Slot slot_for(const Recipe& recipe) {
  return {recipe.mesh != nullptr ? Kind::mesh : Kind::sphere, recipe.solid, recipe.material, recipe.bits};
}

}  // namespace

/// What has been placed and is still to be written.
struct GeometryTables::Batch {
  std::vector<MeshCopy> copies;  ///< The merged ones first.
  std::vector<std::pair<MeshCopy, Prototype*>> prototypes;
  std::vector<std::pair<std::uint32_t, const Prototype*>> instanced;  ///< Objects.
  std::vector<accel::BoxedInstance> boxes;
};

GeometryTables::GeometryTables(const Input& input, const std::set<std::uint32_t>& moving,
                               layout::BvhFormat format)
    : instances(1), bvh(format), slots_(input.scene.all<Object>().size()), placed_(1) {
  instances[0] = {to_layout(Transform{}), to_layout(Transform{}), layout::link_none, 0, 1};
  Batch batch;
  std::uint64_t stand_ins = 0;
  for (std::uint32_t i = 0; i < slots_.size(); ++i) {
    const auto recipe =
        recipe_of(input.scene, input.scene.all<Object>()[i], input.to_render, input.materials);
    if (!recipe) continue;
    const std::uint64_t copied = copied_triangles(*recipe, input.by_mesh, stand_ins);
    stand_ins += recipe->mesh != nullptr && !recipe->id ? 1 : 0;
    const bool suits = recipe->mesh == nullptr
                           ? recipe->plain
                           : copied <= (recipe->lamp ? lamp_copies_limit : merged_copies_limit) ||
                                 !is_invertible(recipe->transform);
    if (suits && !moving.contains(i)) {
      merge(i, *recipe, batch);
    } else {
      instance(i, *recipe, copied <= lamp_copies_limit, input, batch);
    }
  }

  // Lanes that hold rays make up for trying every sphere; the compressed format is traced one ray at a time.
  const auto count = static_cast<std::uint32_t>(spheres.size());
  const bool loose =
      format != layout::BvhFormat::compressed && count <= 2 * static_cast<std::uint32_t>(format);
  world.spheres = {loose ? count : 0, count};
  spheres[spheres.append(1)] = {.radius = 1};
  unit_sphere_.primitives = {count, count + 1};
  std::vector<accel::BvhPart> parts{{world.triangles, world.spheres, batch.boxes},
                                    {.spheres = unit_sphere_.primitives}};
  write(batch, parts);
  const auto roots = bvh.add_trees({vertices.span(), triangles.span(), spheres.span(), parts});
  unit_sphere_.root = roots[1].link;
  link(batch, roots);
  for (const Slot& slot : slots_) work_ += work_of(slot);
}

void GeometryTables::update(const Input& input, std::span<const std::uint32_t> meshes,
                            std::span<const std::uint32_t> objects, std::span<const std::uint32_t> restyled) {
  for (const std::uint32_t mesh : meshes) {
    const auto first_of = [&](std::uint32_t index) {
      return prototypes_.lower_bound({index, INT32_MIN, false, {}});
    };
    prototypes_.erase(first_of(mesh), first_of(mesh + 1));
  }
  slots_.resize(input.scene.all<Object>().size());
  Batch batch;
  bool changed = false;
  const auto place = [&](std::uint32_t i, bool only_restyled) {
    const auto recipe =
        recipe_of(input.scene, input.scene.all<Object>()[i], input.to_render, input.materials);
    const Slot was = slots_[i], now = recipe ? slot_for(*recipe) : Slot{};
    if (was.kind == Kind::absent && !recipe) return;
    // What is merged stays so while it would be written as it is: a lamp may be switched.
    if (only_restyled && was.instance == 0 && was.kind == now.kind && was.bits == now.bits &&
        was.solid == now.solid && (now.kind == Kind::mesh || recipe->plain))
      return;
    changed = true;
    take_out(i);
    if (recipe)
      instance(i, *recipe, copied_triangles(*recipe, input.by_mesh, 0) <= lamp_copies_limit, input, batch);
  };
  for (const std::uint32_t i : objects) place(i, false);
  for (const std::uint32_t i : restyled) {
    if (!std::ranges::binary_search(objects, i)) place(i, true);
  }
  if (!changed) return;

  for (const accel::BoxedInstance& boxed : batch.boxes) bvh.insert(boxed);
  std::vector<accel::BvhPart> parts;
  write(batch, parts);
  link(batch, parts.empty() ? std::vector<accel::Subtree>()
                            : bvh.add_trees({vertices.span(), triangles.span(), {}, parts}));
  for (const auto& [object, prototype] : batch.instanced) work_ += work_of(slots_[object]);
}

void GeometryTables::merge(std::uint32_t object, const Recipe& recipe, Batch& batch) {
  Slot& slot = slots_[object] = slot_for(recipe);
  if (recipe.mesh == nullptr) {
    const auto index = static_cast<std::uint32_t>(spheres.append(1));
    spheres[index] = {to_layout(recipe.transform.origin), static_cast<float>(length(recipe.transform.x)),
                      recipe.material};
    slot.primitives = {index, index + 1};
    return sphere_objects_.push_back(object);
  }
  batch.copies.push_back({recipe.mesh, recipe.transform, recipe.bits | recipe.material, recipe.solid});
  slot.primitives.begin = world.triangles.end;
  slot.primitives.end = world.triangles.end += recipe.mesh->triangles.size();
  merged_ends_.push_back(slot.primitives.end);
  merged_objects_.push_back(object);
}

void GeometryTables::instance(std::uint32_t object, const Recipe& recipe, bool in_lamps, const Input& input,
                              Batch& batch) {
  Transform to_world = recipe.transform;
  const Prototype* prototype = &unit_sphere_;
  if (recipe.mesh != nullptr) {
    // No ray can be taken into a flattened instance, and a lamp's front is told by its corners in the world.
    Transform baked;
    if (!is_invertible(to_world)) {
      std::swap(baked, to_world);
    } else if (recipe.lamp && to_world.determinant() < 0) {
      baked = Transform::scale({-1, 1, 1});
      to_world = to_world * baked;
    }
    // Traversal reads a cut-out's material from the triangle, so such instances share only with their like.
    const std::int32_t bits =
        recipe.bits | flag((recipe.bits & layout::triangle_cutout) != 0, recipe.material);
    const auto [found, is_new] = prototypes_.try_emplace(
        {recipe.id.index, bits, recipe.solid, std::bit_cast<std::array<double, 12>>(baked)});
    if (is_new)
      batch.prototypes.emplace_back(MeshCopy{recipe.mesh, baked, bits, recipe.solid}, &found->second);
    prototype = &found->second;
  }

  if (vacant_instances_.empty()) vacant_instances_.push_back(instances.append(1));
  const std::uint32_t index = vacant_instances_.back();
  vacant_instances_.pop_back();
  instances.edit(index) = {to_layout(to_world.inverse()), to_layout(to_world), layout::link_none,
                           recipe.material, flag(recipe.lamp && in_lamps, 1)};
  const Bounds box = input.to_render.bounds(input.bounds[object]);
  // With room for glass that has swollen.
  const Double3 room = Double3{1, 1, 1} * (recipe.solid ? 2e-3 * length(box.size()) : 0);
  placed_.resize(instances.size());
  placed_[index] = {object, accel::to_box(to_layout(Bounds{box.lower - room, box.upper + room}))};
  (slots_[object] = slot_for(recipe)).instance = index;
  batch.instanced.emplace_back(object, prototype);
  batch.boxes.push_back({placed_[index].box, index});
}

void GeometryTables::write(Batch& batch, std::vector<accel::BvhPart>& parts) {
  std::uint64_t vertex_count = vertices.size(), triangle_count = triangles.size();
  std::int32_t bits = 0;
  const auto reserve = [&](MeshCopy& copy) {
    copy.first_vertex = std::exchange(vertex_count, vertex_count + copy.mesh->positions.size());
    copy.first_triangle = std::exchange(triangle_count, triangle_count + copy.mesh->triangles.size());
    bits |= copy.bits;
    if (triangle_count > limits::triangles || vertex_count > 3 * limits::triangles) {
      fail("a scene may hold at most {} triangles, instances apart", limits::triangles);
    }
    return accel::IndexRange{static_cast<std::uint32_t>(copy.first_triangle),
                             static_cast<std::uint32_t>(triangle_count)};
  };
  for (MeshCopy& copy : batch.copies) reserve(copy);
  for (auto& [copy, prototype] : batch.prototypes) {
    parts.push_back({.triangles = prototype->primitives = reserve(copy)});
    batch.copies.push_back(copy);
  }
  vertices.grow_to(vertex_count);
  if ((bits & layout::triangle_painted) != 0 || paint.size() > 0) paint.grow_to(vertex_count);
  if ((bits & layout::triangle_detailed) != 0 || details.size() > 0) details.grow_to(vertex_count);
  triangles.grow_to(triangle_count);
  parallel_for(batch.copies.size(), 1, [&](std::size_t i) { write_mesh(batch.copies[i], *this); });
}

void GeometryTables::link(const Batch& batch, std::span<const accel::Subtree> roots) {
  roots = roots.last(batch.prototypes.size());
  for (std::size_t i = 0; i < roots.size(); ++i) batch.prototypes[i].second->root = roots[i].link;
  for (const auto& [object, prototype] : batch.instanced) {
    slots_[object].primitives = prototype->primitives;
    const std::uint32_t index = slots_[object].instance;
    instances[index].root = prototype->root;
    // A mesh whose triangles all have no area has no tree, and a ray that entered it would end there.
    if (prototype->root == layout::link_none) bvh.erase({placed_[index].box, index});
  }
  instances.edit(0).root = bvh.finish();
}

void GeometryTables::take_out(std::uint32_t object) {
  const Slot slot = std::exchange(slots_[object], {});
  work_ -= work_of(slot);
  if (slot.instance != 0) {
    bvh.erase({placed_[slot.instance].box, slot.instance});
    vacant_instances_.push_back(slot.instance);
  } else if (slot.kind == Kind::sphere) {
    layout::Sphere& sphere = spheres.edit(slot.primitives.begin);
    const accel::Float4 center = accel::to_float4(sphere.center);
    bvh.erase_from_world(
        {layout::link_spheres, slot.primitives, {center - sphere.radius, center + sphere.radius}});
    // A loose one is in no tree, and no ray hits this.
    if (slot.primitives.begin < world.spheres.begin) sphere.radius = std::numeric_limits<float>::quiet_NaN();
  } else if (slot.kind == Kind::mesh) {
    accel::Box box;
    for (std::uint32_t i = slot.primitives.begin; i < slot.primitives.end; ++i) {
      for (const std::int32_t corner : {triangles[i].a, triangles[i].b, triangles[i].c})
        box.extend(accel::to_float4(vertices[corner].position));
    }
    bvh.erase_from_world({layout::link_triangles, slot.primitives, box});
  }
}

std::size_t GeometryTables::work_of(const Slot& slot) const {
  if (slot.kind == Kind::sphere && slot.primitives.begin < world.spheres.begin) return 0;
  return slot.primitives.end - slot.primitives.begin + (slot.instance != 0 ? instance_work : 0);
}

std::uint32_t GeometryTables::object_at(std::int32_t source, std::int32_t primitive) const {
  if (source > 0) return placed_[source].object;
  if ((primitive & layout::hit_sphere_flag) != 0) return sphere_objects_[primitive ^ layout::hit_sphere_flag];
  return merged_objects_[std::ranges::upper_bound(merged_ends_, static_cast<std::uint32_t>(primitive)) -
                         merged_ends_.begin()];
}

std::size_t GeometryTables::bytes() const {
  return vertices.bytes() + paint.bytes() + details.bytes() + triangles.bytes() + spheres.bytes() +
         instances.bytes() + bvh.memory.bytes();
}

}  // namespace voxlume::render
