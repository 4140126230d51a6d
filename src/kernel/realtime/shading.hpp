#pragma once

#include "kernel/cache/cache.hpp"
#include "kernel/path/vertex.hpp"
#include "kernel/realtime/stage.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Deferred shading: the visibility buffer's surface is a path's first vertex. Its light is parted into what
/// the wide lobes and the narrow ones scatter, each over its albedo, and its bounce ends in the cache as soon
/// as it may.
class Shading : public Stage {
 public:
  [[nodiscard]] VOXLUME_KERNEL int summed_rows() const {
    return now.restir_gi ? row_shares : row_landed_light;
  }
  static constexpr bool has_paths = true;

  template <class Queues>
  VOXLUME_KERNEL void begin(Pixel pixel, Int index, Queues& queues) const {
    View view = view_at(pixel, index);
    const Mask active = view.ray.t_max >= 0.0f, escaped = active & (view.hit.source == layout::hit_nothing),
               lit = active & !escaped;
    const Output emitted(pictures().emitted, pixel);
    Deposit seen{now.detours ? emitted.vec3() : splat(0.0f), select(view.blank, 1.0f, 0.0f)};
    if (any(escaped)) {
      const Deposit sky = escape(frame, view.ray, view.path);
      seen = select(escaped, {seen.color + sky.color, sky.fourth}, seen);
    }
    view.ray.t_max = select(lit, far_away, -1.0f);
    if (any(lit)) {
      seen.color = seen.color + shade(pixel, index, view, queues);
    } else {
      Output(pictures().normal, pixel).set(0, splat(0.0f));
      if (now.restir_gi) Output(pictures().fresh, pixel).set(9, -1.0f);
    }
    emitted.set(0, seen.color);
    emitted.set(3, 1.0f - seen.fourth);
  }

  VOXLUME_KERNEL void meet(Ray& ray, Path& path, const Hit& hit, Mask active, int depth) const {
    if (depth == 1 && now.layered) rows.add(active, path.pixel, {splat(0.0f), min(hit.t, sky_distance)});
    const bool resamples = depth == 1 && now.restir_gi;
    active = active & (hit.source != layout::hit_nothing);
    if (!(now.cache.on || resamples) || !any(active)) return;
    const Cache cache(now, frame.camera);
    const Float size = cache.cell_size(ray.at(hit.t));
    const Mask blurs = now.cache.on ? active & Cache::blurs(path, hit, size) : no_lanes();
    if (!resamples && !any(blurs)) return;
    const Landing landing = land(scene, ray, path, hit, active);
    if (resamples) {
      const Mask kept =
          has_any(path.state, path_resampled) & (now.unbiased ? landing.lambertian : landing.matte);
      const Float density = path.pdf * abs(dot(ray.direction, landing.normal)) / square(hit.t);
      rows.set(kept, path.pixel, row_landing - row_bounce,
               Landed{path.throughput, 1.0f / density, landing.position,
                      float_from_bits(pack_normal(landing.normal))});
      path.throughput = select(kept, splat(1.0f), path.throughput);
      path.pixel = add_where(kept, path.pixel, rows.pixels);
    }
    const Mask ends = cache.end_paths(blurs & landing.matte,
                                      cache.key(landing.position, landing.normal, size, path.bounces()),
                                      frame, landing, path, rows);
    ray.t_max = select(ends, -1.0f, ray.t_max);
  }

  VOXLUME_KERNEL void finish(Pixel pixel, Int index) const {
    const Output diffuse(pictures().diffuse, pixel), specular(pictures().specular, pixel);
    const Mask lit = length_squared(Input(pictures().normal, pixel).vec3()) > 0.0f;
    if (!any(lit)) {
      diffuse.set(0, splat(0.0f));
      if (now.layered) specular.set(0, splat(0.0f));
      return;
    }
    const float direct_gain = now.light <= layout::Light::direct ? 1 : 0,
                bounce_gain = now.light == layout::Light::all || now.light == layout::Light::indirect ? 1 : 0;
    const Vec3 sky = rows.get(index, row_sky).color * direct_gain,
               lamp = rows.get(index, row_lamp).color * direct_gain;
    const Deposit bounce = rows.get(index, row_bounce);
    const Vec3 bounced = bounce.color * bounce_gain,
               resampled = now.restir_gi ? keep_fresh(pixel, index, bounce_gain) : splat(0.0f);

    // `begin` left 1 over each albedo in these pictures.
    const auto part = [&](const Output& to, Vec3 direct, Vec3 indirect) VOXLUME_LAMBDA {
      to.set(0, select(lit,
                       within(direct * to.vec3(), far_away) +
                           within(indirect * to.vec3(), 16 * frame.indirect_limit),
                       splat(0.0f)));
    };
    if (!now.layered) return part(diffuse, sky + lamp, bounced);
    const Vec3 matte_direct = sky * rows.get(index, row_shares + row_sky).color +
                              lamp * rows.get(index, row_shares + row_lamp).color;
    const auto [share, mirroring] = rows.get(index, row_shares + row_bounce);
    part(diffuse, matte_direct, bounced * share);
    part(specular, max(sky + lamp - matte_direct, splat(0.0f)),
         (bounced + resampled) * (splat(1.0f) - share));
    const Float depth = Input(pictures().depth, pixel)[0];
    specular.set(3, select(lit & (mirroring >= 0.0f) & (bounce.fourth > 0.0f),
                           mirroring * image_share(depth, bounce.fourth), -1.0f));
  }

