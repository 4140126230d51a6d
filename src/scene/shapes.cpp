#include <voxlume/shapes.hpp>

#include "base/fail.hpp"
#include "scene/lattice.hpp"
#include "scene/srgb.hpp"

namespace voxlume {
namespace {

/// Samples `fill` along each stretch of a row at whose positions `inside` holds.
template <class Inside>
void fill_where(const Inside& inside, const VoxelShape& fill, Double3 start, Double3 step,
                std::span<Voxel> voxels) {
  const auto at = [&](std::size_t i) { return start + step * static_cast<double>(i); };
  for (std::size_t end = 0; end < voxels.size(); ++end) {
    const std::size_t first = end;
    while (end < voxels.size() && inside(at(end))) ++end;
    if (end > first) fill.sample(at(first), step, voxels.subspan(first, end - first));
  }
}

template <class Inside>
VoxelShape solid(const Bounds& bounds, VoxelShape fill, Inside inside) {
  const Bounds both = overlap(bounds, fill.bounds());
  return {both, [inside, inner = std::move(fill)](Double3 start, Double3 step, std::span<Voxel> voxels) {
            fill_where(inside, inner, start, step, voxels);
          }};
}

Bounds upright(Double3 base, double reach, double height) {
  return {base - Double3{reach, 0, reach}, base + Double3{reach, height, reach}};
}

/// Without its upper sides, so that boxes which touch share no cell.
bool holds(const Bounds& box, Double3 p) {
  return p.y >= box.lower.y && p.y < box.upper.y && p.x >= box.lower.x && p.x < box.upper.x &&
         p.z >= box.lower.z && p.z < box.upper.z;
}

/// From 0 to 1. Scene files rely on these values, so they are part of the format.
double hashed(Double3 corner, std::uint32_t seed) {
  std::uint64_t bits = seed;
  for (int axis = 0; axis < 3; ++axis) {
    bits = (bits + static_cast<std::int64_t>(corner[axis]) + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15;
    bits ^= bits >> 29;
  }
  return static_cast<double>(bits * 0xbf58476d1ce4e5b9 >> 40) / (1 << 24);
}

double value_noise(Double3 position, std::uint32_t seed) {
  if (!(max_component(max(position, -position)) < 1e18) || !is_finite(position)) return 0.5;
  const Bounds cell{floored(position), floored(position) + Double3{1, 1, 1}};
  const Double3 t = position - cell.lower, eased = t * t * (Double3{3, 3, 3} - t * 2);
  const Bounds shares{Double3{1, 1, 1} - eased, eased};
  double sum = 0;
  for (int i = 0; i < 8; ++i) {
    const Double3 share = shares.corner(i);
    if (const double weight = share.x * share.y * share.z; weight > 0)
      sum += weight * hashed(cell.corner(i), seed);
  }
  return sum;
}

}  // namespace

Voxel voxel_of(Color color) {
  const Rgba8 bytes = srgb_of(color);
  return Voxel::color(bytes.r, bytes.g, bytes.b);
}

VoxelShape::VoxelShape(Voxel voxel)
    : VoxelShape(everywhere,
                 [voxel](Double3, Double3, std::span<Voxel> row) { std::ranges::fill(row, voxel); }) {}

Voxel VoxelShape::at(Double3 position) const {
  Voxel voxel;
  sample(position, {}, {&voxel, 1});
  return voxel;
}

void VoxelShape::sample(Double3 start, Double3 step, std::span<Voxel> voxels) const {
  std::ranges::fill(voxels, Voxel{});
  // A line meets a box in one stretch, so only its ends need a look.
  const auto outside = [&](std::size_t i) { return !holds(bounds_, start + step * static_cast<double>(i)); };
  std::size_t first = 0, end = voxels.size();
  while (first < end && outside(first)) ++first;
  while (first < end && outside(end - 1)) --end;
  if (first < end) row_(start + step * static_cast<double>(first), step, voxels.subspan(first, end - first));
}

VoxelShape operator*(const Transform& transform, VoxelShape shape) {
  const Transform back = transform.inverse();
  if (!is_finite(back.point({1, 1, 1}))) fail("a shape's transform has no inverse");
  // A mirror turns the sides that the box includes into those that it does not.
  Bounds bounds = transform.bounds(shape.bounds());
  for (int axis = 0; axis < 3; ++axis) {
    if (std::min({transform.x[axis], transform.y[axis], transform.z[axis]}) < 0)
      bounds.upper[axis] = std::nextafter(bounds.upper[axis], Bounds::far);
  }
  return {bounds, [back, inner = std::move(shape)](Double3 start, Double3 step, std::span<Voxel> voxels) {
            inner.sample(back.point(start), back.vector(step), voxels);
          }};
}

namespace shapes {

VoxelShape sphere(Double3 center, double radius, VoxelShape fill) {
  const Double3 reach{radius, radius, radius};
  return solid({center - reach, center + reach}, std::move(fill),
               [=](Double3 p) { return dot(p - center, p - center) < radius * radius; });
}

VoxelShape box(Double3 lower, Double3 upper, VoxelShape fill) {
  return solid({lower, upper}, std::move(fill), [](Double3) { return true; });
}

VoxelShape cylinder(Double3 base, double radius, double height, VoxelShape fill) {
  return solid(upright(base, radius, height), std::move(fill), [=](Double3 p) {
    const Double3 d = p - base;
    return d.x * d.x + d.z * d.z < radius * radius;
  });
}

VoxelShape cone(Double3 base, double radius, double height, VoxelShape fill) {
  return solid(upright(base, radius, height), std::move(fill), [=, slope = radius / height](Double3 p) {
    const Double3 d = p - base;
    const double reach = radius - slope * d.y;
    return d.x * d.x + d.z * d.z < reach * reach;
  });
}

VoxelShape pyramid(Double3 base, double side, double height, VoxelShape fill) {
  return solid(upright(base, side / 2, height), std::move(fill), [=, slope = side / height](Double3 p) {
    const Double3 d = p - base;
    return 2 * std::max(std::abs(d.x), std::abs(d.z)) < side - slope * d.y;
  });
}

VoxelShape height_field(Double3 lower, Double3 upper, std::function<double(double, double)> height,
                        VoxelShape fill) {
  const Bounds both = overlap({lower, upper}, fill.bounds());
  return {both, [top = std::move(height), inner = std::move(fill)](Double3 start, Double3 step,
                                                                   std::span<Voxel> voxels) {
            if (step.x != 0 || step.z != 0)
              return fill_where([&](Double3 p) { return p.y < top(p.x, p.z); }, inner, start, step, voxels);
            const double level = top(start.x, start.z);  // Once for the whole of an upright row.
            fill_where([&](Double3 p) { return p.y < level; }, inner, start, step, voxels);
          }};
}

double noise(Double3 position, std::uint32_t seed, int octaves) {
  double sum = 0, total = 0, share = 1;
  for (int octave = 0; octave < std::max(octaves, 1); ++octave) {
    sum += share * value_noise(position / share, seed + 0x9e3779b9u * octave);
    total += share;
    share /= 2;
  }
  return sum / total;
}

}  // namespace shapes
}  // namespace voxlume
