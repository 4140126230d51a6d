#include "io/scene_file/data.hpp"

#include "base/fail.hpp"
#include "io/scene_file/members.hpp"
#include "io/scene_file/packed.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::scene_file {
namespace {

template <class T>
std::vector<T> unpack_exactly(const Json& json, Word word, std::size_t count) {
  std::vector<T> items = unpack<T>(json, word, count);
  if (items.size() != count) json.refuse(fmt::format("expected {} numbers", count * sizeof(T) / 4));
  return items;
}

template <class Pixel>
Raster<Pixel> read_raster(const Json& json, Word word, int most_side) {
  json.allow_keys({"width", "height", "pixels"});
  Raster<Pixel> raster;
  raster.width = json.at("width").integer(1, most_side);
  raster.height = json.at("height").integer(1, most_side);
  raster.pixels =
      unpack_exactly<Pixel>(json.at("pixels"), word, static_cast<std::size_t>(raster.width) * raster.height);
  return raster;
}

Mesh read_mesh(const Json& json) {
  Mesh mesh;
  std::vector<std::string> keys{"triangles"};
  each_attribute(mesh, [&](const char* key, const auto& /*array*/) { keys.emplace_back(key); });
  json.allow_keys(keys);
  each_attribute(mesh, [&]<class T>(const char* key, std::vector<T>& array) {
    if (const Json* given = json.find(key)) array = unpack<T>(*given, Word::real, limits::vertices);
  });
  mesh.triangles = unpack<std::array<std::uint32_t, 3>>(json.at("triangles"), Word::whole, limits::triangles);
  return mesh;
}

}  // namespace

Data::Data(const Json* section, Scene& scene) : scene_(scene) {
  if (section == nullptr) return;
  for (const Json& member : section->members()) entries_[member.key()] = &member;
}

const Json& Data::entry(const Json& user) const {
  const Json& name = user.at("data");
  const auto found = entries_.find(name.string());
  if (found == entries_.end()) name.refuse(fmt::format(R"("data" has no entry "{}")", name.string()));
  return *found->second;
}

Id<Mesh> Data::mesh(const Json& user) {
  const Json& json = entry(user);
  Id<Mesh>& id = meshes_[&json];
  if (!id) id = scene_.add(read_mesh(json));
  return id;
}

Id<VoxelGrid> Data::grid(const Json& user, const std::function<Id<Material>(const Json&)>& material_of) {
  const Json& json = entry(user);
  Id<VoxelGrid>& id = grids_[&json];
  if (id) return id;
  json.allow_keys({"blocks", "chunks"});
  VoxelGrid made = unpack_grid(json.at("chunks"));
  if (const Json* blocks = json.find("blocks")) {
    if (blocks->elements().size() > UINT16_MAX + 1) blocks->refuse("expected at most 65536 materials");
    for (const Json& block : blocks->elements())
      made.block_types.push_back({block.is(Json::Type::null) ? Id<Material>{} : material_of(block)});
  }
  return id = scene_.add(std::move(made));
}

Id<Bitmap> Data::bitmap(const Json& user) {
  const Json& json = entry(user);
  Id<Bitmap>& id = bitmaps_[&json];
  if (!id) id = scene_.add(read_raster<Rgba8>(json, Word::whole, limits::texture_side));
  return id;
}

Image Data::image(const Json& user) const {
  user.allow_keys({"data"});
  return read_raster<Color>(entry(user), Word::real, limits::image_side);
}

ColorCube Data::cube(const Json& user) const {
  user.allow_keys({"data"});
  const Json& json = entry(user);
  json.allow_keys({"side", "entries", "lowest", "highest"});
  ColorCube table{.side = json.at("side").integer(2, ColorCube::most_side)};
  table.entries = unpack_exactly<Color>(json.at("entries"), Word::real, table.side * table.side * table.side);
  if (const Json* lowest = json.find("lowest")) table.lowest = Color(lowest->vector());
  if (const Json* highest = json.find("highest")) table.highest = Color(highest->vector());
  at_place(json, [&] { validate(table); });
  return table;
}

}  // namespace voxlume::io::scene_file
