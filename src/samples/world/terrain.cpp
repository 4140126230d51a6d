/// The ground, and what is under it.
#include "samples/world/terrain.hpp"

#include <array>
#include <cstdlib>

namespace voxlume::samples {
namespace {

constexpr int side = Column::side;
constexpr int rock_line = 72, snow_line = 90;

/// Caves are interpolated between samples this far apart, and leave this much floor under the world.
constexpr int lattice = 4, cave_floor = 4;

/// A tunnel runs where two fields are both near 0, and a cavern opens where a third is high.
constexpr double tunnel_radius = 0.075, cavern_level = 0.4;

bool is_rock(Voxel voxel) { return voxel == voxel_of(Kind::stone) || voxel == voxel_of(Kind::slate); }

}  // namespace

/// The ground of a column and of the cells around it.
class Terrain::Relief {
 public:
  Relief(const Terrain& terrain, Int3 corner) : corner_(corner) {
    for (int z = corner.z - 1; z <= corner.z + side; ++z) {
      for (int x = corner.x - 1; x <= corner.x + side; ++x) grounds_[index(x, z)] = terrain.ground(x, z);
    }
  }

  [[nodiscard]] int at(int x, int z) const { return grounds_[index(x, z)]; }
  [[nodiscard]] int highest() const { return std::ranges::max(grounds_); }
  [[nodiscard]] int lowest_around(int x, int z) const {
    return std::min({at(x, z), at(x - 1, z), at(x + 1, z), at(x, z - 1), at(x, z + 1)});
  }
  /// The rise over two cells.
  [[nodiscard]] int steepness(int x, int z) const {
    return std::max(std::abs(at(x + 1, z) - at(x - 1, z)), std::abs(at(x, z + 1) - at(x, z - 1)));
  }

 private:
  static constexpr std::size_t width = side + 2;
  [[nodiscard]] std::size_t index(int x, int z) const {
    return (z - corner_.z + 1) * width + (x - corner_.x + 1);
  }

