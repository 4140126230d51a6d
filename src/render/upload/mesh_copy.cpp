#include "render/upload/mesh_copy.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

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

layout::VertexPaint pack_paint(const Mesh& mesh, std::size_t i, bool with_alpha) {
  const Float2 uv = mesh.uvs.empty() ? Float2{} : mesh.uvs[i];
  const Color c = mesh.colors.empty() ? Color{1, 1, 1} : mesh.colors[i];
  const auto half = [](float v) {
    return v > 0 ? static_cast<std::int32_t>(std::lrint(std::min(v, 1.0f) * 0xffff)) : 0;
  };
  return {uv.x, uv.y, half(c.x) | half(c.y) << 16,
          half(c.z) | half(with_alpha && !mesh.alphas.empty() ? mesh.alphas[i] : 1) << 16};
}

layout::VertexDetail pack_detail(const Mesh& mesh, std::size_t i, const Transform& transform, float mirror) {
  const Float2 uv = mesh.second_uvs.empty() ? Float2{} : mesh.second_uvs[i];
  const Tangent tangent = mesh.tangents.empty() ? Tangent{} : mesh.tangents[i];
  return {uv.x, uv.y, pack_normal(transform.vector(Double3(tangent.direction))), tangent.handedness * mirror};
}

/// No ray can tell which of two coincident faces comes first. So glass grows by a few times the rounding of
/// its corners: it then overlaps the water or the floor that it touches, and leaves no gap of air.
void swell(std::span<layout::Vertex> vertices, std::span<const layout::Triangle> triangles,
           std::int32_t first) {
  const auto position = [&](std::size_t i) { return from_layout(vertices[i].position); };
  std::vector<Double3> outward(vertices.size());
  Bounds box;
  for (const layout::Triangle& t : triangles) {
    const Double3 a = position(t.a - first),
                  normal = normalize(cross(position(t.b - first) - a, position(t.c - first) - a));
    for (const std::int32_t corner : {t.a - first, t.b - first, t.c - first}) {
      if (is_finite(normal)) outward[corner] = outward[corner] + normal;
      box.extend(position(corner));
    }
  }
  const double step =
      std::min(0x1p-16 * max_component(max(box.upper, -box.lower)), 1e-3 * length(box.size()));

  // Vertices in the same place move as one.
  std::vector<std::uint32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) {
    return std::tuple{vertices[i].position.x, vertices[i].position.y, vertices[i].position.z};
  });
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    const Double3 place = position(*begin);
    Double3 sum;
    for (; end != order.end() && position(*end) == place; ++end) sum = sum + outward[*end];
    if (length(sum) < 1e-3) continue;
    for (auto i = begin; i != end; ++i) vertices[*i].position = to_layout(place + normalize(sum) * step);
  }
}

}  // namespace

std::int32_t triangle_bits(const Mesh& mesh, std::int32_t material_bits) {
  const auto has = [&](std::int32_t bits) { return (material_bits & bits) != 0; };
  const bool fades = !mesh.alphas.empty() && !has(layout::material_ignores_alpha),
             oriented = has(layout::material_oriented);
  return flag(fades || has(layout::material_cutout), layout::triangle_cutout) |
         flag(fades, layout::triangle_fades) |
         flag(fades || oriented || !mesh.colors.empty() || has(layout::material_textured),
              layout::triangle_painted) |
         flag(oriented, layout::triangle_oriented) |
         flag(oriented && !mesh.tangents.empty(), layout::triangle_tangents) |
         flag(has(layout::material_second_uvs) && !mesh.second_uvs.empty(), layout::triangle_second_uvs);
}

void write_mesh(const MeshCopy& copy, const GeometryTables& tables) {
  const Mesh& mesh = *copy.mesh;
  const Transform& t = copy.transform;
  const bool mirrored = t.determinant() < 0;
  const float mirror = mirrored ? -1 : 1;
  // The cofactors take normals along, even if the map is singular.
  const Transform for_normals{cross(t.y, t.z) * mirror, cross(t.z, t.x) * mirror, cross(t.x, t.y) * mirror};
  parallel_for(mesh.positions.size(), 8192, [&](std::size_t i) {
    const std::size_t at = copy.first_vertex + i;
    tables.vertices[at] = {
        to_layout(t.point(Double3(mesh.positions[i]))),
        mesh.normals.empty() ? layout::no_normal : pack_normal(for_normals.vector(Double3(mesh.normals[i])))};
    if ((copy.bits & layout::triangle_painted) != 0)
      tables.paint[at] = pack_paint(mesh, i, (copy.bits & layout::triangle_fades) != 0);
    if ((copy.bits & layout::triangle_detailed) != 0) tables.details[at] = pack_detail(mesh, i, t, mirror);
  });
  parallel_for(mesh.triangles.size(), 8192, [&](std::size_t i) {
    const auto corner = [&](int k) {
      return static_cast<std::int32_t>(copy.first_vertex + mesh.triangles[i][k]);
    };
    tables.triangles[copy.first_triangle + i] = {corner(0), corner(mirrored ? 2 : 1),
                                                 corner(mirrored ? 1 : 2), copy.bits};
  });
  if (copy.solid) {
    swell(tables.vertices.span().subspan(copy.first_vertex, mesh.positions.size()),
          tables.triangles.span().subspan(copy.first_triangle, mesh.triangles.size()),
          static_cast<std::int32_t>(copy.first_vertex));
  }
}

}  // namespace voxlume::render
