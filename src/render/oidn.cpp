#include "render/oidn.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/shared_library.hpp"

namespace voxlume::render {
namespace {

constexpr int device_type_cpu = 1, format_float3 = 3;

/// Empty if the user names none.
std::string prefix() {
  const char* folder = std::getenv("VOXLUME_OIDN");
  return folder != nullptr ? folder : "";
}

/// The library finds what it needs beside itself, but for the TBB and libstdc++ that we have loaded already.
/// That is why it is named by its path: on the loader's search path, a prefix would replace ours.
const SharedLibrary& library() {
  static const SharedLibrary opened(
      ((prefix().empty() ? "" : prefix() + "/lib/") + "libOpenImageDenoise.so.2").c_str());
  return opened;
}

/// The part of the C API that we call.
struct Api {
  void* (*new_device)(int type) = nullptr;
  void (*set_device_int)(void*, const char*, int) = nullptr;
  void (*set_device_bool)(void*, const char*, bool) = nullptr;
  int (*get_device_int)(void*, const char*) = nullptr;
  void (*commit_device)(void*) = nullptr;
  int (*get_device_error)(void*, const char** message) = nullptr;
  void (*release_device)(void*) = nullptr;
  void* (*new_filter)(void* device, const char* type) = nullptr;
  void (*set_image)(void*, const char*, const void* pixels, int format, std::size_t width, std::size_t height,
                    std::size_t offset, std::size_t pixel_stride, std::size_t row_stride) = nullptr;
  void (*set_filter_bool)(void*, const char*, bool) = nullptr;
  void (*commit_filter)(void*) = nullptr;
  void (*execute_filter)(void*) = nullptr;
  void (*release_filter)(void*) = nullptr;

