#include "brute_force.hpp"

#include <fmt/core.h>

#include <map>

#include "render/convert.hpp"
#include "render/ray_query.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::testing {
namespace {

struct Answer {
  double t = Bounds::far;
  Double3 center{};  ///< Of the triangle or sphere.
  int grid = -1;     ///< Counts the placed grids.
  int voxel = 0;     ///< See `layout::VoxelHitBits`.

  [[nodiscard]] bool hit() const { return t < Bounds::far; }
  [[nodiscard]] bool names_the_same(const Answer& other, double slack) const {
    return hit() == other.hit() && grid == other.grid && voxel == other.voxel &&
           length(center - other.center) <= slack;
  }
};

bool passes_near(const Ray& ray, Double3 center, double radius_squared) {
  const Double3 moment = cross(center - ray.origin, ray.direction);
  return dot(moment, moment) <= radius_squared * dot(ray.direction, ray.direction);
}

Ray moved(const Transform& map, const Ray& ray) {
  return {map.point(ray.origin), map.vector(ray.direction), ray.t_max};
}

void keep_nearer(Answer& best, const Ray& ray, const Answer& found) {
  if (found.t >= 0 && found.t < std::min(best.t, ray.t_max)) best = found;
}

/// A scene's primitives in render space.
class BruteForce {
 public:
  BruteForce(const Scene& scene, std::span<const Edits> grids, const render::DeviceScene& device)
      : scene_(scene) {
    for (const Edits& edits : grids) {
      std::map<std::tuple<int, int, int>, PlacedVoxel> last;
      for (const PlacedVoxel& edit : edits) last[{edit.cell.x, edit.cell.y, edit.cell.z}] = edit;
      Edits& voxels = voxels_.emplace_back();
      for (const auto& [key, edit] : last) {
        if (edit.voxel) voxels.push_back(edit);
      }
    }
    for (const Object& object : scene.all<Object>()) {
      const Transform map = device.to_render() * object.transform;
      if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) {
        add_mesh(scene.get(*mesh), map, object.material);
      } else if (const auto* sphere = std::get_if<Sphere>(&object.shape)) {
        spheres_.push_back({map.inverse(), map.origin, sphere->radius});
      } else if (const auto id = std::get<Id<VoxelGrid>>(object.shape); !voxels_[id.index].empty()) {
        grids_.push_back({map.inverse(), id.index, device.voxels().sources.at(grids_.size()).first_cell});
      }
    }
  }

  Answer operator()(const Ray& ray) const {
    Answer best;
    for (std::size_t i = 0; i < balls_.size(); ++i) {
      if (passes_near(ray, balls_[i].center, balls_[i].radius_squared))
        keep_nearer(best, ray, {cross_triangle(triangles_[i], ray), balls_[i].center});
    }
    for (const PlacedSphere& sphere : spheres_) {
      const auto [o, d, t_max] = moved(sphere.to_local, ray);
      const double a = dot(d, d), b = dot(o, d);
      const double root = std::sqrt(b * b - a * (dot(o, o) - sphere.radius * sphere.radius));
      for (const double t : {(-b - root) / a, (-b + root) / a}) keep_nearer(best, ray, {t, sphere.center});
    }
    for (std::size_t i = 0; i < grids_.size(); ++i) keep_nearer(best, ray, cross_grid(i, ray));
    return best;
  }

 private:
  struct Ball {
    Double3 center;
    double radius_squared;
  };
  struct Triangle {
    Double3 corners[3];
    Double3 u, v;  ///< At the three corners.
    Id<Material> material;
  };
  struct PlacedSphere {
    Transform to_local;
    Double3 center;
    double radius;
  };
  struct PlacedGrid {
    Transform to_local;
    std::size_t voxels;
    Int3 first_cell;
  };
  /// The part of a ray's line that is in one voxel.
  struct Chord {
    double enter = -Bounds::far, leave = Bounds::far;
    int enter_axis = 0, leave_axis = 0;
    PlacedVoxel of;
  };

  void add_mesh(const Mesh& mesh, const Transform& map, Id<Material> material) {
    for (const auto& indices : mesh.triangles) {
      Triangle triangle{.material = material};
      Ball ball{};
      for (int k = 0; k < 3; ++k) {
        triangle.corners[k] = map.point(Double3(mesh.positions[indices[k]]));
        ball.center = ball.center + triangle.corners[k] / 3;
        if (mesh.uvs.empty()) continue;
        triangle.u[k] = mesh.uvs[indices[k]].x;
        triangle.v[k] = mesh.uvs[indices[k]].y;
      }
      for (const Double3 corner : triangle.corners)
        ball.radius_squared =
            std::max(ball.radius_squared, 1.01 * dot(corner - ball.center, corner - ball.center));
      triangles_.push_back(triangle);
      balls_.push_back(ball);
    }
  }

