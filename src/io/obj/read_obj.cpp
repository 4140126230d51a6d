#include <fmt/format.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/formats.hpp"
#include "io/linked_files.hpp"
#include "io/material_ranges.hpp"
#include "io/obj/geometry.hpp"
#include "io/obj/statements.hpp"
#include "io/obj/surface.hpp"
#include "io/obj/textures.hpp"

namespace voxlume::io {
namespace {

namespace fs = std::filesystem;

/// The files that an `mtllib` statement means: one whose name has spaces, or several. Failing those, the
/// model's namesake, since people rename the two files together.
std::vector<fs::path> find_libraries(const fs::path& model, std::string_view statement) {
  std::vector<fs::path> found;
  const auto look_for = [&](std::string_view name) {
    const fs::path path = find_linked_file(model.parent_path(), name);
    if (std::error_code error; fs::is_regular_file(path, error)) found.push_back(path);
  };
  const bool quoted = statement.size() >= 2 && statement.starts_with('"') && statement.ends_with('"');
  look_for(quoted ? statement.substr(1, statement.size() - 2) : statement);
  if (obj::Statements words(statement); found.empty() && words.next()) {
    while (!words.peek().empty()) look_for(words.word());
  }
  if (found.empty()) look_for(model.stem().string() + ".mtl");
  return found;
}

obj::MtlLibrary read_libraries(const fs::path& model, const obj::Geometry& geometry, Scene& scene) {
  obj::MtlLibrary library;
  bool complete = true;
  for (const std::string& statement : geometry.libraries) {
    const std::vector<fs::path> files = find_libraries(model, statement);
    if (files.empty()) {
      scene.warnings.push_back(
          fmt::format("drawn without the materials of {}: there is no such file", statement));
      complete = false;
    }
    for (const fs::path& file : files) {
      try {
        obj::read_mtl(read_file(file), file.parent_path(), library);
      } catch (const Error& error) {
        fail("{}: {}", file.filename().string(), error.what());
      }
      scene.sources.push_back(file);
    }
  }

  std::vector<std::string_view> unknown;
  for (const obj::Part& part : geometry.parts) {
    if (!part.material.empty() && !library.contains(part.material)) unknown.push_back(part.material);
  }
  if (complete && !unknown.empty()) {
    scene.warnings.push_back(fmt::format("no MTL file defines {}; drawn in grey", fmt::join(unknown, ", ")));
  }
  return library;
}

/// Whether every edge is shared by an even number of triangles, so that there is no way round to their backs.
bool is_closed(const Mesh& mesh) {
  using Point = std::array<float, 3>;
  std::vector<std::pair<Point, Point>> edges;
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      const Float3 a = mesh.positions[triangle[i]], b = mesh.positions[triangle[(i + 1) % 3]];
      if (a != b) edges.emplace_back(std::minmax({Point{a.x, a.y, a.z}, Point{b.x, b.y, b.z}}));
    }
  }
  std::ranges::sort(edges);
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    if (i + 1 == edges.size() || edges[i] != edges[i + 1]) return false;
  }
  return true;
}

}  // namespace

Scene read_obj(const fs::path& path) {
  Scene scene;
  obj::Geometry geometry = obj::read_geometry(read_file(path), scene.warnings);
  obj::MtlLibrary library = read_libraries(path, geometry, scene);

  std::vector<const obj::MtlMaterial*> used;
  used.reserve(geometry.parts.size());
  for (const obj::Part& part : geometry.parts) used.push_back(&library[part.material]);
  obj::Textures textures(used, scene);

  for (obj::Part& part : geometry.parts) {
    const obj::MtlMaterial& source = library[part.material];
    Material material = obj::interpret(source);
    material.name = part.material;
    if (!source.diffuse && !part.mesh.colors.empty()) material.color = {1, 1, 1};
    textures.apply(source, material);
    clamp_to_ranges(material);
    // A closed lamp may be a bulb or a dome around the scene, whichever way its faces run.
    material.emit_both_sides = material.emission != Color{} && is_closed(part.mesh);
    scene.add(Object{scene.add(std::move(part.mesh)), scene.add(std::move(material)), geometry.transform});
  }
  return scene;
}

}  // namespace voxlume::io
