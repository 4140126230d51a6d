#include "render/upload/geometry.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "layout/rays.hpp"
#include "render/convert.hpp"
#include "render/upload/mesh_copy.hpp"
#include "scene/limits.hpp"

namespace voxlume::render {
namespace {

/// A mesh is instanced when merging its copies would add more triangles than this.
constexpr std::uint64_t merged_copies_limit = 4096;

/// Each emitting triangle that is merged is a lamp. Past this many, copies are left for paths to find.
constexpr std::uint64_t merged_lamps_limit = 1 << 20;

/// Stands in for a sphere that has cut-outs, or that emits and is not plain: only merged shapes are lamps.
const Mesh& stand_in_sphere() {
  static const Mesh mesh = sphere_mesh();
  return mesh;
}

bool keeps_spheres_round(const Transform& t) {
  const double size = dot(t.x, t.x);
  return std::max({std::abs(dot(t.y, t.y) - size), std::abs(dot(t.z, t.z) - size), std::abs(dot(t.x, t.y)),
                   std::abs(dot(t.y, t.z)), std::abs(dot(t.z, t.x))}) <= 1e-6 * size;
}

/// Decides what becomes of each object. Part 0 is the world, part 1 the unit sphere, and the rest are meshes.
class Plan {
 public:
  Plan(const Scene& scene, const MaterialTables& materials)
      : scene_(scene), materials_(materials), uses_(scene.all<Mesh>().size()) {
    for (const Object& object : scene.all<Object>()) {
      if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape); mesh != nullptr && object.visible)
        ++uses_[mesh->index];
    }
  }

  void add(std::uint32_t index, const Transform& transform, const Bounds& box) {
    const Object& object = scene_.all<Object>()[index];
    if (!object.visible) return;
    const Placement placement{index, materials_.index_of(object.material), transform, box};
    if (materials_.materials[placement.material].cover.opacity == 0) return;
    if (const auto* id = std::get_if<Id<Mesh>>(&object.shape))
      add_mesh(scene_.get(*id), uses_[id->index], placement);
    if (const auto* sphere = std::get_if<Sphere>(&object.shape);
        sphere != nullptr && is_invertible(transform))
      add_sphere(sphere->radius, placement);
  }

  std::vector<MeshCopy> merged, prototypes;
  std::vector<layout::Sphere> spheres;
  std::vector<layout::Instance> instances{
      {to_layout(Transform{}), to_layout(Transform{}), 0, 0, 1}};  ///< `root` is a part.
  std::vector<layout::Box> instance_bounds{{}};
  std::vector<std::uint32_t> merged_objects, sphere_objects, instance_objects{0};

 private:
  struct Placement {
    std::uint32_t object;
    std::int32_t material;
    Transform transform;
    Bounds box;
  };

  [[nodiscard]] bool is_lamp(std::int32_t material) const {
    return materials_.glows[material].mean_luminance > 0;
  }

  void add_mesh(const Mesh& mesh, std::uint64_t uses, const Placement& at) {
    if (mesh.triangles.empty()) return;
    const std::int32_t bits = triangle_bits(mesh, materials_.materials[at.material].base.bits);
    const bool solid = materials_.has(at.material, layout::material_solid);
    if ((uses - 1) * mesh.triangles.size() <=
            (is_lamp(at.material) ? merged_lamps_limit : merged_copies_limit) ||
        !is_invertible(at.transform)) {
      merged.push_back({&mesh, at.transform, bits | at.material, solid});
      return merged_objects.push_back(at.object);
    }
    // Traversal reads a cut-out's material from the triangle, so such instances share only with their like.
    const std::int32_t shared_bits = bits | ((bits & layout::triangle_cutout) != 0 ? at.material : 0);
    const auto [part, is_new] = parts_.try_emplace({&mesh, shared_bits, solid}, prototypes.size() + 2);
    if (is_new) prototypes.push_back({&mesh, {}, shared_bits, solid});
    add_instance(part->second, at);
  }

