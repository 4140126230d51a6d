#include "samples/samples.hpp"

#include <algorithm>
#include <array>

#include <voxlume/parameters.hpp>

namespace voxlume::samples {
namespace {

struct Sample {
  std::string_view name;
  AnimatedScene (*make)(const Options&);
  Double3 close_eye{}, close_target{};  ///< For the wide projections, if its own camera does not suit them.
  bool keeps_width = false;
  bool rests = false;  ///< Moves only when it is asked to.
  std::optional<int> ample_spp{};
};

template <auto Make>
AnimatedScene plain(const Options& /*options*/) {
  return {Make()};
}

constexpr std::array all{Sample{"cornell", plain<cornell>, {0, 0.9, 0.75}, {0, 0.8, 0}},
                         Sample{"material", plain<material>, {0, 2.2, 3}, {0, 0.6, 0}, true, true},
                         Sample{"room", plain<room>, {0.2, 1.25, 2.9}, {0, 1, 0}},
                         Sample{"cave", plain<cave>, {4, 27, 30}, {0, 30, -60}},
                         Sample{.name = "world", .make = world, .ample_spp = 16},
                         Sample{"shapes", plain<shapes>},
                         Sample{"sphereflake", sphereflake}};

const Sample& find(std::string_view name) {
  const auto* sample = std::ranges::find(all, name, &Sample::name);
  if (sample == all.end()) throw Error(unknown_name("built-in scene", name, names()));
  return *sample;
}

double aspect(const Film& film) { return static_cast<double>(film.width) / film.height; }

}  // namespace

std::vector<std::string> names() {
  std::vector<std::string> result(all.size());
  std::ranges::transform(all, result.begin(), &Sample::name);
  return result;
}

Scene make(std::string_view name) { return find(name).make({}).scene; }

AnimatedScene make_animated(std::string_view name, const Options& options) {
  const Sample& sample = find(name);
  AnimatedScene made = sample.make(options);
  if (options.play == Switch::off || (options.play == Switch::automatic && sample.rests))
    made.update = nullptr;
  return made;
}

std::optional<int> ample_spp(std::string_view name) { return find(name).ample_spp; }

Camera suited_camera(std::string_view name, const Settings& settings) {
  const Sample& sample = find(name);
  Camera camera = settings.camera;
  if (!is_flat(camera.projection)) {
    if (sample.close_eye != sample.close_target) {
      camera.eye = sample.close_eye;
      camera.target = sample.close_target;
    }
    // A straight horizon.
    if (camera.projection != Projection::fisheye && camera.eye && camera.target)
      camera.target->y = camera.eye->y;
  } else if (const double lack = aspect(Film{}) / aspect(settings.film); sample.keeps_width && lack > 1) {
    camera.fov_degrees =
        static_cast<float>(2 * std::atan(std::tan(radians(camera.fov_degrees) / 2) * lack) / radians(1));
  }
  return camera;
}

}  // namespace voxlume::samples
