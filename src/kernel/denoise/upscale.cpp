/// Temporal anti-aliasing and upscaling in one (Karis 2014): each pixel of the film gathers the jittered
/// samples that fall in its filter, frame after frame.
#include "kernel/denoise/guides.hpp"
#include "kernel/pass.hpp"
#include "layout/frame.hpp"
#include "layout/realtime.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Moving a history smears it, and the faintest smear of a lamp would show as white. So while the camera
/// moves, light over a limit stays out of the history, and each frame shows its own. A lamp in a mirror would
/// then twinkle, which is worse.
VOXLUME_KERNEL void tame(Pixel /*pixel*/, const layout::Upscaling& how, Input color, Input route,
                         Output tamed) {
  const Mask spared = how.has_routes ? bits_of(route[0]) != 0 : no_lanes();
  tamed.set(0, color.vec3() * select(spared, 1.0f, min(how.limit / max_component(color.vec3()), 1.0f)));
  tamed.set(3, color[3]);
}
VOXLUME_PASS(tame)

/// At the traced size.
VOXLUME_KERNEL void survey(Pixel pixel, const layout::Upscaling& how, Input color, Input depth, Input motion,
                           Input route, Output found) {
  for (int c = 0; c < how.channels; ++c) {
    Float least = color[c], most = least;
    VOXLUME_UNROLL
    for (int i = 0; i < 9; ++i) {
      const Int x = pixel.x() + (i % 3 - 1);
      least =
          select((x >= 0) & (x < color.width()), min(least, color.beside(i % 3 - 1, i / 3 - 1)[c]), least);
      most = max(most, color.beside(i % 3 - 1, i / 3 - 1)[c]);
    }
    found.set(layout::survey_least + c, least);
    found.set(layout::survey_most + c, most);
  }
  // An edge moves with what is in front.
  Float nearest = depth[0];
  Vec2 moved = motion.vec2();
  Float shear = 0.0f;
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) {
    if (i == 4) continue;
    const Float distance = depth.beside(i % 3 - 1, i / 3 - 1)[0];
    const Vec2 there = motion.beside(i % 3 - 1, i / 3 - 1).vec2();
    const Mask nearer = (distance < nearest) & (distance > 0.0f);
    shear = max(shear, select(distance > 0.0f, abs(there.x - motion[0]) + abs(there.y - motion[1]), 0.0f));
    nearest = select(nearer, distance, nearest);
    moved = {select(nearer, there.x, moved.x), select(nearer, there.y, moved.y)};
  }
  found.set(layout::survey_motion, moved);
  // No depth vouches for an edge that slides, or for glass and clouds, which move on their own.
  Int routes = 0;
  for (int i = 0; i < 9 && how.has_routes; ++i)
    routes = routes | bits_of(route.beside(i % 3 - 1, i / 3 - 1)[0]);
  found.set(layout::survey_depth,
            select(has_any(routes, ~layout::route_detour) | (shear > 0.3f), 0.0f, nearest));
}
VOXLUME_PASS(survey)

/// The two traced samples on either side of a pixel of the film, along one axis.
struct Flanks {
  Int first, nearest;
  Float sharp[2], wide[2];

  VOXLUME_KERNEL Flanks(const layout::Upscaling& how, Float center, float scale, float jitter, int size) {
    const Float place = center * scale - (0.5f + jitter), share = place - floor(place);
    first = floor_to_int(place);
    nearest = min(floor_to_int(center * scale), size - 1);
    VOXLUME_UNROLL
    for (int i = 0; i < 2; ++i) {
      const Mask there = i == 0 ? first >= 0 : first < size - 1;
      const Float distance = i == 0 ? share : 1.0f - share;
      sharp[i] = select(
          there,
          filter_at(static_cast<layout::Filter>(how.filter), distance * (how.sharpness / scale), i == 0),
          0.0f);
      wide[i] = select(there, 1.001f - distance, 0.0f);
    }
  }

