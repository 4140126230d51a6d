#include "render/atmosphere.hpp"

#include <array>

namespace voxlume::render {
namespace {

using std::numbers::pi;

// Lengths are in kilometres. Optical depths are of a vertical column, at about 640, 540 and 450 nm.
constexpr double earth_radius = 6360, air_top = 80, eye_height = 0.3;
constexpr double gas_scale_height = 8, dust_scale_height = 2.8, ozone_bottom = 12, ozone_top = 36;
constexpr Double3 gas_depth{0.052, 0.104, 0.228}, ozone_depth{0.033, 0.028, 0.002};
constexpr Double3 fair_dust_depth{0.042, 0.050, 0.062};
constexpr double ground_albedo = 0.2;
/// Real dust is near 0.75, but so sharp an aureole would be noisy in a map that is not importance-sampled.
constexpr double dust_anisotropy = 0.55;

constexpr Double3 white{1, 1, 1};
constexpr Double3 sun_color{1.06, 1, 0.95};  ///< In space it is a little warmer than a screen's white.
constexpr Double3 night_zenith{0.018, 0.029, 0.062}, night_horizon{0.040, 0.055, 0.092};

Double3 mix(Double3 a, Double3 b, double t) { return a + (b - a) * t; }
Double3 transmittance(Double3 depth) { return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)}; }
double brightness(Double3 color) { return luminance(Color(color)); }

/// The angle at the middle of part `i` of `span` in `parts`.
double middle(int i, int parts, double span) { return (i + 0.5) / parts * span; }

// A ray starts at `radius` from the earth's centre, and `mu` is the cosine of its angle from the vertical.

double lowest_radius(double radius, double mu) { return mu < 0 ? radius * std::sqrt(1 - mu * mu) : radius; }

/// The length of the ray that is below `height`.
double length_below(double height, double radius, double mu) {
  const double top = earth_radius + height;
  const double half_chord = std::sqrt(std::max(0.0, top * top - radius * radius * (1 - mu * mu)));
  return std::clamp(half_chord - radius * mu, 0.0, 2 * half_chord);
}

/// How many vertical columns of an exponential layer the ray crosses: Chapman's function, with the closed
/// form of Ren and MacKenzie for exp(y^2) erfc(y).
double columns(double scale_height, double radius, double mu) {
  if (mu < 0)
    return 2 * columns(scale_height, lowest_radius(radius, mu), 0) - columns(scale_height, radius, -mu);
  constexpr double a = 2.911;
  const double level = std::sqrt(pi / 2 * radius / scale_height), slope = level * mu;
  return std::exp((earth_radius - radius) / scale_height) * level * a /
         ((a - 1) * slope + std::sqrt(slope * slope + a * a));
}

/// Sunlight that has turned once toward the eye, before each phase function.
struct Scattered {
  Double3 by_gas{}, by_dust{};

  [[nodiscard]] Double3 radiance(double cos_turn) const {
    constexpr double g = dust_anisotropy;
    const double spread = 1 + g * g - 2 * g * cos_turn;
    return by_gas * (3 / (16 * pi) * (1 + cos_turn * cos_turn)) +
           by_dust * ((1 - g * g) / (4 * pi * spread * std::sqrt(spread)));
  }
};

/// The air over a round earth, under a sun whose irradiance is 1 in space.
class Air {
 public:
  Air(double sun_elevation_degrees, double haze)
      : dust_depth_(fair_dust_depth * haze),
        sun_up_(std::sin(radians(sun_elevation_degrees))),
        sun_level_(std::cos(radians(sun_elevation_degrees))) {}

  [[nodiscard]] double sun_up() const { return sun_up_; }

  /// The cosine of the angle between the sun and a direction whose azimuth is counted from the sun's.
  [[nodiscard]] double cos_turn(double up, double cos_azimuth) const {
    return up * sun_up_ + std::sqrt(1 - up * up) * sun_level_ * cos_azimuth;
  }

  /// The share of light from space that reaches the eye.
  [[nodiscard]] Double3 clearness(double up) const { return clearness(eye_radius, up); }

