/// Edges at the film's size. No history keeps an edge sharp while the camera moves, so the pixels that one
/// may cross trace a few more rays, and each ray takes its colour from the traced pixels that saw its
/// surface.
#include "kernel/denoise/guides.hpp"
#include "kernel/pass.hpp"
#include "kernel/path/camera.hpp"
#include "kernel/realtime/edge_sample.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Whether a sample far outshines all but one of its neighbours. What is so small is missing from many
/// frames, and must count in full, and only once, when one finds it.
VOXLUME_KERNEL Mask is_spark(Input color, float white) {
  Float most = 0.0f, second = 0.0f;
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) {
    if (i == 4) continue;
    const Float level = max_component(color.beside(i % 3 - 1, i / 3 - 1).vec3());
    second = max(second, min(most, level));
    most = max(most, level);
  }
  return max_component(color.vec3()) > 4.0f * second + white;
}

/// At the traced size: 1 if an edge that shows runs between a sample and those to its right and below, and
/// then 1 if the pixels around it are better left to the upscaler.
VOXLUME_KERNEL void find_edges(Pixel pixel, const layout::Edging& how, Input color, Input position,
                               Input normal, Input ids, Input emitted, Input route, Output cells) {
  const auto parted = [&](int x0, int y0, int x1, int y1) VOXLUME_LAMBDA {
    const Float a = max_component(color.beside(x0, y0).vec3()),
                b = max_component(color.beside(x1, y1).vec3());
    // Within one face, a normal map or a texture only looks like an edge.
    const auto differs = [&](int c) VOXLUME_LAMBDA {
      return bits_of(ids.beside(x0, y0)[c]) != bits_of(ids.beside(x1, y1)[c]);
    };
    const Mask shows = (max(a, b) > 1.5f * min(a, b) + 0.01f * how.white) & (differs(0) | differs(1));
    if (!any(shows)) return shows;
    const Vec3 p = position.beside(x0, y0).vec3(), step = position.beside(x1, y1).vec3() - p,
               m = normal.beside(x0, y0).vec3(), n = normal.beside(x1, y1).vec3();
    const Float glow =
        abs(max_component(emitted.beside(x0, y0).vec3()) - max_component(emitted.beside(x1, y1).vec3()));
    return shows & (length_squared(m) + length_squared(n) > 0.0f) &
           ((dot(m, n) < 0.9f) | (abs(dot(step, m)) > pixel_size(how.footprint, p)) |
            (glow > 0.5f * max(a, b)));
  };
  cells.set(0,
            select((parted(0, 0, 1, 1) | parted(1, 0, 0, 1)) & (pixel.x() < cells.width() - 1), 1.0f, 0.0f));
  // The extra rays do not follow mirrors or glass.
  const Mask detour = how.has_routes ? bits_of(route[0]) != 0 : no_lanes();
  cells.set(1, select(detour | is_spark(color, how.white), 1.0f, 0.0f));
}
VOXLUME_PASS(find_edges)

/// The traced sample nearest to a pixel of the film, along one axis.
struct Nearest {
  Int index;
  Float offset;  ///< From it to the pixel's centre, in traced pixels.

  VOXLUME_KERNEL Nearest(Float center, float scale, float jitter, int size)
      : index(clamp(floor_to_int(center * scale - jitter), 0, size - 1)),
        offset(center * scale - (jitter + 0.5f) - to_float(index)) {}
};

/// At the film's size, from the four cells around the nearest sample.
VOXLUME_KERNEL void mark_edges(Pixel pixel, const layout::Edging& how, Input cells, Output marks) {
  const Nearest x(pixel.center().x, how.scale_x, how.jitter_x, cells.width()),
      y(pixel.center().y, how.scale_y, how.jitter_y, cells.height());
  Mask beside = no_lanes(), crossed = no_lanes();
  VOXLUME_UNROLL
  for (int i = 0; i < 4; ++i) {
    const Mask edge = Traced(cells, pixel, x.index + (i % 2 - 1), first(y.index) + i / 2 - 1)[0] > 0.0f;
    beside = beside | edge;
    crossed = crossed | (edge & ((i % 2 == 0 ? x.offset : -x.offset) <= 0.0f) &
                         ((i < 2 ? y.offset : -y.offset) <= 0.0f));
  }
  if (!any(beside)) return marks.set(0, Float(0.0f));
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i)
    beside = beside & (Traced(cells, pixel, x.index + (i % 3 - 1), first(y.index) + i / 3 - 1)[1] == 0.0f);
  marks.set(0, select(beside, select(crossed, layout::mark_crossed, layout::mark_beside), 0.0f));
}
VOXLUME_PASS(mark_edges)

/// The 3x3 traced samples around a pixel of the film.
struct Taps {
  static constexpr int count = 9;
  Pixel pixel;
  Nearest x, y;

  [[nodiscard]] VOXLUME_KERNEL Traced operator()(const Input& picture, int i) const {
    return {picture, pixel, x.index + (i % 3 - 1), first(y.index) + i / 3 - 1};
  }

