#include <algorithm>

#include <voxlume/material.hpp>
#include <voxlume/parameters.hpp>

#include "base/fail.hpp"

namespace voxlume {
namespace {

constexpr Color white{1, 1, 1}, steel{0.9f, 0.9f, 0.9f};

/// The indices are at 630, 530 and 460 nm, from pbrt-v4's spectra.
Material conductor(const char* name, Color eta, Color k) {
  return {.name = name, .color = white, .metallic = 1, .metal_eta = eta, .metal_k = k};
}

Material dielectric(const char* name, bool thin = false) {
  return {.name = name, .color = white, .roughness = 0, .specular = 1, .transmission = 1, .thin = thin};
}

}  // namespace

// Scene files rely on these values, so they are part of the format.
std::span<const Material> material_presets() {
  static const std::vector<Material> presets{
      {.name = "diffuse"},
      {.name = "metal", .color = steel, .metallic = 1},
      {.name = "conductor", .color = steel, .metallic = 1},
      conductor("gold", {0.184f, 0.473f, 1.419f}, {3.066f, 2.371f, 1.843f}),
      conductor("silver", {0.134f, 0.130f, 0.143f}, {3.963f, 3.178f, 2.567f}),
      conductor("copper", {0.246f, 1.081f, 1.160f}, {3.378f, 2.593f, 2.436f}),
      conductor("aluminium", {1.357f, 0.876f, 0.646f}, {7.588f, 6.447f, 5.590f}),
      conductor("brass", {0.445f, 0.573f, 0.994f}, {3.522f, 2.568f, 1.883f}),
      dielectric("glass"),
      dielectric("dielectric"),
      dielectric("thin_glass", true),
      {.name = "plastic", .specular = 1},
      {.name = "fabric", .diffuse_roughness = 0.5f, .sheen = 1},
      {.name = "sheen", .sheen = 1},
      {.name = "clearcoat", .coat = 1},
      {.name = "subsurface", .specular = 1, .ior = 1.4f, .subsurface = 1},
      {.name = "thin_subsurface", .ior = 1.4f, .thin = true, .subsurface = 0.5f},
      {.name = "anisotropic", .color = steel, .metallic = 1, .anisotropy = 0.7f},
      {.name = "iridescent",
       .color = {0.4f, 0.4f, 0.4f},
       .roughness = 0.15f,
       .metallic = 1,
       .iridescence = 1},
      {.name = "cloud", .color = white, .roughness = 0, .transmission = 1, .ior = 1, .scattering = 1},
      {.name = "emissive", .color = {0, 0, 0}, .emission = white},
      {.name = "unlit", .unlit = true},
      {.name = "null", .opacity = 0},
  };
  return presets;
}

Material material_preset(std::string_view name) {
  const auto presets = material_presets();
  if (const auto found = std::ranges::find(presets, name, &Material::name); found != presets.end())
    return *found;
  std::vector<std::string> names(presets.size());
  std::ranges::transform(presets, names.begin(), &Material::name);
  fail("{}", unknown_name("material type", name, names));
}

std::span<const std::string> textured_parameters() {
  static const std::vector<std::string> names{
      "roughness", "metallic",          "specular",   "transmission",        "specular_color",
      "ior",       "diffuse_roughness", "anisotropy", "anisotropy_rotation", "subsurface",
      "coat",      "coat_roughness",    "coat_ior",   "sheen_roughness",     "sheen_color",
      "sheen",     "iridescence",       "film_ior",   "film_thickness",      "subsurface_distance",
      "metal_eta", "metal_k",           "opacity"};
  return names;
}

}  // namespace voxlume
