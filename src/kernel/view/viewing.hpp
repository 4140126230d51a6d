/// The camera's rays in the texel and direct modes. They take no random turns: at glass or a mirror a ray
/// follows the stronger branch, and comes back for the other when that has ended.
#pragma once

#include "kernel/path/shadow.hpp"
#include "kernel/realtime/stage.hpp"
#include "kernel/texel/request.hpp"
#include "kernel/view/polish.hpp"

namespace voxlume::VOXLUME_TARGET {

class Viewing : public Stage {
 public:
  [[nodiscard]] VOXLUME_KERNEL int summed_rows() const { return row_layers + now.view.layers; }
  static constexpr bool has_paths = true, is_sight = true, sees_shadows = true;
  using Later = Sighting;
  static constexpr int later_steps = 3;

  /// The path has no use for a sampler, and keeps its pixel there.
  [[nodiscard]] VOXLUME_KERNEL PathRay start(Int x, Int y, Int index) const {
    return {ray_at(x, y), camera_path(frame, {x, y}, now.cone_share, index)};
  }

  template <class Queues>
  VOXLUME_KERNEL void meet(Ray& ray, Path& path, const Hit& hit, Mask active, int depth, Queues& queues,
                           Sighting& texels) const {
    texels.lit = no_lanes();
    if (now.view.guides && depth == 0)
      rows.set(active, path.pixel, row_first, Deposit{splat(hit.t), float_from_bits(hit.source)});
    const Mask on_surface = active & (hit.source != layout::hit_nothing);
    Deposit seen = pass_air(ray, path, hit, on_surface);
    if (const Mask escaped = active & !on_surface; any(escaped)) {
      const Deposit sky = escape(frame, ray, path);
      seen = select(escaped, {seen.color + sky.color, seen.fourth + sky.fourth}, seen);
    }
    const Ray arriving = ray;
    ray.t_max = -1.0f;
    if (any(on_surface))
      seen.color =
          seen.color +
          select(on_surface, shade(arriving, ray, path, hit, on_surface, queues, texels), splat(0.0f));
    if (any(active & (max(max_component(seen.color), seen.fourth) > 0.0f)))
      rows.add(active, path.pixel, seen);

    if (const Mask returns = active & (ray.t_max < 0.0f) & has_any(path.state, path_forked); any(returns)) {
      Leg leg = rows.get<Leg>(select(returns, path.pixel, 0), row_leg);
      leg.state = leg.state | (path.state & path_layers);
      ray = select(returns, leg.ray, ray);
      path = select(returns, leg.into(path), path);
    }
    if (depth >= most_rays) ray.t_max = -1.0f;
  }

  VOXLUME_KERNEL void resume(int step, Sighting& seen) const {
    if (!any(seen.lit)) return;
    const TexelRequests requests(now);
    if (step == 0) return requests.find(seen);
    if (step == 2) return requests.ask(seen);
    TexelLight old = requests.weigh(seen);
    // Light that may be wrong is read after this frame's samples.
    const Mask waits = seen.asks & (seen.anchor.need != layout::texel_adds), shown = seen.lit & !waits;
    if (any(waits))
      rows.set(waits, seen.row + seen.layer * rows.pixels, row_layers,
               {seen.weight, float_from_bits(seen.texel + 1)});
    if (const Mask unknown = shown & (old.samples() == 0); any(unknown))
      old.light = select(unknown, ambient(seen.normal), old.light);
    rows.add(shown, seen.row, {within(seen.weight * old.light, far_away), 0.0f});
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    const Deposit seen = rows.get(index, row_color);
    const bool may_be_blank = frame.camera.projection != layout::Projection::flat;
    const Mask blank = may_be_blank ? ray_at(pixel.x(), pixel.y).t_max < 0.0f : no_lanes();
    blend_into(Output(now.view.color, pixel), seen.color, select(blank, 0.0f, 1.0f - seen.fourth),
               now.view.share);
    for (int layer = 0; layer < now.view.layers; ++layer) {
      const Deposit waiting = rows.get(index, row_layers + layer);
      const Output output(now.view.waiting, pixel);
      output.set(4 * layer, waiting.fourth);
      if (any(bits_of(waiting.fourth) != 0)) output.set(4 * layer + 1, waiting.color);
    }
    if (!now.view.guides) return;
    const auto [t, source] = rows.get(index, row_first);
    const Mask none = blank | !inside(pixel);
    const Vec3 point = ray_at(pixel.x(), pixel.y).at(select(none, sky_distance, min(t.x, sky_distance)));
    Output(pictures().depth, pixel).set(0, select(none, far_away, t.x));
    Output(pictures().motion, pixel)
        .set(0, motion_of(point, displacement(select(none, 0, bits_of(source)), point)));
  }

