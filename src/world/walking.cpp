#include <voxlume/walking.hpp>

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"

namespace voxlume {
namespace {

constexpr double farthest = 1e9, longest_seconds = 10, steps_per_second = 120, most_pace = 100;
constexpr double fastest_fall = 78;
/// Swimming is quick enough to throw a body onto a bank that is level with the water.
constexpr double swimming_up = 4, sinking = -2, wading_pace = 0.6;

int floor_of(double value) { return static_cast<int>(std::floor(value)); }
Int3 cell_of(Double3 point) { return {floor_of(point.x), floor_of(point.y), floor_of(point.z)}; }

/// Places and moves are whole millionths or so. Their sums are then exact, and so the same anywhere.
double snapped(double value) { return std::round(value * 0x1p20) / 0x1p20; }

constexpr Double3 body_lower{-Body::width / 2, 0, -Body::width / 2};
constexpr Double3 body_upper{Body::width / 2, Body::height, Body::width / 2};

/// The first and last of the cells that a body overlaps.
Int3 first_cell(Double3 feet) { return cell_of(feet + body_lower); }
Int3 last_cell(Double3 feet) { return -cell_of(-(feet + body_upper)) - Int3{1, 1, 1}; }

using MatterAt = std::function<Matter(Int3)>;

bool any_solid(Int3 first, Int3 last, const MatterAt& matter_at) {
  for (int y = first.y; y <= last.y; ++y) {
    for (int z = first.z; z <= last.z; ++z) {
      for (int x = first.x; x <= last.x; ++x) {
        if (matter_at({x, y, z}) == Matter::solid) return true;
      }
    }
  }
  return false;
}

/// Moves along one axis, trying each layer of cells that the body enters. Returns whether one stopped it.
bool slide(Double3& feet, int axis, double move, const MatterAt& matter_at) {
  Int3 first = first_cell(feet), last = last_cell(feet);
  feet[axis] += snapped(move);
  const bool up = move > 0;
  const int end = up ? last_cell(feet)[axis] : first_cell(feet)[axis];
  for (int layer = up ? last[axis] : first[axis]; layer != end;) {
    first[axis] = last[axis] = layer += up ? 1 : -1;
    if (!any_solid(first, last, matter_at)) continue;
    feet[axis] = up ? layer - body_upper[axis] : layer + 1 - body_lower[axis];
    return true;
  }
  return false;
}

Double3 level_velocity(const Body& body, const Stride& stride) {
  const double yaw = radians(body.yaw_degrees);
  const Double3 forward{-std::sin(yaw), 0, -std::cos(yaw)}, right{-forward.z, 0, forward.x};
  const double share = 1 / std::max(1.0, std::hypot(stride.forward, stride.right));
  return (forward * (stride.forward * share) + right * (stride.right * share)) *
         (Body::speed * std::clamp(stride.pace, 0.0, most_pace));
}

void step(Body& body, Double3 velocity, bool jump, double seconds, const MatterAt& matter_at) {
  double before = body.rising_speed;
  if (matter_at(cell_of(body.feet)) == Matter::liquid) {
    velocity = velocity * wading_pace;
    body.rising_speed = jump ? swimming_up : std::lerp(before, sinking, std::min(8 * seconds, 1.0));
  } else {
    if (jump && body.on_ground) before = std::sqrt(2 * Body::gravity * Body::jump_height);
    body.rising_speed = std::max(before - Body::gravity * seconds, -fastest_fall);
  }
  // The mean of the two speeds follows a parabola exactly, whatever the step.
  const double rise = (before + body.rising_speed) / 2 * seconds;
  if (slide(body.feet, 1, rise, matter_at)) body.rising_speed = 0;
  slide(body.feet, 0, velocity.x * seconds, matter_at);
  slide(body.feet, 2, velocity.z * seconds, matter_at);
  Double3 probe = body.feet;
  body.on_ground = body.rising_speed <= 0 && slide(probe, 1, -0x1p-20, matter_at);
}

}  // namespace

std::optional<Pick> pick(const VoxelGrid& grid, Double3 origin, Double3 direction, double reach,
                         const std::function<bool(Voxel)>& stops) {
  direction = normalize(direction);
  if (!is_finite(origin) || !is_finite(direction) || !(length(direction) > 0))
    fail("a ray needs a finite origin and a direction");
  const Bounds box = grid.bounds();
  if (box.empty()) return std::nullopt;

  // Only the part of the ray within the grid's box is walked.
  Pick found;
  Int3 sign;
  for (int axis = 0; axis < 3; ++axis) {
    sign[axis] = direction[axis] > 0 ? 1 : -1;
    if (direction[axis] == 0) {
      if (origin[axis] < box.lower[axis] || origin[axis] >= box.upper[axis]) return std::nullopt;
      continue;
    }
    const auto crossing = [&](Double3 side) { return (side[axis] - origin[axis]) / direction[axis]; };
    reach = std::min(reach, crossing(sign[axis] > 0 ? box.upper : box.lower));
    if (const double entry = crossing(sign[axis] > 0 ? box.lower : box.upper); entry >= found.distance) {
      found = {.distance = entry};
      found.normal[axis] = -sign[axis];
    }
  }
  if (!(found.distance <= reach)) return std::nullopt;
  const Double3 last = box.upper - Double3{1, 1, 1};
  found.cell = cell_of(min(max(origin + direction * found.distance, box.lower), last));

  while (found.distance <= reach) {
    found.voxel = grid.get(found.cell);
    if (found.voxel && (!stops || stops(found.voxel))) return found;
    int next = 0;
    found.distance = Bounds::far;
    for (int axis = 0; axis < 3; ++axis) {
      if (direction[axis] == 0) continue;
      const double exit = (found.cell[axis] - origin[axis] + (sign[axis] > 0 ? 1 : 0)) / direction[axis];
      if (exit < found.distance) next = axis;
      found.distance = std::min(found.distance, exit);
    }
    if (found.cell[next] == (sign[next] > 0 ? last : box.lower)[next]) break;
    found.cell[next] += sign[next];
    found.normal = {};
    found.normal[next] = -sign[next];
  }
  return std::nullopt;
}

Double3 Body::gaze() const {
  const double yaw = radians(yaw_degrees), pitch = radians(pitch_degrees);
  return {-std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
}

bool Body::overlaps(Int3 cell) const {
  const Double3 corner(cell);
  return max_component(corner - (feet + body_upper)) < 0 &&
         max_component(feet + body_lower - (corner + Double3{1, 1, 1})) < 0;
}

void walk(Body& body, const Stride& stride, double seconds, const MatterAt& matter_at) {
  const Double3 velocity = level_velocity(body, stride);
  if (!is_finite(velocity) || !(seconds >= 0) || !std::isfinite(body.rising_speed))
    fail("a walk needs a finite stride, yaw and speed, and a time that is not negative");
  if (!(length(body.feet) <= farthest)) fail("a body must be within {:g} of the origin", farthest);
  body.feet = {snapped(body.feet.x), snapped(body.feet.y), snapped(body.feet.z)};
  body.rising_speed = std::clamp(body.rising_speed, -fastest_fall, fastest_fall);
  seconds = std::min(seconds, longest_seconds);
  const int steps = static_cast<int>(std::ceil(seconds * steps_per_second));
  for (int i = 0; i < steps; ++i) step(body, velocity, stride.jump, seconds / steps, matter_at);
}

}  // namespace voxlume
