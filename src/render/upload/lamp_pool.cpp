#include "render/upload/lamp_pool.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "layout/face_lamp.hpp"
#include "render/convert.hpp"
#include "scene/limits.hpp"

namespace voxlume::render {
namespace {

constexpr double pi = std::numbers::pi;

/// The tree is built anew when all the power has grown or shrunk by this factor, so that floats can hold it.
constexpr double farthest_power = 0x1p24;

std::int32_t material_of(const layout::Lamp& lamp) { return lamp.bits >> layout::lamp_material_shift; }

double area_of(const layout::Lamp& lamp) {
  if (kind_of(lamp) == layout::lamp_sphere) return 4 * pi * std::pow(lamp.edge_a.x, 2);
  return length(cross(from_layout(lamp.edge_a), from_layout(lamp.edge_b))) /
         (kind_of(lamp) == layout::lamp_triangle ? 2 : 1);
}

double power_of_point(const layout::Lamp& lamp) {
  const double scale = length(from_layout(lamp.edge_b));
  const double versine = scale > 0 ? std::min(1 + std::bit_cast<float>(lamp.triangle) / scale, 2.0) : 2;
  return 2 * versine * luminance(Color(from_layout(lamp.edge_a)));
}

/// Luminous flux, over pi.
double power_of(const layout::Lamp& lamp, const LampInput& input, double most_samples) {
  if (kind_of(lamp) == layout::lamp_point) return power_of_point(lamp);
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

accel::Cluster cluster_of(const layout::Lamp& lamp, double share, const MaterialTables& materials) {
  const Double3 corner = from_layout(lamp.corner), a = from_layout(lamp.edge_a), b = from_layout(lamp.edge_b);
  const float power = std::max(static_cast<float>(share), 1e-30f);
  if (kind_of(lamp) == layout::lamp_sphere) return {Float3(corner), lamp.edge_a.x, {}, 1, power};
  if (kind_of(lamp) == layout::lamp_point) {
    if (std::bit_cast<float>(lamp.triangle) > 0) return {Float3(corner), 0, {}, 1, power};
    return {Float3(corner), 0, Float3(normalize(b)), 0, power};
  }
  const Double3 middle = (a + b) / (kind_of(lamp) == layout::lamp_triangle ? 3 : 2);
  const Float3 center(corner + middle);
  const auto radius = static_cast<float>(std::max({length(middle), length(a - middle), length(b - middle)}));
  if (materials.has(material_of(lamp), layout::material_emits_behind))
    return {center, radius, {}, 1, 2 * power};
  return {center, radius, Float3(normalize(cross(a, b))), 0, power};
}

/// The high half of a positive float, rounded up.
std::uint32_t high_half(double value) {
  return (std::bit_cast<std::uint32_t>(static_cast<float>(std::max(value, 1e-30))) + 0xffff) >> 16;
}

layout::LampNode node_of(const accel::ClusterTree::Children& children) {
  layout::LampNode node{};
  for (std::size_t i = 0; i < children.size(); ++i) {
    const accel::Cluster& child = children[i];
    node.links[i] = child.link;
    if (child.count == 0) continue;
    const Int3 bytes(child.axis * 127.01f);
    const Float3 axis = Float3(bytes) / 127;
    const float spread = std::min(child.spread + length(child.axis - axis), 1 + length(axis));
    // Lamps that face every way give a quarter of what they would if all faced the receiver.
    const double facing = 0.25 + 0.75 * dot(axis, axis);
    node.groups[i] = {
        to_layout(child.center),
        static_cast<std::int32_t>(high_half(child.power * facing) << 16 | high_half(child.radius))};
    node.cones[i] = (bytes.x & 255) | (bytes.y & 255) << 8 | (bytes.z & 255) << 16 |
                    std::min(static_cast<int>(std::ceil(spread * 127)), 255) << 24;
  }
  return node;
}

}  // namespace

bool gives_light(const layout::Lamp& lamp) {
  return (kind_of(lamp) == layout::lamp_point ? power_of_point(lamp) : area_of(lamp)) > 0;
}

std::int32_t LampPool::add(const layout::Lamp& lamp) {
  if (free_places_.empty()) {
    if (count() >= limits::lamps) fail("a scene may hold at most {} emitting faces", limits::lamps);
    free_places_.push_back(static_cast<std::int32_t>(lamps.append(1)));
    powers_.push_back(vacant);
  }
  const std::int32_t place = free_places_.back();
  free_places_.pop_back();
  lamps.edit(place) = lamp;
  unweigh(place, unweighed);
  if (kind_of(lamp) != layout::lamp_point) by_material_.put(place, material_of(lamp));
  count_area(lamp, 1);
  return place;
}

// The record stays as it is, since a lane that finds no lamp still reads the first.
void LampPool::remove(std::int32_t place) {
  unweigh(place, vacant);
  moments_.add(tree_.erase(place), -1);
  by_material_.put(place, Groups::none);
  count_area(lamps[place], -1);
  free_places_.push_back(place);
}

void LampPool::weigh_again(std::int32_t material) {
  for (const std::uint32_t place : by_material_.of(material))
    unweigh(static_cast<std::int32_t>(place), unweighed);
}

void LampPool::unweigh(std::int32_t place, double state) {
  power_ -= std::max(std::exchange(powers_[place], state), 0.0);
  if (state == unweighed) unweighed_.push_back(place);
  changed_ = true;
}

void LampPool::count_area(const layout::Lamp& lamp, double sign) {
  if (kind_of(lamp) == layout::lamp_point) return;
  const std::int32_t material = material_of(lamp);
  if (material >= std::ssize(areas_)) areas_.resize(material + 1);
  areas_[material] = by_material_.of(material).empty() ? 0 : areas_[material] + sign * area_of(lamp);
  new_areas_.insert(material);
}

bool LampPool::finish(const LampInput& input) {
  if (!std::exchange(changed_, false)) return false;
  std::vector<std::int32_t> places = std::exchange(unweighed_, {});
  // One may be listed twice, or have gone again.
  std::erase_if(places,
                [&](std::int32_t place) { return std::exchange(powers_[place], vacant) != unweighed; });
  parallel_for(places.size(), 1024, [&](std::size_t i) {
    powers_[places[i]] =
        std::max(power_of(lamps[places[i]], input, 4e6 / static_cast<double>(count())), 1e-300);
  });
  for (const std::int32_t place : places) power_ += powers_[place];
  if (!(power_ > unit_ / farthest_power && power_ < unit_ * farthest_power)) start_tree(places);
  for (const std::int32_t place : places) {
    const accel::Cluster cluster = cluster_of(lamps[place], powers_[place] / unit_, input.materials);
    moments_.add(cluster, 1);
    moments_.add(tree_.put(place, cluster), -1);
  }
  const std::vector<std::int32_t> written = tree_.settle();
  nodes.grow_to(tree_.node_count());
  for (const std::int32_t node : written) nodes.edit(node) = node_of(tree_.children(node));

  // However near a lamp is, the tree shares its samples with some others.
  for (const std::int32_t material : std::exchange(new_areas_, {})) {
    const auto lamp_count = static_cast<double>(by_material_.of(material).size());
    const double density =
        lamp_count > 0 ? std::clamp(lamp_count / std::abs(2 * areas_[material]), 1e-30, 1e30) : 0;
    input.materials.set_densest(material, static_cast<float>(density));
  }
  return true;
}

/// Empties the tree, and lists all the lamps.
void LampPool::start_tree(std::vector<std::int32_t>& places) {
  tree_ = {};
  moments_ = {};
  power_ = 0;
  places.clear();
  for (std::int32_t place = 0; place < std::ssize(powers_); ++place) {
    if (powers_[place] != vacant) places.push_back(place);
    power_ += powers_[place];
  }
  unit_ = power_;
}

void LampPool::Moments::add(const accel::Cluster& cluster, double sign) {
  const Double3 center(cluster.center);
  const double weight = sign * cluster.power;
  power += weight;
  centers = centers + center * weight;
  squares += dot(center, center) * weight;
}

double LampPool::reach() const {
  if (count() < 2) return 0;
  const Double3 center = moments_.centers / moments_.power;
  return std::sqrt(std::max(moments_.squares / moments_.power - dot(center, center), 0.0));
}

}  // namespace voxlume::render