  Int3 corner_;
  std::array<int, width * width> grounds_{};
};

int Terrain::ground(int x, int z) const {
  const double u = x + 36 * noise(warp_x).smooth(x / 120.0, z / 120.0);
  const double v = z + 36 * noise(warp_z).smooth(x / 120.0, z / 120.0);
  const double land = noise(continents).layered(u / 260, v / 260, 3) + 0.12;
  const double inland = ramp(0, 0.3, land);
  double rise = land * (land < 0 ? 30 : 18) +
                (2.5 + 13 * inland) * (noise(hills).layered(u / 64, v / 64, 3) + 0.2 * inland);
  // Mountains keep back from rivers, which would otherwise cut smooth walls through them.
  const double from_river = std::abs(noise(rivers).layered(u / 420, v / 420, 2));
  const double range = ramp(-0.1, 0.35, noise(ranges).smooth(u / 330, v / 330) + 0.45 * land) *
                       ramp(-0.1, 0.25, land) * ramp(0.02, 0.3, from_river);
  if (range > 0) {
    const double crest = noise(ridges).layered(u / 120, v / 120, 5, [](double value) {
      const double ridge = std::max(1 - 1.7 * std::abs(value), 0.0);
      return ridge * ridge;
    });
    rise += range * (3 + crest * (26 + 11 * crest));
  }
  // A river's valley is wider where the land is higher.
  if (rise > -5) rise = blend(-5, rise, ramp(0.005, 0.07 + rise / 330, from_river));
  // Peaks are squeezed under the top of the world, and not cut off.
  if (rise > 60) rise = 60 + (rise - 60) / (1 + (rise - 60) / 80);
  return std::clamp(static_cast<int>(sea + 0.5 + rise), 8, height);
}

double Terrain::openness(int x, int z) const { return noise(mouths).smooth(x / 56.0, z / 56.0) - 0.24; }

void Terrain::lay_ground(Column& column, const Relief& relief) const {
  const Noise patch_noise = noise(patches), speck_noise = noise(specks);
  for (int z = column.lower().z; z < column.upper().z; ++z) {
    for (int x = column.lower().x; x < column.upper().x; ++x) {
      const auto lay = [&](int from, int to, Kind kind) {
        column.fill({x, from, z}, {x + 1, to, z + 1}, voxel_of(kind));
      };
      const int top = relief.at(x, z), steepness = relief.steepness(x, z);
      const double patch = patch_noise.smooth(x / 15.0, z / 15.0), speck = speck_noise.chance(x, 0, z);
      const double level = top + 12 * patch + 3 * speck;
      lay(0, top, Kind::stone);
      for (int band = 47 + static_cast<int>(4 * patch + 4); band < top; band += 11)
        lay(band, std::min(band + 3, top), Kind::slate);
      lay(top, sea, Kind::water);
      if (level > snow_line && steepness < 5) {
        lay(top - 2, top, Kind::snow);
      } else if (steepness >= 4 || level + 5 * steepness > rock_line + 10) {
        if (steepness < 2 && patch > 0.1) lay(top - 1, top, Kind::gravel);
      } else if (top + 3 * patch < sea + 1.1 || top <= sea) {
        lay(top - 3, top, top < sea - 2 && patch > 0.2 ? Kind::gravel : Kind::sand);
      } else {
        const double shade = wooded(x, z) + 0.2 * speck + (top - sea) / 150.0;
        lay(top - 3, top - 1, Kind::dirt);
        lay(top - 1, top, shade > 0.4 ? Kind::moss : speck < 0.9 * patch ? Kind::meadow : Kind::grass);
      }
    }
  }
}

void Terrain::seed_ores(Column& column) const {
  const Noise random = noise(ores);
  const int x = column.lower().x, z = column.lower().z;
  for (int vein = 0; vein < 24; ++vein) {
    const auto choice = [&](int count, int what) { return random.choice(count, x + vein, what, z); };
    const Kind ore = vein < 14 ? Kind::coal : vein < 21 ? Kind::iron : Kind::gold;
    const int depth = ore == Kind::coal ? 100 : ore == Kind::iron ? 56 : 22;
    const Int3 corner = column.lower() + Int3{choice(side - 2, 0), choice(depth, 1), choice(side - 2, 2)};
    for (int i = 0; i < 18; ++i) {
      const Int3 cell = corner + Int3{i % 3, i / 9, i / 3 % 3};
      if (choice(2, 3 + i) == 0 && is_rock(column.get(cell))) column.set(cell, voxel_of(ore));
    }
  }
}

void Terrain::carve_caves(Column& column, const Relief& relief) const {
  constexpr int across = side / lattice + 1;
  const int layers = relief.highest() / lattice + 2;
  const Noise first = noise(tunnels_a), second = noise(tunnels_b), third = noise(caverns);
  std::vector<Double3> fields(std::size_t{across} * across * layers);
  const auto place_of = [&](int i) { return Int3{i % across, i / (across * across), i / across % across}; };
  for (int i = 0; i < std::ssize(fields); ++i) {
    const auto [x, y, z] = Double3(column.lower() + place_of(i) * lattice);
    fields[i] = {first.smooth(x / 60, y / 36, z / 60),
                 second.smooth(x / 60 + 0.5, y / 36 + 0.5, z / 60 + 0.5),
                 y < sea ? third.smooth(x / 44, y / 22, z / 44) : 0};
  }

  for (int i = 0; i < across * across * (layers - 1); ++i) {
    const Int3 place = place_of(i);
    if (place.x == across - 1 || place.z == across - 1 || place.y * lattice < cave_floor) continue;
    std::array<Double3, 8> corners;
    Bounds range;
    for (int k = 0; k < 8; ++k)
      range.extend(corners[k] = fields[i + k % 2 + (k / 2 % 2 + k / 4 * across) * across]);
    const bool has_tunnel =
        std::max({range.lower.x, range.lower.y, -range.upper.x, -range.upper.y}) < tunnel_radius;
    if (!has_tunnel && range.upper.z < cavern_level) continue;

    for (int run = 0; run < lattice * lattice; ++run) {
      const auto between = [](Double3 a, Double3 b, int step) {
        return a + (b - a) * (step * (1.0 / lattice));
      };
      const auto level = [&](int k) {
        return between(between(corners[k], corners[k + 1], run % lattice),
                       between(corners[k + 2], corners[k + 3], run % lattice), run / lattice);
      };
      const Double3 below = level(0), above = level(4);
      Int3 cell = column.lower() + place * lattice + Int3{run % lattice, 0, run / lattice};
      // Caves pinch out under the surface but at a mouth, and always under water, which does not flow.
      const int lowest = relief.lowest_around(cell.x, cell.z);
      const double mouth = ramp(0, 0.1, openness(cell.x, cell.z)) * ramp(sea, sea + 4, lowest);
      for (int step = 0; step < lattice; ++step, ++cell.y) {
        const Double3 field = between(below, above, step);
        const double room = ramp(2, 7, lowest - cell.y + 12 * mouth), radius = tunnel_radius * room;
        const bool open =
            field.x * field.x + field.y * field.y < radius * radius || field.z * room > cavern_level;
        if (open && column.get(cell) != voxel_of(Kind::water)) column.set(cell, {});
      }
    }
  }
}

/// At most one, from the roof of a cave.
void Terrain::hang_crystal(Column& column, const Relief& relief) const {
  const Noise random = noise(crystals);
  const Int3 corner = column.lower();
  for (int attempt = 0; attempt < 8; ++attempt) {
    Int3 cell = corner + Int3{random.choice(side, corner.x + attempt, 0, corner.z), 0,
                              random.choice(side, corner.x + attempt, 1, corner.z)};
    for (cell.y = relief.at(cell.x, cell.z) - 4; cell.y > cave_floor + 2; --cell.y) {
      const auto at = [&](int up) { return column.get(cell + Int3{0, up, 0}); };
      if (is_rock(at(1)) && !at(0) && !at(-1) && !at(-2)) return column.set(cell, voxel_of(Kind::crystal));
    }
  }
}

void Terrain::make(Column& column) const {
  const Relief relief(*this, column.lower());
  lay_ground(column, relief);
  seed_ores(column);
  carve_caves(column, relief);
  hang_crystal(column, relief);
  plant_and_build(column);
}

}  // namespace voxlume::samples
