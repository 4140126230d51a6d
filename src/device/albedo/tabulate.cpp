/// Integrates the BSDF's lobes, and writes `albedo_tables` as C++ to the file that is named.
#include <cstdio>
#include <initializer_list>

#include "kernel/bsdf/albedo.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

constexpr int columns = layout::AlbedoTables::cosines, rows = layout::AlbedoTables::roughnesses;

/// The mean over a Fibonacci lattice on the unit square.
template <int points, int step, class Integrand>
AlbedoRow integrate(const Integrand& integrand) {
  AlbedoRow mean{0.0f, 0.0f, 0.0f, 0.0f};
  for (int i = 0; i < points; ++i) {
    const Vec2 u{(to_float(i) + 0.5f) / to_float(points),
                 (to_float(i * step % points) + 0.5f) / to_float(points)};
    mean = mix(mean, integrand(u), 1.0f / to_float(i + 1));
  }
  return mean;
}

Vec3 along_x(Float cosine) { return {safe_sqrt(1.0f - square(cosine)), 0.0f, cosine}; }

/// The share of light that gets clear of other facets, on the side of the surface that it is meant for.
Float unmasked(const Ggx& ggx, Vec3 wi, float sign) { return ggx.visibility(wi) * max(wi.z * sign, 0.0f); }

/// Where an axis, which rises from `low` to `high`, reaches `goal`.
template <class Axis>
Float solve(const Axis& axis, Float goal, Float low, Float high) {
  for (int i = 0; i < 40; ++i) {
    const Float middle = 0.5f * (low + high);
    (any(axis(middle) < goal) ? low : high) = middle;
  }
  return high;
}

Float cosine_at(Float x, Float alpha) {
  return solve([&](Float cosine) { return cosine_axis(cosine, alpha); }, x, 1e-3f * alpha, 1.0f);
}

AlbedoRow isotropic(Float x, Float y, Float z) {
  const Float eta = solve(eta_axis, z, least_eta, greatest_eta);
  const Ggx ggx = make_ggx(solve(alpha_axis, y, mirror_alpha, 1.0f), 0.0f);
  const Vec3 wo = along_x(cosine_at(x, ggx.alpha_x));
  const AlbedoRow row = integrate<1597, 987>([&](Vec2 u) {
    const Vec3 h = ggx.sample_normal(wo, u);
    const Float mirror = unmasked(ggx, reflect(wo, h), 1);
    const auto total = [&](Float ratio) {
      return mix(unmasked(ggx, refract(wo, h, ratio), -1), mirror, fresnel_dielectric(dot(wo, h), ratio));
    };
    return AlbedoRow{mirror, mirror * fresnel_dielectric(dot(wo, h), eta), total(eta), total(1.0f / eta)};
  });
  return {row.a, row.b / row.a - fresnel_dielectric(wo.z, eta), sqrt(row.c), sqrt(row.d)};
}

AlbedoRow anisotropic(Float x, Float y, Float anisotropy) {
  const Ggx ggx = make_ggx(solve(alpha_axis, y, mirror_alpha, 1.0f), anisotropy);
  const Float cosine = cosine_at(x, ggx.alpha_x);
  const auto view = [&](float turns) {
    const SineCosine azimuth = sincos_turns(turns);
    const Float sine = along_x(cosine).x;
    return normalize({sine * azimuth.cosine, sine * azimuth.sine * ggx.alpha_x / ggx.alpha_y, cosine});
  };
  const Vec3 views[] = {view(0), view(1.0f / 12), view(1.0f / 6), view(0.25f)};
  return integrate<610, 377>([&](Vec2 u) {
    const auto mirror = [&](Vec3 wo) { return unmasked(ggx, reflect(wo, ggx.sample_normal(wo, u)), 1); };
    return AlbedoRow{mirror(views[0]), mirror(views[1]), mirror(views[2]), mirror(views[3])};
  });
}

AlbedoRow sheen(Float x, Float y, Float /*z*/) {
  const Float cosine = max(square(x), 1e-4f), roughness = solve(sheen_axis, y, smoothest_sheen, 1.0f);
  return integrate<4181, 2584>([&](Vec2 u) {
    const Vec3 wi = sample_cone(u, 1.0f);
    const Float lobe = sheen_lobe(along_x(cosine), wi, roughness);
    return AlbedoRow{2.0f * wi.z * lobe, 0.0f, 0.0f, 0.0f};
  });
}

void write_table(std::FILE* file, AlbedoRow (*albedo)(Float, Float, Float), int slices) {
  const auto place = [](int i, int size) { return to_float(i % size) / to_float(size - 1); };
  for (int i = 0; i < columns * rows * slices; ++i) {
    const AlbedoRow row =
        albedo(place(i, columns), place(i / columns, rows), place(i / (columns * rows), slices));
    for (const Float value : {row.a, row.b, row.c, row.d}) std::fprintf(file, "%.5ff,", first(value));
    std::fputs("\n", file);
  }
}

bool write_tables(const char* path) {
  std::FILE* file = std::fopen(path, "w");
  if (file == nullptr) return false;
  std::fputs("#include \"device/albedo/tables.hpp\"\n", file);
  std::fputs("const voxlume::layout::AlbedoTables voxlume::device::albedo_tables{\n", file);
  write_table(file, isotropic, layout::AlbedoTables::indices);
  write_table(file, anisotropic, layout::AlbedoTables::anisotropies);
  write_table(file, sheen, 1);
  std::fputs("};\n", file);
  return std::fclose(file) == 0;
}

}  // namespace
}  // namespace voxlume::VOXLUME_TARGET

int main(int argc, char** argv) {
  return argc == 2 && voxlume::VOXLUME_TARGET::write_tables(argv[1]) ? 0 : 1;
}