  void add_sphere(double radius, Placement at) {
    const Transform& t = at.transform = at.transform * Transform::scale(Double3{1, 1, 1} * radius);
    const bool upright = t.x.x > 0 && t.x.x == t.y.y && t.y.y == t.z.z && t.x.x == length(t.x);
    const bool painted = materials_.has(at.material, layout::material_textured | layout::material_oriented);
    const bool plain = keeps_spheres_round(t) && (!painted || (upright && !is_lamp(at.material)));
    if (materials_.has(at.material, layout::material_cutout) || (!plain && is_lamp(at.material)))
      return add_mesh(stand_in_sphere(), ++stand_ins_, at);
    if (!plain) return add_instance(1, at);
    spheres.push_back({to_layout(t.origin), static_cast<float>(length(t.x)), at.material});
    sphere_objects.push_back(at.object);
  }

  void add_instance(std::int32_t part, const Placement& at) {
    instances.push_back({to_layout(at.transform.inverse()), to_layout(at.transform), part, at.material, 0});
    // With room for glass that has swollen.
    const Double3 room =
        Double3{1, 1, 1} *
        (materials_.has(at.material, layout::material_solid) ? 2e-3 * length(at.box.size()) : 0);
    instance_bounds.push_back(to_layout(Bounds{at.box.lower - room, at.box.upper + room}));
    instance_objects.push_back(at.object);
  }

  const Scene& scene_;
  const MaterialTables& materials_;
  std::vector<std::uint64_t> uses_;
  std::uint64_t stand_ins_ = 0;
  std::map<std::tuple<const Mesh*, std::int32_t, bool>, std::int32_t> parts_;
};

}  // namespace

GeometryTables::GeometryTables(const Scene& scene, const Transform& to_render, std::span<const Bounds> bounds,
                               const MaterialTables& materials, layout::BvhFormat format) {
  Plan plan(scene, materials);
  const auto objects = scene.all<Object>();
  for (std::uint32_t i = 0; i < objects.size(); ++i)
    plan.add(i, to_render * objects[i].transform, to_render.bounds(bounds[i]));
  spheres = std::move(plan.spheres);
  instances = std::move(plan.instances);
  merged_objects_ = std::move(plan.merged_objects);
  sphere_objects_ = std::move(plan.sphere_objects);
  instance_objects_ = std::move(plan.instance_objects);

  std::uint64_t vertex_count = 0, triangle_count = 0;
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
  for (MeshCopy& copy : plan.merged) merged_ends_.push_back(world.triangles.end = reserve(copy).end);
  // Lanes that hold rays make up for trying every sphere; the compressed format is traced one ray at a time.
  const auto count = static_cast<std::uint32_t>(spheres.size());
  const bool loose =
      format != layout::BvhFormat::compressed && count <= 2 * static_cast<std::uint32_t>(format);
  world.spheres = {loose ? count : 0, count};
  world.instances = {1, static_cast<std::uint32_t>(instances.size())};
  spheres.push_back({.radius = 1});
  std::vector<accel::BvhPart> parts{world, {.spheres = {world.spheres.end, world.spheres.end + 1}}};
  for (MeshCopy& copy : plan.prototypes) parts.push_back({.triangles = reserve(copy)});

  vertices = Table<layout::Vertex>(vertex_count);
  paint = Table<layout::VertexPaint>((bits & layout::triangle_painted) != 0 ? vertex_count : 0);
  details = Table<layout::VertexDetail>((bits & layout::triangle_detailed) != 0 ? vertex_count : 0);
  triangles = Table<layout::Triangle>(triangle_count);
  for (const auto* copies : {&plan.merged, &plan.prototypes}) {
    parallel_for(copies->size(), 1, [&](std::size_t i) { write_mesh((*copies)[i], *this); });
  }
  bvh = accel::build_bvh({vertices.span(), triangles.span(), spheres, plan.instance_bounds, parts}, format);
  for (layout::Instance& instance : instances) instance.root = bvh.roots[instance.root];
}

std::uint32_t GeometryTables::object_at(std::int32_t source, std::int32_t primitive) const {
  if (source > 0) return instance_objects_[source];
  if ((primitive & layout::hit_sphere_flag) != 0) return sphere_objects_[primitive ^ layout::hit_sphere_flag];
  return merged_objects_[std::ranges::upper_bound(merged_ends_, static_cast<std::uint32_t>(primitive)) -
                         merged_ends_.begin()];
}

}  // namespace voxlume::render
