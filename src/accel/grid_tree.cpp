#include "accel/grid_tree.hpp"

#include "accel/binary_tree.hpp"

namespace voxlume::accel {

void GridTree::put(std::size_t instance, const layout::Box& box) {
  const bool is_new = instance == boxes_.size();
  if (is_new) boxes_.emplace_back();
  boxes_[instance] = to_box(box);
  if (is_new && instance == leaves_.size() && !links_.empty() && links_[0].vacancies > 0)
    leaves_.push_back(vacancy_near(boxes_[instance]));
  if (instance < leaves_.size()) refit(leaves_[instance], instance, boxes_[instance], is_new ? -1 : 0);
}

void GridTree::remove(std::size_t instance) {
  if (leaves_.size() == boxes_.size()) {
    nodes.edit(leaves_.back()).instance = static_cast<std::int32_t>(instance);
    refit(leaves_[instance], 0, {boxes_[instance].lower, boxes_[instance].lower}, 1);
    leaves_[instance] = leaves_.back();
    leaves_.pop_back();
  } else {
    leaves_.clear();
    links_.clear();
  }
  boxes_[instance] = boxes_.back();
  boxes_.pop_back();
}

void GridTree::finish() {
  const bool is_worn = refits_ >= boxes_.size() && area_ > 1.5 * built_area_;
  if (leaves_.size() < boxes_.size()) return build(nodes.size() > 0 ? boxes_.size() / 8 : 0);
  if (is_worn || links_.size() > 4 * boxes_.size()) build(0);
}

/// The vacant leaves are spread among the others.
void GridTree::build(std::size_t vacancies) {
  std::vector<Primitive> primitives;
  primitives.reserve(boxes_.size() + vacancies);
  for (const Box& box : boxes_) primitives.emplace_back(box, primitives.size());
  for (std::size_t i = 0; i < vacancies; ++i) {
    const Float4 corner = boxes_[i * boxes_.size() / vacancies].lower;
    primitives.emplace_back(Box{corner, corner}, primitives.size());
  }
  links_.clear();
  leaves_.resize(boxes_.size());
  area_ = 0;
  const auto flatten = [&](const auto& self, const BinaryNode& node, std::int32_t parent) -> void {
    const std::int32_t index = node_count(), id = node.low ? -1 : node.primitives[0].id();
    const bool is_vacant = id >= std::ssize(boxes_);
    links_.push_back({parent, is_vacant ? 1 : 0});
    if (node.low) {
      self(self, *node.low, index);
      self(self, *node.high, index);
    } else if (!is_vacant) {
      leaves_[id] = index;
    }
    if (parent >= 0) links_[parent].vacancies += links_[index].vacancies;
    nodes[index] = {{to_triple(node.box.lower), to_triple(node.box.upper)}, is_vacant ? 0 : id, node_count()};
    area_ += node.box.area();
  };
  if (!primitives.empty()) {
    nodes.grow_to(2 * primitives.size() - 1);
    flatten(flatten, *build_binary_tree(primitives, 1), -1);
  }
  nodes.touch({0, links_.size()});
  built_area_ = area_;
  refits_ = 0;
}

std::int32_t GridTree::vacancy_near(const Box& box) const {
  const auto growth = [&](std::int32_t index) {
    Box joined = to_box(nodes[index].bounds);
    const double area = joined.area();
    joined.extend(box);
    return joined.area() - area;
  };
  std::int32_t index = 0;
  while (nodes[index].instance < 0) {
    const std::int32_t low = index + 1, high = nodes[low].after;
    index =
        links_[high].vacancies == 0 || (links_[low].vacancies > 0 && growth(low) < growth(high)) ? low : high;
  }
  return index;
}

void GridTree::refit(std::int32_t leaf, std::size_t instance, Box box, int more_vacancies) {
  ++refits_;
  nodes[leaf].instance = static_cast<std::int32_t>(instance);
  for (std::int32_t index = leaf; index >= 0; index = links_[index].parent) {
    if (index != leaf) {
      box = to_box(nodes[index + 1].bounds);
      box.extend(to_box(nodes[nodes[index + 1].after].bounds));
    }
    area_ += box.area() - to_box(nodes[index].bounds).area();
    nodes.edit(index).bounds = {to_triple(box.lower), to_triple(box.upper)};
    links_[index].vacancies += more_vacancies;
  }
}

}  // namespace voxlume::accel
