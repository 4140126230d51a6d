/// A small land whose every cell is known without a `World`.
#pragma once

#include <cstdint>

#include <voxlume/world.hpp>

namespace voxlume::testing {

inline constexpr Voxel rock = Voxel::block(0), water = Voxel::block(1), lamp = Voxel::block(2);

/// Terraces from 1 to 6 high, with water below 3, and a few lamps on pillars that reach a second chunk.
inline Voxel hillocks_at(Int3 cell, std::int64_t seed) {
  const auto mixed = [&](unsigned x, unsigned z) { return (x * 73856093u ^ z * 19349663u) / 16 + seed; };
  const bool pillar = mixed(cell.x, cell.z) % 97 == 0;
  const int top = pillar ? 33 : 1 + static_cast<int>(mixed(cell.x >> 2, cell.z >> 2) % 6);
  if (cell.y < 0 || cell.y > 33) return {};
  return cell.y < top ? rock : pillar ? lamp : cell.y < 3 ? water : Voxel{};
}

/// That land, moved so that its origin is at `origin`, and cut off at `reach` from there.
inline Generator hillocks(Scene& scene, Int3 origin = {}, double reach = Bounds::far) {
  Bitmap checks(2, 2);
  checks.pixels = {{255, 255, 255}, {40, 90, 200}, {200, 90, 40}, {90, 200, 40}};
  const Texture texture{.bitmap = scene.add(checks), .nearest = true};
  return {.name = "hillocks",
          .height = 34,
          .blocks = {{"rock", scene.add(Material{.color_texture = texture})},
                     {"water", scene.add(Material{.roughness = 0, .transmission = 1}), true},
                     {"lamp", scene.add(Material{.emission = {2, 2, 2}})}},
          .make = [origin, reach](Column& column) {
            for (int i = 0; i < Column::side * Column::side; ++i) {
              Int3 cell = column.lower() + Int3{i % Column::side, 0, i / Column::side};
              if (length(Double3(cell - origin)) > reach) continue;
              for (; const Voxel voxel = hillocks_at(cell - origin, column.seed()); ++cell.y)
                column.set(cell, voxel);
            }
          }};
}

}  // namespace voxlume::testing