  /// Its area is about 1.
  [[nodiscard]] VOXLUME_KERNEL static Float filter_at(layout::Filter filter, Float distance, bool open) {
    if (filter == layout::Filter::box) return select(open ? distance < 0.5f : distance <= 0.5f, 1.0f, 0.0f);
    if (filter == layout::Filter::tent) return max(1.0f - distance, 0.0f);
    return square(square(max(1.0f - 0.6f * square(distance), 0.0f)));  // Near a Gaussian of deviation 0.4.
  }
};

/// Catmull and Rom's weights for four pixels.
struct Cubic {
  Float weights[4];

  VOXLUME_KERNEL explicit Cubic(Float t)
      : weights{t * polynomial(t, -0.5f, 1.0f, -0.5f), polynomial(t, 1.0f, 0.0f, -2.5f, 1.5f),
                t * polynomial(t, 0.5f, 2.0f, -1.5f), t * t * (0.5f * t - 0.5f)} {}
};

/// The history from `moved` away, with no weight if that is off the film.
VOXLUME_KERNEL void fetch_history(Pixel pixel, Input last, Input last_state, Vec2 moved, int channels,
                                  Float* old) {
  const Int dx = floor_to_int(moved.x), dy = floor_to_int(moved.y), x = pixel.x() + dx;
  const Mask on_film = (x >= 0) & (x < last.width()) & (dy + pixel.y >= 0) & (dy + pixel.y < last.height());
  Cubic across(moved.x - floor(moved.x));
  const Cubic down(moved.y - floor(moved.y));
  if (any((x < 1) | (x > last.width() - 3))) {
    for (int i = 0; i < 4; ++i) {
      if (i == 1) continue;
      const Mask off = (x + (i - 1) < 0) | (x + (i - 1) >= last.width());
      across.weights[1] = across.weights[1] + select(off, across.weights[i], 0.0f);
      across.weights[i] = select(off, 0.0f, across.weights[i]);
    }
  }
  each_offset(on_film, dx, dy, [&](Mask lanes, int right, int below) VOXLUME_LAMBDA {
    VOXLUME_UNROLL
    for (int c = 0; c < 4; ++c) {
      if (c == channels) break;
      Float sum = 0.0f;
      VOXLUME_UNROLL
      for (int row = 0; row < 4; ++row) {
        const Input line = last.beside(right, below + row - 1);
        sum = sum + down.weights[row] *
                        (line.beside(-1, 0)[c] * across.weights[0] + line[c] * across.weights[1] +
                         line.beside(1, 0)[c] * across.weights[2] + line.beside(2, 0)[c] * across.weights[3]);
      }
      old[c] = select(lanes, sum, old[c]);
    }
    const auto state = [&](int i, int channel) VOXLUME_LAMBDA {
      return last_state.beside(right + i % 2, below + i / 2)[channel];
    };
    constexpr int weight = layout::upscaled_weight, depth = layout::upscaled_depth;
    old[4 + weight] = select(lanes, state(0, weight), old[4 + weight]);
    old[4 + depth] =
        select(lanes, min(min(state(0, depth), state(1, depth)), min(state(2, depth), state(3, depth))),
               old[4 + depth]);
  });
}

