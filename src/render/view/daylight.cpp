#include "render/view/daylight.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "render/convert.hpp"

namespace voxlume::render {
namespace {

using std::numbers::pi;

constexpr int patch_rows = 16;
/// What is so many times brighter than a white floor under the map is its sun.
constexpr double peak_contrast = 16;
/// Ambient light is at most this many times the level of the picture, and with lamps at least this.
constexpr double most_over_level = 32, lamp_fill = 2;
/// Light from all sides alike would hide every edge.
constexpr std::array fill_by_side{0.62, 0.62, 0.5, 1.0, 0.78, 0.78};

double brightness(Double3 c) { return luminance(Color(c)); }

/// The radiance of a white surface that faces each way, as `layout::Daylight::ambient`.
struct Sides {
  std::array<Double3, 6> of{};

  void add(Double3 toward, Double3 irradiance) {
    for (int axis = 0; axis < 3; ++axis) {
      Double3& side = of[2 * axis + (toward[axis] > 0 ? 1 : 0)];
      side = side + irradiance * (std::abs(toward[axis]) / pi);
    }
  }
  /// Of even radiance from above or below.
  void add_half(int side, Double3 radiance) {
    for (int i = 0; i < 6; ++i) of[i] = of[i] + radiance * (i == side ? 1 : i / 2 == 1 ? 0 : 0.5);
  }
};

}  // namespace

void Daylight::read_map(const accel::MapTables& map) {
  patches_.assign(std::size_t{2} * patch_rows * patch_rows, {});
  peak_ = {};
  const double limit = peak_contrast * brightness(map.white_floor);
  // A small map is read more finely than it is drawn.
  const int width = std::max(map.width, 8 * patch_rows), height = std::max(map.height, 4 * patch_rows);
  std::vector<Double3> headings(width);
  for (int x = 0; x < width; ++x) {
    const double angle = 2 * pi * ((x + 0.5) / width - 0.5);
    headings[x] = {std::sin(angle), 0, -std::cos(angle)};
  }
  for (int y = 0; y < height; ++y) {
    const double theta = pi * (y + 0.5) / height, sine = std::sin(theta), cosine = std::cos(theta);
    const double solid_angle = 2 * pi * pi * sine / width / height;
    const layout::MapTexel* row = &map.texels[std::int64_t{y} * map.height / height * map.width];
    for (int x = 0; x < width; ++x) {
      const Double3 radiance = from_layout(row[std::int64_t{x} * map.width / width].radiance);
      const Double3 toward = headings[x] * sine + Double3{0, cosine, 0}, light = radiance * solid_angle;
      Patch& patch = map.sampled_light > 0 && brightness(radiance) > limit
                         ? peak_
                         : patches_[y * patch_rows / height * 2 * patch_rows + x * 2 * patch_rows / width];
      patch = {patch.toward + toward * brightness(light), patch.light + light};
    }
  }
  // Bright spots all round, as in a street at night, are no sun.
  if (length(peak_.toward) < 0.7 * brightness(peak_.light)) {
    for (Patch& patch : patches_)
      patch.light = patch.light + peak_.light / static_cast<double>(patches_.size());
    peak_ = {};
  }
  std::erase_if(patches_, [](const Patch& patch) { return !(length(patch.toward) > 0); });
  for (Patch& patch : patches_) patch.toward = normalize(patch.toward);
}

layout::Daylight Daylight::of(const DeviceSky& sky, const FrameSetup& setup, float level) {
  const layout::Sky& given = setup.frame.sky;
  const Double3 tint = from_layout(given.tint);
  const bool has_ground = setup.scene.has_ground;
  std::vector<Patch> suns{
      {from_layout(given.sun_direction),
       from_layout(given.sun_radiance) * (pi * given.sun_versine * (2 - given.sun_versine))}};
  for (std::size_t i = 0; i < sky.beams().size(); ++i)
    suns.push_back({from_layout(sky.beams()[i].toward), Double3(sky.directional_lights()[i].irradiance)});

  Sides sides;
  if (given.map.width > 0) {
    if (read_from_ != &sky || map_number_ != sky.map_number()) read_map(sky.map());
    read_from_ = &sky;
    map_number_ = sky.map_number();
    const Transform turn = Transform::rotate({0, 1, 0}, 360.0 * given.map.turns);
    for (const Patch& patch : patches_) {
      if (!has_ground || patch.toward.y > 0) sides.add(turn.vector(patch.toward), patch.light * tint);
    }
    if (length(peak_.toward) > 0) suns.push_back({turn.vector(normalize(peak_.toward)), peak_.light * tint});
  } else {
    sides.add_half(3, tint);
    if (!has_ground) sides.add_half(2, tint);
  }
  std::erase_if(suns, [](const Patch& sun) { return !(brightness(sun.light) > 0); });
  std::ranges::stable_sort(suns, std::greater(), [](const Patch& sun) { return brightness(sun.light); });
  for (; suns.size() > layout::most_suns; suns.pop_back()) sides.add(suns.back().toward, suns.back().light);

  layout::Daylight result{};
  Double3 on_floor = sides.of[3], from_suns;
  for (const Patch& sun : suns) {
    result.suns[result.sun_count++] = {to_layout(sun.toward), to_layout(sun.light)};
    on_floor = on_floor + sun.light * (std::max(sun.toward.y, 0.0) / pi);
    from_suns = from_suns + sun.light / (4 * pi);
  }
  if (has_ground) sides.add_half(2, on_floor * from_layout(setup.scene.ground_color));

  const double open = max_component(max(sides.of[3], sides.of[2])), most = most_over_level * level;
  const double openness = most > open ? 1 : most > 0 ? most / open : 0;
  const double fill =
      setup.scene.lamps.count > 0 ? std::max(lamp_fill * level - 4 * max_component(on_floor), 0.0) : 0;
  Double3 glow = from_suns * openness;
  for (int i = 0; i < 6; ++i) {
    const Double3 side = sides.of[i] * openness + Double3{1, 1, 1} * (fill * fill_by_side[i]);
    result.ambient[i] = to_layout(side);
    glow = glow + side / 6;
  }
  result.glow = to_layout(glow);
  result.openness = static_cast<float>(openness);
  return result;
}

}  // namespace voxlume::render
