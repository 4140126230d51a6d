/// The stages of a path. They hold all the lighting maths; a device's schedule only moves packets between
/// them.
#pragma once

#include "kernel/bsdf/bsdf.hpp"
#include "kernel/light/lamps.hpp"
#include "kernel/light/sky.hpp"
#include "kernel/path/camera.hpp"

namespace voxlume::VOXLUME_TARGET {

/// What a path carries beside its ray. Queues copy whatever is added here.
struct Path {
  Vec3 throughput;
  Float pdf;       ///< Of the ray's direction; `far_away` where no light sample could have taken it.
  Float straight;  ///< How far it has come through glass that shadow rays cross as if it did not bend.
  Float least_alpha;
  Sampler sampler;
  Int pixel;  ///< The schedule's name for it.
};

struct PathRay {
  Ray ray;
  Path path;
};

/// Light for a pixel, if a ray meets nothing.
struct Shadow {
  Vec3 radiance;

  Int pixel;
};

/// Lanes with no light to give have an idle ray.
struct Connection {
  Ray ray;
  Shadow shadow;
};

/// The pairs of dimensions that each bounce draws, after the camera's one.
enum Draw {
  draw_direction = 1,
  draw_choices,
  draw_sun,
  draw_lamp,
  draw_roulette,
  draws_per_bounce = draw_roulette
};

VOXLUME_KERNEL PathRay generate(const layout::Frame& frame, Int x, Int y, Int sample, Int pixel) {
  const Sampler sampler = make_sampler(frame.seed, x, y, sample);
  const Vec2 offset = sample_filter(frame.filter, sampler.pair(0).unit());
  return {camera_ray(frame.camera, {to_float(x) + 0.5f + offset.x, to_float(y) + 0.5f + offset.y},
                     frame.camera.has_lens ? sampler.pair(-1).unit() : Vec2{0.5f, 0.5f}),
          {splat(1.0f), far_away, 0.0f, Bsdf::mirror_alpha, sampler, pixel}};
}

/// What a pixel may be given of light that has scattered `bounces` times: finite, and within the frame's
/// limit once the path has been diffuse.
VOXLUME_KERNEL Vec3 admit(const layout::Frame& frame, const Path& path, int bounces, Vec3 radiance) {
  const Float brightest = max_component(radiance);
  const Float limit =
      bounces > 1 ? select(path.least_alpha > Bsdf::mirror_alpha, frame.indirect_limit, far_away) : far_away;
  const Vec3 limited = select(brightest > limit, radiance * (limit / brightest), radiance);
  return select(radiance.x + radiance.y + radiance.z < far_away, limited, splat(0.0f));
}

/// The light that a path finds when its ray leaves the scene.
VOXLUME_KERNEL Vec3 escape(const layout::Frame& frame, const Ray& ray, const Path& path, int bounces) {
  const layout::Sky& sky = frame.sky;
  Vec3 radiance = sky_radiance(sky, ray.direction);
  if (const Mask sun = sees_sun(sky, ray.direction); sky.has_sun && any(sun)) {
    radiance = radiance +
               splat(sky.sun_radiance) * select(sun, mis_weight(path.pdf, cone_pdf(sky.sun_versine)), 0.0f);
  }
  return admit(frame, path, bounces, path.throughput * radiance);
}

/// Takes a shadow ray on through the surface that it hit, dimmed; it falls idle unless that is glass.
VOXLUME_KERNEL Connection cross_glass(const layout::Scene& scene, const Ray& ray, const Shadow& shadow,
                                      const Hit& hit) {
  const Mask active = hit.source != layout::hit_nothing;
  const SurfacePoint point = point_at(scene, ray, hit, active);
  const Surface surface = surface_of(scene, point, material_base(scene, point.material));
  // Unbent, the ray meets both faces of a solid at its angle in the air.
  const Float fresnel =
      fresnel_dielectric(abs(dot(ray.direction, point.normal)), max(surface.eta, 1.0f / surface.eta));
  // Bending would have widened or narrowed the light's solid angle, which cancels out through a slab.
  const Float spread = select(surface.thin, 1.0f, square(surface.eta));
  const Float through = surface.transmission * (1.0f - surface.metallic) * (1.0f - fresnel) * spread;
  const Vec3 origin = point.spawn(ray.direction);
  // Starting off the surface moves the ray's end too, which must stay short of the lamp.
  const Float left = max(ray.t_max - hit.t - 8.0f * point.margin, 0.0f);
  return {{origin, ray.direction, select(active & (through > 0.0f), left, -1.0f)},
          {shadow.radiance * surface.color * through, shadow.pixel}};
}

/// A path where it has hit a surface after `bounces` scattering events.
class PathVertex {
 public:
  VOXLUME_KERNEL PathVertex(const layout::Scene& scene, const layout::Frame& frame, const Ray& ray,
                            const Path& path, const Hit& hit, int bounces)
      : scene_(scene),
        frame_(frame),
        ray_(ray),
        path_(path),
        hit_(hit),
        bounces_(bounces),
        active_(ray.t_max >= 0.0f),
        point_(point_at(scene, ray, hit, active_)),
        base_(material_base(scene, point_.material)) {}