  /// Moller and Trumbore (1997). A cut-out must be all or nothing, with square texels.
  [[nodiscard]] double cross_triangle(const Triangle& triangle, const Ray& ray) const {
    const auto [a, b, c] = triangle.corners;
    const Double3 p = cross(ray.direction, c - a), q = cross(ray.origin - a, b - a);
    const double area = dot(b - a, p), u = dot(ray.origin - a, p) / area, v = dot(ray.direction, q) / area;
    if (!(u >= 0 && v >= 0 && u + v <= 1)) return -1;
    if (triangle.material) {
      const Material& material = scene_.get(triangle.material);
      if (material.opacity == 0) return -1;
      if (material.color_texture.bitmap) {
        const Bitmap& bitmap = scene_.get(material.color_texture.bitmap);
        const Double3 weights{1 - u - v, u, v};
        const int x = static_cast<int>(dot(weights, triangle.u) * bitmap.width) % bitmap.width;
        const int y = static_cast<int>(dot(weights, triangle.v) * bitmap.height) % bitmap.height;
        if (bitmap.at(x, y).a == 0) return -1;
      }
    }
    return dot(c - a, q) / area;
  }

  /// The first voxel or, from inside one, the first cell that holds something else.
  [[nodiscard]] Answer cross_grid(std::size_t index, const Ray& world_ray) const {
    const PlacedGrid& grid = grids_[index];
    const Ray ray = moved(grid.to_local, world_ray);
    std::vector<Chord> chords;
    for (const PlacedVoxel& voxel : voxels_[grid.voxels]) {
      if (!passes_near(ray, Double3(voxel.cell) + Double3{0.5, 0.5, 0.5}, 0.76)) continue;
      Chord chord{.of = voxel};
      for (int axis = 0; axis < 3; ++axis) {
        const double a = (voxel.cell[axis] - ray.origin[axis]) / ray.direction[axis];
        const double b = (voxel.cell[axis] + 1 - ray.origin[axis]) / ray.direction[axis];
        if (std::min(a, b) > chord.enter) chord.enter = std::min(a, b), chord.enter_axis = axis;
        if (std::max(a, b) < chord.leave) chord.leave = std::max(a, b), chord.leave_axis = axis;
      }
      if (chord.enter < chord.leave && chord.leave > 0) chords.push_back(chord);
    }
    if (chords.empty()) return {};
    std::ranges::sort(chords, {}, &Chord::enter);
    const auto answer = [&](double t, Int3 cell, int axis, int inside) {
      const Int3 c = cell - grid.first_cell;
      return Answer{t,
                    {},
                    static_cast<int>(index),
                    (c.x & 255) | (c.y & 255) << 8 | (c.z & 255) << 16 | axis * layout::voxel_hit_y | inside};
    };
    Chord run = chords[0];
    if (run.enter >= 0) return answer(run.enter, run.of.cell, run.enter_axis, 0);
    for (const Chord& next : chords) {
      if (next.enter == run.leave && next.of.voxel == run.of.voxel) run = next;
    }
    run.of.cell[run.leave_axis] += ray.direction[run.leave_axis] > 0 ? 1 : -1;
    return answer(run.leave, run.of.cell, run.leave_axis, layout::voxel_hit_inside);
  }

  const Scene& scene_;
  std::vector<Ball> balls_;  ///< Around each triangle.
  std::vector<Triangle> triangles_;
  std::vector<PlacedSphere> spheres_;
  std::vector<Edits> voxels_;
  std::vector<PlacedGrid> grids_;
};

Answer read_answer(const render::GeometryTables& scene, const render::RayQuery& query, std::size_t i) {
  using render::from_layout;
  if (!query.hit(i)) return {};
  const int source = query.source[i], primitive = query.primitive[i];
  if (source < 0) return {query.t[i], {}, layout::hit_first_grid - source, primitive};
  Double3 center;
  if ((primitive & layout::hit_sphere_flag) != 0) {
    center = from_layout(scene.spheres[primitive ^ layout::hit_sphere_flag].center);
  } else {
    const auto [a, b, c, bits] = scene.triangles[primitive];
    for (const int corner : {a, b, c}) center = center + from_layout(scene.vertices[corner].position) / 3;
  }
  return {query.t[i], from_layout(scene.instances[source].to_world).point(center)};
}

/// What brute force says of one ray and, only when that is needed, of its neighbours.
class Truth {
 public:
  Truth(const BruteForce& oracle, const Ray& ray, double reach)
      : oracle_(oracle), ray_(ray), slack_(1e-6 * (reach + length(ray.origin))), answers_{oracle(ray)} {}

  [[nodiscard]] const Answer& exact() const { return answers_[0]; }

