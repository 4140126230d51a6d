#include "writers.hpp"

#include <fmt/format.h>

#include <chrono>
#include <fstream>
#include <future>

#include <voxlume/files.hpp>
#include <voxlume/movie.hpp>
#include <voxlume/turntable.hpp>

#include "errors.hpp"
#include "interrupt.hpp"
#include "json_text.hpp"
#include "outputs.hpp"
#include "product.hpp"

namespace voxlume::app {
namespace {

using Clock = std::chrono::steady_clock;

/// What graphics cards take as one texture.
constexpr int most_sheet_side = 16'384;

constexpr std::string_view index_format = "voxlume sprites";

/// Some pictures, summed up for a message.
class Tally {
 public:
  void add(const Picture& picture) {
    ++count_;
    width_ = std::max(picture.bitmap.width, picture.frame.image.width);
    height_ = std::max(picture.bitmap.height, picture.frame.image.height);
    samples_per_pixel_ += picture.frame.samples_per_pixel;
    milliseconds_ += picture.milliseconds;
    if (picture.tells_counts) counts_ = picture.frame.counts;
  }

  [[nodiscard]] int count() const { return count_; }

  [[nodiscard]] std::string text() const {
    const double each_ms = milliseconds_ / count_;
    std::string text = fmt::format("{}x{}, {:.0f} spp, ", width_, height_, samples_per_pixel_ / count_);
    text += each_ms < 1000 ? fmt::format("{:.0f} ms", each_ms) : fmt::format("{:.1f} s", each_ms / 1000);
    if (count_ > 1) text += " each";
    for (const Count& count : counts_)
      text += fmt::format("{} {} {}", &count == counts_.data() ? ";" : ",", count.name, count.value);
    return text;
  }

 private:
  int count_ = 0, width_ = 0, height_ = 0;
  double samples_per_pixel_ = 0, milliseconds_ = 0;
  std::vector<Count> counts_;  ///< Of the last.
};

class PictureWriter final : public Writer {
 public:
  PictureWriter(Console& console, bool overlaps) : console_(console), overlaps_(overlaps) {}

  void write(Picture picture) override {
    wait();
    if (untold_.count() == 0) first_ = picture.path;
    last_ = picture.path;
    untold_.add(picture);
    saving_ = std::async(overlaps_ ? std::launch::async : std::launch::deferred, save, std::move(picture));
    if (!overlaps_) wait();
    // The last line of an interrupted run is for `finish`.
    if (Clock::now() - told_ >= std::chrono::seconds(1) && !Interrupt::requested()) tell("wrote");
  }

  void finish() override {
    if (untold_.count() > 0)
      tell(Interrupt::requested() ? "interrupted; wrote the picture so far to" : "wrote");
  }

 private:
  static void save(const Picture& picture) {
    if (picture.bitmap.pixels.empty()) return save_image(picture.frame, picture.path);
    save_image(picture.bitmap, picture.path);
  }

  void wait() {
    if (saving_.valid()) saving_.get();
  }

  void tell(std::string_view verb) {
    wait();
    console_.note(fmt::format("{} {}{} ({})", verb, untold_.count() > 1 ? first_.string() + " ... " : "",
                              last_.string(), untold_.text()));
    untold_ = {};
    told_ = Clock::now();
  }

  Console& console_;
  bool overlaps_;
  Tally untold_;
  std::filesystem::path first_, last_;  ///< Of those untold.
  Clock::time_point told_ = Clock::now();
  std::future<void> saving_;
};

class MovieWriter final : public Writer {
 public:
  MovieWriter(Console& console, const std::filesystem::path& path, const Settings& settings)
      : console_(console), path_(path), movie_(path, settings.film, settings.sampling.fps) {}

  void write(Picture picture) override {
    tally_.add(picture);
    movie_.add(picture.bitmap);
  }

  void finish() override {
    movie_.save();
    console_.note(fmt::format("wrote {} ({} {} of {})", path_.string(), tally_.count(),
                              tally_.count() > 1 ? "frames" : "frame", tally_.text()));
  }

