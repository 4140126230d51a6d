/// The parameters of materials and lights, each declared once.
#include <voxlume/scene.hpp>

#include "params/table.hpp"

namespace voxlume::params {
namespace {

constexpr Range index{1, 5};
constexpr Range distance{0, 1e12};
constexpr Range slope{-100, 100};

}  // namespace

template <>
const Table<Material>& table() {
  static const Table<Material> rows{
      row(&Material::color, "color", share, "", "Albedo; a metal's reflectance; the tint of each refraction"),
      row(&Material::roughness, "roughness", share, "", "0 is a mirror finish; GGX alpha is its square"),
      row(&Material::metallic, "metallic", share, "", "Share that is metal"),
      row(&Material::specular, "specular", share, "", "Strength of the gloss over the diffuse base"),
      row(&Material::transmission, "transmission", share, "", "Share that is glass"),
      row(&Material::ior, "ior", index, "", "Index of refraction"),
      row(&Material::thin, "thin", "A sheet: glass bends no light, and subsurface light comes out behind"),
      row(&Material::emission, "emission", light, "radiance", "Light given off"),
      row(&Material::emit_both_sides, "emit_both_sides", "Otherwise only the front emits"),
      row(&Material::opacity, "opacity", share, "", "Share of a mesh's surface that is there"),
      row(&Material::alpha_cutoff, "alpha_cutoff", share, "",
          "Above 0, the surface is whole where opacity reaches this and absent elsewhere"),
      row(&Material::ignore_texture_alpha, "ignore_texture_alpha", "The colour texture leaves opacity alone"),
      row(&Material::unlit, "unlit", "Shows its colour as radiance, and reflects nothing"),
      row(&Material::diffuse_roughness, "diffuse_roughness", share, "",
          "Flattens diffuse shading, as on clay"),
      row(&Material::specular_color, "specular_color", {0, 100}, "",
          "Multiplies the gloss that is seen head on"),
      row(&Material::metal_eta, "metal_eta", {0.01, 100}, "", "Real part of a metal's index"),
      row(&Material::metal_k, "metal_k", {0, 100}, "", "Its imaginary part; with 0, colour alone decides"),
      row(&Material::anisotropy, "anisotropy", share, "", "Stretches highlights along u; not on glass"),
      row(&Material::anisotropy_degrees, "anisotropy_rotation", turn, "degrees", "Turns that anticlockwise"),
      row(&Material::coat, "coat", share, "", "Share under a clear coat"),
      row(&Material::coat_roughness, "coat_roughness", share, "", "Roughness of the coat"),
      row(&Material::coat_ior, "coat_ior", index, "", "Index of the coat"),
      row(&Material::sheen, "sheen", share, "", "Fuzz that shines at the rim, as on velvet"),
      row(&Material::sheen_roughness, "sheen_roughness", share, "", "Spreads the sheen away from the rim"),
      row(&Material::sheen_color, "sheen_color", share, "", "Colour of the sheen"),
      row(&Material::iridescence, "iridescence", share, "", "Share under a thin film"),
      row(&Material::film_ior, "film_ior", index, "", "Index of the film"),
      row(&Material::film_nanometers, "film_thickness", {0, 1e5}, "nanometres", "Chooses the film's colours"),
      row(&Material::subsurface, "subsurface", share, "",
          "Share of diffuse light that goes under the surface"),
      row(&Material::subsurface_distance, "subsurface_distance", distance, "", "How far each colour spreads"),
      row(&Material::attenuation_color, "attenuation_color", share, "", "What solid glass leaves of white"),
      row(&Material::attenuation_distance, "attenuation_distance", {0, 1e12, true}, "", "After this length"),
      row(&Material::scattering, "scattering", distance, "per unit",
          "Collisions inside solid glass or a cloud"),
      row(&Material::scattering_color, "scattering_color", share, "", "What each collision leaves of white"),
      row(&Material::scattering_anisotropy, "scattering_anisotropy", mean_cosine, "",
          "Above 0 scatters forward"),
      row(&Material::abbe, "abbe", {1, 1e6}, "",
          "Abbe number: the lower, the more dispersion; auto has none"),
      row(&Material::priority, "priority", {0, 100}, "", "Where solid glass overlaps, the highest is there"),
      row(&Material::normal_scale, "normal_scale", slope, "", "Multiplies the normal map's slopes"),
      row(&Material::coat_normal_scale, "coat_normal_scale", slope, "", "The same for the coat's"),
  };
  return rows;
}

template <>
const Table<PointLight>& table() {
  static const Table<PointLight> rows{
      row(&PointLight::position, "position", place, "", "Where the light is"),
      row(&PointLight::intensity, "intensity", light, "intensity", "Irradiance times squared distance"),
      row(&PointLight::direction, "direction", place, "", "In which a spot shines; auto is all round"),
      row(&PointLight::inner_degrees, "inner_angle", {0, 180}, "degrees",
          "From there to where a spot starts to fade"),
      row(&PointLight::outer_degrees, "outer_angle", {0, 180}, "degrees", "From there to where it is dark"),
  };
  return rows;
}

template <>
const Table<DirectionalLight>& table() {
  static const Table<DirectionalLight> rows{
      row(&DirectionalLight::direction, "direction", place, "", "In which it shines"),
      row(&DirectionalLight::irradiance, "irradiance", light, "irradiance", "On a surface that faces it"),
  };
  return rows;
}

}  // namespace voxlume::params
