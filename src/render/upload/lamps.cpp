#include "render/upload/lamps.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "accel/alias_table.hpp"
#include "accel/lamp_tree.hpp"
#include "base/parallel.hpp"
#include "render/convert.hpp"
#include "render/upload/voxel_lamps.hpp"

namespace voxlume::render {
namespace {

constexpr double pi = std::numbers::pi;

std::int32_t kind_of(const layout::Lamp& lamp) {
  return lamp.bits & ((1 << layout::lamp_material_shift) - 1);
}
std::int32_t material_of(const layout::Lamp& lamp) { return lamp.bits >> layout::lamp_material_shift; }

void find_shape_lamps(const GeometryTables& geometry, const MaterialTables& materials,
                      std::vector<layout::Lamp>& lamps) {
  const auto glows = [&](std::int32_t material) { return materials.glows[material].mean_luminance > 0; };
  for (std::uint32_t id = 0; id < geometry.world.triangles.end; ++id) {
    const layout::Triangle& t = geometry.triangles[id];
    const std::int32_t material = t.bits & layout::triangle_material;
    if (!glows(material)) continue;
    const auto corner = [&](std::int32_t vertex) { return from_layout(geometry.vertices[vertex].position); };
    lamps.push_back({to_layout(corner(t.a)), layout::lamp_triangle | material << layout::lamp_material_shift,
                     to_layout(corner(t.b) - corner(t.a)), 0, to_layout(corner(t.c) - corner(t.a)),
                     static_cast<std::int32_t>(id)});
  }
  for (const layout::Sphere& sphere : geometry.spheres) {
    if (glows(sphere.material))
      lamps.push_back({sphere.center,
                       layout::lamp_sphere | sphere.material << layout::lamp_material_shift,
                       {sphere.radius, 0, 0}});
  }
}

/// A spot fades as glTF says.
layout::Lamp point_lamp(const PointLight& light, const Transform& to_render) {
  Double3 axis;
  double offset = 1;
  if (light.direction) {
    const double outer = std::cos(radians(light.outer_degrees));
    const double scale = 1 / std::max(std::cos(radians(light.inner_degrees)) - outer, 1e-5);
    axis = normalize(to_render.vector(*light.direction)) * scale;
    offset = -outer * scale;
  }
  return {to_layout(to_render.point(light.position)),
          layout::lamp_point,
          to_layout(light.intensity),
          0,
          to_layout(axis),
          std::bit_cast<std::int32_t>(static_cast<float>(offset))};
}

double area_of(const layout::Lamp& lamp) {
  if (kind_of(lamp) == layout::lamp_sphere) return 4 * pi * std::pow(lamp.edge_a.x, 2);
  return length(cross(from_layout(lamp.edge_a), from_layout(lamp.edge_b))) /
         (kind_of(lamp) == layout::lamp_triangle ? 2 : 1);
}

int wrapped(double u, Wrap wrap, int size) {
  const double place = wrap == Wrap::clamp    ? u
                       : wrap == Wrap::repeat ? u - std::floor(u)
                                              : 1 - std::abs(u - 2 * std::floor(u / 2) - 1);
  return place > 0 ? static_cast<int>(std::min(place * size, size - 1.0)) : 0;
}

/// The mean luminance of a texture over a triangle, from about one sample for each texel.
double luminance_on(const Bitmap& bitmap, const Texture& texture, const GeometryTables& geometry,
                    std::int32_t id, double most_samples) {
  const auto place = [&](std::int32_t vertex) {
    const double u = geometry.paint[vertex].u, v = geometry.paint[vertex].v;
    return Double3{u * texture.u_axis.x + v * texture.v_axis.x + texture.offset.x,
                   u * texture.u_axis.y + v * texture.v_axis.y + texture.offset.y, 0};
  };
  const layout::Triangle& triangle = geometry.triangles[id];
  const Double3 corner = place(triangle.a), a = place(triangle.b) - corner, b = place(triangle.c) - corner;
  const double texels = length(cross(a, b)) / 2 * static_cast<double>(bitmap.pixels.size());
  const int count = 4 + static_cast<int>(texels < most_samples ? texels : most_samples);
  const auto linear = linear_of_srgb();
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const double along = std::sqrt((i + 0.5) / count), turn = std::fmod((i + 0.5) * std::numbers::phi, 1);
    const Double3 uv = corner + (a * turn + b * (1 - turn)) * along;
    const Rgba8 p =
        bitmap.at(wrapped(uv.x, texture.wrap_u, bitmap.width), wrapped(uv.y, texture.wrap_v, bitmap.height));
    sum += luminance({linear[p.r], linear[p.g], linear[p.b]});
  }
  return sum / count;
}

/// Luminous flux, over pi.
std::vector<double> powers_of(std::span<const layout::Lamp> lamps, const Scene& scene,
                              const GeometryTables& geometry, const MaterialTables& materials) {
  std::vector<double> powers(lamps.size());
  parallel_for(lamps.size(), 256, [&](std::size_t i) {
    const layout::Lamp& lamp = lamps[i];
    if (kind_of(lamp) == layout::lamp_point) {
      const double scale = length(from_layout(lamp.edge_b));
      const double versine = scale > 0 ? std::min(1 + std::bit_cast<float>(lamp.triangle) / scale, 2.0) : 2;
      powers[i] = 2 * versine * luminance(Color(from_layout(lamp.edge_a)));
      return;
    }
    const auto& [mean, texture] = materials.glows[material_of(lamp)];
    double light = mean;
    if (texture.bitmap && !texture.second_uvs) {
      const Color radiance(from_layout(materials.materials[material_of(lamp)].emission.radiance));
      // The samples may have missed something, so no triangle is left out.
      light = 0.02 * mean + 0.98 * luminance(radiance) *
                                luminance_on(scene.get(texture.bitmap), texture, geometry, lamp.triangle,
                                             4e6 / static_cast<double>(lamps.size()));
    }
    powers[i] = area_of(lamp) * light;
  });
  return powers;
}

accel::LampBound bound_of(const layout::Lamp& lamp, std::int32_t index, const MaterialTables& materials) {
  const Double3 corner = from_layout(lamp.corner), a = from_layout(lamp.edge_a), b = from_layout(lamp.edge_b);
  const float power = std::max(lamp.chance, 1e-30f);
  if (kind_of(lamp) == layout::lamp_sphere) return {Float3(corner), lamp.edge_a.x, {}, power, index};
  if (kind_of(lamp) == layout::lamp_point) {
    const bool one_sided = std::bit_cast<float>(lamp.triangle) <= 0;
    return {Float3(corner), 0, one_sided ? Float3(normalize(b)) : Float3{}, power, index};
  }
  const Double3 middle = (a + b) / (kind_of(lamp) == layout::lamp_triangle ? 3 : 2);
  const bool two_sided = materials.has(material_of(lamp), layout::material_emits_behind);
  return {Float3(corner + middle),
          static_cast<float>(std::max({length(middle), length(a - middle), length(b - middle)})),
          two_sided ? Float3{} : Float3(normalize(cross(a, b))), two_sided ? 2 * power : power, index};
}

double reach_of(std::span<const accel::LampBound> bounds) {
  Double3 center;
  double power = 0, squares = 0;
  for (const accel::LampBound& lamp : bounds) {
    center = center + Double3(lamp.center) * lamp.power;
    power += lamp.power;
  }
  for (const accel::LampBound& lamp : bounds)
    squares += std::pow(length(Double3(lamp.center) - center / power), 2) * lamp.power;
  return std::sqrt(squares / power);
}

/// However near a lamp is, the tree shares its samples with some others.
void limit_densities(std::span<const layout::Lamp> lamps, MaterialTables& materials) {
  struct Sum {
    double area = 0, count = 0;
  };
  std::vector<Sum> sums(materials.materials.size());
  for (const layout::Lamp& lamp : lamps) {
    Sum& sum = sums[material_of(lamp)];
    if (kind_of(lamp) != layout::lamp_point) sum = {sum.area + area_of(lamp), sum.count + 1};
  }
  for (std::int32_t i = 0; i < std::ssize(sums); ++i) {
    if (sums[i].count == 0) continue;
    for (const layout::Material& layer : materials.layers_of(i)) {
      if ((layer.base.bits & layout::material_unlit) != 0) continue;
      materials.materials[&layer - materials.materials.data()].emission.densest =
          static_cast<float>(std::clamp(sums[i].count / (2 * sums[i].area), 1e-30, 1e30));
    }
  }
}

}  // namespace

