/// A hash grid of light (Binder et al. 2019; in the manner of SHARC). A cell holds what its surfaces reflect,
/// over their albedo, so that textures stay sharp. Keys change only between frames, and sums are integers, so
/// that a picture does not depend on the order in which threads come.
#pragma once

#include "kernel/realtime/wide_sums.hpp"
#include "kernel/surface/surface.hpp"
#include "layout/realtime.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Where a ray has landed, as the cache sees it.
struct Landing {
  Mask matte;  ///< Its light hardly depends on the view, and it gives none of its own.
  Mask lambertian;
  Vec3 position, normal, albedo;
};

VOXLUME_RARE Landing land(const layout::Scene& scene, const Ray& ray, const Path& path, const Hit& hit,
                          Mask active) {
  constexpr int never = layout::material_emits | layout::material_transmits | layout::material_subsurface |
                        layout::material_blend;
  SurfacePoint point = point_at(scene, ray, hit, active);
  point.paint.place.footprint = point.paint.place.footprint * (path.cone_width + path.cone_angle * hit.t);
  const MaterialBase base = gather(scene.materials, point.material, &layout::Material::base);
  const Int bits = base[&layout::Material::Base::bits];
  const Mask layered = has_any(bits, layout::material_layered);
  Mask matte = active & has_none(bits, never) & has_none(path.state, path_burrowing);
  if (any(layered)) matte = matte & !is_polished(scene, point.material, 0.5f);
  Int first_texture, end_texture;
  // A gloss reflects a little, whatever the colour.
  const Vec3 color = color_at(scene, point, base, first_texture, end_texture);
  return {matte, matte & !layered, point.position, point.normal,
          max(color, splat(1e-5f)) + splat(select(layered, 0.04f, 0.0f))};
}

/// A cell's name, which is positive, and the four slots that it may have.
struct CellKey {
  Int name, bucket;
};

class Cache {
 public:
  VOXLUME_KERNEL Cache(const layout::Realtime& now, const layout::Camera& camera)
      : now_(now), camera_(camera) {}

  /// A power of two, so that cells line up with voxels.
  [[nodiscard]] VOXLUME_KERNEL Float cell_size(Vec3 position) const {
    const Float size = now_.cache.cell_width + now_.cache.cell_angle * length(position - splat(camera_.eye));
    return float_from_bits(bits_of(max(size, 1e-20f)) & 0x7f800000);
  }

  /// Each of the six ways to face has its own cells, which are thin, so that no light leaks to a surface
  /// behind.
  [[nodiscard]] VOXLUME_KERNEL CellKey key(Vec3 position, Vec3 normal, Float size, Int bounces) const {
    const Float most = max_component(abs(normal));
    const Mask x = abs(normal.x) == most, y = (abs(normal.y) == most) & !x;
    const Int facing =
        select(x, 0, select(y, 2, 4)) - (bits_of(select(x, normal.x, select(y, normal.y, normal.z))) >> 31);
    const Vec3 thinness{select(x, 2.0f, 1.0f), select(y, 2.0f, 1.0f), select(x | y, 1.0f, 2.0f)};
    // Off the surface, which may lie just between two cells.
    const Cell cell = floor_to_int(position * thinness / size + normal * 0.031f);
    const Int mixed = hash(cell.x * 0x9e3779b1u + cell.y * 0x85ebca77u + bits_of(size) + facing +
                           (now_.cache.counts_bounces ? bounces << 3 : 0)),
              other = hash(mixed + cell.z);
    return {unsigned_shift(other, 1) | 1,
            unsigned_shift(other * 0xc2b2ae3du + mixed, 8) & (layout::cache_slots / 4 - 1)};
  }

  /// Its light over albedo, and how many samples that rests on: none if the cell is not there.
  [[nodiscard]] VOXLUME_KERNEL Deposit look_up(const CellKey& key) const {
    const Int slot = slot_named(key, key.name);
    const auto cell = load_record<Deposit>(now_.pictures.cache_light.words, max(slot, 0));
    return {cell.color, select(slot < 0, 0.0f, cell.fourth)};
  }

  /// Adds a sample, or else asks for a free slot, which the cell has from the next frame on.
  VOXLUME_KERNEL void add(Mask lanes, const CellKey& key, Vec3 light) const {
    const Int slot = slot_named(key, key.name);
    const Vec3 quanta = light * (layout::cache_quanta / now_.white);
    add_wide_sums(now_.pictures.cache_sums.words, slot, lanes & (slot >= 0),
                  {quanta.x, quanta.y, quanta.z, 1.0f});
    if (!any(lanes & (slot < 0))) return;
    const Int free = slot_named(key, 0);
    each_lane(lanes & (slot < 0) & (free >= 0), [&](int i) VOXLUME_LAMBDA {
      raise_shared(reinterpret_cast<int*>(now_.pictures.cache_claims.words) + lane(free, i),
                   lane(key.name, i));
    });
  }

  /// Ends the `wanted` paths whose cell has samples enough, and returns them.
  VOXLUME_KERNEL Mask end_paths(Mask wanted, const CellKey& key, const layout::Frame& frame,
                                const Landing& landing, const Path& path, const Rows& rows) const {
    if (!any(wanted)) return wanted;
    const Deposit cell = look_up(key);
    const Mask found = wanted & (cell.fourth >= least_samples);
    rows.add(found, path.pixel,
             {admit(frame, path, path.bounces() + 1, path.throughput * landing.albedo * cell.color), 0.0f});
    return found;
  }

  /// Whether a ray's lobe is about as wide as a cell where it lands.
  [[nodiscard]] VOXLUME_KERNEL static Mask blurs(const Path& path, const Hit& hit, Float size) {
    return square(hit.t + path.straight) >
           square(0.4f * size) * select(has_any(path.state, path_diffused), 1.0f, max(path.pdf, 1.0f));
  }

 private:
  static constexpr float least_samples = 3;

  /// -1 if there is none.
  [[nodiscard]] VOXLUME_KERNEL Int slot_named(const CellKey& key, Int name) const {
    Float names[4];
    gather_rows(now_.pictures.cache_keys.words, key.bucket, names);
    Int slot = -1;
    VOXLUME_UNROLL
    for (int i = 0; i < 4; ++i) slot = select(bits_of(names[i]) == name, key.bucket * 4 + i, slot);
    return slot;
  }

  const layout::Realtime& now_;
  const layout::Camera& camera_;
};

}  // namespace voxlume::VOXLUME_TARGET
