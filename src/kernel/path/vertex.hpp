#pragma once

#include "kernel/light/resampling.hpp"
#include "kernel/medium/subsurface.hpp"
#include "kernel/path/features.hpp"
#include "kernel/path/fog_light.hpp"
#include "kernel/path/scatterer.hpp"
#include "kernel/path/shadow.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A path where its ray has ended: at a surface, in a medium, or at the bottom of a dive.
class PathVertex {
 public:
  /// The path has had `depth` rays before this one.
  VOXLUME_KERNEL PathVertex(const layout::Scene& scene, const layout::Frame& frame, const Ray& ray,
                            const Path& path, const Hit& hit, int depth)
      : scene_(scene),
        frame_(frame),
        ray_(ray),
        path_(path),
        hit_(hit),
        depth_(depth),
        skips_faint_(depth >= roulette_from),
        active_(ray.t_max >= 0.0f),
        point_(point_at(scene, ray, hit, active_)) {
    if (const Mask ground = (hit.source == layout::hit_ground) & (path.bounces() > 0);
        frame.ground_is_map && any(ground))
      point_.paint.tint = select(ground, ground_albedo(frame.sky, ray.direction), point_.paint.tint);
    const Float width = path.cone_width + path.cone_angle * hit.t;
    point_.paint.place.footprint = point_.paint.place.footprint * width;
    outer_material_ = point_.material;
    base_ = material_base(scene, point_.material, point_.paint,
                          [&]() VOXLUME_LAMBDA { return to_unit(draw(draw_layer).x); });
    const Mask stopped = active_ & (hit.source == layout::hit_nothing),
               burrows = active_ & has_any(path.state, path_burrowing);

    if (!any(stopped | burrows)) return;

    collides_ = stopped & !burrows;
    const Mask emerges =
        burrows & has_any(bits(), layout::material_subsurface) & has_none(point_.bits, point_buried);
    burrows_ = burrows & !emerges;
    // Material 0 is white and Lambertian, and stands in for whatever is not a surface.
    SurfacePoint stand_in =
        plain_point(select(stopped, ray.at(hit.t), point_.position),
                    select(stopped, -ray.direction, select(emerges, -point_.normal, point_.normal)), 0);
    stand_in.shading_normal = select(emerges, -point_.shading_normal, stand_in.normal);
    stand_in.margin = select(stopped, 0.0f, point_.margin);
    point_ = select(stopped | burrows, stand_in, point_);
    base_ = gather(scene.materials, point_.material, &layout::Material::base);
  }

  /// A path that starts by scattering off `point`, which its ray is taken to have hit.
  VOXLUME_KERNEL PathVertex(const layout::Scene& scene, const layout::Frame& frame, const Ray& ray,
                            const Path& path, const Hit& hit, const SurfacePoint& point)
      : scene_(scene),
        frame_(frame),
        ray_(ray),
        path_(path),
        hit_(hit),
        depth_(0),
        skips_faint_(true),
        active_(ray.t_max >= 0.0f),
        point_(point),
        outer_material_(point.material),
        base_(gather(scene.materials, point.material, &layout::Material::base)) {}

  /// Hands on what the pixel gets here, the connections to the sky and a lamp, and the next ray.
  template <class Add, class ToSky, class ToLamp, class Next>
  VOXLUME_KERNEL void shade(Add add, ToSky to_sky, ToLamp to_lamp, Next next) const {
    const bool lit = frame_.pass < layout::Pass::albedo;
    if (lit && any(emits())) add(emits(), Deposit{emitted(), 0.0f});
    if (lit && (depth_ > frame_.bounces + most_extra_rays ||
                !any(may_bounce() | has_any(bits(), layout::material_solid))))
      return;

    const Scatterer scatterer = this->scatterer();
    if (!lit) return add(active_, feature_at(scene_, frame_, hit_, point_, bits(), scatterer));
    const Shading shading = this->shading(scatterer);
    if (any(shading.connects)) {
      if (is_sampled(frame_.sky)) to_sky(connect(shading, sky()).connection);
      if (scene_.lamps.count > 0) to_lamp(connect(shading, lamp(shading)).connection);
    }
    next(fly(onward(shading)));
  }

