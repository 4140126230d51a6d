#include "render/upload/glass.hpp"

#include <utility>

#include "render/convert.hpp"

namespace voxlume::render {

void GlassTables::Boxes::put(std::int32_t item, const Bounds& box) {
  if (box.empty() && (*this)[item].empty()) return;
  if (item >= std::ssize(boxes_)) boxes_.resize(item + 1);
  boxes_[item] = box;
  if (box.empty()) {
    tree_.erase(item);
  } else {
    tree_.put(
        item,
        {.center = Float3(box.center()), .radius = static_cast<float>(length(box.size()) / 2), .power = 1});
  }
}

bool GlassTables::Boxes::any_in(const Bounds& box, const std::function<bool(std::int32_t)>& accept) const {
  return !box.empty() && tree_.any_in(box, [&](std::int32_t item) {
    return max_component(max(box.lower - boxes_[item].upper, boxes_[item].lower - box.upper)) <= 0 &&
           accept(item);
  });
}

void GlassTables::put_object(const Input& input, std::uint32_t object) {
  const Object& now = input.scene.all<Object>()[object];
  const std::int32_t material = input.materials.index_of(now.material);
  const bool is_glass = now.visible && input.materials.has(material, layout::material_transmits);
  const std::uint32_t before = by_material_.group_of(object), after = is_glass ? material : Groups::none;
  by_material_.put(object, after);
  for (const std::uint32_t changed : {before, after}) {
    if (before != after && changed != Groups::none) put_material(input, static_cast<std::int32_t>(changed));
  }

  const Bounds& box = input.boxes[object];
  const auto item = static_cast<std::int32_t>(object);
  const bool glows = !box.empty() && input.materials.glows[material].mean_luminance > 0;
  put_lamp(2 * item, glows ? std::optional(input.to_render.point(box.center())) : std::nullopt);
  if (!is_glass && before == Groups::none) return;
  solids_.put(item,
              input.materials.has(material, layout::material_solid) ? input.to_render.bounds(box) : Bounds{});
  doubtful_.insert(object);
}

void GlassTables::put_light(const Input& input, std::uint32_t light) {
  const PointLight& now = input.scene.all<PointLight>()[light];
  put_lamp(static_cast<std::int32_t>(2 * light + 1),
           now.visible ? std::optional(input.to_render.point(now.position)) : std::nullopt);
}

void GlassTables::put_lamp(std::int32_t item, std::optional<Double3> place) {
  const Bounds before = lamps_[item], after = place ? Bounds{*place, *place} : Bounds{};
  if (before.lower == after.lower) return;
  lamps_.put(item, after);
  if (!before.empty()) moved_lamps_.push_back(before.lower);
  if (place) moved_lamps_.push_back(*place);
}

void GlassTables::put_material(const Input& input, std::int32_t material) {
  for (auto* materials : {&any_, &solid_, &faceless_, &murky_}) materials->erase(material);
  if (!input.materials.has(material, layout::material_transmits) ||
      (by_material_.of(material).empty() && !in_voxels_.contains(material)))
    return;
  any_.insert(material);
  for (const layout::Material& m : input.materials.layers_of(material)) {
    if (m.optics.medium == 0) continue;
    solid_.insert(material);
    if (m.optics.ior <= 1 || m.optics.medium > layout::medium_material) faceless_.insert(material);
    if (m.interior.scattering + max_component(from_layout(m.interior.absorption)) > 0)
      murky_.insert(material);
  }
}

void GlassTables::finish(const Input& input) {
  if (in_voxels_ != input.voxels.glass) {
    for (const std::int32_t material : std::exchange(in_voxels_, input.voxels.glass))
      put_material(input, material);
    for (const std::int32_t material : in_voxels_) put_material(input, material);
  }
  solids_.settle();
  for (const Double3 place : std::exchange(moved_lamps_, {})) {
    for (const std::uint32_t object : solids_around(place)) doubtful_.insert(object);
  }
  // A scene with no glass never builds this tree.
  if (!doubtful_.empty()) lamps_.settle();
  for (const std::uint32_t object : std::exchange(doubtful_, {})) look_inside(input, object);
  use_ = {!any_.empty(), !solid_.empty(), !faceless_.empty(), !murky_.empty()};
}

std::vector<std::uint32_t> GlassTables::solids_around(Double3 point) const {
  std::vector<std::uint32_t> objects;
  solids_.any_in({point, point}, [&](std::int32_t object) {
    objects.push_back(object);
    return false;
  });
  return objects;
}

void GlassTables::look_inside(const Input& input, std::uint32_t object) {
  const bool around = lamps_.any_in(solids_[object], [](std::int32_t) { return true; });
  const std::uint32_t before = around_lamps_.group_of(object),
                      after = around ? by_material_.group_of(object) : Groups::none;
  around_lamps_.put(object, after);
  for (const std::uint32_t material : {before, after}) {
    if (material != Groups::none)
      input.materials.set_around_lamp(static_cast<std::int32_t>(material),
                                      !around_lamps_.of(material).empty());
  }
}

}  // namespace voxlume::render
