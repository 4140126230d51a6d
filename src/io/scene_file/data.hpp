#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include <voxlume/scene.hpp>

#include "io/scene_file/json.hpp"

namespace voxlume::io::scene_file {

/// The meshes, grids and pictures under one scene file's "data". Each method takes an object whose own
/// "data" names one, and adds it to the scene only the first time.
class Data {
 public:
  Data(const Json* section, Scene& scene);

  Id<Mesh> mesh(const Json& user);
  Id<VoxelGrid> grid(const Json& user, const std::function<Id<Material>(const Json&)>& material_of);
  Id<Bitmap> bitmap(const Json& user);
  [[nodiscard]] Image image(const Json& user) const;
  [[nodiscard]] ColorCube cube(const Json& user) const;

 private:
  [[nodiscard]] const Json& entry(const Json& user) const;

  Scene& scene_;
  std::map<std::string_view, const Json*> entries_;
  std::map<const Json*, Id<Mesh>> meshes_;
  std::map<const Json*, Id<VoxelGrid>> grids_;
  std::map<const Json*, Id<Bitmap>> bitmaps_;
};

/// Calls `visit(key, array)` with each array of `mesh`, which may be const, that has an entry for each
/// vertex.
template <class Self, class Visit>
void each_attribute(Self& mesh, const Visit& visit) {
  visit("positions", mesh.positions);
  visit("normals", mesh.normals);
  visit("uvs", mesh.uvs);
  visit("colors", mesh.colors);
  visit("alphas", mesh.alphas);
  visit("second_uvs", mesh.second_uvs);
  visit("tangents", mesh.tangents);
}

}  // namespace voxlume::io::scene_file