  [[nodiscard]] VOXLUME_KERNEL Mask emits() const {
    return active_ & has_any(bits(), layout::material_emits);
  }

  [[nodiscard]] VOXLUME_KERNEL Vec3 emitted() const {
    const Emission emission =
        emission_of(scene_, point_.material, bits(), point_.paint.uv, has_any(point_.bits, point_behind));
    const Float weight = mis_weight(
        path_.pdf, lamp_pdf(scene_, ray_, hit_, path_.straight, point_, emission.density) * lamp_trust());
    return admit(frame_, path_, bounces_, path_.throughput * emission.radiance * weight);
  }

  /// Unless the path has had all its bounces, hands on its connections to the sun and a lamp, and its next
  /// ray.
  template <class ToSun, class ToLamp, class Next>
  VOXLUME_KERNEL void go_on(ToSun to_sun, ToLamp to_lamp, Next next) const {
    if (bounces_ == frame_.bounces) return;
    const Shading shading = prepare_shading();
    if (frame_.sky.has_sun) to_sun(connect(shading, sample_sun(frame_.sky, draw(draw_sun).unit())));
    if (scene_.lamp_count > 0) to_lamp(connect(shading, lamp(shading)));
    next(scatter(shading));
  }

 private:
  /// The surface, made ready to scatter.
  struct Shading {
    Basis basis;
    Bsdf bsdf;
    Vec2 choices;  ///< Of a lamp and of a lobe.
  };

  [[nodiscard]] VOXLUME_KERNEL Shading prepare_shading() const {
    const Mask glossy = has_any(bits(), layout::material_glossy);
    const Basis basis(any(glossy) ? select(glossy, reflecting_normal(), point_.shading_normal)
                                  : point_.shading_normal);
    const Vec3 wo = basis.to_local(-ray_.direction);
    const Surface surface = surface_of(scene_, point_, base_);
    // Glass needs no blurring, since shadow rays cross it, and would lose light by it.
    const Bsdf bsdf(surface, {wo.x, wo.y, max(wo.z, 1e-5f)},
                    select(surface.transmission > 0.0f, Bsdf::mirror_alpha, path_.least_alpha));
    return {basis, bsdf,
            bsdf.glossy() || (scene_.lamp_count > 0 && scene_.lamp_candidate_bits > 0)
                ? draw(draw_choices).unit()
                : Vec2{0.0f, 0.0f}};
  }

  /// One of several candidates, kept in proportion to the light that it would bring if nothing were in the
  /// way (Talbot et al. 2005). A candidate costs far less than a shadow ray.
  [[nodiscard]] VOXLUME_KERNEL LightSample lamp(const Shading& shading) const {
    const int count = 1 << scene_.lamp_candidate_bits;
    const Vec3 from = point_.spawn(point_.normal);
    LightSample kept{point_.normal, 0.0f, splat(0.0f), 1.0f};
    Float total = 0.0f, kept_worth = 1.0f, u = shading.choices.x;
    for (int i = 0; i < count; ++i) {
      const Sampler sampler = path_.sampler.split(scene_.lamp_candidate_bits, i);
      const LightSample candidate = sample_lamps(scene_, from, sampler.pair(dimension(draw_lamp)));
      if (count == 1) return candidate;
      const Float cosine = dot(candidate.direction, shading.basis.z);
      const Float worth =
          max(luminance(candidate.weight) * select(shading.bsdf.transmits(), abs(cosine), cosine), 0.0f);
      total = total + worth;
      const Float chance = worth / max(total, 1e-37f);
      const Mask take = u < chance;
      u = rescale(u, chance, take);
      kept = select(take, candidate, kept);
      kept_worth = select(take, worth, kept_worth);
    }
    return {kept.direction, kept.distance, kept.weight * (total / (kept_worth * static_cast<float>(count))),
            kept.pdf * lamp_trust()};
  }

