/// A table joins each member of a struct to its description. The tables are in `*_tables.cpp`.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include <voxlume/parameters.hpp>

#include "params/value.hpp"

namespace voxlume::params {

inline constexpr Range share{0, 1};
inline constexpr Range place{-1e12, 1e12};
/// Leaves a float room for a light's area and for the sum of its samples.
inline constexpr Range light{0, 1e20};
inline constexpr Range picture_side{1, 32'768};
inline constexpr Range turn{-360, 360};
inline constexpr Range mean_cosine{-0.99, 0.99};

template <class Owner>
struct Row {
  Parameter parameter;
  std::function<ParameterValue(const Owner&)> get;
  std::function<void(Owner&, const ParameterValue&)> set;  ///< Takes what `checked` returns.
};

template <class Owner>
using Table = std::vector<Row<Owner>>;

template <HasParameters Owner>
const Table<Owner>& table();

template <>
const Table<Settings>& table();
template <>
const Table<Camera>& table();
template <>
const Table<Material>& table();
template <>
const Table<PointLight>& table();
template <>
const Table<DirectionalLight>& table();

/// How a member of type `T` passes to and from a `ParameterValue`.
template <class T>
struct Codec;

template <class T, Parameter::Kind Kind>
struct PlainCodec {
  static constexpr Parameter::Kind kind = Kind;
  static ParameterValue encode(T member) { return member; }
  static T decode(const ParameterValue& value) { return std::get<T>(value); }
};

template <>
struct Codec<bool> : PlainCodec<bool, Parameter::Kind::flag> {};
template <>
struct Codec<int> : PlainCodec<int, Parameter::Kind::integer> {};
template <>
struct Codec<Double3> : PlainCodec<Double3, Parameter::Kind::vector> {};

template <>
struct Codec<float> {
  static constexpr Parameter::Kind kind = Parameter::Kind::number;
  static ParameterValue encode(float member) { return widen(member); }
  static float decode(const ParameterValue& value) { return static_cast<float>(std::get<double>(value)); }
};

template <>
struct Codec<Color> {
  static constexpr Parameter::Kind kind = Parameter::Kind::color;
  static ParameterValue encode(Color c) { return Double3{widen(c.x), widen(c.y), widen(c.z)}; }
  static Color decode(const ParameterValue& value) { return Color(std::get<Double3>(value)); }
};

template <class T>
struct Codec<std::optional<T>> {
  static constexpr Parameter::Kind kind = Codec<T>::kind;
  static ParameterValue encode(const std::optional<T>& member) {
    return member ? Codec<T>::encode(*member) : ParameterValue{};
  }
  static std::optional<T> decode(const ParameterValue& value) {
    if (std::holds_alternative<std::monostate>(value)) return std::nullopt;
    return Codec<T>::decode(value);
  }
};

template <class Owner, class T>
Row<Owner> row(T Owner::* member, const char* name, Range range, const char* unit, const char* help) {
  const bool optional = std::is_constructible_v<T, std::nullopt_t>;
  return {{name, Codec<T>::kind, optional, range, {}, unit, help},
          [member](const Owner& owner) { return Codec<T>::encode(owner.*member); },
          [member](Owner& owner, const ParameterValue& value) { owner.*member = Codec<T>::decode(value); }};
}

template <class Owner>
Row<Owner> row(bool Owner::* member, const char* name, const char* help) {
  return row(member, name, {}, "", help);
}

/// `choices` names the enumerators in their order.
template <class Owner, class Enum>
Row<Owner> row(Enum Owner::* member, const char* name, std::initializer_list<const char*> choices,
               const char* help) {
  const std::vector<std::string> names(choices.begin(), choices.end());
  return {{name, Parameter::Kind::choice, false, {}, names, "", help},
          [=](const Owner& owner) {
            const int index = static_cast<int>(owner.*member);
            return index >= 0 && index < std::ssize(names) ? ParameterValue(names[index]) : index;
          },
          [=](Owner& owner, const ParameterValue& value) {
            const auto choice = std::ranges::find(names, std::get<std::string>(value));
            owner.*member = static_cast<Enum>(choice - names.begin());
          }};
}

/// Adds the rows of a member that is a struct, as `prefix.name`.
template <class Owner, class Part>
void nest(Table<Owner>& whole, Part Owner::* member, const std::string& prefix, const Table<Part>& part) {
  for (const Row<Part>& inner : part) {
    whole.push_back({inner.parameter,
                     [member, get = inner.get](const Owner& owner) { return get(owner.*member); },
                     [member, set = inner.set](Owner& owner, const ParameterValue& value) {
                       set(owner.*member, value);
                     }});
    whole.back().parameter.name.insert(0, prefix + ".");
  }
}

}  // namespace voxlume::params
