#include "io/gltf/objects.hpp"

#include <compare>

#include "base/fail.hpp"
#include "io/gltf/primitive.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::gltf {
namespace {

class ObjectReader {
 public:
  ObjectReader(Document& document, const Nodes& nodes, const Materials& materials, Scene& scene)
      : document_(document), nodes_(nodes), scene_(scene), accessors_(document), materials_(materials) {}

  void add(const PlacedNode& placed) {
    const std::vector<Part>& parts = parts_of(placed.node);
    const std::vector<Transform> instances = instances_of(placed.node, accessors_);
    if (parts.empty()) return;
    if (placed.places.size() * instances.size() >
        (limits::objects - scene_.all<Object>().size()) / parts.size()) {
      fail("it has more than {} objects", limits::objects);
    }
    for (const Transform& place : placed.places) {
      for (const Transform& instance : instances) {
        for (const Part& part : parts) {
          scene_.add(Object{part.mesh, part.material, part.skinned_place.value_or(place) * instance});
        }
      }
    }
  }

  [[nodiscard]] std::size_t skipped_primitives() const { return skipped_primitives_; }

 private:
  struct Part {
    Id<Mesh> mesh;
    Id<Material> material;
    std::optional<Transform> skinned_place;  ///< Joints alone place a skinned mesh; its node does not.
  };

  struct PosedMesh {
    std::size_t mesh = 0;
    std::optional<std::size_t> skin{};
    std::vector<double> morph_weights{};
    auto operator<=>(const PosedMesh&) const = default;
  };

  const std::vector<Part>& parts_of(const Value& node) {
    const Value mesh = node["mesh"].item_of(document_["meshes"]);
    PosedMesh key{.mesh = node["mesh"].whole()};
    if (node["skin"]) key.skin = node["skin"].index_in(document_["skins"]);
    for (const Value& weight : (node["weights"] ? node : mesh)["weights"].items()) {
      key.morph_weights.push_back(weight.number());
    }
    const auto [entry, is_new] = parts_.try_emplace(key);
    if (is_new) entry->second = read_parts(mesh, key);
    return entry->second;
  }

  std::vector<Part> read_parts(const Value& source, const PosedMesh& posed) {
    std::vector<Transform> joints;
    if (posed.skin) joints = nodes_.joints(document_["skins"].at(*posed.skin), accessors_);
    // Posing about the first joint keeps a figure's detail however far from the origin it stands.
    const Transform anchor = Transform::translate(joints.empty() ? Double3{} : joints.front().origin);
    for (Transform& joint : joints) joint.origin = joint.origin - anchor.origin;

    std::vector<Part> parts;
    for (const Value& primitive : source["primitives"].items()) {
      if (!has_triangles(primitive)) {
        ++skipped_primitives_;
        continue;
      }
      const bool skinned = !joints.empty() && primitive["attributes"]["JOINTS_0"];
      const Materials::Entry& material = materials_.of(primitive);
      Mesh mesh = read_primitive(document_, accessors_, primitive, material.needs,
                                 {posed.morph_weights, std::span(joints).first(skinned ? joints.size() : 0)});
      if (mesh.triangles.empty()) continue;
      triangles_ += mesh.triangles.size();
      vertices_ += mesh.positions.size();
      if (triangles_ > limits::triangles) fail("it has more than {} triangles", limits::triangles);
      if (vertices_ > limits::vertices) fail("it has more than {} vertices", limits::vertices);
      parts.push_back(
          {scene_.add(std::move(mesh)), material.id, skinned ? std::optional(anchor) : std::nullopt});
    }
    return parts;
  }

  Document& document_;
  const Nodes& nodes_;
  Scene& scene_;
  Accessors accessors_;
  const Materials& materials_;
  std::map<PosedMesh, std::vector<Part>> parts_;
  std::size_t triangles_ = 0, vertices_ = 0, skipped_primitives_ = 0;
};

}  // namespace

void add_objects(Document& document, const Nodes& nodes, std::span<const PlacedNode> placed,
                 const Materials& materials, Scene& scene) {
  ObjectReader reader(document, nodes, materials, scene);
  for (const PlacedNode& entry : placed) {
    if (entry.node["mesh"]) reader.add(entry);
  }
  if (reader.skipped_primitives() > 0) {
    scene.warnings.push_back(
        fmt::format("points and lines are not drawn ({} of the primitives)", reader.skipped_primitives()));
  }
}

}  // namespace voxlume::io::gltf
