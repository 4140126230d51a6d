#include "render/upload/lamps.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "accel/alias_table.hpp"
#include "base/parallel.hpp"
#include "layout/face_lamp.hpp"
#include "render/convert.hpp"
#include "render/upload/mirror.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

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

bool are_same(const layout::Lamp& a, const layout::Lamp& b) {
  return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
}

}  // namespace

LampTables::LampTables(const Input& input) {
  for (std::uint32_t i = 0; i < input.scene.all<Object>().size(); ++i) find_in_object(input, i);
  for (std::uint32_t i = 0; i < input.scene.all<PointLight>().size(); ++i) find_in_light(input, i);
  finish(input);
}

void LampTables::find_in_object(const Input& input, std::uint32_t object) {
  std::map<ChunkKey, Bricks> stale;
  for (auto had = groups_.lower_bound({object, {INT32_MIN, 0, 0}});
       had != groups_.end() && had->first.first == object; ++had)
    stale[had->first.second].set();
  if (const auto instance = input.voxels.instance_of(object)) {
    const VoxelLamps finder(input.scene, input.voxels, *instance, input.materials);
    painted_.put(object, Groups::none);
    if (finder.may_shine()) {
      for (const auto& [key, chunk] : finder.chunks()) stale[key].set();
    }
    return put_bricks(finder, object, stale);
  }
  for (const auto& [chunk, bricks] : stale) {
    if (chunk != ChunkKey{}) put({object, chunk}, {});
  }
  std::vector<layout::Lamp> found = shape_lamps(input.geometry, object, input.materials);
  const bool painted = std::ranges::any_of(found, [&](const layout::Lamp& lamp) {
    return kind_of(lamp) == layout::lamp_triangle &&
           (input.geometry.triangles[lamp.triangle].bits &
            (layout::triangle_painted | layout::triangle_cutout)) != 0;
  });
  painted_.put(object, painted ? 0 : Groups::none);
  put({object, {}}, {std::move(found)});
}

void LampTables::find_near_chunks(const Input& input, std::uint32_t object,
                                  std::span<const ChunkKey> edited) {
  const auto instance = input.voxels.instance_of(object);
  if (!instance) return;
  const VoxelLamps finder(input.scene, input.voxels, *instance, input.materials);
  if (!finder.may_shine()) return;
  std::map<ChunkKey, Bricks> stale;
  for (const ChunkKey& key : edited) {
    const auto group = groups_.find({object, key});
    finder.add_bricks_near_changes(key, group != groups_.end() ? group->second.chunk.get() : nullptr, stale);
  }
  put_bricks(finder, object, stale);
}

void LampTables::put_bricks(const VoxelLamps& finder, std::uint32_t object,
                            const std::map<ChunkKey, Bricks>& stale) {
  const std::vector<std::pair<ChunkKey, Bricks>> chunks(stale.begin(), stale.end());
  std::vector<FoundLamps> found(chunks.size());
  parallel_for(chunks.size(), 8,
               [&](std::size_t i) { found[i] = finder.in_bricks(chunks[i].first, chunks[i].second); });
  for (std::size_t i = 0; i < chunks.size(); ++i) put({object, chunks[i].first}, std::move(found[i]));
}

void LampTables::find_in_light(const Input& input, std::uint32_t light) {
  const PointLight& point = input.scene.all<PointLight>()[light];
  if (light >= heights_.size()) heights_.resize(light + 1);
  by_height_.erase({heights_[light], light});
  if (!point.visible) return put({first_light + light, {}}, {});
  const layout::Lamp lamp = point_lamp(point, input.to_render);
  heights_[light] = lamp.corner.y;
  by_height_.emplace(lamp.corner.y, light);
  put({first_light + light, {}}, {{lamp}});
}

// Both lists are in the order of `triangle`, so a lamp that is as it was can keep its place in the tree.
void LampTables::put(const Key& key, FoundLamps found) {
  std::erase_if(found.lamps, [](const layout::Lamp& lamp) { return !gives_light(lamp); });
  if (found.lamps.empty() && found.unlit.none() && !groups_.contains(key)) return;
  Group& group = groups_[key];
  const auto is_elsewhere = [&](const layout::Lamp& lamp) {
    return kind_of(lamp) == layout::lamp_face &&
           found.skipped[(lamp.triangle >> layout::face_lamp_cell_shift) / VoxelChunk::brick_cells];
  };
  auto next = found.lamps.begin();
  for (const std::int32_t place : std::exchange(group.places, {})) {
    const layout::Lamp old = pool_.lamps[place];
    for (; next != found.lamps.end() && next->triangle < old.triangle; ++next)
      group.places.push_back(pool_.add(*next));
    const bool same = next != found.lamps.end() && are_same(*next, old);
    if (same) ++next;
    if (same || is_elsewhere(old)) {
      group.places.push_back(place);
    } else {
      pool_.remove(place);
    }
  }
  for (; next != found.lamps.end(); ++next) group.places.push_back(pool_.add(*next));

  unlit_changed_ = unlit_changed_ || ((group.unlit & ~found.skipped) | found.unlit).any();
  group.unlit = (group.unlit & found.skipped) | found.unlit;
  group.chunk = std::move(found.chunk);
  if (group.places.empty() && group.unlit.none()) groups_.erase(key);
}

void LampTables::weigh_again(const std::set<std::int32_t>& materials) {
  for (const std::int32_t material : materials) pool_.weigh_again(material);
}

bool LampTables::finish(const Input& input) {
  const bool changed = pool_.finish(input);
  if (changed) list_.reset();
  return std::exchange(unlit_changed_, false) || changed;
}

double LampTables::highest_point() const {
  return by_height_.empty() ? -Bounds::far : by_height_.rbegin()->first;
}

layout::Lamps LampTables::upload(device::Device& device, std::size_t first_slot) {
  list_slot_ = first_slot + 2;
  return {.lamps = mirrored(device, first_slot, pool_.lamps),
          .nodes = mirrored(device, first_slot + 1, pool_.nodes),
          .count = static_cast<std::int32_t>(count()),
          .by_tree = true,
          .painted = !painted_.of(0).empty(),
          .density = static_cast<float>(count() > 0 ? 1 / power() : 0),
          .reach = static_cast<float>(pool_.reach())};
}

const LampTables::List& LampTables::list(device::Device& device) const {
  if (list_) return *list_;
  List list;
  std::vector<double> powers;
  for (const auto& [key, group] : groups_) {
    for (const std::int32_t place : group.places) {
      list.lamps.push_back(pool_.lamps[place]);
      powers.push_back(pool_.power(place));
    }
  }
  const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
  for (std::size_t i = 0; i < powers.size(); ++i)
    list.lamps[i].chance = static_cast<float>(powers[i] / total);
  list.slots = accel::build_alias_table(powers);
  list.device_lamps = mirrored(device, list_slot_, list.lamps);
  list.device_slots = mirrored(device, list_slot_ + 1, list.slots);
  return list_.emplace(std::move(list));
}

}  // namespace voxlume::render
