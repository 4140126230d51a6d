#pragma once

#include "kernel/trace/ray.hpp"
#include "kernel/warp.hpp"
#include "layout/frame.hpp"

namespace voxlume::VOXLUME_TARGET {

struct PixelPlace {
  Int x, y;
};

/// Pixel `i` of a tile, in an order that keeps any run of them close together.
VOXLUME_KERNEL PixelPlace z_curve(Int i) {
  const auto even_bits = [](Int n)
                             VOXLUME_LAMBDA { return (n & 1) | (n >> 1 & 2) | (n >> 2 & 4) | (n >> 3 & 8); };
  return {even_bits(i), even_bits(i >> 1)};
}

/// An offset from a pixel's centre, distributed as the filter, so that every sample weighs the same.
VOXLUME_KERNEL Vec2 sample_filter(layout::Filter filter, Vec2 u) {
  if (filter == layout::Filter::box) return {u.x - 0.5f, u.y - 0.5f};
  if (filter == layout::Filter::tent) {
    const Float x = u.x * 2.0f - 1.0f, y = u.y * 2.0f - 1.0f;
    return {times_sign(1.0f - sqrt(1.0f - abs(x)), x), times_sign(1.0f - sqrt(1.0f - abs(y)), y)};
  }
  // Box and Muller's method, for a deviation of 0.4 pixels, cut off at 3.7 deviations.
  const Float radius = 0.4f * safe_sqrt(-1.38629436f * log2(1.0f - 0.999f * u.x));
  const SineCosine angle = sincos_turns(u.y);
  return {radius * angle.cosine, radius * angle.sine};
}

/// A unit vector to the right, up and forward, and whether the film shows anything there.
struct Sight {
  Vec3 direction;
  Mask shown;
};

/// `place` is in turns from the axis.
VOXLUME_KERNEL Sight fisheye_sight(const layout::Camera& camera, Vec2 place) {
  const Float turns = sqrt(length_squared(place));
  const SineCosine angle = sincos_turns(turns);
  const Float spread = angle.sine / max(turns, 1e-20f);
  return {{place.x * spread, place.y * spread, angle.cosine}, turns <= camera.rim_turns};
}

/// `place` is in faces from the top left. They are left, front, right, back, floor and ceiling.
VOXLUME_KERNEL Sight rig_sight(const layout::Camera& camera, Vec2 place) {
  const Int face = floor_to_int(place.y) * camera.columns + floor_to_int(place.x);
  const Float x = (place.x - floor(place.x)) * 2.0f - 1.0f, y = 1.0f - (place.y - floor(place.y)) * 2.0f;
  Vec3 direction{x, y, 1.0f};
  direction = select(face == 0, Vec3{-1.0f, y, x}, direction);
  direction = select(face == 2, Vec3{1.0f, y, -x}, direction);
  direction = select(face == 3, Vec3{-x, y, -1.0f}, direction);
  direction = select(face == 4, Vec3{x, -1.0f, y}, direction);
  direction = select(face == 5, Vec3{x, 1.0f, -y}, direction);
  return {normalize(direction), face < camera.face_count};
}

/// Of the projections that are not flat.
VOXLUME_KERNEL Sight sight_around(const layout::Camera& camera, Vec2 film) {
  const Vec2 place{film.x * camera.x.scale + camera.x.shift, film.y * camera.y.scale + camera.y.shift};
  if (camera.projection == layout::Projection::fisheye) return fisheye_sight(camera, place);
  if (camera.projection == layout::Projection::rig) return rig_sight(camera, place);
  // Across is the longitude in turns. Up is the latitude, or the height on a cylinder of radius 1.
  const SineCosine longitude = sincos_turns(place.x);
  const SineCosine rise =
      camera.projection == layout::Projection::equirect ? sincos_turns(place.y) : SineCosine{place.y, 1.0f};
  return {normalize({longitude.sine * rise.cosine, rise.sine, longitude.cosine * rise.cosine}), all_lanes()};
}

/// The inverse of `sight_around`, before the film's scale.
VOXLUME_KERNEL Vec2 place_of_sight(const layout::Camera& camera, Vec3 d) {
  constexpr float turns = 0.5f * inv_pi;
  if (camera.projection == layout::Projection::fisheye) {
    const Float aside = max(sqrt(d.x * d.x + d.y * d.y), 1e-20f), spread = atan2(aside, d.z) * turns / aside;
    return {d.x * spread, d.y * spread};
  }
  if (camera.projection != layout::Projection::rig) {
    const Float level = max(sqrt(d.x * d.x + d.z * d.z), 1e-20f);
    return {atan2(d.x, d.z) * turns,
            camera.projection == layout::Projection::equirect ? atan2(d.y, level) * turns : d.y / level};
  }
  const Float most = max_component(abs(d));
  const Mask sideways = abs(d.x) == most, upright = (abs(d.y) == most) & !sideways;
  const Float face = select(sideways, select(d.x < 0.0f, 0.0f, 2.0f),
                            select(upright, select(d.y < 0.0f, 4.0f, 5.0f), select(d.z < 0.0f, 3.0f, 1.0f)));
  const Float x = select(sideways, times_sign(d.z, -d.x), select(upright, d.x, times_sign(d.x, d.z))),
              y = select(upright, times_sign(d.z, -d.y), d.y);
  const auto columns = static_cast<float>(camera.columns);
  const Float row = floor((face + 0.5f) / columns);
  return {face - row * columns + 0.5f + 0.5f * x / most, row + 0.5f - 0.5f * y / most};
}

/// Where the film shows a point, through a pinhole: far off it if the point is behind the camera.
VOXLUME_KERNEL Vec2 film_position(const layout::Camera& camera, Vec3 point) {
  const Vec3 right = splat(camera.right), up = splat(camera.up), forward = splat(camera.forward);
  if (camera.projection != layout::Projection::flat) {
    const Vec3 sight = point - splat(camera.eye);
    const Vec2 place = place_of_sight(camera, {dot(sight, right), dot(sight, up), dot(sight, forward)});
    return {(place.x - camera.x.shift) / camera.x.scale, (place.y - camera.y.shift) / camera.y.scale};
  }
  const Vec3 sight = point - splat(camera.origin.at_corner);
  const Float depth = dot(sight, forward);
  const Vec3 across = sight - splat(camera.direction.at_corner) * depth;
  const Float pixel = camera.pixel_width + camera.pixel_angle * depth;
  return {select(pixel > 0.0f, dot(across, right) / pixel, -1e6f),
          select(pixel > 0.0f, -dot(across, up) / pixel, -1e6f)};
}

/// `film` is in pixels from the top left corner, and `lens` in the unit square. A ray is idle where the
/// projection leaves the film blank.
VOXLUME_KERNEL Ray camera_ray(const layout::Camera& camera, Vec2 film, Vec2 lens) {
  const auto at = [&](const layout::Camera::Linear& map) VOXLUME_LAMBDA {
    return splat(map.at_corner) + splat(map.per_x) * film.x + splat(map.per_y) * film.y;
  };
  Ray ray{at(camera.origin), at(camera.direction), far_away};
  Vec3 right = splat(camera.right), up = splat(camera.up);
  if (camera.projection != layout::Projection::flat) {
    const Sight sight = sight_around(camera, film);
    ray = {splat(camera.eye),
           right * sight.direction.x + up * sight.direction.y + splat(camera.forward) * sight.direction.z,
           select(sight.shown, far_away, -1.0f)};
    // The lens faces each ray, so that a sphere is in focus.
    const Basis facing(ray.direction);
    right = facing.x;
    up = facing.y;
  }
  if (camera.has_lens) {
    const Vec2 disk = sample_disk(lens);
    const Vec3 aside = right * disk.x + up * disk.y;
    ray.origin = ray.origin + aside * camera.lens_radius;
    ray.direction = ray.direction - aside * camera.lens_slope;
  }
  return {ray.origin, normalize(ray.direction), ray.t_max};
}

}  // namespace voxlume::VOXLUME_TARGET