  Api() {
    if (!library()) fail("{}", library().failure());
    const auto find = [](const char* name, auto*& function) {
      if (!library().find(name, function)) fail("its library has no {}", name);
    };
    find("oidnNewDevice", new_device);
    find("oidnSetDeviceInt", set_device_int);
    find("oidnSetDeviceBool", set_device_bool);
    find("oidnGetDeviceInt", get_device_int);
    find("oidnCommitDevice", commit_device);
    find("oidnGetDeviceError", get_device_error);
    find("oidnReleaseDevice", release_device);
    find("oidnNewFilter", new_filter);
    find("oidnSetSharedFilterImage", set_image);
    find("oidnSetFilterBool", set_filter_bool);
    find("oidnCommitFilter", commit_filter);
    find("oidnExecuteFilter", execute_filter);
    find("oidnReleaseFilter", release_filter);
  }
};

const Api& api() {
  static const Api functions;
  return functions;
}

/// The network takes what lies beyond the picture to be black, which discolours a border about this wide.
constexpr int overlap = 16;

/// `image` amid an overlap of its own reflections.
Image padded(const Image& image) {
  const auto mirrored = [](int place, int length) {
    const int wrapped = (place - overlap + 2 * overlap * length) % (2 * length);
    return std::min(wrapped, 2 * length - 1 - wrapped);
  };
  Image larger(image.width + 2 * overlap, image.height + 2 * overlap);
  for (int y = 0; y < larger.height; ++y) {
    for (int x = 0; x < larger.width; ++x)
      larger.at(x, y) = image.at(mirrored(x, image.width), mirrored(y, image.height));
  }
  return larger;
}

/// Whether `holds(column, row)` for every pixel within `reach` of one.
template <class Holds>
bool all_around(const Image& image, int x, int y, int reach, const Holds& holds) {
  for (int row = std::max(y - reach, 0); row <= std::min(y + reach, image.height - 1); ++row) {
    for (int column = std::max(x - reach, 0); column <= std::min(x + reach, image.width - 1); ++column) {
      if (!holds(column, row)) return false;
    }
  }
  return true;
}

/// Whether alpha is the same all around a pixel, and so has no noise.
bool has_even_alpha(const Frame& frame, int x, int y) {
  return all_around(frame.image, x, y, 2,
                    [&](int column, int row) { return frame.alpha.at(column, row) == frame.alpha.at(x, y); });
}

/// Whether the picture is its own albedo all around a pixel, as on an unlit surface or a screen, and so has
/// no noise. Mere blackness may be rare light that no sample found.
bool shows_its_albedo(const Frame& frame, int x, int y) {
  bool has_color = false;
  const auto matches = [&](int column, int row) {
    const Color albedo = frame.layers.albedo.at(column, row);
    has_color = has_color || albedo != Color{};
    return length(frame.image.at(column, row) - albedo) <= 0.02f * length(albedo);
  };
  return all_around(frame.image, x, y, 3, matches) && has_color;
}

/// The guides as if each pixel were fully covered. Otherwise they hold the noise of a half-covered surface's
/// alpha, which the network would keep as texture.
void divide_by_cover(Layers& guides, const Raster<float>& alpha) {
  for (std::size_t i = 0; i < alpha.pixels.size(); ++i) {
    // A shadow catcher covers its pixels whatever their alpha, and its normal shows that.
    const float cover = std::max(alpha.pixels[i], length(guides.normal.pixels[i]));
    if (cover == 0) continue;
    guides.albedo.pixels[i] = min(guides.albedo.pixels[i] / cover, {1, 1, 1});
    guides.normal.pixels[i] = guides.normal.pixels[i] / cover;
  }
}

}  // namespace

bool oidn_is_installed() { return !prefix().empty() || library(); }

Oidn::Oidn(int threads)
    : device_(api().new_device(device_type_cpu), api().release_device),
      filter_(nullptr, api().release_filter) {
  check();
  api().set_device_int(device_.get(), "numThreads", threads);
  // Pinned threads would stay pinned for the path tracer, which shares them.
  api().set_device_bool(device_.get(), "setAffinity", false);
  api().commit_device(device_.get());
  filter_.reset(api().new_filter(device_.get(), "RT"));
  check();
  api().set_filter_bool(filter_.get(), "hdr", true);
}

std::string Oidn::version() const {
  const int number = api().get_device_int(device_.get(), "version");
  return fmt::format("{}.{}.{}", number / 10'000, number / 100 % 100, number % 100);
}

void Oidn::check() const {
  const char* message = nullptr;
  if (api().get_device_error(device_.get(), &message) != 0)
    fail("{}", message != nullptr ? message : "it failed");
}

Image Oidn::filtered(const Image& noisy, const Layers& guides) {
  // The network never gives quite black.
  if (std::ranges::all_of(noisy.pixels, [](Color c) { return c == Color{}; })) return noisy;
  const Image color = padded(noisy), albedo = padded(guides.albedo), normal = padded(guides.normal);
  Image output(color.width, color.height);
  const auto set = [&](const char* name, const Image& image) {
    api().set_image(filter_.get(), name, image.pixels.data(), format_float3, image.width, image.height, 0, 0,
                    0);
  };
  set("color", color);
  set("albedo", albedo);
  set("normal", normal);
  set("output", output);
  api().commit_filter(filter_.get());
  api().execute_filter(filter_.get());
  check();
  Image clean = noisy;
  for (int y = 0; y < clean.height; ++y) {
    for (int x = 0; x < clean.width; ++x) {
      if (const Color pixel = output.at(x + overlap, y + overlap); is_finite(pixel))
        clean.at(x, y) = max(pixel, {});
    }
  }
  return clean;
}

void Oidn::denoise(Frame& frame, bool clean_background) {
  Layers guides{.normal = frame.layers.normal, .albedo = frame.layers.albedo};
  divide_by_cover(guides, frame.alpha);
  Image image = filtered(frame.image, guides);
  parallel_for(image.height, 16, [&](std::size_t row) {
    for (int x = 0, y = static_cast<int>(row); x < image.width; ++x) {
      const bool is_background = clean_background && guides.normal.at(x, y) == Float3{};
      if (is_background || shows_its_albedo(frame, x, y)) image.at(x, y) = frame.image.at(x, y);
    }
  });
  if (!frame.alpha.pixels.empty()) {
    // Through the same filter, alpha keeps in step with the colour that it will divide.
    Image grey(image.width, image.height);
    std::ranges::transform(frame.alpha.pixels, grey.pixels.begin(), [](float a) { return Color{a, a, a}; });
    grey = filtered(grey, guides);
    Raster<float> alpha = frame.alpha;
    parallel_for(image.height, 16, [&](std::size_t row) {
      for (int x = 0, y = static_cast<int>(row); x < image.width; ++x) {
        if (!has_even_alpha(frame, x, y)) {
          alpha.at(x, y) = std::min(luminance(grey.at(x, y)), 1.0f);
        } else if (alpha.at(x, y) == 0) {
          image.at(x, y) = frame.image.at(x, y);
        }
      }
    });
    frame.alpha = std::move(alpha);
  }
  frame.image = std::move(image);
}

}  // namespace voxlume::render
