#include "render/upload/geometry.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/convert.hpp"
#include "scene/limits.hpp"

namespace voxlume::render {
namespace {

/// A mesh is instanced when merging its copies would add more triangles than this.
constexpr std::uint64_t merged_copies_limit = 4096;

constexpr std::int32_t any_texture =
    layout::material_color_texture | layout::material_emission_texture | layout::material_lobe_texture;

/// Each emitting triangle that is merged is a lamp. Past this many, copies are left for paths to find.
constexpr std::uint64_t merged_lamps_limit = 1 << 20;

/// Stands in for a sphere that emits and is not plain, since only merged shapes are sampled as lamps.
const Mesh& lamp_sphere() {
  static const Mesh mesh = sphere_mesh();
  return mesh;
}

/// A mesh to be copied into the tables.
struct MeshCopy {
  const Mesh* mesh;
  Transform transform;
  std::int32_t bits;
  std::uint64_t first_vertex = 0, first_triangle = 0;
};

std::int32_t pack_normal(Double3 n) {
  const double size = std::abs(n.x) + std::abs(n.y) + std::abs(n.z);
  if (!(size > 0) || std::isinf(size)) return layout::no_normal;
  n = n / size;
  const auto half = [&](double v, double other) {
    return static_cast<std::int32_t>(
        std::lrint((n.z < 0 ? std::copysign(1 - std::abs(other), v) : v) * 32767));
  };
  return half(n.x, n.y) << 16 | (half(n.y, n.x) & 0xffff);
}

layout::VertexPaint pack_paint(const Mesh& mesh, std::size_t i) {
  const Float2 uv = mesh.uvs.empty() ? Float2{} : mesh.uvs[i];
  const Color c = mesh.colors.empty() ? Color{1, 1, 1} : mesh.colors[i];
  const auto half = [](float v) {
    return v > 0 ? static_cast<std::int32_t>(std::lrint(std::min(v, 1.0f) * 0xffff)) : 0;
  };
  return {uv.x, uv.y, half(c.x) | half(c.y) << 16, half(c.z)};
}

void write_mesh(const MeshCopy& copy, const GeometryTables& tables) {
  const Mesh& mesh = *copy.mesh;
  const Transform& t = copy.transform;
  // The cofactors take normals along, up to a sign that shading does not need, even if the map is singular.
  const Transform for_normals{cross(t.y, t.z), cross(t.z, t.x), cross(t.x, t.y)};
  parallel_for(mesh.positions.size(), 8192, [&](std::size_t i) {
    tables.vertices[copy.first_vertex + i] = {
        to_layout(t.point(Double3(mesh.positions[i]))),
        mesh.normals.empty() ? layout::no_normal : pack_normal(for_normals.vector(Double3(mesh.normals[i])))};
    if ((copy.bits & layout::triangle_painted) != 0)
      tables.paint[copy.first_vertex + i] = pack_paint(mesh, i);
  });
  const bool mirrored = t.determinant() < 0;
  parallel_for(mesh.triangles.size(), 8192, [&](std::size_t i) {
    const auto corner = [&](int k) {
      return static_cast<std::int32_t>(copy.first_vertex + mesh.triangles[i][k]);
    };
    tables.triangles[copy.first_triangle + i] = {corner(0), corner(mirrored ? 2 : 1),
                                                 corner(mirrored ? 1 : 2), copy.bits};
  });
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
      if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) ++uses_[mesh->index];
    }
  }

  void add(const Object& object, const Transform& transform, const Bounds& box) {
    const std::int32_t material = MaterialTables::index_of(object.material);
    if (const auto* id = std::get_if<Id<Mesh>>(&object.shape)) {
      const Mesh& mesh = scene_.get(*id);
      const bool cutout = materials_.has(material, layout::material_cutout);
      const bool painted = !mesh.colors.empty() || materials_.has(material, any_texture);
      const std::int32_t bits =
          (cutout ? layout::triangle_cutout : 0) | (painted ? layout::triangle_painted : 0);
      const std::uint64_t limit =
          materials_.has(material, layout::material_emits) ? merged_lamps_limit : merged_copies_limit;
      if ((uses_[id->index] - 1) * mesh.triangles.size() <= limit || !is_invertible(transform)) {
        if (!mesh.triangles.empty()) merged.push_back({&mesh, transform, bits | material});
        return;
      }
      // Traversal reads a cut-out's material from the triangle, so such instances share only with their like.
      const std::int32_t shared_bits = bits | (cutout ? material : 0);
      const auto [part, is_new] = parts_.try_emplace({id->index, shared_bits}, prototypes.size() + 2);
      if (is_new) prototypes.push_back({&mesh, {}, shared_bits});
      add_instance(part->second, transform, material, box);
    } else if (const auto* sphere = std::get_if<Sphere>(&object.shape);
               sphere != nullptr && is_invertible(transform)) {
      const Transform sized = transform * Transform::scale(Double3{1, 1, 1} * sphere->radius);
      if (keeps_spheres_round(sized) && !materials_.has(material, any_texture)) {
        spheres.push_back({to_layout(sized.origin), static_cast<float>(length(sized.x)), material});
      } else if (materials_.has(material, layout::material_emits) &&
                 ++lamp_spheres_ * lamp_sphere().triangles.size() <= merged_lamps_limit) {
        merged.push_back({&lamp_sphere(), sized, layout::triangle_painted | material});
      } else {
        add_instance(1, sized, material, box);
      }
    }
  }

  std::vector<MeshCopy> merged, prototypes;
  std::vector<layout::Sphere> spheres;
  std::vector<layout::Instance> instances{
      {to_layout(Transform{}), to_layout(Transform{}), 0, 0}};  ///< `root` is a part.
  std::vector<layout::Box> instance_bounds{{}};

 private:
  void add_instance(std::int32_t part, const Transform& transform, std::int32_t material, const Bounds& box) {
    instances.push_back({to_layout(transform.inverse()), to_layout(transform), part, material});
    instance_bounds.push_back(to_layout(box));
  }

  const Scene& scene_;
  const MaterialTables& materials_;
  std::vector<std::uint64_t> uses_;
  std::uint64_t lamp_spheres_ = 0;
  std::map<std::pair<std::uint32_t, std::int32_t>, std::int32_t> parts_;
};

}  // namespace