 private:
  Console& console_;
  std::filesystem::path path_;
  Movie movie_;
  Tally tally_;
};

/// Fades a caught shadow, which is black and partly clear, toward the sides of its sprite, so that it does
/// not end in a straight line there.
void fade_shadow(Bitmap& sprite) {
  const double border = std::min(sprite.width, sprite.height) / 6.0;
  for (int y = 0; y < sprite.height; ++y) {
    for (int x = 0; x < sprite.width; ++x) {
      Rgba8& pixel = sprite.at(x, y);
      if (pixel.a == 255 || std::max({pixel.r, pixel.g, pixel.b}) > 0) continue;
      const double depth =
          std::min(std::min({x, y, sprite.width - 1 - x, sprite.height - 1 - y}) / border, 1.0);
      pixel.a = static_cast<std::uint8_t>(std::lround(pixel.a * depth * depth * (3 - 2 * depth)));
    }
  }
}

class SheetWriter final : public Writer {
 public:
  SheetWriter(Console& console, std::filesystem::path path, std::string scene, const Run& run)
      : console_(console),
        path_(std::move(path)),
        scene_(std::move(scene)),
        run_(run),
        first_(run.settings(0)) {
    const std::int64_t width = std::int64_t{first_.film.width} * run.directions();
    const std::int64_t height = std::int64_t{first_.film.height} * run.frames().count();
    if (std::max(width, height) > most_sheet_side) {
      fail("{}: the sheet would be {}x{} pixels, and its sides may be {}; --size is that of one sprite",
           path_.string(), width, height, most_sheet_side);
    }
    sheet_ = Bitmap(static_cast<int>(width), static_cast<int>(height));
  }

  void write(Picture picture) override {
    Bitmap& cell = picture.bitmap;
    if (first_.ground.mode == GroundMode::shadow) fade_shadow(cell);
    const auto [left, top] = corner(tally_.count());
    for (int y = 0; y < cell.height; ++y) std::copy_n(&cell.at(0, y), cell.width, &sheet_.at(left, top + y));
    tally_.add(picture);
  }

  void finish() override {
    save_image(sheet_, path_);
    write_text(index_path(path_), index());
    console_.note(fmt::format("wrote {} and {} ({} {} of {})", path_.string(), index_path(path_).string(),
                              tally_.count(), tally_.count() > 1 ? "sprites" : "sprite", tally_.text()));
  }

 private:
  [[nodiscard]] std::pair<int, int> corner(int step) const {
    return {step % run_.directions() * first_.film.width, step / run_.directions() * first_.film.height};
  }

  [[nodiscard]] std::string index() const {
    const Film& film = first_.film;
    const FilmPlace pivot = place_on_film(first_.camera, film, run_.pivot().value());
    const Double3 back = normalize(first_.camera.eye.value() - first_.camera.target.value());
    const double height = first_.model_up == UpAxis::z ? back.z : back.y;
    const double front = first_.model_up == UpAxis::z ? -back.y : back.z;
    const double azimuth = first_.camera.azimuth_degrees.value_or(std::atan2(back.x, front) / radians(1));
    // Adding zero turns -0 into 0.
    const auto rounded = [](double number) { return std::round(number * 1e3) / 1e3 + 0.0; };

    std::vector<std::string> sprites(run_.count());
    for (int step = 0; step < run_.count(); ++step) {
      const auto [left, top] = corner(step);
      sprites[step] = fmt::format(
          R"({{"frame": {}, "direction": {}, "angle": {}, "x": {}, "y": {}, "width": {}, "height": {}}})",
          run_.frame(step), step % run_.directions(),
          std::fmod(rounded(azimuth + run_.turn_degrees(step) + 360), 360), left, top, film.width,
          film.height);
    }
    return fmt::format(R"({{
  "format": "{}",
  "version": 1,
  "scene": {},
  "image": {},
  "width": {},
  "height": {},
  "directions": {},
  "frames": {},
  "fps": {},
  "elevation": {},
  "pixels_per_unit": {:.7g},
  "pivot": {{"x": {}, "y": {}}},
  "sprites": [
    {}
  ]
}}
)",
                       index_format, json_string(std::filesystem::path(scene_).filename().string()),
                       json_string(path_.filename().string()), sheet_.width, sheet_.height, run_.directions(),
                       run_.frames().count(), first_.sampling.fps,
                       rounded(std::asin(std::clamp(height, -1.0, 1.0)) / radians(1)), pivot.pixels_per_unit,
                       rounded(pivot.x), rounded(pivot.y), fmt::join(sprites, ",\n    "));
  }

  Console& console_;
  std::filesystem::path path_;
  std::string scene_;
  const Run& run_;
  Settings first_;
  Bitmap sheet_;
  Tally tally_;
};

}  // namespace

std::unique_ptr<Writer> picture_writer(Console& console, bool overlaps) {
  return std::make_unique<PictureWriter>(console, overlaps);
}

std::unique_ptr<Writer> movie_writer(Console& console, const std::filesystem::path& path,
                                     const Settings& settings) {
  return std::make_unique<MovieWriter>(console, path, settings);
}

void check_index(const std::filesystem::path& path) {
  std::string start(4096, '\0');
  std::ifstream file(path);
  file.read(start.data(), std::ssize(start));
  if (file.gcount() > 0 && !start.contains(json_string(index_format))) {
    fail("the sheet's index would replace {}, which is not an index; choose another name with -o",
         path.string());
  }
}

std::unique_ptr<Writer> sheet_writer(Console& console, const std::filesystem::path& path,
                                     const std::string& scene, const Run& run) {
  return std::make_unique<SheetWriter>(console, path, scene, run);
}

}  // namespace voxlume::app
