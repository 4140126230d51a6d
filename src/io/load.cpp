#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <voxlume/convert.hpp>
#include <voxlume/files.hpp>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/formats.hpp"
#include "io/naming_file.hpp"
#include "io/scene_file/write.hpp"

namespace voxlume {
namespace {

struct Format {
  std::string_view extension;
  Scene (*read)(const std::filesystem::path&, const LoadOptions&);
};

template <auto read>
Scene without_options(const std::filesystem::path& path, const LoadOptions& /*options*/) {
  return read(path);
}

constexpr std::array formats{
    Format{".vox", without_options<io::read_vox>},
    Format{".gltf", io::read_gltf},
    Format{".glb", io::read_gltf},
    Format{".obj", without_options<io::read_obj>},
    Format{".ply", without_options<io::read_ply>},
    Format{".stl", without_options<io::read_stl>},
    Format{".json", without_options<io::read_scene_file>},
};

void check_variant(const std::string& variant, const Scene& scene) {
  if (variant.empty() || std::ranges::contains(scene.variants, variant)) return;
  if (scene.variants.empty()) fail("it has no variant \"{}\", nor any other", variant);
  fail(R"(it has no variant "{}", only "{}")", variant, fmt::join(scene.variants, R"(", ")"));
}

}  // namespace

std::vector<std::string_view> scene_extensions() {
  std::vector<std::string_view> extensions(formats.size());
  std::ranges::transform(formats, extensions.begin(), &Format::extension);
  return extensions;
}

Scene load_scene(const std::filesystem::path& path, const LoadOptions& options) {
  return io::naming_file(path, [&] {
    if (regular_file_size(path) == 0) fail("the file is empty");
    const auto* format = std::ranges::find(formats, extension_of(path), &Format::extension);
    if (format == formats.end()) {
      fail("unknown scene format; the name must end in one of {}", fmt::join(scene_extensions(), " "));
    }
    Scene scene = format->read(path, options);
    check_variant(options.variant, scene);
    scene.sources.insert(scene.sources.begin(), path);
    scene.validate();
    return scene;
  });
}

void check_scene_format(const std::filesystem::path& path) {
  if (extension_of(path) != ".vox" && extension_of(path) != ".json")
    fail("{}: a scene is written as .vox or .json", path.string());
}

std::vector<std::string> save_scene(const Scene& scene, const std::filesystem::path& path) {
  check_scene_format(path);
  return io::naming_file(path, [&] {
    std::vector<std::string> warnings;
    const auto write = extension_of(path) == ".vox" ? io::write_vox : io::scene_file::write_document;
    write_file(path, write(scene, warnings));
    return warnings;
  });
}

}  // namespace voxlume