 private:
  enum Row { row_color, row_layers, row_first = row_layers + layout::texel_layers, row_leg };
  enum State : std::int32_t {
    path_forked = 1 << 24,  ///< A branch waits in its row.
    path_layer = 1 << 25,   ///< Counts the texels that it has seen.
    path_layers = 3 * path_layer,
  };
  static constexpr int most_rays = 64, most_bounces = 12;
  /// A branch that would show more faintly than this is not followed.
  static constexpr float faintest = 0.004f;
  /// Things begin to fade at this share of the distance where they are gone.
  static constexpr float clear_share = 0.5f;

  [[nodiscard]] VOXLUME_KERNEL Ray ray_at(Int x, Int y) const {
    const Vec2 offset =
        now.view.jitters ? sample_filter(frame.filter, {now.view.film_u, now.view.film_v}) : Vec2{0.0f, 0.0f};
    return camera_ray(frame.camera, {to_float(x) + 0.5f + offset.x, to_float(y) + 0.5f + offset.y},
                      {0.5f, 0.5f});
  }

  /// Returns what fog and distance put in front of the ray's end, and takes from the path what they hide.
  VOXLUME_KERNEL Deposit pass_air(const Ray& ray, Path& path, const Hit& hit, Mask on_surface) const {
    Deposit veil{splat(0.0f), 0.0f};
    if (now.view.fade_distance < far_away) {
      const Float reach = length(ray.at(hit.t) - splat(frame.camera.eye)) * (1 / now.view.fade_distance);
      const Float depth = saturate((reach - clear_share) * (1 / (1 - clear_share)));
      const Float fade =
          select(on_surface & (path.media.top() == 0), square(depth) * (3.0f - 2.0f * depth), 0.0f);
      if (any(fade > 0.0f)) {
        Vec3 sky = splat(frame.sky.tint) * now.view.daylight.openness;
        if (frame.sky.map.width > 0) sky = sky * map_at(frame.sky.map, ray.direction).radiance;
        const Mask clear = frame.transparent ? path.bounces() == 0 : no_lanes();
        veil = select(fade > 0.0f,
                      {select(clear, splat(0.0f), path.throughput * sky * fade), select(clear, fade, 0.0f)},
                      veil);
        path.throughput = path.throughput * (1.0f - fade);
      }
    }
    if (frame.has_media && (frame.fog_light || any(path.media.top() != 0))) {
      const Passage passage(scene, frame.fog, path.media.top(), ray);
      const Vec3 scattered =
          phase_in(scene, frame.fog, path.media.top()).albedo * (1.0f - passage.unscattered(hit.t));
      veil.color = veil.color + path.throughput * scattered * splat(now.view.daylight.glow);
      path.throughput = path.throughput * passage.transmittance(hit.t);
    }
    return veil;
  }

  /// Returns what the surface shows at once, and gives the path its `next` ray if it goes on.
  template <class Queues>
  VOXLUME_KERNEL Vec3 shade(const Ray& ray, Ray& next, Path& path, const Hit& hit, Mask active,
                            Queues& queues, Sighting& texels) const {
    SurfacePoint point = point_at(scene, ray, hit, active);
    path.cone_width = path.cone_width + path.cone_angle * hit.t;
    point.paint.place.footprint = point.paint.place.footprint * path.cone_width;
    const Float there = veil_at(scene, hit, point, active);
    const MaterialBase base = material_base(scene, point.material, point.paint,
                                            [&]() VOXLUME_LAMBDA { return Float(now.view.film_u); });
    const Int bits = base[&layout::Material::Base::bits];
    Surface surface;
    read_surface(surface, scene, point, base);
    const Vec3 normal = any(has_any(bits, layout::material_oriented))
                            ? orientation_at(scene, SurfacePoint(point), 0.0f).normal
                            : point.shading_normal;

    Vec3 color = splat(0.0f);
    if (const Mask emits = has_any(bits, layout::material_emits); any(emits)) {
      const Vec3 glow =
          emission_of(scene, point.material, bits, point.paint, has_any(point.bits, point_behind)).radiance;
      color = select(emits, path.throughput * glow * there, color);
    }
    Polish polish;
    polish.matte = surface.color;
    const bool veils = any(there < 1.0f);
    const Vec3 facing = surface.layered ? reflecting_normal(normal, -ray.direction, point.normal) : normal;
    if (surface.layered) {
      polish = polish_of(scene, SurfacePoint(point), surface, Media(path.media), facing, -ray.direction,
                         now.view.reflections);
    } else if (veils) {
      polish = {surface.color, splat(0.0f), splat(0.0f), ray.direction, path.media};
    }
    if (veils) polish = veiled(polish, there, ray.direction, path.media);
    const Vec3 weight = path.throughput * polish.matte;
    if (const Mask lit = active & (max_component(weight) > 0.0f); any(lit)) {
      if (now.view.texels) {
        sight(texels, point, path, hit, weight, lit);
      } else {
        color = color + select(lit, light(point, normal, path, polish.matte, lit, queues), splat(0.0f));
      }
    }
    if (surface.layered || veils) {
      // A ray that is caught in glass would come out somewhere.
      const Vec3 caught =
          path.throughput * (polish.reflected + polish.transmitted) * splat(now.view.daylight.glow);
      color = select(path.bounces() < most_bounces, color, color + caught);
      branch(next, path, point, polish, reflect(-ray.direction, facing), active);
    }
    return within(color, far_away);
  }