  // The steps of `shade`, which real time takes in its own way at the surfaces that the camera sees.

  struct Shading {
    const Scatterer& scatterer;
    Mask passes, scatters, connects;
    Vec2 choices;  ///< Of a lamp and of a lobe.
  };

  struct Lit {
    Connection connection;
    Vec3 value;  ///< The BSDF's, toward the light.
  };

  [[nodiscard]] VOXLUME_KERNEL const SurfacePoint& point() const { return point_; }
  [[nodiscard]] VOXLUME_KERNEL Int bits() const { return base_[&layout::Material::Base::bits]; }
  [[nodiscard]] VOXLUME_KERNEL Mask emits() const {
    return active_ & has_any(bits(), layout::material_emits);
  }
  /// Its material is one layer of a blend, chosen at random.
  [[nodiscard]] VOXLUME_KERNEL Mask blended() const { return outer_material_ != point_.material; }

  [[nodiscard]] VOXLUME_KERNEL Scatterer scatterer() const {
    return {scene_, frame_, path_, point_, base_, -ray_.direction, collides_};
  }

  [[nodiscard]] VOXLUME_KERNEL Shading shading(const Scatterer& scatterer) const {
    const Mask passes = active_ & (burrows_ | scatterer.faceless());
    const bool resamples = scene_.lamps.count > 0 && scene_.lamps.candidate_bits > 0;
    const Mask scatters = may_bounce() & !passes,
               lit_already = frame_.fog_light ? collides_ & gathers_fog_light(frame_, path_) : no_lanes();
    return {scatterer, passes, scatters, scatters & !(lit_already | scatterer.bsdf.sharp()),
            scatterer.surface.layered || resamples ? draw(draw_choices).unit() : Vec2{0.0f, 0.0f}};
  }

  /// Lanes whose path ends here get an idle ray.
  [[nodiscard]] VOXLUME_KERNEL PathRay onward(const Shading& shading) const {
    const PathRay scattered = scatter(shading);
    return any(shading.passes) ? select(shading.passes, pass_through(shading.scatterer), scattered)
                               : scattered;
  }

  /// Ends the next ray where it collides.
  [[nodiscard]] VOXLUME_KERNEL PathRay fly(PathRay next) const {
    if (!frame_.has_media) return next;
    const Passage passage(scene_, frame_.fog, next.path.media.top(), next.ray);
    const Float collision = passage.sample_distance(to_unit(draw(draw_roulette_and_flight).y));
    next.ray.t_max =
        select(has_any(next.path.state, path_burrowing), next.ray.t_max, min(next.ray.t_max, collision));
    return next;
  }

  [[nodiscard]] VOXLUME_KERNEL LightSample sky() const { return sample_sky(frame_.sky, draw(draw_sky)); }

  [[nodiscard]] VOXLUME_KERNEL Vec3 emitted() const {
    const Emission emission =
        emission_of(scene_, point_.material, bits(), point_.paint, has_any(point_.bits, point_behind));
    const Float pdf =
        lamp_pdf(scene_, ray_, hit_, path_.straight, point_, emission) * lamp_trust(scene_.lamps);

    return admit(frame_, path_, path_.bounces(),
                 path_.throughput * emission.radiance * mis_weight(path_.pdf, pdf));
  }

  [[nodiscard]] VOXLUME_KERNEL LightSample lamp(const Shading& shading) const {
    const Mask all_round = shading.scatterer.all_round();
    const Receiver receiver{point_.spawn(point_.normal),
                            select(all_round, splat(0.0f), shading.scatterer.basis.z),
                            select(all_round, 1.0f, 0.0f)};
    return resample_lamps(scene_, receiver, path_.sampler, Path::dimension(depth_, draw_lamp),
                          shading.choices.x);
  }