  /// Single scattering along a line of sight (Nishita et al. 1993), at azimuths from 0 to pi inclusive.
  template <int azimuths>
  [[nodiscard]] std::array<Scattered, azimuths> scattered(double up) const {
    constexpr int steps = 14;
    std::array<double, azimuths> turns{};
    for (int i = 0; i < azimuths; ++i) turns[i] = cos_turn(up, std::cos(pi * i / (azimuths - 1)));
    const double reach = length_below(air_top, eye_radius, up);
    // Steps are short near the eye, where the air is thick.
    const auto distance_at = [&](double step) {
      return reach * step * step * step / (steps * steps * steps);
    };
    const auto radius_at = [&](double t) {
      return std::sqrt(eye_radius * (eye_radius + 2 * t * up) + t * t);
    };

    std::array<Scattered, azimuths> sums{};
    Double3 seen = white;
    for (int step = 0; step < steps; ++step) {
      const double t = distance_at(step + 0.5), radius = radius_at(t), height = radius - earth_radius;
      const double length = distance_at(step + 1) - distance_at(step);
      const Double3 gas = gas_depth * (length * std::exp(-height / gas_scale_height) / gas_scale_height);
      const Double3 dust = dust_depth_ * (length * std::exp(-height / dust_scale_height) / dust_scale_height);
      const bool in_ozone = height > ozone_bottom && height < ozone_top;
      const Double3 depth = gas + dust + ozone_depth * (in_ozone ? length / (ozone_top - ozone_bottom) : 0);
      Double3 weight;  // The mean of `seen` over the step.
      for (int c = 0; c < 3; ++c) weight[c] = seen[c] * -std::expm1(-depth[c]) / depth[c];
      seen = seen * transmittance(depth);
      for (int i = 0; i < azimuths; ++i) {
        const Double3 light = weight * clearness(radius, (eye_radius * sun_up_ + t * turns[i]) / radius);
        sums[i] = {sums[i].by_gas + gas * light, sums[i].by_dust + dust * light};
      }
    }
    return sums;
  }

 private:
  static constexpr double eye_radius = earth_radius + eye_height;

  [[nodiscard]] Double3 clearness(double radius, double mu) const {
    if (mu <= -1 || lowest_radius(radius, mu) < earth_radius) return {};
    const double ozone = length_below(ozone_top, radius, mu) - length_below(ozone_bottom, radius, mu);
    return transmittance(gas_depth * columns(gas_scale_height, radius, mu) +
                         dust_depth_ * columns(dust_scale_height, radius, mu) +
                         ozone_depth * (ozone / (ozone_top - ozone_bottom)));
  }

  Double3 dust_depth_;
  double sun_up_, sun_level_;
};

/// What the whole sky adds up to, and how a picture is exposed for it.
struct Daylight {
  Double3 sun;      ///< Irradiance, exposed.
  Double3 ambient;  ///< The radiance that opaque air would have from light that has turned before.
  Double3 sky_gain;
  double glare_limit;  ///< Of the sky's exposed radiance.

  explicit Daylight(const Air& air) {
    constexpr int rings = 6, azimuths = 5;
    Double3 once{}, opacity{};  // Means over the upper hemisphere.
    for (int ring = 0; ring < rings; ++ring) {
      const double up = middle(ring, rings, 1);
      const auto scattered = air.scattered<azimuths>(up);
      for (int i = 0; i < azimuths; ++i) {
        const double share = (i % (azimuths - 1) == 0 ? 0.5 : 1) / ((azimuths - 1) * rings);
        once = once + scattered[i].radiance(air.cos_turn(up, std::cos(pi * i / (azimuths - 1)))) * share;
      }
      opacity = opacity + (white - air.clearness(up)) / rings;
    }
    // The disc sinks behind the horizon over about a degree.
    const double sun_up = std::max(air.sun_up(), 0.0);
    const Double3 direct = air.clearness(sun_up) * std::min(sun_up / radians(1), 1.0);

    // Later turns are isotropic and sum as a geometric series (Hillaire 2020), here alike at every height.
    const Double3 second = (once * (1 + ground_albedo) + direct * (sun_up * ground_albedo / pi)) / 2;
    for (int c = 0; c < 3; ++c) ambient[c] = second[c] / (1 - opacity[c] * (1 + ground_albedo) / 2);
    const double sky = brightness(once + ambient * opacity);

    // A true sky leaves shadows darker on a screen than they look outdoors, so a strong sun's is raised.
    const double strength = brightness(direct) * sun_up;
    const double fill = 1 + 5 * strength / (1 + strength);
    // The eye adapts to most of a change in the light, until dusk ends.
    const double light = sky * fill + brightness(direct) * (0.12 + 0.72 * sun_up) / pi;
    constexpr double adaptation = 0.9, dusk_light = 5e-6, exposure = 1.16;
    const Double3 gain = sun_color * (exposure * std::pow(light + dusk_light, -adaptation));
    sun = direct * gain;
    sky_gain = gain * fill;
    glare_limit = std::min(1.4, 5 * sky * sky_gain.y + 0.1);
  }
};

