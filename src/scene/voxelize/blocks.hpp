/// The block types of a scene that is becoming one grid.
#pragma once

#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

#include <voxlume/palette.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/chunk_cells.hpp"
#include "scene/voxelize/skin.hpp"

namespace voxlume::voxelizer {

class Blocks {
 public:
  Blocks(const Scene& from, Scene& to) : from_(from), to_(to) {}

  /// The same material in the new scene, with its layers and textures.
  Id<Material> copy(Id<Material> id) {
    if (!id) return {};
    if (const auto known = materials_.find(id.index); known != materials_.end()) return known->second;
    Material material = from_.get(id);
    for (Layer& layer : material.layers) layer.material = copy(layer.material);
    Material::each_texture(material, [&](Texture& texture) {
      if (!texture.bitmap) return;
      Id<Bitmap>& bitmap = bitmaps_[texture.bitmap.index];
      if (!bitmap) bitmap = to_.add(from_.get(texture.bitmap));
      texture.bitmap = bitmap;
    });
    return materials_[id.index] = to_.add(std::move(material));
  }

  /// A block that stays as it is. These all come before any call of `voxel`.
  Voxel keep(Id<Material> id) {
    const auto [entry, is_new] = kept_.try_emplace(id.index, types_.size());
    if (is_new) add_type(copy(id));
    return Voxel::block(entry->second);
  }

  /// A true colour if that will do, and otherwise a stand-in until `settle`. For any thread.
  Voxel voxel(Id<Material> material, Finish finish, Rgba8 color) {
    const Voxel plain = Voxel::color(color.r, color.g, color.b);
    if (finish == Finish::matte) return plain;
    const std::lock_guard lock(mutex_);
    const std::uint64_t key =
        std::uint64_t{material.index} << 32 | static_cast<std::uint32_t>(finish) << 25 | plain.bits;
    const std::size_t bits = stand_ins_.try_emplace(key, first_stand_in + stand_ins_.size()).first->second;
    if (bits >= Voxel::color_flag) fail("it has too many colours of metal, glass and light");
    return {static_cast<std::uint32_t>(bits)};
  }

  /// Gives the stand-ins block types, which those of much the same colour share.
  void settle(VoxelGrid& grid) {
    const std::vector<Voxel> settled = choose_types();
    grid.block_types = types_;
    if (settled.empty()) return;
    const auto stands_in = [](std::uint32_t bits) {
      return bits >= first_stand_in && bits < Voxel::color_flag;
    };
    VoxelGrid::Chunks chunks = grid.chunks();
    each_in_parallel(chunks, [&](const auto& /*key*/, std::shared_ptr<const VoxelChunk>& chunk) {
      chunk = std::make_shared<VoxelChunk>(
          chunk->edited([&](int brick) { return std::ranges::any_of(chunk->palette(brick), stands_in); },
                        [&](int, VoxelChunk::Brick& cells) {
                          for (Voxel& cell : cells) {
                            if (stands_in(cell.bits)) cell = settled[cell.bits - first_stand_in];
                          }
                        }));
    });
    grid.put(chunks);
  }

 private:
  static constexpr std::uint32_t most_types = 1 << 16, first_stand_in = most_types + 1, most_shades = 1024;

  void add_type(Id<Material> material) {
    if (types_.size() == most_types) fail("its voxels would have more than {} materials", most_types);
    types_.push_back({material});
  }

  /// In an order that does not depend on which thread came first.
  std::vector<Voxel> choose_types() {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> sorted(stand_ins_.begin(), stand_ins_.end());
    std::ranges::sort(sorted);
    std::vector<Swatch> swatches;
    std::vector<Material> groups;
    std::vector<Finish> finishes;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const std::uint64_t key = sorted[i].first;
      if (i == 0 || key >> 25 != sorted[i - 1].first >> 25) {
        finishes.push_back(static_cast<Finish>(key >> 25 & 3));
        groups.push_back(finished(from_.id_at<Material>(key >> 32), finishes.back()));
      }
      swatches.push_back(
          {color_of({static_cast<std::uint32_t>(key)}), 1, static_cast<std::uint32_t>(groups.size() - 1)});
    }
    const Palette palette = quantize(swatches, most_shades);
    const std::size_t first = types_.size();
    for (const Swatch& entry : palette.entries) {
      Material material = groups[entry.group];
      if (finishes[entry.group] == Finish::glow) {
        material.emission = material.emission * linear_of(entry.color);
      } else {
        material.color = linear_of(entry.color);
      }
      add_type(to_.add(std::move(material)));
    }
    std::vector<Voxel> settled(sorted.size());
    for (std::size_t i = 0; i < sorted.size(); ++i)
      settled[sorted[i].second - first_stand_in] = Voxel::block(first + palette.indices[i]);
    return settled;
  }

  [[nodiscard]] Material finished(Id<Material> id, Finish finish) const {
    Material material = untextured(from_, id);
    const float glow = finish == Finish::glow ? max_component(main_layer(from_, id).emission) : 0;
    if (finish == Finish::glass && is_pane(material)) material.roughness = 0;
    material.emission = {glow, glow, glow};
    material.metallic = finish == Finish::metal ? 1 : 0;
    material.transmission = finish == Finish::glass ? 1 : 0;
    material.opacity = 1;
    material.alpha_cutoff = 0;
    return material;
  }

  const Scene& from_;
  Scene& to_;
  std::map<std::uint32_t, Id<Material>> materials_;
  std::map<std::uint32_t, Id<Bitmap>> bitmaps_;
  std::map<std::uint32_t, std::size_t> kept_;
  std::vector<BlockType> types_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, std::uint32_t> stand_ins_;  ///< By material, finish and colour.
};

}  // namespace voxlume::voxelizer
