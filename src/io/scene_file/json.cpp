#include "io/scene_file/json.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"

namespace voxlume::io::scene_file {

std::string Json::path() const {
  if (parent_ == nullptr) return "";
  const std::string above = parent_->path();
  if (parent_->is(Type::array)) return fmt::format("{}[{}]", above, key_);
  return above.empty() ? key_ : fmt::format("{}.{}", above, key_);
}

void Json::refuse(std::string_view cause) const {
  fail("{}{}{}", path(), parent_ == nullptr ? "" : ": ", cause);
}

const Json& Json::as(Type type) const {
  constexpr std::array names{"null", "true or false", "a number", "a string", "an array", "an object"};
  const auto name = [&](Type of) { return names[static_cast<std::size_t>(of)]; };
  if (!is(type)) refuse(fmt::format("expected {}, found {}", name(type), name(type_)));
  return *this;
}

int Json::integer(int lowest, int highest) const {
  if (number() < lowest || number() > highest || number() != std::floor(number()))
    refuse(fmt::format("expected a whole number from {} to {}", lowest, highest));
  return static_cast<int>(number());
}

const Json* Json::find(std::string_view key) const {
  const auto member = std::ranges::find(members(), key, &Json::key);
  return member == members().end() ? nullptr : &*member;
}

const Json& Json::at(std::string_view key) const {
  const Json* member = find(key);
  if (member == nullptr) refuse(fmt::format("\"{}\" is missing", key));
  return *member;
}

void Json::allow_keys(const std::vector<std::string>& keys) const {
  for (const Json& member : members()) {
    if (!std::ranges::contains(keys, member.key())) member.refuse(unknown_name("key", member.key(), keys));
  }
}

std::vector<double> Json::numbers(std::size_t count) const {
  if (!is(Type::array) || children_.size() != count) {
    refuse(fmt::format("expected an array of {} numbers", count));
  }
  std::vector<double> result(count);
  std::ranges::transform(children_, result.begin(), &Json::number);
  return result;
}

Double3 Json::vector() const {
  const std::vector<double> v = numbers(3);
  return {v[0], v[1], v[2]};
}

std::size_t Json::choice(std::string_view noun, const std::vector<std::string>& names) const {
  const auto name = std::ranges::find(names, string());
  if (name == names.end()) refuse(unknown_name(noun, string(), names));
  return name - names.begin();
}

ParameterValue Json::parameter_value() const {
  switch (type_) {
    case Type::null: return {};
    case Type::flag: return flag();
    case Type::number: return number();
    case Type::string: return string();
    case Type::array: return vector();
    case Type::object: break;
  }
  refuse("expected a value, found an object");
}

}  // namespace voxlume::io::scene_file
