#include "io/gltf/primitive.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/fail.hpp"
#include "io/gltf/draco.hpp"

namespace voxlume::io::gltf {
namespace {

enum Topology : std::size_t { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };

using Triangles = std::vector<std::array<std::uint32_t, 3>>;

Triangles assemble(std::size_t topology, std::span<const std::uint32_t> indices) {
  Triangles triangles;
  const std::size_t step = topology == triangle_list ? 3 : 1;
  triangles.reserve(indices.size() / step);
  for (std::size_t i = 2; i < indices.size(); i += step) {
    std::array triangle{indices[topology == triangle_fan ? 0 : i - 2], indices[i - 1], indices[i]};
    if (topology == triangle_strip && i % 2 == 1) std::swap(triangle[0], triangle[1]);
    triangles.push_back(triangle);
  }
  return triangles;
}

float finite_or_zero(float value) { return std::isfinite(value) ? value : 0; }

class PrimitiveReader {
 public:
  PrimitiveReader(Document& document, Accessors& accessors, const Value& primitive)
      : accessors_(accessors), primitive_(primitive) {
    if (const Value extension = primitive.extension("KHR_draco_mesh_compression")) {
      draco_ = decode_draco(document, primitive, extension);
    }
    const Table& positions = *find("POSITION");
    if (positions.width < 3) primitive["attributes"]["POSITION"].reject("must name an accessor of VEC3");
    vertex_count_ = positions.rows();
  }

  Mesh read(const Needs& needs, const Pose& pose) {
    Mesh mesh{.triangles = triangles()};
    choose_vertices(mesh.triangles);
    mesh.positions = morphed("POSITION", pose.morph_weights);
    mesh.normals = morphed("NORMAL", pose.morph_weights);
    if (needs.tangents && !mesh.normals.empty()) mesh.tangents = tangents(pose.morph_weights);
    if (!pose.joints.empty()) skin(mesh, pose.joints);
    // Quantised, morphed and skinned normals are not of unit length.
    for (Float3& normal : mesh.normals) normal = is_finite(normalize(normal)) ? normalize(normal) : Float3{};
    for (Tangent& tangent : mesh.tangents) tangent.direction = normalize(tangent.direction);
    // Those that follow from the texture coordinates serve better than a set with holes in it.
    if (!std::ranges::all_of(mesh.tangents, [](const Tangent& t) { return is_finite(t.direction); }))
      mesh.tangents.clear();
    mesh.uvs = uvs(needs.uv_set, pose.morph_weights);
    if (needs.second_uv_set) mesh.second_uvs = uvs(*needs.second_uv_set, pose.morph_weights);
    if (needs.alphas) mesh.alphas = alphas(pose.morph_weights);
    mesh.colors = morphed("COLOR_0", pose.morph_weights);
    for (Color& color : mesh.colors) color = min({1, 1, 1}, max({}, color));
    return mesh;
  }

 private:
  const Table* find(std::string_view name) {
    if (draco_ && draco_->attributes.contains(name)) return &draco_->attributes.find(name)->second;
    const Value index = primitive_["attributes"][name];
    return index ? &accessors_.table(index) : nullptr;
  }

  const Table* checked(const Table* table, std::string_view name) const {
    if (table != nullptr && table->rows() < vertex_count_) {
      fail("{} has {} of {} for {} vertices", primitive_.place(), table->rows(), name, vertex_count_);
    }
    return table;
  }

  const Table* attribute(std::string_view name) { return checked(find(name), name); }

  Triangles triangles() {
    if (draco_) return assemble(triangle_list, draco_->indices);
    const std::size_t topology = primitive_["mode"].whole(triangle_list);
    if (const Value indices = primitive_["indices"]) return assemble(topology, accessors_.indices(indices));
    std::vector<std::uint32_t> indices(vertex_count_);
    std::iota(indices.begin(), indices.end(), 0);
    return assemble(topology, indices);
  }

  /// Lists the vertices that `triangles` use, in their stored order, and renumbers the corners to match.
  void choose_vertices(Triangles& triangles) {
    if (triangles.empty()) return;
    std::uint32_t lowest = ~0u, highest = 0;
    for (const auto& triangle : triangles) {
      lowest = std::min(lowest, std::ranges::min(triangle));
      highest = std::max(highest, std::ranges::max(triangle));
    }
    if (highest >= vertex_count_) fail("{} uses vertex {} of {}", primitive_.place(), highest, vertex_count_);
    std::vector<std::uint32_t> numbers(highest - lowest + 1);
    for (const auto& triangle : triangles) {
      for (const std::uint32_t corner : triangle) numbers[corner - lowest] = 1;
    }
    for (std::uint32_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] == 0) continue;
      numbers[i] = vertices_.size();
      vertices_.push_back(lowest + i);
    }
    for (auto& triangle : triangles) {
      for (std::uint32_t& corner : triangle) corner = numbers[corner - lowest];
    }
  }

