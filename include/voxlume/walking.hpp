/// Pointing at voxels and walking among them, in cells. Both work the same however far from the origin.
#pragma once

#include <functional>
#include <optional>

#include <voxlume/math.hpp>
#include <voxlume/voxels.hpp>

namespace voxlume {

struct Pick {
  Int3 cell;
  Int3 normal;  ///< Of the face that was met, so `cell + normal` lies before it. Zero from inside the cell.
  Voxel voxel;
  double distance = 0;
};

/// The first voxel on a ray that is no farther than `reach`, which may be infinite. With `stops`, the ray
/// passes through voxels for which that is false. Throws `Error` if the ray is not finite or has no
/// direction.
std::optional<Pick> pick(const VoxelGrid& grid, Double3 origin, Double3 direction, double reach = 8,
                         const std::function<bool(Voxel)>& stops = {});

/// An upright box that walks.
struct Body {
  /// Binary fractions near 0.6 and 1.8, so that it touches a wall exactly.
  static constexpr double width = 614.0 / 1024, height = 1843.0 / 1024;
  static constexpr double eye_height = 1.625, jump_height = 1.25;
  static constexpr double speed = 4.3, gravity = 32;  ///< In cells and seconds.

  Double3 feet{};            ///< The middle of its underside.
  double yaw_degrees = 0;    ///< Anticlockwise from -Z, as seen from above.
  double pitch_degrees = 0;  ///< Above the horizon.
  double rising_speed = 0;
  bool on_ground = false;

  [[nodiscard]] Double3 eye() const { return feet + Double3{0, eye_height, 0}; }
  /// The unit vector along which it looks.
  [[nodiscard]] Double3 gaze() const;
  /// Touching is not enough.
  [[nodiscard]] bool overlaps(Int3 cell) const;
  bool operator==(const Body&) const = default;
};

/// What a body is asked to do. Together, `forward` and `right` count for at most 1.
struct Stride {
  double forward = 0, right = 0;
  bool jump = false;  ///< In a liquid, it swims up.
  double pace = 1;    ///< Multiplies `Body::speed`, up to 100 times.
};

enum class Matter { air, liquid, solid };

/// Moves a body, which never enters a solid cell and can leave one that it is in. More than 10 seconds count
/// as 10. Throws `Error` at a number that is not finite, and at a body beyond 1e9.
void walk(Body& body, const Stride& stride, double seconds, const std::function<Matter(Int3)>& matter_at);

}  // namespace voxlume