  bool allows_any(bool hit) {
    return exact().hit() == hit ||
           std::ranges::any_of(neighbours(), [&](const Answer& a) { return a.hit() == hit; });
  }

  bool allows_closest(const Answer& answer) {
    const double t_slack = slack_ / length(ray_.direction);
    const auto same = [&](const Answer& other) { return answer.names_the_same(other, slack_); };
    if (same(exact()) && (!answer.hit() || std::abs(answer.t - exact().t) <= t_slack)) return true;
    const auto [nearest, farthest] = std::ranges::minmax(neighbours(), {}, &Answer::t);
    const bool clear = std::ranges::all_of(answers_, [&](auto& a) { return a.names_the_same(exact(), 0); });
    const double head_start = 3 * t_slack;  // Of a neighbour.
    return answer.t >= nearest.t - head_start && answer.t <= farthest.t + head_start &&
           (!clear || same(exact()));
  }

 private:
  const std::vector<Answer>& neighbours() {
    // Unequal, so that no neighbour stays on a diagonal.
    const Double3 step = Double3{1, 1.13, 1.29} * slack_;
    for (int i = 0; answers_.size() <= 8; ++i)
      answers_.push_back(oracle_({ray_.origin + Bounds{-step, step}.corner(i), ray_.direction, ray_.t_max}));
    return answers_;
  }

  const BruteForce& oracle_;
  Ray ray_;
  double slack_;
  std::vector<Answer> answers_;
};

std::string text(Float3 v) { return fmt::format("({}, {}, {})", v.x, v.y, v.z); }
std::string text(const Answer& a) {
  return fmt::format("t {} at {}, grid {}, voxel {:#x}", a.t, text(Float3(a.center)), a.grid, a.voxel);
}

}  // namespace

Verdict judge(device::Device& on, const Scene& scene, std::span<const Edits> grids,
              std::span<const Ray> rays) {
  const render::DeviceScene device(scene, UpAxis::y, on);
  const BruteForce oracle(scene, grids, device);
  const double reach = device.bounds().empty() ? 0 : length(device.bounds().size());
  Verdict verdict;
  render::RayQuery query;
  std::vector<Truth> truths;
  for (const Ray& ray : rays) {
    // Render space is only shifted, and a direction keeps the signs of its zeros.
    const Float3 origin(device.to_render().point(ray.origin)), direction(ray.direction);
    const auto t_max = static_cast<float>(ray.t_max);
    query.add(origin, direction, t_max);
    truths.emplace_back(oracle, Ray{Double3(origin), Double3(direction), t_max}, reach);
    verdict.hits += truths.back().exact().hit() ? 1 : 0;
  }
  int faults = 0;
  for (const bool closest : {true, false}) {
    for (const bool coherent : {true, false}) {
      query.run(device, closest ? layout::Query::closest : layout::Query::any, coherent);
      for (std::size_t i = 0; i < rays.size(); ++i) {
        verdict.leaks += query.hit(i) ? 0 : 1;
        const Answer answer = closest ? read_answer(device.geometry(), query, i) : Answer{};
        if (closest ? truths[i].allows_closest(answer) : truths[i].allows_any(query.hit(i))) continue;
        if (++faults > 4) continue;
        verdict.faults += fmt::format(
            "{} {} ray {} from {} along {}: {}; expected {}\n", closest ? "closest," : "any,",
            coherent ? "coherent" : "scattered", i, text(query.origin(i)), text(query.direction(i)),
            closest ? text(answer) : fmt::format("{}", query.hit(i)), text(truths[i].exact()));
      }
    }
  }
  if (faults > 0) verdict.faults += fmt::format("{} of {} answers are wrong", faults, 4 * rays.size());
  return verdict;
}

VoxelGrid layered_terrain(Int3 size) {
  Raster<int> heights(size.x, size.z);
  for (int z = 0; z < size.z; ++z) {
    for (int x = 0; x < size.x; ++x) {
      const double hills = std::sin(x / 61.0) * std::cos(z / 47.0) + 0.2 * std::sin(x / 9.0 + z / 13.0);
      heights.at(x, z) = static_cast<int>(size.y * (0.5 + 0.4 * hills));
    }
  }
  VoxelGrid grid;
  grid.block_types.resize(4);
  grid.fill({}, size, [&](Int3 c) {
    const int depth = heights.at(c.x, c.z) - c.y;
    if (depth < 4) return depth < 0 ? Voxel{} : Voxel::block(depth == 0 ? 0 : 1);
    const std::uint32_t mixed = (c.x * 73856093u ^ c.y * 19349663u ^ c.z * 83492791u) * 0x9e3779b9u;
    return Voxel::block(mixed >> 22 == 0 ? 3 : 2);
  });
  return grid;
}

}  // namespace voxlume::testing
