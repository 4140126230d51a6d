/// The built-in scenes, made with the public API alone.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume::samples {

struct AnimatedScene {
  Scene scene;
  /// Poses the scene, or a copy, whatever its pose was before; it is made at 0 seconds. Empty if nothing
  /// moves.
  std::function<void(Scene&, double seconds)> update{};
  /// Of an endless scene: brings in all that can be seen from this eye, and waits for it.
  std::function<void(Scene&, Double3 eye)> follow{};
};

/// What the built-in scenes can be asked for.
struct Options {
  Switch play = Switch::automatic;  ///< Left to itself, `cornell` moves and `material` does not.
  int sphereflake_depth = 4;
  int world_seed = 1;
  int world_distance = 256;            ///< How far it can be seen, in blocks.
  std::filesystem::path world_save{};  ///< Edits to show, which also give the seed.
  std::optional<Double3> world_eye{};  ///< Where land is made first, if not at its own camera.
};

std::vector<std::string> names();

/// Throws `Error`, giving the nearest name, if there is no such scene.
Scene make(std::string_view name);

/// The same with its motion.
AnimatedScene make_animated(std::string_view name, const Options& options = {});

/// The scene's own camera, as `settings` has it, suited to their projection and film. A wide projection
/// stands among the exhibits, and a narrow picture of `material` still holds every sphere.
Camera suited_camera(std::string_view name, const Settings& settings);

/// The samples that make a denoised picture of the scene clean, where measured noise would ask for more.
std::optional<int> ample_spp(std::string_view name);

/// A box of side 2 with a coated checker cube, a gold sphere and a glass cube under a ceiling light. The
/// glass cube turns, and a small ball orbits under the light.
AnimatedScene cornell();

/// Nine rows of three spheres on a flight of steps, a row for each kind of material. The rows hop in turn.
AnimatedScene material();

/// A sitting room at dusk, lit by two windows and one small bright lamp.
Scene room();

/// A voxel cavern with a river of lava, crystals, and thousands of glow-worms.
Scene cave();

/// Endless hills, caves, lakes, trees and lamps.
AnimatedScene world(const Options& options);

/// How far the land of `world` must reach to be seen well from this height.
int world_distance_from(double eye_height);

/// Voxel art that is painted and carved by code.
Scene shapes();

/// A sphere with nine smaller ones on it, and so on down to `Options::sphereflake_depth`.
AnimatedScene sphereflake(const Options& options);

}  // namespace voxlume::samples
