#include "render/upload/lamps.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "accel/alias_table.hpp"
#include "accel/lamp_tree.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "layout/face_lamp.hpp"
#include "render/convert.hpp"
#include "render/upload/voxel_lamps.hpp"
#include "scene/limits.hpp"

namespace voxlume::render {
namespace {

constexpr double pi = std::numbers::pi;

/// Up to this many lamps, the whole tree is built again at every change.
constexpr std::size_t few_lamps = 256;
/// Lamps join the steady tree when they have been left out of this many changes in a row.
constexpr std::uint64_t lively_rounds = 64;

std::int32_t kind_of(const layout::Lamp& lamp) {
  return lamp.bits & ((1 << layout::lamp_material_shift) - 1);
}
std::int32_t material_of(const layout::Lamp& lamp) { return lamp.bits >> layout::lamp_material_shift; }

std::vector<layout::Lamp> shape_lamps(const GeometryTables& geometry, std::uint32_t object,
                                      const MaterialTables& materials) {
  const GeometryTables::Slot& slot = geometry.slot_of(object);
  const layout::Instance& instance = geometry.instances[slot.instance];
  if (materials.glows[slot.material].mean_luminance == 0 || instance.in_lamps == 0) return {};
  const Transform to_world = from_layout(instance.to_world);
  const std::int32_t material = slot.material << layout::lamp_material_shift;
  if (slot.kind == GeometryTables::Slot::Kind::sphere) {
    const layout::Sphere& sphere = geometry.spheres[slot.primitives.begin];
    return {{to_layout(to_world.point(from_layout(sphere.center))), layout::lamp_sphere | material,
             to_layout(Double3{sphere.radius * length(to_world.x), 0, 0})}};
  }
  std::vector<layout::Lamp> lamps;
  const auto corner = [&](std::int32_t vertex) {
    return to_world.point(from_layout(geometry.vertices[vertex].position));
  };
  for (std::uint32_t id = slot.primitives.begin; id < slot.primitives.end; ++id) {
    const layout::Triangle& t = geometry.triangles[id];
    const Double3 a = corner(t.a);
    lamps.push_back({to_layout(a), layout::lamp_triangle | material, to_layout(corner(t.b) - a), 0,
                     to_layout(corner(t.c) - a), static_cast<std::int32_t>(id)});
  }
  return lamps;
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

/// Luminous flux, over pi.
double power_of(const layout::Lamp& lamp, const LampTables::Input& input, double most_samples) {
  if (kind_of(lamp) == layout::lamp_point) {
    const double scale = length(from_layout(lamp.edge_b));
    const double versine = scale > 0 ? std::min(1 + std::bit_cast<float>(lamp.triangle) / scale, 2.0) : 2;
    return 2 * versine * luminance(Color(from_layout(lamp.edge_a)));
  }
  const auto& [mean, texture, faces] = input.materials.glows[material_of(lamp)];
  double seen = 0;
  if (texture.bitmap && kind_of(lamp) == layout::lamp_face) {
    seen = faces[lamp.triangle & layout::face_lamp_side];
  } else if (texture.bitmap && !texture.second_uvs) {
    const auto uv = [&](std::int32_t vertex) {
      return Float2{input.geometry.paint[vertex].u, input.geometry.paint[vertex].v};
    };
    const layout::Triangle& t = input.geometry.triangles[lamp.triangle];
    seen = luminance_on(input.scene.get(texture.bitmap), texture, {uv(t.a), uv(t.b), uv(t.c)}, most_samples);
  } else {
    return area_of(lamp) * mean;
  }
  const Color radiance(from_layout(input.materials.materials[material_of(lamp)].emission.radiance));
  // The samples may have missed something, so no lamp is left out.
  return area_of(lamp) * (0.02 * mean + 0.98 * luminance(radiance) * seen);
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

}  // namespace

LampTables::LampTables(const Input& input) {
  for (std::uint32_t i = 0; i < input.scene.all<Object>().size(); ++i) find_in_object(input, i);
  for (std::uint32_t i = 0; i < input.scene.all<PointLight>().size(); ++i) find_in_light(input, i);
  for (auto& [key, group] : groups_) group.lively_until = 0;
  finish(input);
}

void LampTables::find_in_object(const Input& input, std::uint32_t object) {
  std::vector<ChunkKey> chunks;
  for (auto had = groups_.lower_bound({object, {INT32_MIN, 0, 0}});
       had != groups_.end() && had->first.first == object; ++had)
    chunks.push_back(had->first.second);
  const auto instance = input.voxels.instance_of(object);
  if (!instance) {
    for (const ChunkKey& chunk : chunks) {
      if (chunk != ChunkKey{}) put({object, chunk}, {});
    }
    return put({object, {}}, shape_lamps(input.geometry, object, input.materials));
  }
  if (VoxelLamps(input.scene, input.voxels, *instance, input.materials).may_emit()) {
    for (const auto& [key, chunk] : input.scene.get(input.voxels.sources[*instance].grid).chunks()) {
      if (!groups_.contains({object, key})) chunks.push_back(key);
    }
  }
  put_chunks(input, object, chunks);
}

// A voxel may cover or bare a face in the chunk beside it.
void LampTables::find_near_chunks(const Input& input, std::uint32_t object,
                                  std::span<const ChunkKey> edited) {
  const auto instance = input.voxels.instance_of(object);
  if (!instance || !VoxelLamps(input.scene, input.voxels, *instance, input.materials).may_emit()) return;
  std::set<ChunkKey> near(edited.begin(), edited.end());
  for (const auto& [x, y, z] : edited) {
    for (const int step : {-1, 1}) near.insert({{x + step, y, z}, {x, y + step, z}, {x, y, z + step}});
  }
  put_chunks(input, object, std::vector(near.begin(), near.end()));
}

void LampTables::put_chunks(const Input& input, std::uint32_t object, std::span<const ChunkKey> chunks) {
  const VoxelLamps finder(input.scene, input.voxels, *input.voxels.instance_of(object), input.materials);
  std::vector<std::vector<layout::Lamp>> found(chunks.size());
  parallel_for(chunks.size(), 1, [&](std::size_t i) { found[i] = finder.in_chunk(chunks[i]); });
  for (std::size_t i = 0; i < chunks.size(); ++i) put({object, chunks[i]}, std::move(found[i]));
}

void LampTables::find_in_light(const Input& input, std::uint32_t light) {
  const PointLight& point = input.scene.all<PointLight>()[light];
  put({first_light + light, {}},
      point.visible ? std::vector{point_lamp(point, input.to_render)} : std::vector<layout::Lamp>());
}

void LampTables::put(const Key& key, std::vector<layout::Lamp> found) {
  if (found.empty() && !groups_.contains(key)) return;
  Group& group = groups_[key];
  if (std::ranges::equal(std::as_bytes(std::span(found)), std::as_bytes(std::span(group.lamps)))) return;
  count_ += found.size() - group.lamps.size();
  if (count_ > limits::lamps) fail("a scene may hold at most {} emitting faces", limits::lamps);
  touch(group);
  group.lamps = std::move(found);
  if (group.lamps.empty()) groups_.erase(key);
}

void LampTables::touch(Group& group) {
  if (group.steady) steady_tree_.reset();
  group.powers.clear();
  group.lively_until = round_ + lively_rounds;
  changed_ = true;
}

void LampTables::weigh_again(const std::set<std::int32_t>& materials) {
  if (materials.empty()) return;
  for (auto& [key, group] : groups_) {
    if (std::ranges::any_of(group.lamps,
                            [&](const layout::Lamp& lamp) { return materials.contains(material_of(lamp)); }))
      touch(group);
  }
}

bool LampTables::finish(const Input& input) {
  if (changed_) {
    weigh(input);
    assemble(input);
    find_densities(input.materials);
    ++round_;
  }
  // A record that was written again has forgotten.
  for (const auto& [material, densest] : densities_) input.materials.set_densest(material, densest);
  return std::exchange(changed_, false);
}

void LampTables::weigh(const Input& input) {
  std::vector<Group*> unweighed;
  for (auto& [key, group] : groups_) {
    if (group.powers.empty()) unweighed.push_back(&group);
  }
  parallel_for(unweighed.size(), 1, [&](std::size_t g) {
    Group& group = *unweighed[g];
    group.powers.resize(group.lamps.size());
    parallel_for(group.lamps.size(), 256, [&](std::size_t i) {
      group.powers[i] = power_of(group.lamps[i], input, 4e6 / static_cast<double>(count_));
    });
  });
}

void LampTables::assemble(const Input& input) {
  std::vector<double> powers;
  std::vector<bool> steady;
  lamps.clear();
  lamps.reserve(count_);
  highest_point = -Bounds::far;
  for (auto& [key, group] : groups_) {
    if (key.first >= first_light) highest_point = std::max<double>(highest_point, group.lamps[0].corner.y);
    const bool rests = count_ <= few_lamps || group.lively_until <= round_;
    if (std::exchange(group.steady, rests) != rests) steady_tree_.reset();
    for (std::size_t i = 0; i < group.lamps.size(); ++i) {
      if (!(group.powers[i] > 0)) continue;
      lamps.push_back(group.lamps[i]);
      powers.push_back(group.powers[i]);
      steady.push_back(rests);
    }
  }
  painted = std::ranges::any_of(lamps, [&](const layout::Lamp& lamp) {
    return kind_of(lamp) == layout::lamp_triangle &&
           (input.geometry.triangles[lamp.triangle].bits &
            (layout::triangle_painted | layout::triangle_cutout)) != 0;
  });
  power = std::accumulate(powers.begin(), powers.end(), 0.0);
  reach = 0;
  if (lamps.empty()) return nodes.clear();

  std::vector<accel::LampBound> bounds(lamps.size());
  parallel_for(lamps.size(), 4096, [&](std::size_t i) {
    lamps[i].chance = static_cast<float>(powers[i] / power);
    bounds[i] = bound_of(lamps[i], static_cast<std::int32_t>(i), input.materials);
  });
  parallel_invoke([&] { build_tree(bounds, steady); },
                  [&] {
                    slots = accel::build_alias_table(powers);
                    reach = reach_of(bounds);
                  });
}

void LampTables::build_tree(std::span<const accel::LampBound> bounds, const std::vector<bool>& steady) {
  std::vector<accel::LampBound> kept, lively;
  for (std::size_t i = 0; i < bounds.size(); ++i) (steady[i] ? kept : lively).push_back(bounds[i]);
  if (!steady_tree_) {
    std::vector<accel::LampBound> counted = kept;
    for (std::int32_t i = 0; accel::LampBound & bound : counted) bound.lamp = i++;
    steady_tree_ = kept.empty() ? std::vector<layout::LampNode>() : accel::build_lamp_tree(counted);
  }
  nodes = accel::join_lamp_trees(*steady_tree_, kept, lively);
}

/// However near a lamp is, the tree shares its samples with some others.
void LampTables::find_densities(MaterialTables& materials) {
  for (const auto& [material, densest] : std::exchange(densities_, {})) materials.set_densest(material, 0);
  struct Sum {
    double area = 0, count = 0;
  };
  std::map<std::int32_t, Sum> sums;
  for (const layout::Lamp& lamp : lamps) {
    if (kind_of(lamp) == layout::lamp_point) continue;
    Sum& sum = sums[material_of(lamp)];
    sum = {sum.area + area_of(lamp), sum.count + 1};
  }
  for (const auto& [material, sum] : sums)
    densities_[material] = static_cast<float>(std::clamp(sum.count / (2 * sum.area), 1e-30, 1e30));
}

}  // namespace voxlume::render