GeometryTables::GeometryTables(const Scene& scene, const Transform& to_render, std::span<const Bounds> bounds,
                               const MaterialTables& materials, layout::BvhFormat format) {
  Plan plan(scene, materials);
  const auto objects = scene.all<Object>();
  for (std::size_t i = 0; i < objects.size(); ++i)
    plan.add(objects[i], to_render * objects[i].transform, to_render.bounds(bounds[i]));
  spheres = std::move(plan.spheres);
  instances = std::move(plan.instances);

  std::uint64_t vertex_count = 0, triangle_count = 0;
  bool painted = false;
  const auto reserve = [&](MeshCopy& copy) {
    copy.first_vertex = std::exchange(vertex_count, vertex_count + copy.mesh->positions.size());
    copy.first_triangle = std::exchange(triangle_count, triangle_count + copy.mesh->triangles.size());
    painted = painted || (copy.bits & layout::triangle_painted) != 0;
    if (triangle_count > limits::triangles || vertex_count > 3 * limits::triangles) {
      fail("a scene may hold at most {} triangles, instances apart", limits::triangles);
    }
    return accel::IndexRange{static_cast<std::uint32_t>(copy.first_triangle),
                             static_cast<std::uint32_t>(triangle_count)};
  };
  for (MeshCopy& copy : plan.merged) world.triangles.end = reserve(copy).end;
  world.spheres.end = spheres.size();
  world.instances = {1, static_cast<std::uint32_t>(instances.size())};
  spheres.push_back({.radius = 1});
  std::vector<accel::BvhPart> parts{world, {.spheres = {world.spheres.end, world.spheres.end + 1}}};
  for (MeshCopy& copy : plan.prototypes) parts.push_back({.triangles = reserve(copy)});

  vertices = Table<layout::Vertex>(vertex_count);
  paint = Table<layout::VertexPaint>(painted ? vertex_count : 0);
  triangles = Table<layout::Triangle>(triangle_count);
  for (const auto* copies : {&plan.merged, &plan.prototypes}) {
    parallel_for(copies->size(), 1, [&](std::size_t i) { write_mesh((*copies)[i], *this); });
  }
  bvh = accel::build_bvh({vertices.span(), triangles.span(), spheres, plan.instance_bounds, parts}, format);
  for (layout::Instance& instance : instances) instance.root = bvh.roots[instance.root];
}

}  // namespace voxlume::render
