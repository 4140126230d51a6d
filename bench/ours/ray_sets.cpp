#include "ours/ray_sets.hpp"

#include <random>

#include "render/camera.hpp"

namespace voxlume::bench {
namespace {

using render::RayQuery;

/// Blocks of 4x4 pixels, along a Z curve within tiles of 16x16.
RayQuery camera_rays(const Setting::View& view, const Transform& to_render) {
  const render::CameraAxes axes(Double3(view.target - view.eye), {0, 1, 0});
  const double pixel = 2 * std::tan(radians(view.fov_degrees) / 2) / view.height;
  const Float3 eye(to_render.point(Double3(view.eye)));
  RayQuery rays;
  for (int top = 0; top < view.height; top += 16) {
    for (int left = 0; left < view.width; left += 16) {
      for (int i = 0; i < 256; ++i) {
        const int x = left + (i & 3) + (i >> 2 & 4) + (i >> 3 & 8);
        const int y = top + (i >> 2 & 3) + (i >> 3 & 4) + (i >> 4 & 8);
        if (x >= view.width || y >= view.height) continue;
        rays.add(eye, Float3(normalize(axes.forward + axes.right * ((x + 0.5 - view.width / 2.0) * pixel) -
                                       axes.up * ((y + 0.5 - view.height / 2.0) * pixel))));
      }
    }
  }
  return rays;
}

/// Facing either way.
Float3 normal_at(const render::DeviceScene& built, std::int32_t source, std::int32_t primitive,
                 Float3 position) {
  if (source <= layout::hit_first_grid) {
    if ((primitive & layout::voxel_hit_y) != 0) return {0, 1, 0};
    return (primitive & layout::voxel_hit_z) != 0 ? Float3{0, 0, 1} : Float3{1, 0, 0};
  }
  if ((primitive & layout::hit_sphere_flag) != 0) {
    const auto [x, y, z] = built.geometry().spheres[primitive ^ layout::hit_sphere_flag].center;
    return normalize(position - Float3{x, y, z});
  }
  const auto corner = [&](std::int32_t vertex) {
    const auto [x, y, z] = built.geometry().vertices[vertex].position;
    return Double3{x, y, z};
  };
  const layout::Triangle& triangle = built.geometry().triangles[primitive];
  const Double3 a = corner(triangle.a);
  return Float3(normalize(cross(corner(triangle.b) - a, corner(triangle.c) - a)));
}

/// Just off a surface, on the side that the normal points to.
struct Point {
  Float3 position, normal;
};

std::vector<Point> hit_points(RayQuery rays, const render::DeviceScene& built) {
  rays.run(built, layout::Query::closest, false);
  const auto lift = static_cast<float>(1e-5 * length(built.bounds().size()));
  std::vector<Point> points;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (!rays.hit(i)) continue;
    const Float3 position = rays.origin(i) + rays.direction(i) * rays.t[i];
    Float3 normal = normal_at(built, rays.source[i], rays.primitive[i], position);
    if (dot(normal, rays.direction(i)) > 0) normal = -normal;
    points.push_back({position + normal * lift, normal});
  }
  return points;
}

class Random {
 public:
  float uniform() { return static_cast<float>(bits_() >> 8) * 0x1p-24f; }
  Float3 on_sphere() {
    const float z = 2 * uniform() - 1, angle = radians(360 * uniform()), radius = std::sqrt(1 - z * z);
    return {radius * std::cos(angle), radius * std::sin(angle), z};
  }

 private:
  std::mt19937 bits_{1};
};

/// Cosine-distributed.
RayQuery bounce_rays(const std::vector<Point>& points, Random& random) {
  RayQuery rays;
  for (const auto& [position, normal] : points)
    rays.add(position, normalize(normal * 1.0001f + random.on_sphere()));
  return rays;
}

RayQuery sun_rays(const std::vector<Point>& points, const Setting::Sun& sun, Random& random) {
  RayQuery rays;
  for (const auto& [position, normal] : points) {
    const Float3 direction =
        normalize(sun.direction + random.on_sphere() * static_cast<float>(radians(sun.diameter_degrees / 2)));
    if (dot(direction, normal) > 0) rays.add(position, direction);
  }
  return rays;
}

RaySet shadow_rays(const std::vector<Point>& points, const Setting::Lamp& lamp, const Transform& to_render,
                   Random& random) {
  const Float3 corner(to_render.point(Double3(lamp.corner)));
  RaySet set{.kind = "shadow", .coherent = false, .t_max = 0.999f};
  for (const Point& point : points) {
    const float u = random.uniform(), v = random.uniform();
    set.rays.add(point.position, corner + lamp.edge_a * u + lamp.edge_b * v - point.position, set.t_max);
  }
  return set;
}

}  // namespace

std::vector<RaySet> make_ray_sets(const Setting& setting, const render::DeviceScene& built, bool all) {
  Random random;
  std::vector<RaySet> sets{{"camera", true, camera_rays(setting.view, built.to_render())}};
  const std::vector<Point> first = hit_points(sets.back().rays, built);
  sets.push_back({"bounce", false, bounce_rays(first, random)});
  if (!all) return sets;
  if (setting.sun.irradiance > 0) {
    sets.push_back({"sun", true, sun_rays(first, setting.sun, random)});
  } else {
    const std::vector<Point> second = hit_points(sets.back().rays, built);
    sets.push_back({"bounce2", false, bounce_rays(second, random)});
    sets.push_back(shadow_rays(second, setting.lamp, built.to_render(), random));
  }
  return sets;
}

}  // namespace voxlume::bench
