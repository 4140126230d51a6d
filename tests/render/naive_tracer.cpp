#include "naive_tracer.hpp"

#include <map>
#include <random>

namespace voxlume::testing {
namespace {

using std::numbers::pi;
using Vector = Double3;

double square(double x) { return x * x; }
Vector mirror(Vector w, Vector normal) { return normal * (2 * dot(w, normal)) - w; }

/// The direction at this cosine from `axis`, and at this angle around it.
Vector around(Vector axis, double cosine, double angle) {
  const Vector a = normalize(cross(axis, std::abs(axis.x) < 0.5 ? Vector{1, 0, 0} : Vector{0, 1, 0}));
  return axis * cosine +
         (a * std::cos(angle) + cross(axis, a) * std::sin(angle)) * std::sqrt(1 - square(cosine));
}

struct Scattering {
  Vector value;  ///< Times the cosine of `wi`.
  double pdf = 0;
};

/// Equations 20, 33 and 34 of Walter et al. (2007), for facets that reflect everything.
Scattering mirror_facets(double alpha, Vector n, Vector wo, Vector wi) {
  if (dot(n, wi) <= 0) return {};
  const Vector h = normalize(wo + wi);
  const auto tan2 = [&](Vector w) { return 1 / square(dot(n, w)) - 1; };
  const auto g1 = [&](Vector w) { return 2 / (1 + std::sqrt(1 + square(alpha) * tan2(w))); };
  const double d = square(alpha) / (pi * square(square(dot(n, h)) * (square(alpha) + tan2(h))));
  return {Vector{1, 1, 1} * (d * g1(wo) * g1(wi) / (4 * dot(n, wo))), d * dot(n, h) / (4 * dot(wo, h))};
}

/// Their albedo, by the midpoint rule, at the middle of one of 64 ranges of the cosine.
double mirror_albedo(double alpha, double cosine) {
  constexpr int side = 64;
  static std::map<std::pair<double, int>, double> known;
  const int range = static_cast<int>(cosine * (side - 1e-9));
  const auto [albedo, is_new] = known.try_emplace({alpha, range});
  const Vector n{0, 0, 1};
  for (int i = 0; is_new && i < side * side; ++i) {
    const auto [row, column] = std::div(i, side);
    const Vector wi = around(n, (row + 0.5) / side, pi * (column + 0.5) / side);
    albedo->second +=
        mirror_facets(alpha, n, around(n, (range + 0.5) / side, 0), wi).value.x * 2 * pi / (side * side);
  }
  return albedo->second;
}

/// Lambert's law, or facets with Schlick's Fresnel term and Turquin's (2019) gain for what they lose.
Scattering evaluate(const Material& material, Vector n, Vector wo, Vector wi) {
  const Vector color(material.color), white{1, 1, 1};
  if (dot(n, wi) <= 0) return {};
  if (material.metallic == 0) return {color * dot(n, wi) / pi, dot(n, wi) / pi};
  const double alpha = square(material.roughness);
  const auto [value, pdf] = mirror_facets(alpha, n, wo, wi);
  const Vector fresnel = color + (white - color) * std::pow(1 - dot(wo, normalize(wo + wi)), 5);
  return {value * fresnel * (white + color * (1 / mirror_albedo(alpha, dot(n, wo)) - 1)), pdf};
}

class NaiveTracer {
 public:
  NaiveTracer(const Scene& scene, const Settings& settings, Fault fault)
      : settings_(settings), fault_(fault) {
    for (const Object& object : scene.all<Object>()) {
      const auto* sphere = std::get_if<Sphere>(&object.shape);
      things_.push_back({object.transform, object.transform.inverse(), sphere != nullptr ? sphere->radius : 0,
                         &scene.get(object.material)});
    }
  }

  Vector sample(int x, int y) {
    const Camera& camera = settings_.camera;
    const Vector forward = normalize(*camera.target - *camera.eye),
                 right = normalize(cross(forward, camera.up));
    const double pixel = 2 * std::tan(radians(camera.fov_degrees) / 2) / settings_.film.height;
    const double across = x + random() - settings_.film.width / 2.0;
    const double down = y + random() - settings_.film.height / 2.0;
    const Vector direction = normalize(forward + (right * across + cross(forward, right) * down) * pixel);
    return radiance(*camera.eye, direction, settings_.sampling.bounces, 0) *
           (fault_ == Fault::gain ? 1.02 : 1);
  }

 private:
  struct Thing {
    Transform to_world, to_local;
    double radius;  ///< 0 for a rectangle.
    const Material* material;
  };
  struct Hit {
    const Thing* thing = nullptr;
    double t = Bounds::far;
  };

  double random() { return (random_() + 0.5) * 0x1p-32; }