/// Rolls off the glare round a low sun, which would be a white patch and a source of noise.
Double3 without_glare(Double3 radiance, double limit) {
  const double excess = max_component(radiance) / limit;
  return radiance / std::sqrt(1 + excess * excess);
}

}  // namespace

SunPlace sun_at(double hour, double latitude_degrees, int day) {
  const double declination = radians(-23.44) * std::cos(2 * pi * (day + 10) / 365.24);
  const double turn = radians(15 * (hour - 12)), latitude = radians(latitude_degrees);
  const double to_pole = std::sin(declination), to_meridian = std::cos(declination) * std::cos(turn);
  const double east = -std::cos(declination) * std::sin(turn);
  const double south = to_meridian * std::sin(latitude) - to_pole * std::cos(latitude);
  const double up = to_meridian * std::cos(latitude) + to_pole * std::sin(latitude);
  return {std::atan2(east, south) / radians(1), std::atan2(up, std::hypot(east, south)) / radians(1)};
}

Color sunlight(double elevation_degrees, double haze) {
  return Color(Daylight(Air(elevation_degrees, haze)).sun);
}

Image sky_map(double sun_elevation_degrees, double haze) {
  constexpr int side = 128, half = side / 2, azimuths = 9;
  const Air air(sun_elevation_degrees, haze);
  const Daylight daylight(air);
  Image map(side, side);
  std::array<double, half> cosines{};
  for (int x = 0; x < half; ++x) cosines[x] = std::cos(middle(x, half, pi));
  const auto paint = [&](int x, int y, Double3 radiance) {
    map.at(half + x, y) = map.at(half - 1 - x, y) = Color(radiance);
  };

  Double3 overhead{};  // The irradiance over pi.
  for (int y = 0; y < half; ++y) {
    const double polar = middle(y, side, pi), up = std::cos(polar);
    const auto scattered = air.scattered<azimuths>(up);
    const Double3 later = daylight.ambient * (white - air.clearness(up));
    const Double3 night = mix(night_zenith, night_horizon, std::pow(1 - up, 4));
    const double share = std::sin(2 * polar) * pi / (side * half);
    for (int x = 0; x < half; ++x) {
      // Only the phase functions change quickly with azimuth.
      const double place = middle(x, half, azimuths - 1), turn = air.cos_turn(up, cosines[x]);
      const auto i = static_cast<int>(place);
      const Double3 once = mix(scattered[i].radiance(turn), scattered[i + 1].radiance(turn), place - i);
      const Double3 radiance =
          without_glare((once + later) * daylight.sky_gain, daylight.glare_limit) + night;
      paint(x, y, radiance);
      overhead = overhead + radiance * share;
    }
  }

  const Double3 lit = overhead + daylight.sun * (std::max(air.sun_up(), 0.0) / pi);
  const Double3 ground = mix(lit, white * brightness(lit), 0.5) * 0.3;
  for (int y = half; y < side; ++y) {
    const double mist = std::pow(1 + std::cos(middle(y, side, pi)), 14);
    for (int x = 0; x < half; ++x) paint(x, y, mix(ground, Double3(map.at(half + x, half - 1)), mist));
  }
  return map;
}

}  // namespace voxlume::render
