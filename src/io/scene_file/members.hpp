/// JSON objects whose keys are the names in a parameter table.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <voxlume/parameters.hpp>

#include "io/scene_file/json.hpp"

namespace voxlume::io::scene_file {

/// Calls `work`, and puts the path of `place` before the message of an `Error` that it throws.
template <class Work>
decltype(auto) at_place(const Json& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    place.refuse(error.what());
  }
}

/// Of an object or a light.
inline bool read_visible(const Json& object) {
  const Json* visible = object.find("visible");
  return visible == nullptr || visible->flag();
}

/// The keys of the object that holds the parameters whose names start with `prefix`.
template <class Owner>
std::vector<std::string> keys_under(const std::string& prefix) {
  static const std::vector<Parameter> all = parameters<Owner>();
  std::vector<std::string> keys;
  for (const Parameter& parameter : all) {
    if (!parameter.name.starts_with(prefix)) continue;
    const std::string key = parameter.name.substr(0, parameter.name.find('.', prefix.size()));
    if (!std::ranges::contains(keys, key.substr(prefix.size()))) keys.push_back(key.substr(prefix.size()));
  }
  return keys;
}

/// Sets a parameter of `owner` from each member of `object`, but for `other_keys`, which the caller reads.
/// Nested objects spell out a dotted name, of either kind.
template <class Owner>
void read_members(const Json& object, Owner& owner, const std::vector<std::string>& other_keys = {},
                  const std::string& prefix = "") {
  std::vector<std::string> keys = keys_under<Owner>(prefix);
  for (const std::string& other : other_keys) {
    if (other.starts_with(prefix) && other.find('.', prefix.size()) == std::string::npos)
      keys.push_back(other.substr(prefix.size()));
  }
  object.allow_keys(keys);
  for (const Json& member : object.members()) {
    const std::string name = prefix + member.key();
    if (std::ranges::contains(other_keys, name)) continue;
    if (keys_under<Owner>(name + ".").empty()) {
      const ParameterValue value = member.parameter_value();
      at_place(member, [&] { set_parameter_value(owner, name, value); });
    } else {
      read_members(member, owner, other_keys, name + ".");
    }
  }
}

}  // namespace voxlume::io::scene_file
