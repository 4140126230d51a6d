#include <voxlume/parameters.hpp>

#include <voxlume/scene.hpp>

#include "base/fail.hpp"
#include "params/table.hpp"

namespace voxlume {
namespace {

template <class Owner>
const params::Row<Owner>& find_row(std::string_view name) {
  for (const auto& row : params::table<Owner>()) {
    if (row.parameter.name == name) return row;
  }
  std::vector<std::string> names;
  for (const auto& row : params::table<Owner>()) names.push_back(row.parameter.name);
  fail("{}", unknown_name("parameter", name, names));
}

template <class Owner>
void check_ranges(const Owner& owner) {
  for (const auto& row : params::table<Owner>()) params::checked(row.parameter, row.get(owner));
}

void check_fov(const Camera& camera) {
  const float fov = camera.fov_degrees;
  if (camera.projection == Projection::fisheye && (fov < 1 || fov > 359))
    fail("camera.fov must be a number from 1 to 359 for a fisheye, not {}", fov);
  if ((is_flat(camera.projection) || camera.projection == Projection::cylindrical) && fov >= 180)
    fail("camera.fov must be a number above 0 and under 180, not {}; only a fisheye sees more", fov);
}

void check_map(const Image& map) {
  if (std::min(map.width, map.height) < 1 || std::max(map.width, map.height) > params::picture_side.highest)
    fail("the environment map is {}x{} pixels; its sides must be 1 to {}", map.width, map.height,
         params::picture_side.highest);
  if (map.pixels.size() != static_cast<std::size_t>(map.width) * map.height)
    fail("the environment map's pixels do not match its size");
}

}  // namespace

template <HasParameters Owner>
std::vector<Parameter> parameters() {
  std::vector<Parameter> list;
  for (const auto& row : params::table<Owner>()) {
    list.push_back(row.parameter);
    list.back().default_value = row.get(Owner{});
  }
  return list;
}

template <HasParameters Owner>
ParameterValue get_parameter(const Owner& owner, std::string_view name) {
  return find_row<Owner>(name).get(owner);
}

template <HasParameters Owner>
void set_parameter_value(Owner& owner, std::string_view name, const ParameterValue& value) {
  const auto& row = find_row<Owner>(name);
  Owner changed = owner;
  row.set(changed, params::checked(row.parameter, value));
  // Rounding to a float can carry a number onto the end of an open range.
  params::checked(row.parameter, row.get(changed));
  owner = std::move(changed);
}

template <HasParameters Owner>
void set_parameter(Owner& owner, std::string_view name, std::string_view text) {
  set_parameter_value(owner, name, params::parse_value(text));
}

void validate(const Settings& settings) {
  const Camera& camera = settings.camera;
  check_fov(camera);  // First, because a projection's range is narrower than the parameter's.
  check_ranges(settings);
  if (camera.up == Double3{}) fail("camera.up must not be 0,0,0");
  if (camera.eye && camera.eye == camera.target) fail("camera.eye and camera.target must differ");
  if (settings.environment.map) check_map(*settings.environment.map);
  if (settings.film.cube) validate(*settings.film.cube);
}

void validate(const ColorCube& cube) {
  if (cube.side < 2 || cube.side > ColorCube::most_side)
    fail("the colour table's side is {}; it must be 2 to {}", cube.side, ColorCube::most_side);
  if (std::cmp_not_equal(cube.entries.size(), cube.side * cube.side * cube.side))
    fail("the colour table's entries do not match its side");
  if (!std::ranges::all_of(cube.entries, [](Color entry) { return is_finite(entry); }))
    fail("an entry of the colour table is not finite");
  const Color span = cube.highest - cube.lowest;
  if (!is_finite(span) || max_component(-span) > -1e-6f)
    fail("the colour table's domain must be finite and rise in each channel");
}

void validate(const Material& material) { check_ranges(material); }
void validate(const PointLight& light) { check_ranges(light); }
void validate(const DirectionalLight& light) { check_ranges(light); }

#define VOXLUME_INSTANTIATE(Owner)                                                    \
  template std::vector<Parameter> parameters<Owner>();                                \
  template ParameterValue get_parameter(const Owner&, std::string_view);              \
  template void set_parameter_value(Owner&, std::string_view, const ParameterValue&); \
  template void set_parameter(Owner&, std::string_view, std::string_view)

VOXLUME_INSTANTIATE(Settings);
VOXLUME_INSTANTIATE(Camera);
VOXLUME_INSTANTIATE(Material);
VOXLUME_INSTANTIATE(PointLight);
VOXLUME_INSTANTIATE(DirectionalLight);

}  // namespace voxlume