  [[nodiscard]] Hit intersect(Vector origin, Vector direction) const {
    Hit hit;
    for (const Thing& thing : things_) {
      const Vector o = thing.to_local.point(origin), d = thing.to_local.vector(direction);
      double t = -o.y / d.y;
      if (thing.radius > 0) {
        const double middle = -dot(o, d), squared = square(middle) - dot(o, o) + square(thing.radius);
        if (squared < 0) continue;
        t = middle - std::sqrt(squared) > 1e-7 ? middle - std::sqrt(squared) : middle + std::sqrt(squared);
      } else if (std::abs(o.x + d.x * t) > 0.5 || std::abs(o.z + d.z * t) > 0.5) {
        continue;
      }
      if (t > 1e-7 && t < hit.t) hit = {&thing, t};
    }
    return hit;
  }

  /// Per unit solid angle, of the lamp's point at the end of `reach`; negative from behind.
  [[nodiscard]] double lamp_pdf(Vector reach) const {
    const Vector area = cross(things_[0].to_world.z, things_[0].to_world.x);
    const double facing = -dot(area, normalize(reach));
    return dot(reach, reach) /
           (fault_ == Fault::dropped_cosine ? std::copysign(length(area), facing) : facing);
  }

  Vector direct_light(const Material& material, Vector p, Vector n, Vector wo) {
    const Thing& lamp = things_[0];
    const Vector reach = lamp.to_world.point({random() - 0.5, 0, random() - 0.5}) - p, wi = normalize(reach);
    const double pdf = lamp_pdf(reach);
    if (!(pdf > 0) || intersect(p, wi).thing != &lamp) return {};
    const Scattering f = evaluate(material, n, wo, wi);
    const double weight = 1 / (1 + (fault_ == Fault::mis_weight ? square(f.pdf / pdf) : f.pdf / pdf));
    return Vector(lamp.material->emission) * f.value * (weight / pdf);
  }

  /// `pdf` is that of `direction`, or 0 if sampling the lamp could not have found it.
  Vector radiance(Vector origin, Vector direction, int bounces, double pdf) {
    const Hit hit = intersect(origin, direction);
    if (hit.thing == nullptr) return Vector(*settings_.environment.radiance);
    const Material& material = *hit.thing->material;
    const Transform& place = hit.thing->to_world;
    const Vector p = origin + direction * hit.t, wo = -direction;
    const Vector outward = normalize(hit.thing->radius > 0 ? p - place.origin : cross(place.z, place.x));
    const bool front = dot(outward, wo) > 0;
    const Vector n = front ? outward : -outward;

    Vector light;
    if (front && hit.thing == things_.data())
      light = Vector(material.emission) * (pdf > 0 ? pdf / (pdf + lamp_pdf(p - origin)) : 1);
    if (bounces == 0) return light;

    if (material.transmission > 0) {
      const double eta = front ? material.ior : 1.0 / material.ior, cos_o = dot(n, wo);
      const double cos_t = std::sqrt(std::max(1 - (1 - square(cos_o)) / square(eta), 0.0));
      const double s = (cos_o - eta * cos_t) / (cos_o + eta * cos_t);
      const double parallel = (eta * cos_o - cos_t) / (eta * cos_o + cos_t);
      if (random() < (square(s) + square(parallel)) / 2) return radiance(p, mirror(wo, n), bounces - 1, 0);
      const Vector refracted = normalize((n * cos_o - wo) / eta - n * cos_t);
      return Vector(material.color) * radiance(p, refracted, bounces - 1, 0);
    }

    light = light + direct_light(material, p, n, wo);
    const double u = random(), angle = 2 * pi * random(), alpha = square(material.roughness);
    const Vector wi = material.metallic == 0
                          ? around(n, std::sqrt(u), angle)
                          : mirror(wo, around(n, 1 / std::sqrt(1 + square(alpha) * u / (1 - u)), angle));
    const Scattering f = evaluate(material, n, wo, wi);
    return f.pdf > 0 ? light + f.value * radiance(p, normalize(wi), bounces - 1, f.pdf) / f.pdf : light;
  }

  const Settings& settings_;
  Fault fault_;
  std::vector<Thing> things_;
  std::mt19937 random_{1};
};

}  // namespace

Estimate trace_naively(const Scene& scene, const Settings& settings, Fault fault) {
  NaiveTracer tracer(scene, settings, fault);
  Estimate estimate(settings.film.width, settings.film.height);
  for (int y = 0; y < estimate.height(); ++y) {
    for (int x = 0; x < estimate.width(); ++x) {
      for (int i = 0; i < *settings.sampling.spp; ++i) estimate.add(x, y, tracer.sample(x, y));
    }
  }
  return estimate;
}

}  // namespace voxlume::testing
