#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <type_traits>
#include <utility>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/formats.hpp"
#include "io/linked_files.hpp"
#include "io/ply/table.hpp"
#include "io/polygon.hpp"
#include "io/recenter.hpp"
#include "io/word_reader.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {
namespace {

using ply::Element;
using ply::Property;
using Triangle = std::array<std::uint32_t, 3>;

/// What programs call one property.
using Names = std::array<std::string_view, 4>;
constexpr std::array<Names, 3> position_names{{{"x"}, {"y"}, {"z"}}};
constexpr std::array<Names, 3> normal_names{{{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}}};
constexpr std::array<Names, 3> color_names{
    {{"red", "r", "diffuse_red"}, {"green", "g", "diffuse_green"}, {"blue", "b", "diffuse_blue"}}};
constexpr std::array<Names, 2> uv_names{
    {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}}};
constexpr Names corner_names{"vertex_indices", "vertex_index"}, corner_uv_names{"texcoord"},
    texture_names{"texnumber"};

bool holds(const Names& names, std::string_view name) { return std::ranges::contains(names, name); }

bool is_wanted(std::string_view name) {
  const auto in = [&](std::span<const Names> group) {
    return std::ranges::any_of(group, [&](const Names& names) { return holds(names, name); });
  };
  return in(position_names) || in(normal_names) || in(color_names) || in(uv_names) ||
         in(std::array{corner_names, corner_uv_names, texture_names});
}

/// One with no rows if there is none.
const Element& element_named(const ply::Table& table, std::string_view name) {
  static const Element none;
  const auto found = std::ranges::find(table.elements, name, &Element::name);
  return found == table.elements.end() ? none : *found;
}

const Property* find_property(const Element& element, const Names& names, bool is_list = false) {
  const auto found = std::ranges::find_if(element.properties, [&](const Property& property) {
    return property.is_list == is_list && holds(names, property.name);
  });
  return found == element.properties.end() ? nullptr : &*found;
}

/// `convert(vector)` for each row; empty unless every component is there.
template <class Convert>
auto gather(const Element& element, std::span<const Names> components, const Convert& convert) {
  std::vector<std::decay_t<decltype(convert(Double3{}))>> result;
  std::vector<const Property*> columns;
  for (const Names& names : components) columns.push_back(find_property(element, names));
  if (std::ranges::contains(columns, nullptr)) return result;
  result.reserve(element.count);
  for (std::size_t row = 0; row < element.count; ++row) {
    Double3 vector;
    for (int axis = 0; axis < std::ssize(columns); ++axis) vector[axis] = columns[axis]->values[row];
    result.push_back(convert(vector));
  }
  return result;
}

/// Scanners write NaN where they measured nothing.
Float3 finite_or_zero(Double3 vector) { return is_finite(Float3(vector)) ? Float3(vector) : Float3{}; }

/// PLY's v runs upward.
Float2 to_uv(Double3 uv) {
  const Float3 finite = finite_or_zero(uv);
  return {finite.x, 1 - finite.y};
}

/// Colours are sRGB. White is 1 in floats and 255 in integers, unless the values show a wider range.
std::vector<Color> colors_of(const Element& element) {
  std::vector<Color> colors = gather(element, color_names, finite_or_zero);
  if (colors.empty()) return colors;
  const ply::Type type = find_property(element, color_names[0])->type;
  float highest = 0;
  for (const Color color : colors) highest = std::max(highest, max_component(color));
  float white = highest > 255 ? 65'535 : 255;
  if (highest < 2 && (type == ply::Type::float32 || type == ply::Type::float64)) white = 1;
  for (Color& color : colors) {
    for (int i = 0; i < 3; ++i) color[i] = srgb_to_linear(std::clamp(color[i] / white, 0.0f, 1.0f));
  }
  return colors;
}

std::uint32_t to_vertex(double index, std::size_t count) {
  if (!(index >= 0 && index < static_cast<double>(count))) fail("a face uses vertex {} of {}", index, count);
  return static_cast<std::uint32_t>(index);
}

/// Calls `visit(row, corners)` for each face.
template <class Visit>
void for_each_face(const Property& lists, std::size_t vertex_count, const Visit& visit) {
  std::vector<std::uint32_t> corners;
  auto next = lists.values.begin();
  for (std::size_t row = 0; row < lists.sizes.size(); ++row) {
    corners.resize(lists.sizes[row]);
    for (std::uint32_t& corner : corners) corner = to_vertex(*next++, vertex_count);
    visit(row, std::span(corners));
  }
}

/// Each strip ends with -1, and every second triangle of it is turned over.
void add_strips(const Property& lists, Mesh& mesh) {
  auto next = lists.values.begin();
  for (const std::uint32_t size : lists.sizes) {
    Triangle last{};
    for (std::uint32_t i = 0, run = 0; i < size; ++i) {
      const double index = *next++;
      run = index == -1 ? 0 : run + 1;
      if (run > 0) last = {last[1], last[2], to_vertex(index, mesh.positions.size())};
      if (run >= 3) mesh.triangles.push_back(run % 2 == 1 ? last : Triangle{last[1], last[0], last[2]});
    }
  }
}

