/// What a material looks like on a piece of a triangle.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "scene/untextured.hpp"
#include "scene/voxelize/slices.hpp"

namespace voxlume::voxelizer {

enum class Finish { matte, metal, glass, glow };

/// All that a voxel keeps of a material, beside the material's own constants.
struct Look {
  Finish finish = Finish::matte;
  Color color{};  ///< Of a glow: its radiance, over the brightest channel of the material's `emission`.
};

/// An evenly faint surface stands for a window in most files.
inline bool is_pane(const Material& material) {
  return material.alpha_cutoff == 0 && material.opacity <= 0.5f;
}

inline Look look_of(const Material& material, Color color, Color emission, float metallic,
                    float transmission) {
  constexpr Color white{1, 1, 1};
  if (material.unlit) return {Finish::matte, color};
  if (max_component(emission) > 0.01f + max_component(color) / 2)
    return {Finish::glow, emission / max_component(material.emission)};
  if (metallic > 0.5f) return {Finish::metal, color};
  if (transmission > 0.5f) return {Finish::glass, color};
  if (is_pane(material)) return {Finish::glass, white + (color - white) * material.opacity};
  // Velvet is often black under its sheen, which reflects about an eighth of the light.
  return {Finish::matte, color + (white - color) * material.sheen_color * (material.sheen / 8)};
}

/// A triangle among cells, which gives the weights of its corners at any point of it.
struct Facet {
  const Mesh& mesh;
  std::array<std::uint32_t, 3> corners;
  Double3 origin, toward_second, toward_third;
  double area;

  Facet(const Mesh& of, std::size_t triangle, const Polygon& placed)
      : mesh(of), corners(of.triangles[triangle]), origin(placed[0]) {
    const Double3 second = placed[1] - origin, third = placed[2] - origin, normal = cross(second, third);
    area = length(normal) / 2;
    toward_second = cross(third, normal) / dot(normal, normal);
    toward_third = cross(normal, second) / dot(normal, normal);
  }

  template <class T>
  [[nodiscard]] T blend(const std::vector<T>& values, Double3 p, T otherwise) const {
    if (values.empty()) return otherwise;
    const float b = std::clamp<float>(dot(p - origin, toward_second), 0, 1),
                c = std::clamp<float>(dot(p - origin, toward_third), 0, 1 - b);
    return values[corners[0]] * (1 - b - c) + values[corners[1]] * b + values[corners[2]] * c;
  }
};

/// A texture as it lies on one triangle.
class Decal {
 public:
  Decal(const Texture& texture, const Bitmap& bitmap, const Facet& facet)
      : texture_(&texture), bitmap_(&bitmap) {
    const Mesh& mesh = facet.mesh;
    const std::vector<Float2>& uvs =
        texture.second_uvs && !mesh.second_uvs.empty() ? mesh.second_uvs : mesh.uvs;
    const auto at = [&](int corner) {
      const Float2 uv = uvs.empty() ? Float2{} : uvs[facet.corners[corner]];
      const Double3 place{uv.x * texture.u_axis.x + uv.y * texture.v_axis.x + texture.offset.x,
                          uv.x * texture.u_axis.y + uv.y * texture.v_axis.y + texture.offset.y, 0};
      return length(place) < 1e9 ? place : Double3{};
    };
    const Double3 first = at(0), second = at(1) - first, third = at(2) - first;
    const auto along = [&](int axis) {
      return second * facet.toward_second[axis] + third * facet.toward_third[axis];
    };
    to_bitmap_ = Transform{along(0), along(1), along(2), first} * Transform::translate(-facet.origin);
    const double texels = std::abs(cross(second, third).z) / 2 * bitmap.width * bitmap.height;
    density_ = std::clamp(texels / facet.area, 4.0, 16.0);
  }

  /// Calls `visit(texel, area)` at places that are spread evenly over the piece.
  template <class Visit>
  void each_texel(const Polygon& piece, std::span<const double> areas, const Visit& visit) const {
    const Double3 start = to_bitmap_.point(piece[0]);
    Double3 second = to_bitmap_.point(piece[1]) - start;
    for (int i = 2; i < piece.count; ++i) {
      const Double3 first = std::exchange(second, to_bitmap_.point(piece[i]) - start);
      const int count = 1 + static_cast<int>(areas[i] * density_);
      const auto share = static_cast<float>(areas[i] / count);
      for (const auto& [u, v] : std::span(spread).first(count)) {
        visit(bitmap_->at(wrapped(start.x + first.x * u + second.x * v, bitmap_->width, texture_->wrap_u),
                          wrapped(start.y + first.y * u + second.y * v, bitmap_->height, texture_->wrap_v)),
              share);
      }
    }
  }