  /// Bilinear, above some `least`.
  [[nodiscard]] VOXLUME_KERNEL Float nearness(int i, Float least, int width) const {
    const int dx = i % 3 - 1, dy = i / 3 - 1;
    return select((x.index + dx >= 0) & (x.index + dx < width),
                  max(1.0f - abs(x.offset - static_cast<float>(dx)), 0.0f) *
                          max(1.0f - abs(y.offset - static_cast<float>(dy)), 0.0f) +
                      least,
                  0.0f);
  }
};

/// Shares each ray of the `crossed` pixels among the taps that lie on the surface that it hit, by their
/// `weights`. Those of a tap on another primitive are less by its `doubts`. Returns how many rays found such
/// a tap.
VOXLUME_KERNEL Float share_rays(const layout::Edging& how, const Taps& taps, Mask crossed, Input position,
                                Input normal, Input ids, const Float* weights, const Float* doubts,
                                Float* shares) {
  // How far a tap's plane misses a ray's hit, in square pixels.
  constexpr float least_miss = 0.01f, most_miss = 0.3f, wild_miss = 1e6f;
  const Pixel pixel = taps.pixel;
  Float words[layout::edge_samples];
  gather_rows(how.hits.words + pixel.y * std::ptrdiff_t{how.hits.stride},
              min(pixel.x(), how.hits.width / layout::edge_samples - 1), words);
  Vec3 points[Taps::count], normals[Taps::count];
  Int tags[Taps::count];
  VOXLUME_UNROLL
  for (int i = 0; i < Taps::count; ++i) {
    points[i] = taps(position, i).vec3();
    normals[i] = taps(normal, i).vec3();
    tags[i] = EdgeHit::tag_of(bits_of(taps(ids, i)[0]), bits_of(taps(ids, i)[1]));
  }
  Float found = 0.0f;
  for (int sample = 0; sample < layout::edge_samples; ++sample) {
    const EdgeHit hit{words[sample]};
    const Vec2 place = edge_sample(pixel.x(), pixel.y, sample);
    const Ray ray = camera_ray(how.camera, {place.x * how.scale_x, place.y * how.scale_y}, {0.5f, 0.5f});
    const Mask sky = (hit.distance() >= far_away) | (ray.t_max < 0.0f);
    const Vec3 point = ray.at(select(sky, 1.0f, hit.distance()));
    const Float per_area = 1.0f / max(square(pixel_size(how.footprint, point)), 1e-30f);
    Float parts[Taps::count], total = 1e-30f, best = far_away;
    VOXLUME_UNROLL
    for (int i = 0; i < Taps::count; ++i) {
      const Vec3 step = points[i] - point;
      const Mask open = length_squared(normals[i]) == 0.0f;
      Float miss = least_miss + (square(dot(step, normals[i])) + 0.01f * length_squared(step)) * per_area;
      miss = select(sky | open, select(sky & open, least_miss, wild_miss),
                    min(select(tags[i] == hit.tag(), 0.02f * miss, miss), wild_miss));
      best = min(best, miss);
      parts[i] = select(tags[i] == hit.tag(), weights[i], weights[i] * doubts[i]) / square(miss);
      total = total + parts[i];
    }
    const Mask matched = crossed & (best < most_miss);
    found = found + select(matched, 1.0f, 0.0f);
    const Float scale = 1.0f / total;
    VOXLUME_UNROLL
    for (int i = 0; i < Taps::count; ++i) shares[i] = shares[i] + select(matched, parts[i] * scale, 0.0f);
  }
  return found;
}

/// Gives each marked pixel its colour, or takes its mark away.
VOXLUME_KERNEL void color_edges(Pixel pixel, const layout::Edging& how, Input color, Input position,
                                Input normal, Input ids, Output edges) {
  const Float mark = edges[layout::edge_mark];
  if (!any(mark > 0.0f)) return;
  const Taps taps{pixel,
                  {pixel.center().x, how.scale_x, how.jitter_x, color.width()},
                  {pixel.center().y, how.scale_y, how.jitter_y, color.height()}};
  const Mask crossed = mark == layout::mark_crossed;
  Float weights[Taps::count], doubts[Taps::count], shares[Taps::count];
  VOXLUME_UNROLL
  for (int i = 0; i < Taps::count; ++i) {
    const Float level = max(max_component(taps(color, i).vec3()), 0.0f) / how.white;
    // Light that spills into the dark shows more than the reverse (Karis 2014).
    weights[i] = taps.nearness(i, select(crossed, 0.1f, 0.0f), color.width()) / (min(level, 0.2f) + 0.1f);
    doubts[i] = 1.0f / max(level, 1.0f);
    shares[i] = select(crossed, 0.0f, weights[i]);
  }
  const Mask lost = any(crossed)
                        ? crossed & (share_rays(how, taps, crossed, position, normal, ids, weights, doubts,
                                                shares) < static_cast<float>(layout::edge_samples - 1))
                        : no_lanes();
  Float total = 1e-30f;
  for (const Float share : shares) total = total + share;
  for (int c = 0; c < how.channels; ++c) {
    Float sum = 0.0f;
    VOXLUME_UNROLL
    for (int i = 0; i < Taps::count; ++i) sum = sum + taps(color, i)[c] * shares[i];
    edges.set(c, sum / total);
  }
  edges.set(layout::edge_mark, select(lost, 0.0f, mark));
}
VOXLUME_PASS(color_edges)

}  // namespace voxlume::VOXLUME_TARGET
