#include "render/upload/device_sky.hpp"

#include <numeric>
#include <utility>

#include "accel/alias_table.hpp"
#include "render/atmosphere.hpp"
#include "render/camera.hpp"
#include "render/convert.hpp"
#include "render/upload/mirror.hpp"

namespace voxlume::render {
namespace {

SunPlace place_of(const Sun& sun, const Camera& camera) {
  if (sun.hour) return sun_at(*sun.hour, sun.latitude_degrees, sun.day);
  return {sun.azimuth_degrees.value_or(camera.azimuth_degrees.value_or(front_azimuth) - 68),
          sun.elevation_degrees};
}

}  // namespace

bool DeviceSky::use_beams(const Scene& scene, const Transform& to_render) {
  const std::vector<DirectionalLight> before = std::exchange(lights_, {});
  std::vector<double> weights;
  for (const DirectionalLight& light : scene.all<DirectionalLight>()) {
    if (!light.visible) continue;
    lights_.push_back(light);
    weights.push_back(luminance(light.irradiance));
  }
  beam_light_ = std::accumulate(weights.begin(), weights.end(), 0.0);
  beam_slots_ = beam_light_ > 0 ? accel::build_alias_table(weights) : Table<layout::AliasSlot>();
  beam_table_.clear();
  for (const DirectionalLight& light : lights_) {
    beam_table_.push_back({to_layout(-normalize(to_render.vector(light.direction))),
                           to_layout(Double3(light.irradiance) *
                                     (beam_light_ / std::max(weights[beam_table_.size()], 1e-300)))});
  }
  beams_.beams = mirrored(device_, 0, beam_table_);
  beams_.beam_slots = mirrored(device_, 1, beam_slots_);
  beams_.beam_count = static_cast<std::int32_t>(beam_table_.size());
  return lights_ != before;
}

void DeviceSky::use_map(const std::shared_ptr<const Image>& map, double sun_elevation, double haze) {
  const std::tuple source{map, map ? 0 : sun_elevation, map ? 0 : haze};
  if (source == source_) return;
  source_ = {nullptr, 0, -1};
  tables_ = map ? accel::MapTables(*map, true) : accel::MapTables(sky_map(sun_elevation, haze), false);
  map_ = {mirrored(device_, 2, tables_.texels), mirrored(device_, 3, tables_.splits), tables_.width,
          tables_.height, tables_.levels};
  const Double3 white = max(tables_.white_floor, {1e-20, 1e-20, 1e-20});
  map_.over_white = to_layout(Double3{1 / white.x, 1 / white.y, 1 / white.z});
  source_ = source;
  ++map_number_;
}

layout::Sky DeviceSky::under(const Environment& environment, const Sun& sun, const Camera& camera) {
  const SunPlace place = place_of(sun, camera);
  const bool open_air = !environment.map && !environment.radiance;
  layout::Sky sky = beams_;
  double map_light = 0;
  if (environment.radiance && !environment.map) {
    sky.tint = to_layout(*environment.radiance);
  } else {
    use_map(environment.map, place.elevation_degrees, environment.haze);
    const float strength = open_air ? environment.sky_strength : environment.map_strength;
    sky.map = map_;
    sky.map.turns =
        static_cast<float>((open_air ? place.azimuth_degrees - 180 : environment.rotation_degrees) / 360);
    sky.tint = {strength, strength, strength};
    map_light = tables_.sampled_light * strength;
  }

  const Color irradiance = sun.irradiance.value_or(open_air && (sky.beam_count == 0 || sun.hour)
                                                       ? sunlight(place.elevation_degrees, environment.haze)
                                                       : Color{});
  const double radius = radians(sun.diameter_degrees) / 2;
  sky.sun_direction = to_layout(direction_at(place.azimuth_degrees, place.elevation_degrees));
  sky.sun_radiance = to_layout(Double3(irradiance) / (std::numbers::pi * std::pow(std::sin(radius), 2)));
  sky.sun_versine = static_cast<float>(1 - std::cos(radius));

  // By the square root, because the brightest of them does not reach everywhere.
  const Double3 shares{std::sqrt(luminance(irradiance)), std::sqrt(map_light), std::sqrt(beam_light_)};
  const auto chances = Float3(shares / std::max(shares.x + shares.y + shares.z, 1e-300));
  std::tie(sky.sun_chance, sky.map_chance, sky.beam_chance) = std::tuple{chances.x, chances.y, chances.z};
  return sky;
}

}  // namespace voxlume::render
