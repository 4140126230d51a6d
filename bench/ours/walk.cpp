#include "ours/walk.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <voxlume/parameters.hpp>

#include "ours/showpiece.hpp"

namespace voxlume::bench {
namespace {

struct Route {
  std::string_view name;
  Double3 eye_move, target_move;  ///< Over the whole walk.
  double megasamples;
  Double3 ahead{};  ///< From the scene's own view to the last, where there is no room behind the former.
};

constexpr std::array routes{Route{"cornell", {1.2, 0, 0.2}, {}, 80},
                            Route{"sponza", {4, 0, 0}, {4, 0, -3}, 24, {4, 0, 0}},
                            Route{"terrain256", {14, -6, 8}, {4, -6, 26}, 120},
                            Route{"material", {-9, 0, 2}, {}, 60},
                            Route{"room", {1.6, 0, 0.9}, {}, 24},
                            Route{"cave", {18, 2, 22}, {}, 24}};

const Route& route_of(std::string_view name) {
  const auto* route = std::ranges::find(routes, name, &Route::name);
  if (route != routes.end()) return *route;
  std::vector<std::string> names(routes.size());
  std::ranges::transform(routes, names.begin(), &Route::name);
  throw Error(unknown_name("scene", name, names));
}

}  // namespace

int Walk::frame_count() const {
  return std::max(static_cast<int>(std::lround(seconds * scene.settings.sampling.fps)), 2) + 1;
}

Settings Walk::settings_at(int frame) const {
  Settings settings = scene.settings;
  const double left = 1 - static_cast<double>(frame) / (frame_count() - 1);
  const Double3 eye = settings.camera.eye.value(), target = settings.camera.target.value();
  settings.camera.eye = eye + (first_eye - eye) * left;
  settings.camera.target = target + (first_target - target) * left;
  settings.sampling.frame = frame;
  return settings;
}

void Walk::stand_still() {
  first_eye = scene.settings.camera.eye.value();
  first_target = scene.settings.camera.target.value();
}

Walk make_walk(const std::string& name) {
  const bool is_path = name.find_first_of("./") != std::string::npos;
  const std::string bare = name == "grey-cornell" ? "cornell" : name;
  const Route& route = route_of(is_path ? "sponza" : bare.c_str());
  Walk walk;
  if (bare != name || name == "terrain256" || name.ends_with(".obj")) walk.grey = make_subject(bare);
  walk.scene = walk.grey ? walk.grey->scene : make_showpiece(name);

  Settings& settings = walk.scene.settings;
  settings.film = {.width = 640, .height = 360, .filter = Filter::box};
  if (walk.grey && is_path) settings.film.exposure_ev = -1.5f;  // Or its floor is white, and hides errors.
  settings.sampling = {.mode = Mode::realtime, .bounces = settings.sampling.bounces};
  const Double3 eye = settings.camera.eye.value() + route.ahead;
  const Double3 target = settings.camera.target.value() + route.ahead;
  settings.camera.eye = eye;
  settings.camera.target = target;
  walk.first_eye = eye - route.eye_move;
  walk.first_target = target - route.target_move;
  walk.reference_samples = route.megasamples * 1e6;
  return walk;
}

}  // namespace voxlume::bench
