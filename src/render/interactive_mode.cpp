#include "render/interactive_mode.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/stopwatch.hpp"

namespace voxlume::render {
namespace {

/// 8K, and within what an `int` counts of a frame's reservoirs.
constexpr std::int64_t most_pixels = 1 << 25;
/// Of `Fog::distance`.
constexpr double noticed_share = 0.8;

/// Adds up the times of passes with one name.
void merge_times(std::vector<PassTime>& times) {
  std::vector<PassTime> merged;
  for (const PassTime& time : times) {
    const auto same = std::ranges::find(merged, time.name, &PassTime::name);
    if (same == merged.end()) {
      merged.push_back(time);
    } else {
      same->milliseconds += time.milliseconds;
    }
  }
  times = std::move(merged);
}

}  // namespace

Float2 place_in_pixel(int frame, int seed) {
  const auto along = [&](double step) {
    return static_cast<float>(std::fmod(0.5 + frame * step + seed * std::sqrt(step), 1.0));
  };
  return {along(0.7548776662466927), along(0.5698402909980532)};
}

void InteractiveMode::draw(const Job& job, const ProgressCallback& progress, Frame& report) {
  const Settings& settings = job.settings;
  if (std::int64_t{settings.film.width} * settings.film.height > most_pixels)
    fail("a real-time picture may have at most {} pixels", most_pixels);
  if (settings.ground.mode == GroundMode::shadow) fail("a shadow catcher needs the path mode");
  if (settings.sampling.denoise == Denoise::oidn) fail("Open Image Denoise needs the path mode");

  const Stopwatch clock;
  const int frames = settings.sampling.spp.value_or(1);
  for (int done = 0; done < frames;) {
    const Stopwatch frame_clock;
    try {
      draw_one(job, done > 0, report);
    } catch (...) {
      forget();
      throw;
    }
    merge_times(report.passes);
    report.samples_per_pixel = ++done;
    if (const auto limit = settings.sampling.time_limit_seconds; limit && !settings.sampling.scale)
      pacer_.note(frame_clock.seconds(), *limit / frames);
    if (progress && !progress({1.0 * done / frames, clock.seconds()})) break;
  }
}

std::vector<Bounds> InteractiveMode::noticed(std::vector<Bounds> places, const Job& job) {
  const Double3 eye = job.camera.eye.value_or(Double3{});
  const std::optional<float> distance = job.settings.fog.distance;
  std::erase_if(places, [&](const Bounds& place) {
    return distance && length(eye - min(max(eye, place.lower), place.upper)) > noticed_share * *distance;
  });
  return places;
}

const Buffer& InteractiveMode::picture() const {
  if (!picture_) fail("no real-time frame has been drawn");
  return picture_;
}

void InteractiveMode::show(Bitmap& bitmap) { passes_.show(picture(), film_, bitmap); }

void InteractiveMode::read(Frame& frame) { passes_.read(picture(), film_.transparent, frame); }

}  // namespace voxlume::render
