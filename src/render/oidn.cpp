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

/// Whether alpha is the same all around a pixel, and so has no noise.
bool is_even(const Raster<float>& alpha, int x, int y) {
  constexpr int reach = 2;
  for (int row = std::max(y - reach, 0); row <= std::min(y + reach, alpha.height - 1); ++row) {
    for (int column = std::max(x - reach, 0); column <= std::min(x + reach, alpha.width - 1); ++column) {
      if (alpha.at(column, row) != alpha.at(x, y)) return false;
    }
  }
  return true;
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

Image Oidn::filtered(const Image& noisy, const Image& albedo, const Raster<Float3>& normal) {
  // The network never gives quite black.
  if (std::ranges::all_of(noisy.pixels, [](Color c) { return c == Color{}; })) return noisy;
  Image clean(noisy.width, noisy.height);
  const auto set = [&](const char* name, const Image& image) {
    api().set_image(filter_.get(), name, image.pixels.data(), format_float3, image.width, image.height, 0, 0,
                    0);
  };
  set("color", noisy);
  set("albedo", albedo);
  set("normal", normal);
  set("output", clean);
  api().commit_filter(filter_.get());
  api().execute_filter(filter_.get());
  check();
  for (std::size_t i = 0; i < clean.pixels.size(); ++i)
    clean.pixels[i] = is_finite(clean.pixels[i]) ? max(clean.pixels[i], {}) : noisy.pixels[i];
  return clean;
}

void Oidn::denoise(Frame& frame, bool clean_background) {
  Image image = filtered(frame.image, frame.layers.albedo, frame.layers.normal);
  for (std::size_t i = 0; clean_background && i < image.pixels.size(); ++i) {
    if (frame.layers.normal.pixels[i] == Float3{}) image.pixels[i] = frame.image.pixels[i];
  }
  if (!frame.alpha.pixels.empty()) {
    // Through the same filter, alpha keeps in step with the colour that it will divide.
    Image grey(image.width, image.height);
    std::ranges::transform(frame.alpha.pixels, grey.pixels.begin(), [](float a) { return Color{a, a, a}; });
    grey = filtered(grey, frame.layers.albedo, frame.layers.normal);
    Raster<float> alpha = frame.alpha;
    parallel_for(image.height, 16, [&](std::size_t row) {
      for (int x = 0, y = static_cast<int>(row); x < image.width; ++x) {
        if (!is_even(frame.alpha, x, y)) {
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
