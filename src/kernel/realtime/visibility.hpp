/// The visibility buffer. A ray follows mirrors and smooth glass along their stronger branch, so that the
/// stored surface is the one seen in them, and is lit and denoised like any other. What it passes by is kept
/// for the glass stage.
#pragma once

#include "kernel/path/vertex.hpp"
#include "kernel/realtime/stage.hpp"

namespace voxlume::VOXLUME_TARGET {

class Visibility : public Stage {
 public:
  [[nodiscard]] VOXLUME_KERNEL int summed_rows() const { return now.detours ? 3 : 0; }
  static constexpr bool has_paths = true, is_sight = true;

  /// For any pixels.
  [[nodiscard]] VOXLUME_KERNEL PathRay start(Int x, Int y, Int index) const {
    return {ray_through(x, y), path_from(x, y, index)};
  }

  VOXLUME_KERNEL void meet(Ray& ray, Path& path, const Hit& hit, Mask active, int depth) const {
    if (now.detours) return meet_with_detours(ray, path, hit, active, depth);
    rows.set(active, path.pixel, row_end, End{hit, 0});
    ray.t_max = -1.0f;
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    const Ray ray = ray_through(pixel.x(), pixel.y);
    auto [hit, route] = rows.get<End>(index, row_end);
    const Mask blank = (ray.t_max < 0.0f) | !inside(pixel);
    hit.source = select(blank, layout::hit_nothing, hit.source);
    hit.t = select(hit.source == layout::hit_nothing, far_away, hit.t);
    Output(pictures().depth, pixel).set(0, hit.t);
    Output(pictures().ids, pixel).set(0, Vec2{float_from_bits(hit.source), float_from_bits(hit.primitive)});

    // What is seen in a mirror moves like its image, which lies as far along the camera's ray.
    const Vec3 image = ray.at(min(hit.t, sky_distance));
    Vec3 point = image;
    if (now.detours) {
      const Branches branches = rows.get<Branches>(index, row_branches);
      route = route | branches.route;
      Output(pictures().route, pixel).set(0, float_from_bits(route));
      Output(pictures().emitted, pixel).set(0, rows.get(index, row_emitted).color);
      if (const Mask detour = has_any(route, route_detour); any(detour)) {
        const Leg last = rows.get<Leg>(index, row_legs);
        point = select(detour, last.ray.at(min(last.ray.t_max, sky_distance)), point);
        keep_legs(pixel, index, route, last, branches.total);
      }
      keep_front(pixel, index, route, ray, hit);
    }
    Output(pictures().motion, pixel).set(0, motion_of(image, displacement(hit.source, point)));
  }

 private:
  enum Row { row_end, row_emitted, row_branches, row_front, row_legs };
  static_assert(row_legs + (1 + layout::side_branches) * rows_of<Leg> <= layout::most_stage_rows);

  struct End {
    Hit hit;  ///< Its distance is the whole way's.
    Int route;
  };

  struct Branches {
    Int route;
    Float total;  ///< Of the worth of all but the first.
    Float front_distance;
    Int front_source;
  };

  /// In bounces, and in all faces; those of a cloud are no bounce.
  static constexpr int longest_detour = 8, most_faces = 64;
  /// A surface that shows more faintly than this is not worth following.
  static constexpr float faintest = 1e-3f;

  /// The first branch is always kept, and one of the others in proportion to its worth.
  VOXLUME_KERNEL void offer(Branches& branches, Mask lanes, const Path& path, Leg leg, Float worth) const {
    lanes = lanes & (worth > 0.0f);
    if (!now.glass || !any(lanes)) return;
    const Mask first = lanes & has_none(branches.route, route_branch), later = lanes & !first;
    if (any(first)) rows.set(first, path.pixel, row_legs + rows_of<Leg>, leg);
    branches.route = branches.route | select(first, route_branch, select(later, 2 * route_branch, 0));
    if (!any(later)) return;
    branches.total = branches.total + select(later, worth, 0.0f);
    const Float u = to_unit(hash(path.sampler.key + path.sampler.reversed_index + bits_of(branches.total)));
    leg.throughput = leg.throughput / worth;
    rows.set(later & (u * branches.total < worth), path.pixel, row_legs + 2 * rows_of<Leg>, leg);
  }

