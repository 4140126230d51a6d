/// Writing pictures as a looping .gif or an H.264 .mp4, with the `ffmpeg` program.
///
///     voxlume::Movie movie("castle.gif", settings.film, 20);
///     for (int i = 0; i < 60; ++i) movie.add(renderer.develop(draw(i), settings.film));
///     movie.save();
#pragma once

#include <filesystem>
#include <memory>

#include <voxlume/image.hpp>
#include <voxlume/settings.hpp>

namespace voxlume {

/// Whether the name ends in .gif or .mp4, in any letter case.
bool is_movie(const std::filesystem::path& path);

/// Frames wait on the disk of the movie's folder, so memory does not grow with their number. Nothing shows
/// in the folder before `save`. Each function throws `Error`, naming the file and the cause.
///
/// A GIF has one palette for all its frames, and a pixel is either clear or opaque. An .mp4 is opaque, and
/// gains a row or a column where a side is odd.
class Movie {
 public:
  static constexpr int most_side = 8192;
  /// A GIF counts in hundredths of a second, and players slow down a frame that lasts only one.
  static constexpr float most_gif_fps = 50;

  /// Takes the film's size, and whether it is transparent. It tries `ffmpeg` at once, so that its lack is
  /// known before any frame is drawn.
  Movie(const std::filesystem::path& path, const Film& film, float fps);
  Movie(Movie&&) noexcept;
  Movie& operator=(Movie&&) noexcept;
  ~Movie();

  /// The picture has the film's size.
  void add(const Bitmap& picture);

  /// Encodes the frames so far. The file appears whole or not at all.
  void save();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace voxlume
