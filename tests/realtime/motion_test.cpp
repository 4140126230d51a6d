/// Motion vectors against closed forms.

#include "sets.hpp"

namespace voxlume::testing {
namespace {

struct Place {
  double x, y;
};

struct Line {
  Double3 origin, direction;
};

/// To the right, up and forward.
Double3 direction_at(const Camera& camera, const Film& film, Place place) {
  const double u = place.x / film.width - 0.5, v = 0.5 - place.y / film.height,
               aspect = 1.0 * film.width / film.height, fov = radians(camera.fov_degrees),
               tall = 2 * std::tan(fov / 2);
  switch (camera.projection) {
    case Projection::equirect:
      return {std::sin(2 * pi * u) * std::cos(pi * v), std::sin(pi * v),
              std::cos(2 * pi * u) * std::cos(pi * v)};
    case Projection::cylindrical: return {std::sin(2 * pi * u), v * tall, std::cos(2 * pi * u)};
    case Projection::fisheye: {
      const double radius = std::hypot(u * aspect, v), spread = std::sin(radius * fov) / radius;
      return {u * aspect * spread, v * spread, std::cos(radius * fov)};
    }
    case Projection::rig: {
      const double across = 3 * (u + 0.5), down = 2 * (0.5 - v), x = 2 * (across - std::floor(across)) - 1,
                   y = 1 - 2 * (down - std::floor(down));
      const std::array<Double3, 6> faces{
          {{-1, y, x}, {x, y, 1}, {1, y, -x}, {-x, y, -1}, {x, -1, y}, {x, 1, -y}}};
      return faces.at(static_cast<int>(down) * 3 + static_cast<int>(across));
    }
    default: return {u * aspect * tall, v * tall, 1};
  }
}

Line line_of_sight(const Camera& camera, const Film& film, Place place) {
  const Double3 sight = *camera.target - *camera.eye, forward = normalize(sight),
                right = normalize(cross(forward, camera.up));
  const Double3 direction =
      Transform{right, cross(right, forward), forward}.vector(direction_at(camera, film, place));
  if (camera.projection != Projection::orthographic) return {*camera.eye, normalize(direction)};
  return {*camera.eye + (direction - forward) * length(sight), forward};
}

double distance(const Line& line, Double3 point) {
  return length(point - line.origin - line.direction * length(point - line.origin));
}

class Motion : public TakeOnTargets {
 protected:
  Motion() {
    settings.realtime = {.antialias = false, .show = Shown::motion};
    settings.sampling.bounces = 2;
    resize(36, 24);
  }

  /// Where the last frame had each pixel's surface. The view is black on the sky, and cuts off what is more
  /// than 5 pixels to the left or up; those pixels are left out. Returns how many are not.
  int each_past(const std::function<void(Place now, Place before)>& visit) {
    const Image shown = next();
    int count = 0;
    for (int y = 0; y < shown.height; ++y) {
      for (int x = 0; x < shown.width; ++x) {
        const Color c = shown.at(x, y);
        if (c.x == 0 || c.y == 0) continue;
        visit({x + 0.5, y + 0.5}, {x + 0.5 + (c.x - 0.25) * 20, y + 0.5 + (c.y - 0.25) * 20});
        ++count;
      }
    }
    return count;
  }

  /// Moves the camera, whose lines of sight end at `point_on`, and returns the largest miss.
  double miss_after_a_step(const std::function<Double3(const Line&)>& point_on) {
    const Camera old = settings.camera;
    next();
    settings.camera.eye = *old.eye + Double3{0.05, -0.03, 0.04};
    settings.camera.target = *old.target + Double3{-0.02, 0.01, 0};
    settings.camera.up = {0.03, 1, 0};
    double most = 0;
    const int count = each_past([&](Place now, Place before) {
      most = std::max(most, distance(line_of_sight(old, settings.film, before),
                                     point_on(line_of_sight(settings.camera, settings.film, now))));
    });
    EXPECT_GT(count, 400);
    return most;
  }

  void expect_rest() {
    const int count = each_past([](Place now, Place before) {
      ASSERT_EQ(now.x, before.x);
      ASSERT_EQ(now.y, before.y);
    });
    EXPECT_GT(count, 0);
  }
};
VOXLUME_TEST_ON_EACH_TARGET(Motion);

TEST_P(Motion, OfTheCameraLeadsToTheSamePointInEveryProjection) {
  constexpr double radius = 3;
  place(Sphere{radius}, {});
  for (const Projection projection : projections) {
    SCOPED_TRACE(static_cast<int>(projection));
    look({0.3, 0.2, 1}, {0, 0.1, -0.5}, projection == Projection::fisheye ? 200 : 60);
    settings.camera.projection = projection;
    // A pixel is 0.05 or more wide there.
    EXPECT_LT(
        miss_after_a_step([](const Line& line) {
          const double along = dot(line.origin, line.direction);
          return line.origin +
                 line.direction *
                     (std::sqrt(along * along + radius * radius - dot(line.origin, line.origin)) - along);
        }),
        2e-4);
    expect_rest();
  }
}

TEST_P(Motion, InAMirrorIsThatOfTheImage) {
  place(rectangle_mesh(), {.roughness = 0, .metallic = 1}, at({}, {20, 20, 1}) * upright);
  place(rectangle_mesh(), {}, at({0, 0, 3}, {20, 20, 1}) * upright);
  look({0.3, 0.2, 1}, {}, 40);
  EXPECT_LT(miss_after_a_step([](const Line& line) {
              return line.origin + line.direction * ((-3 - line.origin.z) / line.direction.z);
            }),
            1e-3);
}

TEST_P(Motion, OfAnObjectUndoesItsMove) {
  VoxelGrid grid;
  grid.fill({-1, -1, -1}, {1, 0, 1}, [](Int3) { return Voxel::color(200, 200, 200); });
  const Id<Mesh> box = scene.add(box_mesh());
  const std::pair<const char*, Object> things[] = {{"a mesh", {scene.add(box_mesh())}},
                                                   {"a shared mesh", {box}},
                                                   {"a sphere", {Sphere{0.6}}},
                                                   {"voxels", {scene.add(grid), {}, at({}, grey(0.5))}}};
  scene.add(Object{box, {}, at({9, 0, 0})});
  look_down(3);
  resize(24, 24);
  for (const auto& [name, object] : things) {
    SCOPED_TRACE(name);
    const Id<Object> id = scene.add(object);
    next();
    // Its first move may take it out of what is static, so the second may go another way.
    for (int moves = 0; moves < 2; ++moves) {
      const Transform move = Transform::translate({0.1, 0, -0.06}) * Transform::rotate({0, 1, 0}, 7);
      scene.edit(id).transform = move * scene.get(id).transform;
      double most = 0;
      const auto point = [](Place p) { return Double3{p.x / 12 - 1, 0, p.y / 12 - 1}; };
      const int count = each_past([&](Place now, Place before) {
        most = std::max(most, length(move.point(point(before)) - point(now)));
      });
      EXPECT_GT(count, 100);
      EXPECT_LT(most, 1e-4) << "move " << moves;
    }
    expect_rest();
    scene.remove(id);
  }
}

}  // namespace
}  // namespace voxlume::testing
