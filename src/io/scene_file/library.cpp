#include "io/scene_file/library.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/naming_file.hpp"
#include "io/scene_file/document.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::scene_file {
namespace {

/// By the boxes of all the shapes of a scene.
constexpr int most_chunks_touched = 1'000'000;

template <class Pixel, class Level>
Heights levels_of(const Raster<Pixel>& picture, const Level& level) {
  Raster<float> levels(picture.width, picture.height);
  std::ranges::transform(picture.pixels, levels.pixels.begin(), level);
  return std::make_shared<const Raster<float>>(std::move(levels));
}

/// The same for every spelling of a path. A link to a file keeps its own name, because the paths inside
/// the file start from the link's folder.
std::filesystem::path identity(const std::filesystem::path& path) {
  std::error_code error;
  const auto folder = std::filesystem::canonical(("." / path).parent_path(), error);
  return error ? path : folder / path.filename();
}

}  // namespace

std::filesystem::path read_path(const Json& json, const std::filesystem::path& folder) {
  const std::string& name = json.string();
  if (name.empty() || name.contains('\0')) json.refuse("expected the name of a file");
  return folder / name;
}

Library::Library(Scene& scene, const std::filesystem::path& root) : scene_(scene) {
  models_.try_emplace({identity(root), ""});
}

const Model& Library::model(const std::filesystem::path& path, const LoadOptions& options) {
  const auto [entry, is_new] = models_.try_emplace({identity(path), options.variant});
  std::optional<Model>& model = entry->second;
  if (is_new) {
    model = load_model(path, options);
    model->file = entry->first.first;
  }
  if (!model) fail("{} places itself", path.string());
  return *model;
}

Model Library::load_model(const std::filesystem::path& path, const LoadOptions& options) {
  if (extension_of(path) != ".json") {
    Scene loaded = load_scene(path, options);
    const auto lights = loaded.all<PointLight>();
    const auto directional = loaded.all<DirectionalLight>();
    Model model{.lights = {lights.begin(), lights.end()},
                .directional_lights = {directional.begin(), directional.end()}};
    model.objects = scene_.import(std::move(loaded));
    return model;
  }
  if (!options.variant.empty()) fail("{} is a scene file, which has no variants", path.string());
  // Scene files do not go through `load_scene`, which would give each a library of its own.
  if (++depth_ > limits::nesting) fail("scene files nest more than {} deep", limits::nesting);
  scene_.sources.push_back(path);
  Model model = naming_file(path, [&] { return read_document(path, *this).model; });
  --depth_;
  return model;
}

Id<Bitmap> Library::bitmap(const std::filesystem::path& path) {
  const auto [entry, is_new] = bitmaps_.try_emplace(identity(path));
  if (is_new) {
    scene_.sources.push_back(path);
    try {
      entry->second = scene_.add(load_bitmap(path));
    } catch (const Error& error) {
      scene_.warnings.push_back(fmt::format("a texture is left out: {}", error.what()));
    }
  }
  return entry->second;
}

Heights Library::heights(const std::filesystem::path& path) {
  Heights& levels = heights_[identity(path)];
  if (levels) return levels;
  scene_.sources.push_back(path);
  if (const std::string kind = extension_of(path); kind == ".exr" || kind == ".pfm" || kind == ".hdr")
    return levels = levels_of(load_image(path), [](Color c) { return (c.x + c.y + c.z) / 3; });
  return levels = levels_of(load_bitmap(path),
                            [](Rgba8 c) { return static_cast<float>(c.r + c.g + c.b) / (3 * 255); });
}

Id<VoxelGrid> Library::grid(Canvas canvas, int resolution) {
  chunks_touched_ += canvas.chunks_touched(resolution);
  if (chunks_touched_ > most_chunks_touched) {
    fail("the boxes of the scene's shapes touch more than {} chunks of 32x32x32; lower the resolution",
         most_chunks_touched);
  }
  return paintings_.emplace_back(Painting{scene_.add(VoxelGrid{}), std::move(canvas), resolution}).grid;
}

void Library::paint_grids() {
  for (const Painting& painting : std::exchange(paintings_, {})) {
    const VoxelGrid& grid = scene_.edit(painting.grid) = painting.canvas.grid(painting.resolution);
    if (grid.chunks().empty()) {
      scene_.warnings.emplace_back(
          R"(a "voxels" object is empty: its shapes are carved away, out of bounds, or thinner than a cell)");
    }
  }
}

Id<Mesh> Library::rectangle() {
  if (!rectangle_) rectangle_ = scene_.add(rectangle_mesh());
  return rectangle_;
}

Id<Mesh> Library::box() {
  if (!box_) box_ = scene_.add(box_mesh());
  return box_;
}

}  // namespace voxlume::io::scene_file