  [[nodiscard]] VOXLUME_KERNEL Lit connect(const Shading& shading, const LightSample& light) const {
    const Scatterer& scatterer = shading.scatterer;
    const auto weighed = [&](const BsdfValue& bsdf)
                             VOXLUME_LAMBDA { return bsdf.value * mis_weight(light.pdf, bsdf.pdf); };
    const Vec3 wi = scatterer.basis.to_local(light.direction);
    const BsdfValue bsdf = scatterer.eval(wi);
    Vec3 value = select(same_side(wi, light.direction), weighed(bsdf), splat(0.0f));
    const Vec3 image = folded(light.direction);
    if (const Mask folds =
            shading.connects & (dot(image, scatterer.basis.z) * dot(image, point_.normal) < 0.0f);
        any(folds))
      value = value + select(folds, weighed(scatterer.eval(scatterer.basis.to_local(image))), splat(0.0f));
    const Mask through = dot(light.direction, point_.normal) < 0.0f;
    Vec3 radiance = admit(frame_, path_, path_.bounces() + 1,
                          scatterer.tinted(path_.throughput, through) * value * light.weight);
    if (skips_faint_ && frame_.faint_light > 0) {
      const Float survival = min(max_component(radiance) * (1 / frame_.faint_light), 1.0f);
      radiance = select(to_unit(hash(bits_of(light.direction.x) + path_.sampler.key +
                                     path_.sampler.reversed_index)) < survival,
                        radiance / survival, splat(0.0f));
    }
    // The distance was measured from the front, and a transmitted ray starts behind.
    const Float distance = light.distance - select(through, 4.0f * point_.margin, 0.0f);
    const Mask useful = shading.connects & (max_component(radiance) > 0.0f) &
                        !follows_shadows(through & scatterer.crossed) & !goes_inside(scatterer, through);
    return {{{point_.spawn(light.direction), light.direction, select(useful, max(distance, 0.0f), -1.0f)},
             {radiance, scatterer.media(path_, through), path_.pixel}},
            bsdf.value};
  }

 private:
  [[nodiscard]] VOXLUME_KERNEL PathRay scatter(const Shading& shading) const {
    const Scatterer& scatterer = shading.scatterer;
    const Bsdf& bsdf = scatterer.bsdf;
    const Vec2 u = draw(draw_direction).unit();
    const BsdfSample sample = scatterer.sample(u, shading.choices.y);
    Vec3 direction = scatterer.basis.to_world(sample.wi);

    direction = select(same_side(sample.wi, direction), direction, folded(direction));
    // What clear glass reflects of a small light would only be speckle, so that is left to the shadow rays
    // too.
    const Mask through = (sample.wi.z < 0.0f) & !sample.dives;
    const Mask follows = follows_shadows(scatterer.crossed & (through | bsdf.sharp()));

    Path path = path_;
    path.throughput = scatterer.tinted(path_.throughput, through) * sample.weight;
    path.pdf = select(follows, path_.pdf,
                      select(bsdf.sharp() | goes_inside(scatterer, through), far_away, sample.pdf));
    path.straight = select(follows, path_.straight + hit_.t, 0.0f);
    if (frame_.mipmaps) {
      path.cone_width = path_.cone_width + path_.cone_angle * hit_.t;
      path.cone_angle = path_.cone_angle + cone_growth / sqrt(max(sample.pdf, 1.0f));
    }
    path.media = scatterer.media(path_, through);
    path.state = (path_.state & ~path_burrowing) | select(scatterer.disperses & through, path_dispersed, 0);
    Float t_max = far_away;
    if (any(sample.dives)) {
      const Dive dive = sample_dive(scatterer.surface.lobes.subsurface_distance, u);
      direction = select(sample.dives, -point_.normal, direction);
      t_max = select(sample.dives, dive.depth, t_max);
      path.throughput = select(sample.dives, path.throughput * dive.weight, path.throughput);
    }
    // A dive is one bounce with the scattering where it comes out.
    path.state = select(sample.dives, path.state | path_diving,
                        (path.state + 1) | select(sample.diffuse, path_diffused, 0));

    Mask alive = shading.scatters & (max_component(path.throughput) > 0.0f);
    if (depth_ >= roulette_from) {
      const Float survival = min(
          max_component(path.throughput) * select(sample.diffuse, wide_roulette_gain, narrow_roulette_gain),
          1.0f);
      alive = alive & (to_unit(draw(draw_roulette_and_flight).x) < survival);
      path.throughput = path.throughput / survival;
    }
    return {{point_.spawn(direction), direction, select(alive, t_max, -1.0f)}, path};
  }