LampTables::LampTables(const Scene& scene, const Transform& to_render, const GeometryTables& geometry,
                       const VoxelTables& voxels, MaterialTables& materials) {
  std::vector<double> lights;
  for (const DirectionalLight& light : scene.all<DirectionalLight>())
    if (light.visible) lights.push_back(luminance(light.irradiance));
  beam_light = std::accumulate(lights.begin(), lights.end(), 0.0);
  if (beam_light > 0) beam_slots = accel::build_alias_table(lights);
  for (const DirectionalLight& light : scene.all<DirectionalLight>()) {
    if (!light.visible) continue;
    beams.push_back(
        {to_layout(-normalize(to_render.vector(light.direction))),
         to_layout(Double3(light.irradiance) * (beam_light / std::max(lights[beams.size()], 1e-300)))});
  }

  find_shape_lamps(geometry, materials, lamps);
  painted = std::ranges::any_of(lamps, [&](const layout::Lamp& lamp) {
    return kind_of(lamp) == layout::lamp_triangle &&
           (geometry.triangles[lamp.triangle].bits & (layout::triangle_painted | layout::triangle_cutout)) !=
               0;
  });
  find_voxel_lamps(scene, voxels, materials, lamps);
  for (const PointLight& light : scene.all<PointLight>()) {
    if (!light.visible) continue;
    lamps.push_back(point_lamp(light, to_render));
    highest_point = std::max<double>(highest_point, lamps.back().corner.y);
  }
  std::vector<double> powers = powers_of(lamps, scene, geometry, materials);
  std::erase_if(lamps, [&](const layout::Lamp& lamp) { return !(powers[&lamp - lamps.data()] > 0); });
  std::erase_if(powers, [](double of_lamp) { return !(of_lamp > 0); });
  if (lamps.empty()) return;

  power = std::accumulate(powers.begin(), powers.end(), 0.0);
  std::vector<accel::LampBound> bounds(lamps.size());
  parallel_for(lamps.size(), 4096, [&](std::size_t i) {
    lamps[i].chance = static_cast<float>(powers[i] / power);
    bounds[i] = bound_of(lamps[i], static_cast<std::int32_t>(i), materials);
  });
  reach = reach_of(bounds);
  parallel_invoke([&] { nodes = accel::build_lamp_tree(bounds); },
                  [&] { slots = accel::build_alias_table(powers); });
  limit_densities(lamps, materials);
}

}  // namespace voxlume::render