 private:
  enum Row { row_sky, row_lamp, row_bounce, row_landed_light, row_landing, row_shares = row_landing + 2 };

  struct Landed {
    Vec3 throughput;
    Float weight;
    Vec3 position;
    Float normal;
  };

  /// Hands ReSTIR GI its new sample, and returns that sample's light.
  [[nodiscard]] VOXLUME_KERNEL Vec3 keep_fresh(Pixel pixel, Int index, float gain) const {
    const Output fresh(pictures().fresh, pixel);
    const auto landed = rows.get<Landed>(index, row_landing);
    const Vec3 light = rows.get(index, row_landed_light).color * gain;
    fresh.set(0, landed.position);
    fresh.set(3, unpack_normal(bits_of(landed.normal)));
    fresh.set(6, light);
    fresh.set(9, fresh[9] + select(landed.weight < far_away, landed.weight, 0.0f));
    return landed.throughput * light;
  }

  /// Returns what the surface emits.
  template <class Queues>
  VOXLUME_KERNEL Vec3 shade(Pixel pixel, Int index, View& view, Queues& queues) const {
    const Mask lit = view.ray.t_max >= 0.0f;
    const Vec3 tint = view.path.throughput;
    view.path.throughput = splat(1.0f);
    const PathVertex vertex(scene, frame, view.ray, view.path, view.hit, 0);
    const Scatterer scatterer = vertex.scatterer();
    const PathVertex::Shading shading = vertex.shading(scatterer);
    const Float mirroring = keep_guides(pixel, view, vertex.point(), scatterer, tint);

    const auto keep_share = [&](Row row, Vec3 direction, Vec3 value, Mask all_matte,
                                Float fourth) VOXLUME_LAMBDA {
      if (!now.layered) return;
      Vec3 share = splat(1.0f);
      if (scatterer.surface.layered)
        share = select(all_matte, share,
                       min(scatterer.bsdf.eval_matte(scatterer.basis.to_local(direction)).value /
                               max(value, splat(1e-30f)),
                           share));
      rows.set(all_lanes(), index, row_shares + row, {share, select(mean(share) < 0.5f, fourth, -1.0f)});
    };
    for (int i = row_sky; i <= row_lamp; ++i) {
      const auto row = static_cast<Row>(i);
      if (row == row_sky ? now.restir_di || !is_sampled(frame.sky)
                         : !now.restir_di && scene.lamps.count == 0) {
        if (now.layered) rows.set(all_lanes(), index, row_shares + row, {splat(0.0f), 0.0f});
        continue;
      }
      auto [connection, value] = vertex.connect(shading, row == row_sky  ? vertex.sky()
                                                         : now.restir_di ? reused_light(pixel)
                                                                         : vertex.lamp(shading));
      keep_share(row, connection.ray.direction, value, connection.ray.t_max < 0.0f, 0.0f);
      connection.shadow.pixel = rows.row(index, row);
      if (now.restir_di) {
        rows.add(connection.ray.t_max >= 0.0f, connection.shadow.pixel, {connection.shadow.radiance, 0.0f});
      } else {
        queues.push(row, connection);
      }
    }

    PathRay next = vertex.fly(vertex.onward(shading));
    keep_share(row_bounce, next.ray.direction, next.path.throughput * next.path.pdf,
               has_any(next.path.state, path_burrowing) | (next.ray.t_max < 0.0f), mirroring);
    next.path.pixel = rows.row(index, row_bounce);
    if (now.thins_bounces) {
      const Float chance = Input(pictures().bounce_chance, pixel)[0];
      const Mask wide = has_any(next.path.state, path_diffused) & has_none(next.path.state, path_burrowing);
      const Float u = to_unit(view.path.draw(0, draw_roulette_and_flight).x);
      next.ray.t_max = select(wide & (u >= chance), -1.0f, next.ray.t_max);
      next.path.throughput = next.path.throughput * select(wide, 1.0f / max(chance, 1e-3f), 1.0f);
    }
    if (now.restir_gi) {
      const Mask unbent =
          now.unbiased ? dot(scatterer.basis.z, vertex.point().normal) > 0.9999f : all_lanes();
      const Mask resampled = shading.scatters & unbent & scatterer.bsdf.matte_is_plain() &
                             !scatterer.bsdf.sharp() & (view.path.media.top() == 0);
      next.path.state = next.path.state | select(resampled, path_resampled, 0);
      Output(pictures().fresh, pixel).set(9, select(resampled, 0.0f, -1.0f));
    }
    queues.push(next);

    if (now.light == layout::Light::cache)
      return select(lit, cached_light(vertex.point()) * scatterer.surface.color, splat(0.0f));
    return any(vertex.emits()) ? select(vertex.emits(), vertex.emitted() * tint, splat(0.0f)) : splat(0.0f);
  }