 private:
  /// Roberts' sequence from the centre of mass on, folded into a triangle. None in a cell has an area of 1.
  static constexpr auto spread = [] {
    std::array<std::pair<double, double>, 17> points;
    double u = 1.0 / 3, v = u;
    for (auto& point : points) {
      point = u + v > 1 ? std::pair(1 - u, 1 - v) : std::pair(u, v);
      u += u + 0.7548776662 < 1 ? 0.7548776662 : 0.7548776662 - 1;
      v += v + 0.5698402910 < 1 ? 0.5698402910 : 0.5698402910 - 1;
    }
    return points;
  }();

  /// In fixed point, where wrapping needs no division.
  static int wrapped(double place, int size, Wrap wrap) {
    constexpr std::int64_t one = 1 << 24;
    auto fixed = static_cast<std::int64_t>(place * one);
    if (wrap == Wrap::clamp) fixed = std::clamp<std::int64_t>(fixed, 0, one - 1);
    if (wrap == Wrap::mirror && (fixed & one) != 0) fixed = ~fixed;
    return static_cast<int>((fixed & (one - 1)) * size >> 24);
  }

  const Texture* texture_;
  const Bitmap* bitmap_;
  Transform to_bitmap_;
  double density_;  ///< Samples for each face of a cell.
};

class Skin {
 public:
  struct Patch {
    Look look;
    float area = 0, covered = 0;  ///< In faces of a cell: all of it, and what no cut-out takes away.
  };

  Skin(const Scene& scene, Id<Material> id) : material_(main_layer(scene, id)) {
    const auto add = [&](Slot slot, const Texture& texture) {
      if (texture.bitmap) maps_.push_back({slot, texture, &scene.get(texture.bitmap)});
    };
    add(Slot::color, material_.color_texture);
    if (material_.emission != Color{}) add(Slot::emission, material_.emission_texture);
    for (const auto& [slot, name, factor] : {std::tuple{Slot::metallic, "metallic", material_.metallic},
                                             {Slot::transmission, "transmission", material_.transmission},
                                             {Slot::opacity, "opacity", material_.opacity}}) {
      if (factor == 0) continue;
      for (const Texture& texture : textures_of(material_, name)) add(slot, texture);
    }
  }

  [[nodiscard]] bool is_absent() const { return material_.opacity == 0; }
  [[nodiscard]] bool is_textured() const { return !maps_.empty(); }

  /// Makes what `over` needs for the pieces of this triangle.
  void lay(const Facet& facet, std::vector<Decal>& decals) const {
    decals.clear();
    for (const Map& map : maps_) decals.emplace_back(map.texture, *map.bitmap, facet);
  }

  /// The mean over the piece.
  [[nodiscard]] Patch over(const Facet& facet, std::span<const Decal> decals, const Polygon& piece) const {
    std::array<double, Polygon::most_corners> areas;  // Of a fan of triangles, by their last corners.
    Double3 center;
    Patch patch;
    for (int i = 2; i < piece.count; ++i) {
      areas[i] = length(cross(piece[i - 1] - piece[0], piece[i] - piece[0])) / 2;
      center = center + (piece[0] + piece[i - 1] + piece[i]) * areas[i];
      patch.area += static_cast<float>(areas[i]);
    }
    if (!(patch.area > 0)) return {};
    center = center * (1 / (3.0 * patch.area));

    const bool cuts = !material_.ignore_texture_alpha;
    const float least_alpha =
        (material_.alpha_cutoff > 0 ? material_.alpha_cutoff / material_.opacity : 0.5f) /
        (cuts ? facet.blend(facet.mesh.alphas, center, 1.0f) : 1);
    if (least_alpha > 1) return patch;
    patch.covered = patch.area;
    // By slot.
    std::array<Color, 5> values{material_.color * facet.blend(facet.mesh.colors, center, Color{1, 1, 1}),
                                material_.emission, Color{material_.metallic}, Color{material_.transmission}};
    for (std::size_t i = 0; i < maps_.size(); ++i) {
      const Map& map = maps_[i];
      const bool is_number = map.slot > Slot::emission;
      const float least_byte = map.slot == Slot::color && cuts ? 255 * least_alpha : 0;
      Color sum;
      float covered = 0;
      decals[i].each_texel(piece, areas, [&](Rgba8 texel, float area) {
        const Color value = is_number ? Color{factor_of(map.texture, texel)} : linear_of(texel);
        if (map.slot == Slot::opacity ? value.x < least_alpha : texel.a < least_byte) return;
        sum = sum + value * area;
        covered += area;
      });
      if (!(covered > 0)) return {.area = patch.area};
      patch.covered = std::min(patch.covered, covered);
      Color& value = values[static_cast<int>(map.slot)];
      value = value * sum * (1 / covered);
    }
    patch.look = look_of(material_, values[0], values[1], values[2].x, values[3].x);
    return patch;
  }

 private:
  enum class Slot { color, emission, metallic, transmission, opacity };

  struct Map {
    Slot slot;
    Texture texture;
    const Bitmap* bitmap;
  };

  const Material& material_;
  std::vector<Map> maps_;
};

}  // namespace voxlume::voxelizer