/// Gives each face vertices of its own, for the uvs or the colour that it carries. There is one mesh for each
/// texture number.
std::map<double, Mesh> unshared_meshes(const Mesh& vertices, const Element& faces) {
  const Property* uv_lists = find_property(faces, corner_uv_names, true);
  const Property* textures = find_property(faces, texture_names);
  const std::vector<Color> face_colors = vertices.colors.empty() ? colors_of(faces) : std::vector<Color>();
  const Property& lists = *find_property(faces, corner_names, true);
  if (lists.values.size() > limits::vertices) fail("it has more than {} vertices", limits::vertices);

  std::map<double, Mesh> meshes;
  std::size_t first_uv = 0;
  for_each_face(lists, vertices.positions.size(), [&](std::size_t row, std::span<std::uint32_t> corners) {
    Mesh& mesh = meshes[textures != nullptr && textures->values[row] > 0 ? textures->values[row] : 0];
    const std::size_t uv_count = uv_lists != nullptr ? uv_lists->sizes[row] : 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const std::uint32_t vertex = std::exchange(corners[i], mesh.positions.size());
      mesh.positions.push_back(vertices.positions[vertex]);
      if (!vertices.normals.empty()) mesh.normals.push_back(vertices.normals[vertex]);
      if (!vertices.colors.empty()) mesh.colors.push_back(vertices.colors[vertex]);
      if (!face_colors.empty()) mesh.colors.push_back(face_colors[row]);
      if (2 * i + 1 < uv_count) {
        mesh.uvs.push_back(
            to_uv({uv_lists->values[first_uv + 2 * i], uv_lists->values[first_uv + 2 * i + 1]}));
      } else if (uv_lists != nullptr || !vertices.uvs.empty()) {
        mesh.uvs.push_back(vertices.uvs.empty() ? Float2{} : vertices.uvs[vertex]);
      }
    }
    first_uv += uv_count;
    triangulate(mesh.positions, corners, mesh.triangles);
  });
  return meshes;
}

/// Meshes by their texture number.
std::map<double, Mesh> connect(Mesh mesh, const ply::Table& table) {
  const Element& faces = element_named(table, "face");
  const Property* lists = find_property(faces, corner_names, true);
  const Property* strips = find_property(element_named(table, "tristrips"), corner_names, true);
  if (lists == nullptr && faces.count > 0) fail("its faces have no vertex_indices");

  std::uint64_t triangles = strips != nullptr ? strips->values.size() : 0;
  for (std::size_t row = 0; row < faces.count; ++row) triangles += std::max(lists->sizes[row], 2u) - 2;
  if (triangles > limits::triangles) fail("it has more than {} triangles", limits::triangles);

  const bool faces_carry_data = find_property(faces, corner_uv_names, true) != nullptr ||
                                find_property(faces, texture_names) != nullptr ||
                                (mesh.colors.empty() && find_property(faces, color_names[0]) != nullptr);
  if (faces.count > 0 && faces_carry_data) return unshared_meshes(mesh, faces);

  mesh.triangles.reserve(triangles);
  if (lists != nullptr) {
    for_each_face(*lists, mesh.positions.size(), [&](std::size_t /*row*/, std::span<std::uint32_t> corners) {
      triangulate(mesh.positions, corners, mesh.triangles);
    });
  }
  if (strips != nullptr) add_strips(*strips, mesh);
  std::map<double, Mesh> meshes;
  meshes[0] = std::move(mesh);
  return meshes;
}

/// The files that `comment TextureFile` lines name, in order.
std::vector<std::string_view> texture_files(const ply::Table& table) {
  std::vector<std::string_view> names;
  for (const std::string_view comment : table.comments) {
    WordReader words(comment);
    if (words.word() == "TextureFile") names.push_back(words.line());
  }
  return names;
}

/// Nothing, and a warning, if the file cannot be read.
Id<Bitmap> add_texture(Scene& scene, const std::filesystem::path& folder, std::string_view name) {
  const auto read = [&](std::size_t /*index*/) {
    const std::filesystem::path file = find_linked_file(folder, name);
    std::string bytes = read_file(file);
    scene.sources.push_back(file);
    return bytes;
  };
  Bitmap bitmap = std::move(load_textures(std::array{std::string(name)}, read, scene.warnings).front());
  return bitmap.pixels.empty() ? Id<Bitmap>{} : scene.add(std::move(bitmap));
}

}  // namespace

Scene read_ply(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  const ply::Table table = ply::parse(bytes, is_wanted);
  const Element& vertices = element_named(table, "vertex");
  auto [positions, transform] = recenter(gather(vertices, position_names, std::identity()));
  if (positions.size() != vertices.count) fail("its vertices have no x, y and z");
  std::map<double, Mesh> meshes = connect({.positions = std::move(positions),
                                           .normals = gather(vertices, normal_names, finite_or_zero),
                                           .uvs = gather(vertices, uv_names, to_uv),
                                           .colors = colors_of(vertices)},
                                          table);

  Scene scene;
  const std::vector<std::string_view> textures = texture_files(table);
  for (auto& [number, mesh] : meshes) {
    if (mesh.triangles.empty()) continue;
    Material material;
    if (!mesh.uvs.empty() && number < static_cast<double>(textures.size())) {
      material.color_texture.bitmap =
          add_texture(scene, path.parent_path(), textures[static_cast<std::size_t>(number)]);
    }
    // Scans store the same colours twice, and their product would be too dark.
    if (material.color_texture.bitmap) mesh.colors = {};
    if (material.color_texture.bitmap || !mesh.colors.empty()) material.color = {1, 1, 1};
    scene.add(Object{scene.add(std::move(mesh)), scene.add(std::move(material)), transform});
  }
  if (scene.all<Object>().empty() && vertices.count > 0) {
    scene.warnings.push_back(
        fmt::format("the file has {} points but no faces; points are not drawn", vertices.count));
  }
  return scene;
}

}  // namespace voxlume::io