/// At the film's size, which is no smaller than the traced one. If `how.splits`, `color` has been tamed from
/// `whole`, and `shown` is the `history` with the rest added.
VOXLUME_KERNEL void upscale(Pixel pixel, const layout::Upscaling& how, Input color, Input whole,
                            Input reactive, Input edges, Input found, Input last, Input last_state,
                            Output history, Output state, Output shown) {
  const Flanks x(how, pixel.center().x, how.scale_x, how.jitter_x, color.width()),
      y(how, pixel.center().y, how.scale_y, how.jitter_y, color.height());
  const auto nearest = [&](Input picture, int channel) VOXLUME_LAMBDA {
    return Traced(picture, pixel, x.nearest, first(y.nearest))[channel];
  };

  Float old[4 + layout::upscaled_state];
  for (Float& channel : old) channel = 0.0f;
  Float most_weight = how.most_weight_still, depth = 0.0f;
  if (how.clamps) {
    const Vec2 moved{nearest(found, layout::survey_motion) * (1 / how.scale_x),
                     nearest(found, layout::survey_motion + 1) * (1 / how.scale_y)};
    fetch_history(pixel, last, last_state, moved, how.channels, old);
    most_weight = mix(most_weight, how.most_weight_moving, saturate(8.0f * (abs(moved.x) + abs(moved.y))));
    // Lamps smaller than a pixel are missing from many frames, so history is mostly kept, unless something
    // has slid in front or away.
    depth = nearest(found, layout::survey_depth);
    const Float was = old[4 + layout::upscaled_depth];
    const Float trust =
        select((min(was, depth) > 0.0f) & ((abs(was - depth) < 0.05f * depth) |
                                           (how.parallax * abs(1.0f / was - 1.0f / depth) < 0.3f)),
               how.trust, 0.0f);
    VOXLUME_UNROLL
    for (int c = 0; c < 4; ++c) {
      if (c == how.channels) break;
      const Float clamped =
          clamp(old[c], nearest(found, layout::survey_least + c), nearest(found, layout::survey_most + c));
      old[c] = max(mix(clamped, old[c], c < 3 ? trust : 0.0f), 0.5f * clamped);
    }
  } else {
    for (int c = 0; c < 4; ++c) old[c] = last[c];
    old[4 + layout::upscaled_weight] = last_state[layout::upscaled_weight];
  }

  if (how.reacts) most_weight = most_weight * (1.0f - nearest(reactive, 0));
  const Float kept = min(old[4 + layout::upscaled_weight], most_weight);
  Float weights[4], total = kept;
  VOXLUME_UNROLL
  for (int i = 0; i < 4; ++i) {
    weights[i] = x.sharp[i % 2] * y.sharp[i / 2] + x.wide[i % 2] * y.wide[i / 2] * how.filling;
    total = total + weights[i];
  }
  const Mask edge = how.has_edges ? edges[layout::edge_mark] > 0.0f : no_lanes();
  state.set(layout::upscaled_weight, total);
  state.set(layout::upscaled_depth, depth);
  const Float scale = 1.0f / max(total, 1e-20f);
  const Float before[4] = {old[0], old[1], old[2], old[3]};
  VOXLUME_UNROLL
  for (int c = 0; c < 4; ++c) {
    if (c == how.channels) break;
    Float sum = old[c] * kept;
    VOXLUME_UNROLL
    for (int i = 0; i < 4; ++i)
      sum = sum + Traced(color, pixel, x.first + i % 2, first(y.first) + i / 2)[c] * weights[i];
    old[c] = sum * scale;
  }
  Float rest[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  // A traced pixel is wider than the film's, whose history tells which of them the light is in.
  const Float gate =
      how.scale_x < 1 ? saturate(max_component({old[0], old[1], old[2]}) * (4 / how.limit) - 1.0f) : 1.0f;
  for (int c = 0; c < 3 && how.splits; ++c) rest[c] = (nearest(whole, c) - nearest(color, c)) * gate;
  if (any(edge)) {
    // There, the history only steadies this frame's colour, and may bring little light from across the edge.
    const Float tameness = how.splits ? min(how.limit / max_component(edges.vec3()), 1.0f) : 1.0f,
                memory = kept / (kept + 2.0f * how.scale_x * how.scale_y);
    VOXLUME_UNROLL
    for (int c = 0; c < 4; ++c) {
      if (c == how.channels) break;
      const Float fresh = c < 3 ? edges[c] * tameness : edges[c];
      old[c] = select(edge, mix(fresh, clamp(before[c], fresh * 0.3f, fresh * 1.1f), memory), old[c]);
      rest[c] = select(edge, edges[c] - fresh, rest[c]);
    }
  }
  VOXLUME_UNROLL
  for (int c = 0; c < 4; ++c) {
    if (c == how.channels) break;
    history.set(c, old[c]);
    if (how.splits) shown.set(c, old[c] + rest[c]);
  }
}
VOXLUME_PASS(upscale)

}  // namespace voxlume::VOXLUME_TARGET
