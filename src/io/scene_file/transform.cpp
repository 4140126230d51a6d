#include "io/scene_file/transform.hpp"

#include "base/fail.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::scene_file {
namespace {

Transform read_scale(const Json& json) {
  const Double3 factors = json.is(Json::Type::number) ? Double3{1, 1, 1} * json.number() : json.vector();
  if (factors.x == 0 || factors.y == 0 || factors.z == 0) json.refuse("a scale must not be 0");
  return Transform::scale(factors);
}

Transform read_rotation(const Json& json) {
  if (!json.is(Json::Type::object)) {
    const Double3 degrees = json.vector();
    return Transform::rotate({0, 0, 1}, degrees.z) * Transform::rotate({0, 1, 0}, degrees.y) *
           Transform::rotate({1, 0, 0}, degrees.x);
  }
  json.allow_keys({"axis", "angle"});
  const Double3 axis = json.at("axis").vector();
  if (!std::isnormal(length(axis))) json.at("axis").refuse("an axis must have a direction");
  return Transform::rotate(axis, json.at("angle").number());
}

Transform read_matrix(const Json& json) {
  const std::size_t rows = json.elements().size();
  if (rows != 3 && rows != 4) json.refuse("expected three or four rows of four numbers");
  Transform result;
  int axis = 0;
  for (const Json& row : json.elements()) {
    const std::vector<double> entries = row.numbers(4);
    if (axis < 3) {
      result.x[axis] = entries[0];
      result.y[axis] = entries[1];
      result.z[axis] = entries[2];
      result.origin[axis] = entries[3];
    } else if (entries != std::vector<double>{0, 0, 0, 1}) {
      row.refuse("the fourth row must be [0, 0, 0, 1]; the translation goes in the last column");
    }
    ++axis;
  }
  return result;
}

}  // namespace

Transform read_transform(const Json& object, bool may_be_flat) {
  const Json* scale = object.find("scale");
  const Json* rotate = object.find("rotate");
  const Json* translate = object.find("translate");
  if (const Json* matrix = object.find("matrix")) {
    if (scale != nullptr || rotate != nullptr || translate != nullptr) {
      matrix->refuse("a matrix cannot be used with scale, rotate or translate");
    }
    const Transform result = read_matrix(*matrix);
    if (!may_be_flat && result.determinant() == 0) matrix->refuse("the matrix has no inverse");
    return result;
  }
  Transform result;
  if (scale != nullptr) result = read_scale(*scale);
  if (rotate != nullptr) result = read_rotation(*rotate) * result;
  if (translate != nullptr) result = Transform::translate(translate->vector()) * result;
  return result;
}

std::vector<double> read_lengths(const Json* json, std::size_t count) {
  std::vector<double> lengths(count, 1);
  if (json == nullptr) return lengths;
  lengths =
      count > 1 && json->is(Json::Type::array) ? json->numbers(count) : std::vector(count, json->number());
  if (std::ranges::min(lengths) <= 0 || std::ranges::max(lengths) > limits::coordinate) {
    json->refuse(fmt::format("a length must be above 0 and at most {:g}", limits::coordinate));
  }
  return lengths;
}

}  // namespace voxlume::io::scene_file
