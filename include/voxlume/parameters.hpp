/// The members of `Settings`, `Camera`, `Material` and the lights, reached by name.
///
///     voxlume::set_parameter(scene.settings, "camera.fov", "40");
///     voxlume::set_parameter_value(material, "color", voxlume::Double3{0.8, 0.1, 0.1});
///
/// A function that throws `Error` names the parameter and what it takes, and has changed nothing.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <voxlume/error.hpp>
#include <voxlume/math.hpp>

namespace voxlume {

struct Settings;
struct Camera;
struct ColorCube;
struct Material;
struct PointLight;
struct DirectionalLight;

template <class T>
concept HasParameters = std::same_as<T, Settings> || std::same_as<T, Camera> || std::same_as<T, Material> ||
                        std::same_as<T, PointLight> || std::same_as<T, DirectionalLight>;

/// `std::monostate` is an optional parameter's "auto". A string names a choice, or is an sRGB "#rrggbb".
using ParameterValue = std::variant<std::monostate, bool, int, double, Double3, std::string>;

/// Of a number, or of each of three. NaN lies in no range.
struct Range {
  double lowest = 0, highest = 0;
  bool open = false;  ///< Leaves out both ends.
};

struct Parameter {
  enum class Kind { flag, integer, number, vector, color, choice };

  std::string name;  ///< A path, such as "camera.fov".
  Kind kind = Kind::number;
  bool optional = false;
  Range range{};
  std::vector<std::string> choices{};
  std::string unit{};
  std::string help{};
  ParameterValue default_value{};

  /// In words, such as "a whole number from 0 to 1024".
  [[nodiscard]] std::string takes() const;
};

template <HasParameters Owner>
std::vector<Parameter> parameters();

template <HasParameters Owner>
ParameterValue get_parameter(const Owner& owner, std::string_view name);

/// One number stands for a grey where a colour is wanted.
template <HasParameters Owner>
void set_parameter_value(Owner& owner, std::string_view name, const ParameterValue& value);

/// From text such as "40", "1,2,3", "true", "agx" or "auto".
template <HasParameters Owner>
void set_parameter(Owner& owner, std::string_view name, std::string_view text);

/// The text that `set_parameter` reads as `value`.
std::string to_text(const ParameterValue& value);

/// Throws `Error` at the first parameter that is out of its range.
void validate(const Settings& settings);
void validate(const Material& material);
void validate(const PointLight& light);
void validate(const DirectionalLight& light);
/// Throws `Error` unless the table is whole and finite.
void validate(const ColorCube& cube);

/// A message such as `unknown option "--sise"; did you mean "--size"?`. Where nothing in a short list of
/// `known` names is near, it gives the list.
std::string unknown_name(std::string_view noun, std::string_view name, std::span<const std::string> known);

}  // namespace voxlume