  [[nodiscard]] VOXLUME_KERNEL Connection connect(const Shading& shading, const LightSample& light) const {
    const Vec3 wi = shading.basis.to_local(light.direction), origin = point_.spawn(light.direction);
    const BsdfValue bsdf = shading.bsdf.eval(wi);

    const Vec3 radiance =
        admit(frame_, path_, bounces_ + 1,
              path_.throughput * bsdf.value * light.weight * mis_weight(light.pdf, bsdf.pdf));
    // The distance was measured from the front, and a transmitted ray starts behind.
    const Float distance = light.distance - select(wi.z < 0.0f, 4.0f * point_.margin, 0.0f);
    const Mask useful = active_ & same_side(wi, light.direction) & (max_component(radiance) > 0.0f) &
                        !(shading.bsdf.sharp() | follows_shadows(wi.z < 0.0f));
    return {{origin, light.direction, select(useful, max(distance, 0.0f), -1.0f)}, {radiance, path_.pixel}};
  }

  /// Lanes whose path ends here get an idle ray.
  [[nodiscard]] VOXLUME_KERNEL PathRay scatter(const Shading& shading) const {
    const BsdfSample sample = shading.bsdf.sample(draw(draw_direction).unit(), shading.choices.y);
    const Vec3 direction = shading.basis.to_world(sample.wi);
    Vec3 throughput = path_.throughput * sample.weight;
    Mask alive = active_ & same_side(sample.wi, direction) & (max_component(throughput) > 0.0f);
    if (bounces_ >= roulette_from) {
      const Float survival = min(max_component(throughput) * roulette_gain, 1.0f);
      alive = alive & (to_unit(draw(draw_roulette).x) < survival);
      throughput = throughput / survival;
    }
    // What clear glass reflects of a small light would only be speckle, so that is left to the shadow rays
    // too.
    const Mask follows =
        follows_shadows((sample.wi.z < 0.0f) | (shading.bsdf.sharp() & shading.bsdf.transmits()));
    return {{point_.spawn(direction), direction, select(alive, far_away, -1.0f)},
            {throughput, select(follows, path_.pdf, select(shading.bsdf.sharp(), far_away, sample.pdf)),
             select(follows, path_.straight + hit_.t, 0.0f),
             max(select(sample.diffuse, frame_.caustic_alpha, 0.0f), path_.least_alpha), path_.sampler,
             path_.pixel}};
  }

  /// Paths play roulette from this bounce on, once their throughput is under 1 / gain.
  static constexpr int roulette_from = 1;
  static constexpr float roulette_gain = 4;

  [[nodiscard]] VOXLUME_KERNEL Int bits() const { return base_[&layout::Material::Base::bits]; }
  [[nodiscard]] VOXLUME_KERNEL int dimension(Draw what) const { return bounces_ * draws_per_bounce + what; }
  [[nodiscard]] VOXLUME_KERNEL RandomPair draw(Draw what) const {
    return path_.sampler.pair(dimension(what));
  }

  /// Multiple importance sampling counts a lamp sample as this many, for the candidates behind it.
  [[nodiscard]] VOXLUME_KERNEL float lamp_trust() const {
    return static_cast<float>(1 + scene_.lamp_candidate_bits);
  }

  /// Of the lanes that `cross` glass, those whose last shadow rays have crossed it too. The
  /// path then keeps its pdf, and shares the light beyond with them as if there were no glass.
  [[nodiscard]] VOXLUME_KERNEL Mask follows_shadows(Mask cross) const {
    return frame_.shadow_crossings > 0 ? cross & (path_.pdf < far_away) : no_lanes();
  }

  /// A shading normal must not let light through the surface itself.
  [[nodiscard]] VOXLUME_KERNEL Mask same_side(Vec3 wi, Vec3 direction) const {
    return wi.z * dot(direction, point_.normal) > 0.0f;
  }

  /// The shading normal, bent just enough that the mirror direction clears the surface.
  [[nodiscard]] VOXLUME_KERNEL Vec3 reflecting_normal() const {
    const Vec3 wo = -ray_.direction, mirrored = reflect(wo, point_.shading_normal);
    const Float shortfall = min(0.5f * dot(wo, point_.normal), 0.02f) - dot(mirrored, point_.normal);
    return select(shortfall > 0.0f, normalize(wo + normalize(mirrored + point_.normal * shortfall)),
                  point_.shading_normal);
  }

  const layout::Scene& scene_;
  const layout::Frame& frame_;
  const Ray& ray_;
  const Path& path_;
  const Hit& hit_;
  int bounces_;
  Mask active_;
  SurfacePoint point_;
  MaterialBase base_;
};

}  // namespace voxlume::VOXLUME_TARGET