  /// Three columns, from `column` on. Empty if the primitive lacks the attribute.
  std::vector<Float3> morphed(std::string_view name, std::span<const double> weights,
                              std::size_t column = 0) {
    const Table* base = attribute(name);
    if (base == nullptr || column >= base->width) return {};
    std::vector<Float3> values(vertices_.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = base->vector(vertices_[i], column);
    for (std::size_t target = 0; target < weights.size(); ++target) {
      const Value index = primitive_["targets"].at(target)[name];
      if (!index || weights[target] == 0) continue;
      const Table& changes = *checked(&accessors_.table(index), name);
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = values[i] + changes.vector(vertices_[i], column) * static_cast<float>(weights[target]);
      }
    }
    return values;
  }

  std::vector<Float2> uvs(std::size_t set, std::span<const double> weights) {
    std::vector<Float2> result;
    for (const Float3 uv : morphed(fmt::format("TEXCOORD_{}", set), weights))
      result.push_back({finite_or_zero(uv.x), finite_or_zero(uv.y)});
    return result;
  }

  /// Empty if every vertex is opaque.
  std::vector<float> alphas(std::span<const double> weights) {
    std::vector<float> result;
    for (const Float3 alpha : morphed("COLOR_0", weights, 3))
      result.push_back(std::clamp(finite_or_zero(alpha.x), 0.0f, 1.0f));
    return std::ranges::all_of(result, [](float alpha) { return alpha == 1; }) ? std::vector<float>{}
                                                                               : result;
  }

  std::vector<Tangent> tangents(std::span<const double> weights) {
    const std::vector<Float3> directions = morphed("TANGENT", weights), signs = morphed("TANGENT", {}, 3);
    std::vector<Tangent> result(signs.size());
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = {directions[i], signs[i].x < 0 ? -1.0f : 1.0f};
    return result;
  }

  struct Influences {
    const Table *joints, *weights;
  };

  /// The weighted mean of a vertex's joints. Quantised weights do not quite sum to 1.
  [[nodiscard]] Transform blend(std::span<const Influences> sets, std::span<const Transform> joints,
                                std::uint32_t vertex) const {
    Transform sum{{}, {}, {}, {}};
    double total = 0;
    for (const Influences& set : sets) {
      for (std::size_t slot = 0; slot < set.joints->width; ++slot) {
        const double joint = set.joints->at(vertex, slot), weight = set.weights->at(vertex, slot);
        if (!(weight > 0)) continue;
        if (!(joint >= 0 && joint < static_cast<double>(joints.size()))) {
          fail("{} uses joint {} of {}", primitive_.place(), joint, joints.size());
        }
        const Transform& t = joints[static_cast<std::size_t>(joint)];
        sum = {sum.x + t.x * weight, sum.y + t.y * weight, sum.z + t.z * weight,
               sum.origin + t.origin * weight};
        total += weight;
      }
    }
    return total > 0 ? Transform::scale(Double3{1, 1, 1} / total) * sum : joints.front();
  }

  void skin(Mesh& mesh, std::span<const Transform> joints) {
    std::vector<Influences> sets;
    while (const Table* set = attribute(fmt::format("JOINTS_{}", sets.size()))) {
      const Table* weights = attribute(fmt::format("WEIGHTS_{}", sets.size()));
      if (weights == nullptr) primitive_.reject("has joints without weights");
      sets.push_back({set, weights});
    }
    std::size_t mirrored = 0;
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
      const Transform t = blend(sets, joints, vertices_[i]);
      const bool mirrors = t.determinant() < 0;
      mirrored += mirrors ? 1 : 0;
      mesh.positions[i] = Float3(t.point(Double3(mesh.positions[i])));
      if (mesh.normals.empty()) continue;
      const Transform cofactors{cross(t.y, t.z), cross(t.z, t.x), cross(t.x, t.y)};
      mesh.normals[i] = Float3(normalize(cofactors.vector(Double3(mesh.normals[i]))) * (mirrors ? -1 : 1));
      if (mesh.tangents.empty()) continue;
      Tangent& tangent = mesh.tangents[i];
      tangent = {Float3(t.vector(Double3(tangent.direction))),
                 mirrors ? -tangent.handedness : tangent.handedness};
    }
    // The mirroring is now in the positions, where a renderer cannot see it.
    if (2 * mirrored > vertices_.size()) {
      for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    }
  }

  Accessors& accessors_;
  const Value& primitive_;
  std::optional<DracoMesh> draco_;
  std::size_t vertex_count_ = 0;
  std::vector<std::uint32_t> vertices_;
};

}  // namespace

bool has_triangles(const Value& primitive) {
  const std::size_t topology = primitive["mode"].whole(triangle_list);
  if (topology > triangle_fan) primitive["mode"].reject("is unknown");
  return topology >= triangle_list && primitive["attributes"]["POSITION"];
}

Mesh read_primitive(Document& document, Accessors& accessors, const Value& primitive, const Needs& needs,
                    const Pose& pose) {
  return PrimitiveReader(document, accessors, primitive).read(needs, pose);
}

}  // namespace voxlume::io::gltf
