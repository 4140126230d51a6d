#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace voxlume {

/// Numbered members in numbered groups, each in at most one. Every operation takes constant time.
class Groups {
 public:
  static constexpr std::uint32_t none = ~0u;

  /// In no particular order.
  [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t group) const {
    return group < members_.size() ? members_[group] : std::span<const std::uint32_t>();
  }
  [[nodiscard]] std::uint32_t group_of(std::uint32_t member) const {
    return member < places_.size() ? places_[member].group : none;
  }

  void put(std::uint32_t member, std::uint32_t group) {
    if (group == group_of(member)) return;
    if (member >= places_.size()) places_.resize(member + 1);
    if (const Place old = places_[member]; old.group != none) {
      std::vector<std::uint32_t>& others = members_[old.group];
      others[old.position] = others.back();
      places_[others.back()].position = old.position;
      others.pop_back();
    }
    places_[member] = {};
    if (group == none) return;
    if (group >= members_.size()) members_.resize(group + 1);
    places_[member] = {group, static_cast<std::uint32_t>(members_[group].size())};
    members_[group].push_back(member);
  }

 private:
  struct Place {
    std::uint32_t group = none, position = 0;
  };
  std::vector<std::vector<std::uint32_t>> members_;
  std::vector<Place> places_;
};

}  // namespace voxlume