  VOXLUME_RARE void meet_with_detours(Ray& ray, Path& path, const Hit& hit, Mask active, int depth) const {
    const Int pixel = select(active, path.pixel, 0);
    const Float distance = path.straight + hit.t;
    Branches branches = depth == 0 ? Branches{0, 0.0f, 0.0f, 0} : rows.get<Branches>(pixel, row_branches);
    const Leg arriving = Leg::of(ray, path);
    Float scattered = 0.0f;
    if (frame.has_media) {
      const Passage passage(scene, frame.fog, path.media.top(), ray);
      scattered = 1.0f - passage.unscattered(hit.t);
      path.throughput = path.throughput * passage.transmittance(hit.t);
    }

    const Mask on_surface = active & (hit.source != layout::hit_nothing);
    const Ray met{ray.origin, ray.direction, select(on_surface, far_away, -1.0f)};
    const PathVertex vertex(scene, frame, met, path, hit, 0);
    const Mask shiny = on_surface & (max_component(path.throughput) > faintest) &
                       (has_any(vertex.bits(), layout::material_transmits) |
                        is_polished(scene, vertex.point().material, layout::mirror_roughness));
    Fork fork{no_lanes(), no_lanes(), {ray, path}, {ray, path}};
    if (any(shiny)) fork = fork_at(vertex, shiny, depth);

    Leg veiled = arriving;
    veiled.state = veiled.state | path_veiled;
    offer(branches, active & !fork.frosted, path, veiled, scattered * max_component(arriving.throughput));
    const Mask forks = fork.follows & (fork.side.ray.t_max >= 0.0f);
    offer(branches, forks, path, Leg::of(fork.side.ray, fork.side.path),
          max_component(fork.side.path.throughput));
    if (const Mask front = (forks | fork.frosted) & has_none(branches.route, route_front); any(front)) {
      branches =
          select(front, {branches.route | route_front, branches.total, distance, hit.source}, branches);
      rows.set(front, pixel, row_front,
               {vertex.point().shading_normal,
                select(forks & has_none(vertex.point().bits, point_curved), 1.0f, 0.0f)});
    }
    if (any(branches.route != 0)) rows.set(active, pixel, row_branches, branches);
    if (const Mask glows = fork.follows & vertex.emits(); any(glows))
      rows.add(glows, rows.row(pixel, row_emitted), {vertex.emitted(), 0.0f});

    const Mask ends = active & !fork.follows, detour = depth > 0 || frame.has_media ? ends : fork.frosted;
    rows.set(ends, pixel, row_end,
             End{{distance, hit.source, hit.primitive},
                 select(detour, route_detour, 0) | select(fork.frosted, route_frosted, 0)});
    if (any(detour)) {
      Leg last = arriving;
      last.ray.t_max = hit.t;
      last.throughput = select(fork.frosted, last.throughput, path.throughput);
      rows.set(detour, pixel, row_legs, last);
    }
    ray = {fork.main.ray.origin, fork.main.ray.direction, select(fork.follows, far_away, -1.0f)};
    fork.main.path.sampler = after_bounces(path.sampler, fork.main.path.bounces() - path.bounces());
    path = fork.main.path;
    path.straight = distance;
  }

  struct Fork {
    Mask follows, frosted;
    PathRay main, side;
  };

  [[nodiscard]] VOXLUME_KERNEL Fork fork_at(const PathVertex& vertex, Mask shiny, int depth) const {
    const Scatterer scatterer = vertex.scatterer();
    PathVertex::Shading shading = vertex.shading(scatterer);
    const Float chance = scatterer.bsdf.transmit_chance(), u = shading.choices.y * 0.98f + 0.01f;
    PathRay ways[2];
    for (int i = 0; i < 2; ++i) {
      const Mask through = i == 0 ? chance >= 0.5f : chance < 0.5f;
      const Float share =
          select(shading.passes, i == 0 ? 1.0f : 0.0f, select(through, chance, 1.0f - chance));
      shading.choices.y = select(through, u * chance, mix(chance, 1.0f, u));
      ways[i] = vertex.onward(shading);
      ways[i].path.throughput = ways[i].path.throughput * share;
      ways[i].ray.t_max = select(share > 0.0f, ways[i].ray.t_max, -1.0f);
    }
    const Mask clear = shading.passes | (scatterer.bsdf.sharp() & !scatterer.disperses);
    const Mask follows = depth < most_faces
                             ? shiny & clear & (ways[0].path.bounces() < longest_detour + 1) &
                                   (ways[0].ray.t_max >= 0.0f) & has_none(ways[0].path.state, path_burrowing)
                             : no_lanes();
    const Mask frosted =
        now.glass ? shiny & !follows & !vertex.blended() & (scatterer.surface.lobes.transmission > 0.5f)
                  : no_lanes();
    return {follows, frosted, ways[0], ways[1]};
  }

  VOXLUME_KERNEL void keep_legs(Pixel pixel, Int index, Int route, const Leg& last, Float total) const {
    const Output legs(pictures().legs, pixel);
    for (int which = 0; which <= layout::side_branches; ++which) {
      if (which > 0 && !any(has_any(route, route_branch << (which - 1)))) return;
      Leg leg = which == 0 ? last : rows.get<Leg>(index, row_legs + which * rows_of<Leg>);
      if (which == 2) leg.throughput = leg.throughput * total;
      VOXLUME_UNROLL
      for (int i = 0; i < layout::leg_channels; ++i)
        legs.set(which * layout::leg_channels + i, reinterpret_cast<const Float*>(&leg)[i]);
    }
  }

  /// The guides by which the glass stage's light is denoised: the first glass, or in fog the way's end.
  VOXLUME_KERNEL void keep_front(Pixel pixel, Int index, Int route, const Ray& ray, const Hit& hit) const {
    if (!now.glass) return;
    const Output normal(pictures().front_normal, pixel);
    const Mask glass = has_any(route, route_front), some = glass | has_any(route, route_branch);
    if (!any(some)) return normal.set(0, splat(0.0f));
    const Branches branches = rows.get<Branches>(index, row_branches);
    const auto [glass_normal, flat] = rows.get(index, row_front);
    const Float distance = select(glass, branches.front_distance, min(hit.t, sky_distance));
    normal.set(0, select(glass, glass_normal, select(some, -ray.direction, splat(0.0f))));
    normal.set(3, select(glass, 0.0f, 1.0f));
    const Output position(pictures().front_position, pixel), motion(pictures().front_motion, pixel);
    position.set(0, ray.at(distance));
    position.set(3, select(glass, distance * flat, 0.0f));
    motion.set(0, motion_of(ray.at(distance),
                            displacement(select(glass, branches.front_source, 0), ray.at(distance))));
    motion.set(2, motion_of(ray.at(2.0f * distance), splat(0.0f)));
  }
};

}  // namespace voxlume::VOXLUME_TARGET
