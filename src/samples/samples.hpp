/// The built-in scenes, made with the public API alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume::samples {

std::vector<std::string> names();

/// Throws `Error`, giving the nearest name, if there is no such scene.
Scene make(std::string_view name);

/// The scene's own camera, as `settings` has it, suited to their projection and film. A wide projection
/// stands among the exhibits, and a narrow picture of `material` still holds every sphere.
Camera suited_camera(std::string_view name, const Settings& settings);

/// A box of side 2 with a coated checker cube, a gold sphere and a glass cube under a ceiling light.
Scene cornell();

/// Nine rows of three spheres on a flight of steps, a row for each kind of material.
Scene material();

/// A sitting room at dusk, lit by two windows and one small bright lamp.
Scene room();

}  // namespace voxlume::samples
