#include "accel/collapse.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

/// For a binary node and each number of places in a wide node that it may take: the least area of the wide
/// nodes beneath it, and how many of the places its low child then gets. With none, it takes one place whole.
struct Plan {
  std::array<float, max_arity + 1> cost{};
  std::array<std::uint8_t, max_arity + 1> low_places{};
  int low_places_as_node = 0;
  int most_places = 1;
  std::unique_ptr<Plan> low, high;
};

class Collapser {
 public:
  Collapser(const BinaryNode& root, int arity) : arity_(arity), unit_area_(root.box.area() + 1e-300) {
    if (root.low) emit(root, *plan(root, 0));
  }

  std::vector<WideNode> nodes;

 private:
  /// Null for a leaf, which costs nothing here.
  [[nodiscard]] std::unique_ptr<Plan> plan(const BinaryNode& node, int depth) const {
    if (!node.low) return nullptr;
    auto result = std::make_unique<Plan>();
    const auto plan_low = [&] { result->low = plan(*node.low, depth + 1); };
    const auto plan_high = [&] { result->high = plan(*node.high, depth + 1); };
    if (depth < 6) {
      parallel_invoke(plan_low, plan_high);
    } else {
      plan_low();
      plan_high();
    }
    static const Plan leaf;
    const Plan &low = result->low ? *result->low : leaf, &high = result->high ? *result->high : leaf;
    result->most_places = std::min(arity_, low.most_places + high.most_places);
    for (int places = 2; places <= arity_; ++places) {
      float& least = result->cost[places] = Box::far;
      for (int n = std::min(places - 1, low.most_places); n > 0; --n) {
        if (const float cost = low.cost[n] + high.cost[places - n]; cost < least) {
          least = cost;
          result->low_places[places] = n;
        }
        if (places - n >= high.most_places) break;
      }
    }
    result->low_places_as_node = result->low_places[arity_];
    result->cost[1] = static_cast<float>(node.box.area() / unit_area_) + result->cost[arity_];
    for (int places = 2; places <= arity_; ++places) {
      if (result->cost[places] <= result->cost[1]) continue;
      result->cost[places] = result->cost[1];
      result->low_places[places] = 0;
    }
    return result;
  }

  /// Appends the children that a binary node becomes, and orders them for every octant.
  void open(const BinaryNode& node, const Plan* plan, int places, int low_places, WideNode& wide,
            std::vector<const Plan*>& plans) const {
    const std::size_t first = wide.children.size();
    if (low_places == 0) {
      for (auto& order : wide.near_to_far) order[first] = first;
      wide.children.push_back(&node);
      plans.push_back(plan);
      return;
    }
    const auto open_child = [&](const BinaryNode& child, const Plan* child_plan, int n) {
      open(child, child_plan, n, child_plan != nullptr ? child_plan->low_places[n] : 0, wide, plans);
    };
    open_child(*node.low, plan->low.get(), low_places);
    const std::size_t middle = wide.children.size();
    open_child(*node.high, plan->high.get(), places - low_places);
    for (int octant = 0; octant < 8; ++octant) {
      std::uint8_t* order = wide.near_to_far[octant].data();
      if ((octant >> node.axis & 1) != 0)
        std::rotate(order + first, order + middle, order + wide.children.size());
    }
  }

  void emit(const BinaryNode& node, const Plan& plan) {
    WideNode wide;
    std::vector<const Plan*> plans;
    wide.children.reserve(arity_);
    plans.reserve(arity_);
    open(node, &plan, arity_, plan.low_places_as_node, wide, plans);
    const std::size_t index = nodes.size();
    nodes.push_back(std::move(wide));
    for (std::size_t i = 0; i < plans.size(); ++i) {
      if (plans[i] != nullptr) emit(*nodes[index].children[i], *plans[i]);
    }
  }

  int arity_;
  double unit_area_;
};

}  // namespace

std::vector<WideNode> collapse(const BinaryNode& root, int arity) {
  return std::move(Collapser(root, arity).nodes);
}

}  // namespace voxlume::accel
