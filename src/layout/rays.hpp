/// Ray queries and what they give back.
#pragma once

#include <cstddef>
#include <cstdint>

namespace voxlume::layout {

/// Farther than any scene reaches, and safe to multiply by a few.
inline constexpr float far_away = 1e30f;

/// A query for `any` hit may stop at the first, and tells only whether `source` is `hit_nothing`.
enum class Query { closest, any };

/// Rays as columns, in the host's memory. Every column has room for `count` rounded up to a multiple of 16.
struct RayColumns {
  const float* origin[3];
  const float* direction[3];
  const float* t_max;
  std::size_t count;
  Query query;
  bool coherent;  ///< Neighbouring rays go the same way. Only speed depends on it.
};

struct HitColumns {
  float* t;
  std::int32_t* source;
  std::int32_t* primitive;
};

/// A hit's source is one of these, or from 0 up the instance of a triangle or sphere.
enum HitSource : std::int32_t {
  hit_nothing = -1,
  hit_ground = -2,
  hit_first_grid = -3,  ///< Grid instance i is `hit_first_grid - i`.
};

/// Set in the primitive of a sphere.
inline constexpr std::int32_t hit_sphere_flag = 1 << 30;

/// The primitive of a voxel has the low byte of the entered cell's x, y and z, and then these.
enum VoxelHitBits : std::int32_t {
  voxel_hit_y = 1 << 24,  ///< The face's axis, which is x with neither bit.
  voxel_hit_z = 1 << 25,
  voxel_hit_inside = 1 << 26,  ///< The ray comes out of a voxel.
};

}  // namespace voxlume::layout
