#include "accel/split_triangles.hpp"

#include <algorithm>
#include <cmath>

namespace voxlume::accel {
namespace {

struct Cut {
  int axis = 0;
  float place = 0;
};

/// The octree's coarsest plane through the box, along the box's longest axis.
Cut choose_cut(const Box& box, const Box& scene) {
  const Float4 size = box.upper - box.lower;
  const int axis = size[0] > std::max(size[1], size[2]) ? 0 : size[1] > size[2] ? 1 : 2;
  const float lower = box.lower[axis] + size[axis] / 8, upper = box.upper[axis] - size[axis] / 8;
  float place = (scene.lower[axis] + scene.upper[axis]) / 2,
        step = (scene.upper[axis] - scene.lower[axis]) / 4;
  for (int level = 0; level < 24 && (place < lower || place > upper); ++level, step /= 2)
    place += place < lower ? step : -step;
  return {axis, std::clamp(place, box.lower[axis], box.upper[axis])};
}

/// The box around what lies of the triangle within `box` and on one side of the cut, or a little more.
Box clip(const Corners& corners, const Box& box, Cut cut, float side) {
  Box part;
  for (int i = 0; i < 3; ++i) {
    const Float4 p = corners[i], q = corners[(i + 1) % 3];
    const float from = (p[cut.axis] - cut.place) * side, to = (q[cut.axis] - cut.place) * side;
    if (from >= 0) part.extend(p);
    if ((from < 0) != (to < 0)) part.extend(p + (q - p) * (from / (from - to)));
  }
  part = {max(part.lower, box.lower), min(part.upper, box.upper)};
  // Rounding may leave a sliver inside out, or with nothing in it.
  return part.lower[0] < Box::far ? Box{min(part.lower, part.upper), max(part.lower, part.upper)} : box;
}

void split(const Corners& corners, std::uint32_t id, const Box& scene, const Box& box, float pad,
           std::span<Primitive> pieces) {
  if (pieces.size() == 1) {
    pieces[0] = Primitive({box.lower - pad, box.upper + pad}, id);
    return;
  }
  const Cut cut = choose_cut(box, scene);
  const Box low = clip(corners, box, cut, -1), high = clip(corners, box, cut, 1);
  const double low_size = std::sqrt(low.area()),
               share = low_size / (low_size + std::sqrt(high.area()) + 1e-300);
  const std::size_t count =
      std::clamp<std::size_t>(std::lround(share * static_cast<double>(pieces.size())), 1, pieces.size() - 1);
  split(corners, id, scene, low, pad, pieces.first(count));
  split(corners, id, scene, high, pad, pieces.subspan(count));
}

}  // namespace

void split_triangle(const Corners& corners, std::uint32_t id, const Box& scene, std::span<Primitive> pieces) {
  Box box;
  for (const Float4 corner : corners) box.extend(corner);
  // Tests round by the size of the whole triangle, however small the piece.
  split(corners, id, scene, box, pieces.size() > 1 ? box.rounding() : 0, pieces);
}

}  // namespace voxlume::accel
