/// What a material looks like on a piece of a triangle.
#pragma once

#include <array>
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
  if (material.unlit) return {Finish::matte, color};
  if (max_component(emission) > 0.01f + max_component(color) / 2)
    return {Finish::glow, emission / max_component(material.emission)};
  if (metallic > 0.5f) return {Finish::metal, color};
  return {transmission > 0.5f || is_pane(material) ? Finish::glass : Finish::matte, color};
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

  [[nodiscard]] Float3 weights(Double3 p) const {
    const double b = std::clamp(dot(p - origin, toward_second), 0.0, 1.0),
                 c = std::clamp(dot(p - origin, toward_third), 0.0, 1 - b);
    return Float3(Double3{1 - b - c, b, c});
  }

  template <class T>
  [[nodiscard]] T blend(const std::vector<T>& values, Float3 w, T otherwise) const {
    if (values.empty()) return otherwise;
    return values[corners[0]] * w.x + values[corners[1]] * w.y + values[corners[2]] * w.z;
  }

  /// In texels, from the bitmap's top left corner.
  [[nodiscard]] Float2 place(const Texture& texture, const Bitmap& bitmap, Float3 w) const {
    const std::vector<Float2>& uvs =
        texture.second_uvs && !mesh.second_uvs.empty() ? mesh.second_uvs : mesh.uvs;
    Float2 uv;
    for (int i = 0; i < 3 && !uvs.empty(); ++i)
      uv = {uv.x + uvs[corners[i]].x * w[i], uv.y + uvs[corners[i]].y * w[i]};
    return {(uv.x * texture.u_axis.x + uv.y * texture.v_axis.x + texture.offset.x) * bitmap.width,
            (uv.x * texture.u_axis.y + uv.y * texture.v_axis.y + texture.offset.y) * bitmap.height};
  }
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
                                             {Slot::alpha, "opacity", material_.opacity}}) {
      if (factor == 0) continue;
      for (const Texture& texture : textures_of(material_, name)) add(slot, texture);
    }
  }

  [[nodiscard]] bool is_absent() const { return material_.opacity == 0; }
  [[nodiscard]] bool is_textured() const { return !maps_.empty(); }

  /// How many samples a cell's face of this triangle is worth.
  [[nodiscard]] double density(const Facet& facet) const {
    double texels = 0;
    for (const Map& map : maps_) {
      const auto at = [&](Float3 w) { return facet.place(map.texture, *map.bitmap, w); };
      const Float2 a = at({1, 0, 0}), b = at({0, 1, 0}), c = at({0, 0, 1});
      texels = std::max<double>(texels, std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2);
    }
    return is_textured() ? std::clamp<double>(texels / facet.area, 4, most_samples) : 0;
  }

  /// The mean over the piece.
  [[nodiscard]] Patch over(const Facet& facet, const Polygon& piece, double samples_for_area) const {
    Sample sum{{}, {}, 0, 0, 0};
    Patch patch;
    for (int i = 2; i < piece.count; ++i) {
      const Double3 first = piece[i - 1] - piece[0], second = piece[i] - piece[0];
      const double area = length(cross(first, second)) / 2;
      const int count = 1 + static_cast<int>(area * samples_for_area);
      const auto share = static_cast<float>(area / count);
      patch.area += static_cast<float>(area);
      // Roberts' sequence, folded into the triangle. It starts from the centre of mass.
      double u = 1.0 / 3, v = u;
      for (int n = 0; n < count; ++n) {
        const Double3 offset = u + v > 1 ? first * (1 - u) + second * (1 - v) : first * u + second * v;
        u += u < 0.2451223338 ? 0.7548776662 : -0.2451223338;
        v += v < 0.4301597090 ? 0.5698402910 : -0.4301597090;
        const Sample s = at(facet, facet.weights(piece[0] + offset));
        if (material_.alpha_cutoff > 0 ? s.alpha * material_.opacity < material_.alpha_cutoff
                                       : s.alpha < 0.5f)
          continue;
        sum = {sum.color + s.color * share, sum.emission + s.emission * share,
               sum.metallic + s.metallic * share, sum.transmission + s.transmission * share,
               sum.alpha + share};
      }
    }
    if (!(sum.alpha > 0)) return patch;
    patch.covered = sum.alpha;
    patch.look = look_of(material_, sum.color / sum.alpha, sum.emission / sum.alpha, sum.metallic / sum.alpha,
                         sum.transmission / sum.alpha);
    return patch;
  }

 private:
  static constexpr int most_samples = 32;

  enum class Slot { color, emission, metallic, transmission, alpha };

  struct Map {
    Slot slot;
    Texture texture;
    const Bitmap* bitmap;
  };

  struct Sample {
    Color color, emission;
    float metallic, transmission, alpha;
  };

  static int wrapped(float position, int size, Wrap wrap) {
    const int i = std::abs(position) < 1e9f ? static_cast<int>(std::floor(position)) : 0;
    if (i >= 0 && i < size) return i;
    if (wrap == Wrap::clamp) return std::clamp(i, 0, size - 1);
    const int period = wrap == Wrap::mirror ? 2 * size : size, rest = i % period,
              turn = rest < 0 ? rest + period : rest;
    return turn < size ? turn : period - 1 - turn;
  }

  [[nodiscard]] Sample at(const Facet& facet, Float3 weights) const {
    const bool cuts = !material_.ignore_texture_alpha;
    Sample sample{material_.color * facet.blend(facet.mesh.colors, weights, Color{1, 1, 1}),
                  material_.emission, material_.metallic, material_.transmission,
                  cuts ? facet.blend(facet.mesh.alphas, weights, 1.0f) : 1};
    for (const auto& [slot, texture, bitmap] : maps_) {
      const Float2 place = facet.place(texture, *bitmap, weights);
      const Rgba8 texel = bitmap->at(wrapped(place.x, bitmap->width, texture.wrap_u),
                                     wrapped(place.y, bitmap->height, texture.wrap_v));
      switch (slot) {
        case Slot::color:
          sample.color = sample.color * linear_of(texel);
          if (cuts) sample.alpha *= static_cast<float>(texel.a) / 255;
          break;
        case Slot::emission: sample.emission = sample.emission * linear_of(texel); break;
        case Slot::metallic: sample.metallic *= factor_of(texture, texel); break;
        case Slot::transmission: sample.transmission *= factor_of(texture, texel); break;
        case Slot::alpha: sample.alpha *= factor_of(texture, texel); break;
      }
    }
    return sample;
  }

  const Material& material_;
  std::vector<Map> maps_;
};

}  // namespace voxlume::voxelizer
