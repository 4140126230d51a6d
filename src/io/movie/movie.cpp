#include <voxlume/movie.hpp>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <vector>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "io/naming_file.hpp"

namespace voxlume {
namespace {

namespace fs = std::filesystem;

/// In a GIF, a pixel keeps its colour until a channel has drifted by more than this. Noise would otherwise
/// toss it between two colours of the palette, which lie farther apart.
constexpr int most_drift = 3;

constexpr Rgba8 clear{0, 0, 0, 0};

constexpr std::string_view palette_pass = "-vf palettegen -f image2pipe -c:v png";
/// An ordered dither depends on the pixel alone, where a diffused error would crawl. ffmpeg 5 crops too much
/// from a transparent frame if it may offset it.
constexpr std::string_view gif_pass =
    "-f image2pipe -c:v png -i pipe:3 -lavfi paletteuse=dither=bayer:bayer_scale=4 -gifflags -offsetting "
    "-loop 0 -f gif";
constexpr std::string_view mp4_pass =
    "-vf scale=out_color_matrix=bt709:flags=accurate_rnd -pix_fmt yuv420p -colorspace bt709 -color_primaries "
    "bt709 -color_trc iec61966-2-1 -color_range tv -c:v libx264 -crf 18 -movflags +faststart -f mp4";

Rgba8 opaque(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b, 255}; }

bool is_near(Rgba8 a, Rgba8 b) {
  return a.a == b.a &&
         std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) <= most_drift;
}

/// Brings `held`, the frame before, up to `picture` where they differ by more than noise. A pixel goes back
/// to its colour in the `first` frame if it can, so that a shadow leaves no trace and the loop has no seam.
void hold_steady(Bitmap& held, const Bitmap& first, const Bitmap& picture, bool transparent) {
  for (std::size_t i = 0; i < held.pixels.size(); ++i) {
    const Rgba8 now = transparent && picture.pixels[i].a < 128 ? clear : opaque(picture.pixels[i]);
    if (!is_near(now, held.pixels[i])) held.pixels[i] = is_near(now, first.pixels[i]) ? first.pixels[i] : now;
  }
  // ffmpeg would leave a frame with no clear pixel showing through the next.
  if (transparent && !std::ranges::contains(held.pixels, clear)) held.pixels.front() = clear;
}

/// Opaque, with the last row and column repeated to make the sides even, as yuv420p needs.
Bitmap evened(const Bitmap& picture) {
  Bitmap even(picture.width + picture.width % 2, picture.height + picture.height % 2);
  for (int y = 0; y < even.height; ++y) {
    for (int x = 0; x < even.width; ++x)
      even.at(x, y) = opaque(picture.at(std::min(x, picture.width - 1), std::min(y, picture.height - 1)));
  }
  return even;
}

}  // namespace

bool is_movie(const fs::path& path) { return extension_of(path) == ".gif" || extension_of(path) == ".mp4"; }

class Movie::State {
 public:
  State(const fs::path& file, const Film& film, float fps)
      : path(file),
        is_gif_(extension_of(file) == ".gif"),
        transparent_(film.transparent),
        fps_(fps),
        frames_(folder()) {
    if (!is_movie(path)) fail("a movie is saved as .gif or .mp4");
    io::check_image_size(film.width, film.height, most_side);
    if (const float most = is_gif_ ? most_gif_fps : 1000; !(fps >= 0.01f && fps <= most))
      fail("it can have 0.01 to {} frames a second, not {}", most, fps);
    first_ = held_ = Bitmap(film.width, film.height, clear);

    ScratchFile trial(folder()), result(folder());
    trial.append(io::encode_png(Bitmap(16, 16)));
    encode(trial, result);
  }

  void add(const Bitmap& picture) {
    if (picture.width != held_.width || picture.height != held_.height ||
        picture.pixels.size() != held_.pixels.size())
      fail("a frame is not of the movie's size, {}x{}", held_.width, held_.height);
    if (is_gif_) hold_steady(held_, first_, picture, transparent_);
    if (!has_frames_) first_ = held_;
    frames_.append(is_gif_ ? io::encode_png(held_) : io::encode_png(evened(picture)));
    has_frames_ = true;
  }

  void save() const {
    if (!has_frames_) fail("a movie needs a frame");
    ScratchFile result(folder());
    encode(frames_, result);
    write_file(path, result.bytes());
  }

  fs::path path;

 private:
  [[nodiscard]] fs::path folder() const { return path.parent_path(); }

  /// In two passes for a GIF: in one, ffmpeg would keep every frame in memory until it had the palette.
  void encode(const ScratchFile& frames, ScratchFile& result) const {
    const ScratchFile palette(folder());
    if (is_gif_) run_ffmpeg(palette_pass, frames, palette, result);
    run_ffmpeg(is_gif_ ? gif_pass : mp4_pass, frames, result, palette);
    if (result.bytes().empty()) fail("ffmpeg wrote nothing");
  }

  /// ffmpeg is handed descriptors and no names, which it might take for options or protocols.
  void run_ffmpeg(std::string_view pass, const ScratchFile& frames, const ScratchFile& result,
                  const ScratchFile& second_input) const {
    std::istringstream words(fmt::format(
        "ffmpeg -nostdin -loglevel error -xerror -f image2pipe -c:v png -framerate {} -i pipe:0 {} -y "
        "file:/dev/stdout",
        fps_, pass));
    const std::vector<std::string> arguments{std::istream_iterator<std::string>(words), {}};
    ScratchFile log(folder());
    try {
      if (run_program(arguments, {&frames, &result, &log, &second_input})) return;
    } catch (const Error& error) {
      fail("a movie needs the program ffmpeg, which cannot be started: {}; install the package ffmpeg",
           error.what());
    }
    const std::string_view said = log.bytes().substr(0, 300);
    fail("ffmpeg failed{}{}", said.empty() ? "" : ": ", said.substr(0, said.find('\n')));
  }

  bool is_gif_, transparent_, has_frames_ = false;
  float fps_;
  ScratchFile frames_;  ///< One PNG file after another.
  Bitmap held_, first_;
};

Movie::Movie(const fs::path& path, const Film& film, float fps)
    : state_(io::naming_file(path, [&] { return std::make_unique<State>(path, film, fps); })) {}
Movie::Movie(Movie&&) noexcept = default;
Movie& Movie::operator=(Movie&&) noexcept = default;
Movie::~Movie() = default;

void Movie::add(const Bitmap& picture) {
  io::naming_file(state_->path, [&] { state_->add(picture); });
}

void Movie::save() {
  io::naming_file(state_->path, [&] { state_->save(); });
}

}  // namespace voxlume
