#include "stats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "json_text.hpp"
#include "outputs.hpp"

namespace voxlume::app {

void Stats::add_frame(const Frame& frame, double milliseconds, bool first_of_scene) {
  const double loading_ms = first_of_scene ? frame.upload_ms : 0;
  load_ms_ += loading_ms;
  frame_ms_.push_back(milliseconds - loading_ms);
  samples_per_pixel_.push_back(frame.samples_per_pixel);
  rays_ += frame.rays;
  counts_ = frame.counts;
  add_pass({"upload", frame.upload_ms - loading_ms});
  for (const PassTime& pass : frame.passes) add_pass(pass);
}

void Stats::add_pass(const PassTime& pass) {
  const auto known = std::ranges::find(passes_, pass.name, &PassTime::name);
  if (known != passes_.end()) {
    known->milliseconds += pass.milliseconds;
  } else if (pass.milliseconds > 0) {
    passes_.push_back(pass);
  }
}

void Stats::save(const std::filesystem::path& path, const TargetInfo& target) const {
  std::vector<std::string> passes;
  passes.reserve(passes_.size());
  for (const auto& [name, ms] : passes_) passes.push_back(fmt::format("{}: {:.3f}", json_string(name), ms));
  std::vector<std::string> counts;
  counts.reserve(counts_.size());
  for (const auto& [name, value] : counts_) counts.push_back(fmt::format("{}: {}", json_string(name), value));
  write_text(path, fmt::format(R"({{
  "device": {},
  "isa": {},
  "load_ms": {:.3f},
  "frame_ms": [{:.3f}],
  "samples_per_pixel": [{}],
  "rays": {},
  "counts": {{{}}},
  "passes": {{{}}}
}}
)",
                               json_string(target.device), json_string(target.name), load_ms_,
                               fmt::join(frame_ms_, ", "), fmt::join(samples_per_pixel_, ", "), rays_,
                               fmt::join(counts, ", "), fmt::join(passes, ", ")));
}

}  // namespace voxlume::app
