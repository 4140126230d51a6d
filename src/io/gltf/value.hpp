#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/math.hpp>

namespace voxlume::io::gltf {

/// A place in a glTF file's JSON, which may hold nothing. Reading it as the wrong type, or with no fallback
/// where it holds nothing, throws an `Error` that names the place, such as `accessors[3].count`.
class Value {
 public:
  Value() = default;
  static Value parse(std::string_view text);

  explicit operator bool() const { return json_ != nullptr; }
  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void reject(std::string_view why) const;

  Value operator[](std::string_view key) const;
  [[nodiscard]] Value extension(std::string_view name) const { return (*this)["extensions"][name]; }
  [[nodiscard]] std::vector<std::string> keys() const;

  /// Nothing counts as an empty list.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Value at(std::size_t index) const;
  [[nodiscard]] std::vector<Value> items() const;

  /// This value as an index of `list`, and the item that it names.
  [[nodiscard]] std::size_t index_in(const Value& list) const;
  [[nodiscard]] Value item_of(const Value& list) const { return list.at(index_in(list)); }

  /// Below 2^48, so that sums of a few, and products with a stride, cannot overflow.
  [[nodiscard]] std::size_t whole() const;
  [[nodiscard]] std::size_t whole(std::size_t fallback) const { return *this ? whole() : fallback; }
  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double fallback) const { return *this ? number() : fallback; }
  [[nodiscard]] bool flag(bool fallback) const;
  [[nodiscard]] std::string_view text(std::string_view fallback = {}) const;

  template <std::size_t count>
  [[nodiscard]] std::array<double, count> numbers(std::array<double, count> fallback) const {
    for (std::size_t i = 0; *this && i < count; ++i) fallback[i] = at(i).number();
    return fallback;
  }
  [[nodiscard]] Double3 vector(Double3 fallback) const {
    const auto [x, y, z] = numbers<3>({fallback.x, fallback.y, fallback.z});
    return {x, y, z};
  }

 private:
  [[nodiscard]] Value child(const nlohmann::json* json, std::string place) const;

  std::shared_ptr<const nlohmann::json> json_;  ///< Keeps the whole document alive.
  std::string place_;
};

}  // namespace voxlume::io::gltf
