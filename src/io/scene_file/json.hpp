#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/parameters.hpp>

namespace voxlume::io::scene_file {

/// A JSON value that knows where it is. Asked for what it does not hold, it throws an `Error` that starts
/// with its path, such as `objects[2].scale`.
class Json {
 public:
  enum class Type { null, flag, number, string, array, object };

  /// Accepts comments and a byte order mark. Refuses duplicate keys and deep nesting.
  static std::unique_ptr<const Json> parse(std::string_view text);

  /// Values stay where they are made, because their children point at them.
  Json() = default;
  Json(const Json&) = delete;
  Json& operator=(const Json&) = delete;

  [[nodiscard]] bool is(Type type) const { return type_ == type; }
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] std::string path() const;
  [[noreturn]] void refuse(std::string_view cause) const;

  [[nodiscard]] bool flag() const { return as(Type::flag).number_ != 0; }
  [[nodiscard]] double number() const { return as(Type::number).number_; }
  [[nodiscard]] int integer(int lowest, int highest) const;
  [[nodiscard]] const std::string& string() const { return as(Type::string).string_; }
  [[nodiscard]] const std::list<Json>& elements() const { return as(Type::array).children_; }
  /// In the file's order.
  [[nodiscard]] const std::list<Json>& members() const { return as(Type::object).children_; }

  /// Null if the object has no such member.
  [[nodiscard]] const Json* find(std::string_view key) const;
  [[nodiscard]] const Json& at(std::string_view key) const;
  /// Refuses an object that has any other key.
  void allow_keys(const std::vector<std::string>& keys) const;

  /// An array of exactly `count` numbers.
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
  [[nodiscard]] Double3 vector() const;
  /// Where this string is among `names`.
  [[nodiscard]] std::size_t choice(std::string_view noun, const std::vector<std::string>& names) const;
  [[nodiscard]] ParameterValue parameter_value() const;

 private:
  class Builder;

  [[nodiscard]] const Json& as(Type type) const;

  Type type_ = Type::null;
  const Json* parent_ = nullptr;
  std::string key_;  ///< In an array, the index.
  double number_ = 0;
  std::string string_;
  std::list<Json> children_;
};

/// In quotes, with U+FFFD for bytes that are not UTF-8.
std::string json_string(std::string_view text);

}  // namespace voxlume::io::scene_file
