#include "io/gltf/value.hpp"

#include <nlohmann/json.hpp>

#include "base/fail.hpp"

namespace voxlume::io::gltf {

Value Value::parse(std::string_view text) {
  Value root;
  try {
    root.json_ = std::make_shared<nlohmann::json>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    // The message opens with the library's own code in brackets, and may quote megabytes of a data uri.
    const std::string_view message = error.what();
    const std::string_view cause = message.substr(message.find(' ') + 1);
    fail("its JSON is malformed: {}", cause.substr(0, cause.find("; last read")));
  }
  if (!root.json_->is_object()) fail("it is not a glTF file");
  return root;
}

void Value::reject(std::string_view why) const { fail("{} {}", place_, *this ? why : "is missing"); }

Value Value::child(const nlohmann::json* json, std::string place) const {
  Value result;
  if (json != nullptr && !json->is_null()) result.json_ = {json_, json};
  result.place_ = std::move(place);
  return result;
}

Value Value::operator[](std::string_view key) const {
  if (*this && !json_->is_object()) reject("must be an object");
  return child(*this && json_->contains(key) ? &*json_->find(key) : nullptr,
               fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key));
}

std::vector<std::string> Value::keys() const {
  if (!*this) return {};
  if (!json_->is_object()) reject("must be an object");
  std::vector<std::string> result;
  for (auto member = json_->begin(); member != json_->end(); ++member) result.push_back(member.key());
  return result;
}

std::size_t Value::size() const {
  if (*this && !json_->is_array()) reject("must be a list");
  return *this ? json_->size() : 0;
}

Value Value::at(std::size_t index) const {
  return child(index < size() ? &(*json_)[index] : nullptr, fmt::format("{}[{}]", place_, index));
}

std::vector<Value> Value::items() const {
  std::vector<Value> result(size());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = at(i);
  return result;
}

std::size_t Value::index_in(const Value& list) const {
  const std::size_t index = whole();
  if (index >= list.size()) fail("{} is {}, but there are {} {}", place_, index, list.size(), list.place());
  return index;
}

std::size_t Value::whole() const {
  const double value = number();
  if (value < 0 || value >= 0x1p48 || value != std::floor(value)) fail("{} cannot be {}", place_, value);
  return static_cast<std::size_t>(value);
}

double Value::number() const {
  if (!*this || !json_->is_number()) reject("must be a number");
  return json_->get<double>();
}

bool Value::flag(bool fallback) const {
  if (*this && !json_->is_boolean()) reject("must be true or false");
  return *this ? json_->get<bool>() : fallback;
}

std::string_view Value::text(std::string_view fallback) const {
  if (*this && !json_->is_string()) reject("must be a string");
  return *this ? std::string_view(json_->get_ref<const std::string&>()) : fallback;
}

}  // namespace voxlume::io::gltf