  VOXLUME_KERNEL void sight(Sighting& seen, const SurfacePoint& point, Path& path, const Hit& hit,
                            Vec3 weight, Mask lit) const {
    seen.lit = lit;
    seen.anchor.position = point.spawn(point.normal);
    seen.anchor.margin = point.margin;
    seen.anchor.quarter =
        Texel(scene, now.view.store, frame.camera, hit.source, point.position, point.normal, lit).quarter;
    seen.anchor.medium = path.media.top();
    seen.anchor.source = hit.source;
    seen.normal = point.shading_normal;
    seen.weight = weight;
    seen.x = path.sampler.key;
    seen.y = path.sampler.reversed_index;
    seen.layer = (path.state & path_layers) >> 25;
    seen.row = path.pixel;
    TexelRequests(now).name(seen);
    path.state = add_where(lit & (seen.layer < now.view.layers), path.state, path_layer);
  }

  template <class Queues>
  VOXLUME_KERNEL Vec3 light(const SurfacePoint& point, Vec3 normal, const Path& path, Vec3 albedo, Mask lit,
                            Queues& queues) const {
    const Vec3 weight = path.throughput * albedo;
    if (!now.view.lighting) return weight;
    Vec3 unshadowed = ambient(normal);
    if (any(path.media.top() != 0)) {
      // From under water, the sky fills only a cone. The rest mirrors the floor.
      const Float cone =
          1.0f / square(max(optics_of(scene, path.media.top())[&layout::Material::Optics::ior], 1.0f));
      unshadowed = unshadowed * cone / (splat(1.0f) - min(albedo, splat(1.0f)) * (1.0f - cone));
    }
    for (int i = 0; i < now.view.daylight.sun_count; ++i) {
      const Vec3 toward = splat(now.view.daylight.suns[i].toward);
      const Mask faces = lit & (dot(point.normal, toward) > 0.0f) & (dot(normal, toward) > 0.0f);
      const Vec3 sun = splat(now.view.daylight.suns[i].weight) * (dot(normal, toward) * inv_pi);
      if (!now.view.shadows) {
        unshadowed = select(faces, unshadowed + sun, unshadowed);
      } else if (any(faces)) {
        queues.push(i, {{point.spawn(toward), toward, select(faces, far_away, -1.0f)},
                        {weight * sun, path.media, path.pixel}});
      }
    }
    return weight * unshadowed;
  }

  [[nodiscard]] VOXLUME_KERNEL Vec3 ambient(Vec3 normal) const {
    const auto along = [&](int axis, Float n) VOXLUME_LAMBDA {
      const layout::Triple* sides = now.view.daylight.ambient + std::ptrdiff_t{2} * axis;
      return select(n > 0.0f, splat(sides[1]), splat(sides[0])) * square(n);
    };
    return along(0, normal.x) + along(1, normal.y) + along(2, normal.z);
  }

  VOXLUME_KERNEL void branch(Ray& next, Path& path, const SurfacePoint& point, const Polish& polish,
                             Vec3 mirrored, Mask active) const {
    const Mask through = max_component(polish.transmitted) >= max_component(polish.reflected);
    const auto leg = [&](Mask transmits) VOXLUME_LAMBDA {
      const Vec3 direction = select(transmits, polish.through, mirrored);
      const Vec3 throughput = path.throughput * select(transmits, polish.transmitted, polish.reflected);
      const Mask goes = active & (max_component(throughput) > faintest) & (path.bounces() < most_bounces);
      // Passing a surface with no face is no bounce.
      const Mask bounces = (max_component(polish.reflected) > 0.0f) | !transmits;
      return Leg{{point.spawn(direction), direction, select(goes, far_away, -1.0f)},
                 throughput,
                 path.cone_width,
                 select(transmits, polish.beyond, path.media),
                 add_where(bounces, path.state & path_bounces, 1)};
    };
    Leg main = leg(through);
    const Leg side = leg(!through);
    const Mask forks = (side.ray.t_max >= 0.0f) & has_none(path.state, path_forked);
    if (any(forks)) rows.set(forks, path.pixel, row_leg, side);
    // With no room for its reflection, glass lets that light through too.
    main.throughput =
        main.throughput / select(through & !forks, 1.0f - min(max_component(polish.reflected), 0.5f), 1.0f);
    main.state = main.state | (path.state & (path_forked | path_layers)) | select(forks, path_forked, 0);
    next = main.ray;
    path = select(active, main.into(path), path);
  }
};

}  // namespace voxlume::VOXLUME_TARGET