  [[nodiscard]] VOXLUME_KERNEL LightSample reused_light(Pixel pixel) const {
    const Input lit(pictures().lit, pixel);
    return {lit.vec3(0), far_away, lit.vec3(3), lit[6]};
  }

  [[nodiscard]] VOXLUME_RARE Vec3 cached_light(const SurfacePoint& point) const {
    const Cache cache(now, frame.camera);
    const Deposit cell =
        cache.look_up(cache.key(point.position, point.normal, cache.cell_size(point.position), 1));
    return select(cell.fourth > 0.0f, cell.color, splat(0.0f));
  }

  /// Returns how far its reflection moves like an image in a flat mirror, from 0 to 1.
  [[nodiscard]] VOXLUME_KERNEL Float keep_guides(Pixel pixel, const View& view, const SurfacePoint& point,
                                                 const Scatterer& scatterer, Vec3 tint) const {
    const Mask lit = view.ray.t_max >= 0.0f;
    const auto keep = [&](const layout::Picture& picture, Vec3 value)
                          VOXLUME_LAMBDA { Output(picture, pixel).set(0, select(lit, value, splat(0.0f))); };
    const auto keep_albedo = [&](const layout::Picture& picture, const layout::Picture& light,
                                 Vec3 albedo) VOXLUME_LAMBDA {
      keep(picture, albedo * tint);
      keep(light,
           each_channel(albedo, [](Float v) VOXLUME_LAMBDA { return select(v > 1e-9f, 1.0f / v, 0.0f); }));
    };
    keep(pictures().position, point.spawn(point.normal));
    keep(pictures().normal, scatterer.normal);
    keep_albedo(pictures().albedo, pictures().diffuse, scatterer.bsdf.matte_albedo());
    const Vec3 displaced = displacement(view.hit.source, point.position);
    Output(pictures().drift, pixel).set(0, select(lit, dot(displaced, scatterer.normal), 0.0f));

    Float roughness = 1.0f;
    Vec3 gloss = splat(0.0f);
    if (scatterer.surface.layered) {
      const auto& lobes = scatterer.surface.lobes;
      const Float facets = saturate(lobes.metallic + lobes.transmission),
                  glazed = saturate(lobes.specular + lobes.coat);
      roughness = select(facets + lobes.specular > 0.0f, saturate(lobes.roughness), 1.0f);
      roughness = select(lobes.coat > 0.0f, min(roughness, saturate(lobes.coat_roughness)), roughness);
      gloss =
          mix(splat(select(glazed > 0.0f, 0.05f, 0.0f)), albedo_of(scatterer.surface) + splat(0.05f), facets);
    }
    Output(pictures().normal, pixel).set(3, select(lit, roughness, 0.0f));
    if (!now.layered) return 0.0f;
    keep_albedo(pictures().gloss_albedo, pictures().specular, gloss);
    const Float depth = min(Input(pictures().depth, pixel)[0], sky_distance);
    Output(pictures().image_motion, pixel)
        .set(0, motion_of(ray_through(pixel.x(), pixel.y).at(2.0f * depth), splat(0.0f)));
    return select(has_any(point.bits, point_curved), 0.0f, saturate(1.25f - 2.5f * roughness));
  }
};

}  // namespace voxlume::VOXLUME_TARGET
