#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <voxlume/files.hpp>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/formats.hpp"
#include "io/naming_file.hpp"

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
  if (variant.empty() || std::ranges::count(scene.variants, variant) != 0) return;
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

}  // namespace voxlume