  /// Goes on with no bounce: through a surface with no face, or through anything while under a surface.
  [[nodiscard]] VOXLUME_KERNEL PathRay pass_through(const Scatterer& scatterer) const {
    Path path = path_;
    const Mask tinted =
        scatterer.surface.layered ? scatterer.faceless() & !scatterer.boundary.absent : no_lanes();
    path.throughput = select(tinted, path_.throughput * scatterer.surface.color, path_.throughput);
    if (frame_.shadow_crossings == 0) path.pdf = far_away;
    path.straight = path_.straight + hit_.t;
    path.cone_width = path_.cone_width + path_.cone_angle * hit_.t;
    path.media = scatterer.media(path_, !burrows_);

    const Mask diving = has_any(path_.state, path_diving),
               turns = diving & (hit_.source == layout::hit_nothing);
    path.state = flip_where(turns, path.state, path_burrowing);
    const Vec3 direction =
        select(turns, sample_ascent(ray_.direction, to_unit(draw(draw_direction).x)), ray_.direction);
    return {{point_.spawn(direction), direction,
             select(diving & !turns, max(ray_.t_max - hit_.t, 0.0f), far_away)},
            path};
  }

  /// Paths play roulette from this ray on, once their throughput is under 1 / gain. A narrow lobe may be
  /// about to find a lamp at full strength.
  static constexpr int roulette_from = 1;
  static constexpr float wide_roulette_gain = 4, narrow_roulette_gain = 16;
  /// Beside one for each bounce.
  static constexpr int most_extra_rays = 1024;
  /// What a wide lobe adds to a cone's angle. A pixel's many samples share the rest of the lobe's width.
  static constexpr float cone_growth = 0.03f;

  [[nodiscard]] VOXLUME_KERNEL Mask may_bounce() const {
    return active_ & (path_.bounces() < frame_.bounces);
  }
  [[nodiscard]] VOXLUME_KERNEL RandomPair draw(Draw what) const { return path_.draw(depth_, what); }

  /// Of the lanes that `cross` glass, those whose last shadow rays have crossed it too. The path then keeps
  /// its pdf, and shares the light beyond with them as if there were no glass.
  [[nodiscard]] VOXLUME_KERNEL Mask follows_shadows(Mask cross) const {
    return cross & (path_.pdf < far_away);
  }

  /// Lanes that go on inside rough glass which the camera sees. A straight shadow ray from there would bring
  /// too much, so their light is sampled where they come out.
  [[nodiscard]] VOXLUME_KERNEL Mask goes_inside(const Scatterer& scatterer, Mask through) const {
    if (!scatterer.surface.layered) return no_lanes();
    const Mask behind = has_any(point_.bits, point_behind);
    return scatterer.crossed & has_none(path_.state, path_diffused) &
           ((through & !behind) | (behind & !through)) &
           ((bits() & (layout::material_solid | layout::material_around_lamp)) == layout::material_solid);
  }

  /// A shading normal must not let light through the surface itself.
  [[nodiscard]] VOXLUME_KERNEL Mask same_side(Vec3 wi, Vec3 direction) const {
    return wi.z * dot(direction, point_.normal) > 0.0f;
  }

  /// What it sends to the wrong side is folded back to this direction, rather than lost.
  [[nodiscard]] VOXLUME_KERNEL Vec3 folded(Vec3 direction) const {
    return -reflect(direction, point_.normal);
  }

  const layout::Scene& scene_;
  const layout::Frame& frame_;
  const Ray& ray_;
  const Path& path_;
  const Hit& hit_;
  int depth_;
  bool skips_faint_;  ///< Its faint shadow rays play roulette.
  Mask active_;
  Mask collides_ = no_lanes();  ///< With a medium.
  Mask burrows_ = no_lanes();   ///< Is still under a surface.
  SurfacePoint point_;
  Int outer_material_;
  MaterialBase base_;
};

}  // namespace voxlume::VOXLUME_TARGET
