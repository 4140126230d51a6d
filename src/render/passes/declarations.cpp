#include "render/passes/declarations.hpp"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "base/fail.hpp"
#include "device/pass_code.hpp"

namespace voxlume::render {
namespace {

constexpr int most_shrink = 1 << 16;
constexpr std::array point_names{"visibility", "shading", "denoiser", "glass", "tone_map"};

struct Supplied {
  std::string_view name;
  PassPoint from, to = PassPoint::glass;
};

constexpr std::array<Supplied, 9> supplied{{{"depth", PassPoint::visibility},
                                            {"ids", PassPoint::visibility},
                                            {"motion", PassPoint::visibility},
                                            {"position", PassPoint::shading},
                                            {"normal", PassPoint::shading},
                                            {"albedo", PassPoint::shading},
                                            {"diffuse", PassPoint::shading},
                                            {"specular", PassPoint::shading},
                                            {"color", PassPoint::glass, PassPoint::tone_map}}};

std::vector<std::string_view> supplied_at(PassPoint point) {
  std::vector<std::string_view> names;
  for (const Supplied& buffer : supplied) {
    if (buffer.from <= point && point <= buffer.to) names.push_back(buffer.name);
  }
  return names;
}

void check_function(const Pass& pass) {
  const layout::PassEntry& entry = *pass.code->scalar;
  if (std::ssize(pass.reads) != entry.inputs)
    fail("its function has {} inputs, but it reads {} buffers", entry.inputs, pass.reads.size());
  if (std::ssize(pass.writes) != entry.outputs)
    fail("its function has {} outputs, but it writes {} buffers", entry.outputs, pass.writes.size());
  if (pass.writes.empty()) fail("it writes nothing");
  if (std::ssize(pass.parameters.bytes()) != entry.parameter_bytes) {
    fail("its function takes parameters of {} bytes, but it has {}", entry.parameter_bytes,
         pass.parameters.bytes().size());
  }
}

void check_buffer(const std::string& buffer, const Pass& pass, std::span<const Pass> passes) {
  const std::vector<std::string_view> there = supplied_at(pass.after);
  if (std::ranges::contains(there, buffer)) return;
  const char* point = point_names.at(static_cast<std::size_t>(pass.after));
  if (is_renderers(buffer))
    fail("there is no '{}' after {}, where the renderer has {}", buffer, point, fmt::join(there, ", "));
  if (buffer.starts_with("voxlume/")) fail("the name '{}' is kept for the effects", buffer);
  const Pass* writer = writer_of(buffer, passes);
  if (writer == nullptr) fail("no pass writes '{}', and the renderer has {}", buffer, fmt::join(there, ", "));
  if ((writer->after == PassPoint::tone_map) != (pass.after == PassPoint::tone_map))
    fail("'{}' is used both before and after the tone map", buffer);
}

void check(const Pass& pass, std::span<const Pass> passes) {
  if (static_cast<std::size_t>(pass.after) >= point_names.size()) fail("it follows no known point");
  if (pass.shrink < 1 || pass.shrink > most_shrink) fail("shrink must be 1 to {}", most_shrink);
  check_function(pass);
  for (const std::string& buffer : pass.reads) check_buffer(buffer, pass, passes);
  for (const std::string& buffer : pass.writes) {
    check_buffer(buffer, pass, passes);
    if (std::ranges::count(pass.writes, buffer) > 1) fail("it writes '{}' twice", buffer);
    const int shrink = is_renderers(buffer) ? 1 : writer_of(buffer, passes)->shrink;
    if (pass.shrink != shrink) fail("its shrink is {}, but that of '{}' is {}", pass.shrink, buffer, shrink);
  }
}

}  // namespace

std::string_view name_of(const Pass& pass) {
  return pass.name.empty() ? std::string_view(pass.code->name) : pass.name;
}

bool is_renderers(std::string_view buffer) {
  return std::ranges::contains(supplied, buffer, &Supplied::name);
}

const Pass* writer_of(std::string_view buffer, std::span<const Pass> passes) {
  const auto found = std::ranges::find_if(
      passes, [&](const Pass& pass) { return std::ranges::contains(pass.writes, buffer); });
  return found == passes.end() ? nullptr : &*found;
}

void check(std::span<const Pass> passes) {
  for (const Pass& pass : passes) {
    if (pass.code == nullptr) fail("pass {} has no code", &pass - passes.data());
    try {
      check(pass, passes);
    } catch (const Error& error) {
      fail("the pass '{}': {}", name_of(pass), error.what());
    }
  }
}

std::vector<Pass> for_stills(std::vector<Pass> passes) {
  std::vector<std::string> missing;
  const auto is_missing = [&](const std::string& buffer) {
    return buffer != "color" && (is_renderers(buffer) || std::ranges::contains(missing, buffer));
  };
  const auto cannot_run = [&](const Pass& pass) {
    return pass.after != PassPoint::glass || std::ranges::any_of(pass.reads, is_missing) ||
           std::ranges::any_of(pass.writes, is_missing);
  };
  for (;;) {
    const auto pass = std::ranges::find_if(passes, cannot_run);
    if (pass == passes.end()) return passes;
    missing.insert(missing.end(), pass->writes.begin(), pass->writes.end());
    passes.erase(pass);
  }
}

}  // namespace voxlume::render
