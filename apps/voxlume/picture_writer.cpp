#include "picture_writer.hpp"

#include <fmt/format.h>

#include <voxlume/files.hpp>

#include "interrupt.hpp"

namespace voxlume::app {
namespace {

void save(const Picture& picture) {
  if (picture.bitmap.pixels.empty()) return save_image(picture.frame, picture.path);
  save_image(picture.bitmap, picture.path);
}

std::string time_text(double milliseconds) {
  if (milliseconds < 1000) return fmt::format("{:.0f} ms", milliseconds);
  return fmt::format("{:.1f} s", milliseconds / 1000);
}

std::string counts_text(const Frame& frame) {
  std::string text;
  for (const auto& [name, value] : frame.counts)
    text += fmt::format("{} {} {}", text.empty() ? ";" : ",", name, value);
  return text;
}

}  // namespace

void PictureWriter::write(Picture picture) {
  wait();
  if (untold_.count++ == 0) untold_.first = picture.path;
  untold_.last = picture.path;
  untold_.width = std::max(picture.bitmap.width, picture.frame.image.width);
  untold_.height = std::max(picture.bitmap.height, picture.frame.image.height);
  untold_.samples_per_pixel += picture.frame.samples_per_pixel;
  untold_.milliseconds += picture.milliseconds;
  if (picture.tells_counts) untold_.counts = counts_text(picture.frame);

  saving_ = std::async(overlaps_ ? std::launch::async : std::launch::deferred, save, std::move(picture));
  if (!overlaps_) wait();
  // The last line of an interrupted run is for `finish`.
  if (Clock::now() - untold_.since >= std::chrono::seconds(1) && !Interrupt::requested()) tell("wrote");
}

void PictureWriter::finish() {
  if (untold_.count > 0) tell(Interrupt::requested() ? "interrupted; wrote the picture so far to" : "wrote");
}

void PictureWriter::wait() {
  if (saving_.valid()) saving_.get();
}

void PictureWriter::tell(std::string_view verb) {
  wait();
  const auto& [first, last, count, width, height, samples_per_pixel, milliseconds, counts, since] = untold_;
  const bool several = count > 1;
  console_.note(fmt::format("{} {}{} ({}x{}, {:.0f} spp, {}{}{})", verb,
                            several ? first.string() + " ... " : "", last.string(), width, height,
                            samples_per_pixel / count, time_text(milliseconds / count),
                            several ? " each" : "", counts));
  untold_ = {};
}

}  // namespace voxlume::app
