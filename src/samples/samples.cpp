#include "samples/samples.hpp"

#include <algorithm>
#include <array>

#include <voxlume/parameters.hpp>

namespace voxlume::samples {
namespace {

struct Sample {
  std::string_view name;
  Scene (*make)();
};

constexpr std::array all{Sample{"cornell", cornell}, Sample{"material", material}, Sample{"room", room}};

}  // namespace

std::vector<std::string> names() {
  std::vector<std::string> result(all.size());
  std::ranges::transform(all, result.begin(), &Sample::name);
  return result;
}

Scene make(std::string_view name) {
  const auto* sample = std::ranges::find(all, name, &Sample::name);
  if (sample == all.end()) throw Error(unknown_name("built-in scene", name, names()));
  return sample->make();
}

}  // namespace voxlume::samples
