#include "io/polygon.hpp"

#include <algorithm>
#include <cstddef>

namespace voxlume::io {
namespace {

using Triangles = std::vector<std::array<std::uint32_t, 3>>;

/// A face seen along its normal.
class Outline {
 public:
  Outline(std::span<const Float3> positions, std::span<const std::uint32_t> corners)
      : positions_(positions), corners_(corners) {
    Double3 normal;
    for (std::size_t i = 2; i < size(); ++i) {
      normal = normal + cross(point(i - 1) - point(0), point(i) - point(0));
    }
    normal_ = normal;
    const Double3 size = max(normal, -normal);
    along_ = size.x > size.y && size.x > size.z ? 1 : 0;
  }

  [[nodiscard]] std::size_t size() const { return corners_.size(); }
  [[nodiscard]] Double3 point(std::size_t i) const { return Double3(positions_[corners_[i]]); }
  /// A coordinate that varies across the face.
  [[nodiscard]] double abscissa(std::size_t i) const { return point(i)[along_]; }
  /// Positive where a, b, c turn the way that the face does.
  [[nodiscard]] double turn(std::size_t a, std::size_t b, std::size_t c) const {
    return dot(cross(point(b) - point(a), point(c) - point(a)), normal_);
  }
  [[nodiscard]] std::array<std::uint32_t, 3> triangle(std::size_t a, std::size_t b, std::size_t c) const {
    return {corners_[a], corners_[b], corners_[c]};
  }

  /// Whether the triangles about the first corner all face forward, as those of a convex face do.
  [[nodiscard]] bool is_fan() const {
    for (std::size_t i = 2; i < size(); ++i) {
      if (turn(0, i - 1, i) < 0) return false;
    }
    return true;
  }

 private:
  std::span<const Float3> positions_;
  std::span<const std::uint32_t> corners_;
  Double3 normal_;
  int along_ = 0;
};

/// Cuts off, one by one, corners whose triangle holds no other corner (Meisters's ears).
class EarClipper {
 public:
  explicit EarClipper(const Outline& outline) : outline_(outline), links_(outline.size()) {
    const std::size_t n = outline.size();
    for (std::size_t i = 0; i < n; ++i) {
      links_[i] = {.before = (i + n - 1) % n, .after = (i + 1) % n};
      if (outline.turn(links_[i].before, i, links_[i].after) <= 0) dents_.push_back(i);
    }
    std::ranges::sort(dents_, {}, [&](std::size_t i) { return outline.abscissa(i); });
  }

  void clip(Triangles& triangles) {
    std::size_t corner = 0, refused = 0;
    for (std::size_t left = links_.size(); left >= 3;) {
      const auto [before, after, cut] = links_[corner];
      // A face that crosses itself may have no ear, and then any corner will do.
      if (left > 3 && refused < left && tests_left_ > 0 && !is_ear(before, corner, after)) {
        ++refused;
        corner = after;
        continue;
      }
      triangles.push_back(outline_.triangle(before, corner, after));
      links_[corner].cut = true;
      links_[before].after = after;
      links_[after].before = before;
      --left;
      refused = 0;
      // Skipping a corner keeps triangles small, so each spans few dents.
      corner = links_[after].after;
    }
  }

 private:
  struct Link {
    std::size_t before = 0, after = 0;
    bool cut = false;
  };

  bool is_ear(std::size_t a, std::size_t b, std::size_t c) {
    --tests_left_;
    const double turn = outline_.turn(a, b, c);
    if (turn <= 0) return turn == 0;
    const auto abscissa = [&](std::size_t i) { return outline_.abscissa(i); };
    const auto [low, high] = std::minmax({abscissa(a), abscissa(b), abscissa(c)});
    for (auto dent = std::ranges::lower_bound(dents_, low, {}, abscissa);
         dent != dents_.end() && abscissa(*dent) <= high; ++dent) {
      --tests_left_;
      if (!links_[*dent].cut && holds(a, b, c, *dent)) return false;
    }
    return true;
  }

  [[nodiscard]] bool holds(std::size_t a, std::size_t b, std::size_t c, std::size_t i) const {
    // A face that bridges to a hole passes through the same point twice.
    const Double3 p = outline_.point(i);
    if (p == outline_.point(a) || p == outline_.point(b) || p == outline_.point(c)) return false;
    return outline_.turn(a, b, i) >= 0 && outline_.turn(b, c, i) >= 0 && outline_.turn(c, a, i) >= 0;
  }

  const Outline& outline_;
  std::vector<Link> links_;
  std::vector<std::size_t> dents_;  ///< Corners that are not convex, which alone can spoil an ear.
  /// Bounds the time spent on a tangle. Real outlines take a few tests for each corner.
  std::ptrdiff_t tests_left_ = 2048 * std::ssize(links_);
};

}  // namespace

void triangulate(std::span<const Float3> positions, std::span<const std::uint32_t> corners,
                 Triangles& triangles) {
  if (corners.size() > 3) {
    // A position that is not finite makes every turn NaN, and so a fan.
    const Outline outline(positions, corners);
    if (!outline.is_fan()) return EarClipper(outline).clip(triangles);
  }
  for (std::size_t i = 2; i < corners.size(); ++i)
    triangles.push_back({corners[0], corners[i - 1], corners[i]});
}

}  // namespace voxlume::io
