/// The 255 colours and materials that stand for the voxels of a grid.
#pragma once

#include <charconv>
#include <map>
#include <unordered_map>

#include <voxlume/palette.hpp>

#include "base/fail.hpp"
#include "io/vox/materials.hpp"
#include "scene/untextured.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::io::vox {

class GridPalette {
 public:
  static constexpr std::size_t most_colors = 255;

  std::array<Rgba8, 256> colors{};
  std::array<Sliders, 256> materials{};
  std::vector<std::uint8_t> indices;  ///< By the bits of a voxel.

  /// Of an object whose grid is not empty.
  GridPalette(const Scene& scene, const Object& object, std::vector<std::string>& warnings) {
    gather(scene, object);
    indices.resize(voxels_.back() + 1);
    if (swatches_.size() <= most_colors) {
      keep_all();
    } else {
      reduce(warnings);
    }
  }

 private:
  /// A voxel weighs as much as the bricks that it is in, so that the inside of a solid counts for little.
  void gather(const Scene& scene, const Object& object) {
    const VoxelGrid& grid = scene.get(std::get<Id<VoxelGrid>>(object.shape));
    std::unordered_map<std::uint32_t, double> weights;
    for (const auto& [key, chunk] : grid.chunks()) {
      for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
        for (const std::uint32_t bits : chunk->palette(brick)) {
          if (bits != 0) ++weights[bits];
        }
      }
    }
    for (const auto& entry : weights) voxels_.push_back(entry.first);
    std::ranges::sort(voxels_);
    const double cell_size = length(object.transform.x);
    Material tinted = untextured(scene, object.material, true);
    std::map<Sliders, std::uint32_t> numbers;
    for (const std::uint32_t bits : voxels_) {
      Swatch swatch{color_of({bits}), weights[bits]};
      Sliders sliders;
      int place = 0;
      if (!is_color({bits})) {
        const Material material = untextured(scene, grid.block_types[bits - 1].material, true);
        sliders = sliders_of(material, cell_size, swatch.color);
        place = index_named(material.name);
      } else if (object.material) {
        tinted.color = linear_of(swatch.color);
        sliders = sliders_of(tinted, cell_size, swatch.color);
      }
      swatch.group = numbers.try_emplace(sliders, groups_.size()).first->second;
      if (swatch.group == groups_.size()) groups_.push_back(sliders);
      swatches_.push_back(swatch);
      places_.push_back(place);
    }
  }

  /// Where the reader found a material, or 0.
  static int index_named(std::string_view name) {
    constexpr std::string_view prefix = "palette ";
    std::uint8_t index = 0;
    if (name.starts_with(prefix))
      std::from_chars(name.data() + prefix.size(), name.data() + name.size(), index);
    return index;
  }

  void set(std::size_t index, const Swatch& swatch) {
    colors[index] = swatch.color;
    materials[index] = groups_[swatch.group];
  }

  void keep_all() {
    std::array<bool, 256> taken{true};
    for (int& place : places_) {
      if (std::exchange(taken[place], true)) place = 0;
    }
    int vacant = 0;
    for (std::size_t i = 0; i < swatches_.size(); ++i) {
      while (places_[i] == 0) places_[i] = taken[++vacant] ? 0 : vacant;
      set(indices[voxels_[i]] = places_[i], swatches_[i]);
    }
  }

  /// Keeps those that are farthest apart, and gives each swatch the nearest of them.
  void merge_groups(std::size_t most) {
    std::vector<double> distances(groups_.size(), Bounds::far);
    std::vector<std::uint32_t> nearest(groups_.size());
    std::uint32_t next = std::ranges::max(swatches_, {}, &Swatch::weight).group;
    for (std::size_t kept = 0; kept < most; ++kept) {
      for (std::size_t i = 0; i < groups_.size(); ++i) {
        if (const double apart = distance(groups_[i], groups_[next]); apart < distances[i])
          std::tie(distances[i], nearest[i]) = std::tuple(apart, next);
      }
      next = std::ranges::max_element(distances) - distances.begin();
    }
    for (Swatch& swatch : swatches_) swatch.group = nearest[swatch.group];
  }

  void reduce(std::vector<std::string>& warnings) {
    constexpr std::size_t most_groups = 64;
    const std::vector<Swatch> wanted = swatches_;
    if (groups_.size() > most_groups) merge_groups(most_groups);
    const Palette palette = quantize(swatches_, most_colors);
    for (std::size_t i = 0; i < palette.entries.size(); ++i) set(i + 1, palette.entries[i]);
    bool changed = false;
    for (std::size_t i = 0; i < swatches_.size(); ++i) {
      const Swatch& entry = palette.entries[palette.indices[i]];
      changed = changed || entry.color != wanted[i].color || entry.group != wanted[i].group;
      indices[voxels_[i]] = palette.indices[i] + 1;
    }
    if (changed)
      warnings.push_back(
          fmt::format("{} colours are reduced to the {} of a .vox file", swatches_.size(), most_colors));
  }

  // An entry for each distinct voxel.
  std::vector<std::uint32_t> voxels_;
  std::vector<Swatch> swatches_;
  std::vector<int> places_;

  std::vector<Sliders> groups_;
};

}  // namespace voxlume::io::vox
