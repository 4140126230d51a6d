#include "render/standpoints.hpp"

#include <algorithm>

#include "render/camera.hpp"
#include "render/ray_query.hpp"

namespace voxlume::render {
namespace {

constexpr int side = 7, ray_count = 64;
constexpr std::size_t most_points = 6;
/// The share of directions in which a standpoint must see the scene.
constexpr double least_cover = 0.3;

struct Candidate {
  Double3 point;
  double score = 0;
};

/// Direction `i` of an even spiral over the sphere.
Double3 spiral(int i) {
  constexpr double golden_degrees = 137.508;
  return direction_at(i * golden_degrees, std::asin((2 * i + 1.0) / ray_count - 1) / radians(1));
}

}  // namespace

std::vector<Double3> standpoints(const DeviceScene& built) {
  std::vector<Candidate> candidates;
  RayQuery rays;
  for (int i = 0; i < side * side * side; ++i) {
    const Double3 cell(Int3{i % side, i / side % side, i / (side * side)});
    candidates.push_back(
        {built.bounds().lower + built.bounds().size() * (cell + Double3{0.5, 0.5, 0.5}) / side});
    for (int ray = 0; ray < ray_count; ++ray) rays.add(Float3(candidates.back().point), Float3(spiral(ray)));
  }
  rays.run(built, layout::Query::closest, false);

  for (std::size_t i = 0; i < candidates.size(); ++i) {
    double cover = 0, room = Bounds::far;
    for (std::size_t ray = i * ray_count; ray < (i + 1) * ray_count; ++ray) {
      if (!rays.hit(ray)) continue;
      cover += 1.0 / ray_count;
      room = std::min<double>(room, rays.t[ray]);
    }
    if (cover >= least_cover) candidates[i].score = cover * cover * std::sqrt(room);
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
  std::vector<Double3> points;
  for (std::size_t i = 0; i < most_points && candidates[i].score > 0; ++i)
    points.push_back(candidates[i].point);
  return points;
}

}  // namespace voxlume::render
