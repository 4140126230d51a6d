#include "render/passes/pass_runner.hpp"

#include <algorithm>

#include "film_passes.hpp"
#include "layout/effects.hpp"
#include "render/passes/declarations.hpp"
#include "render/passes/effects.hpp"
#include "transfer_passes.hpp"

namespace voxlume::render {
namespace {

bool has_shape(const layout::Picture& picture, int width, int height, int channels) {
  return picture.width == width && picture.height == height && picture.channels == channels;
}

template <class Pixel>
Pixel* resized(Raster<Pixel>& raster, const layout::Picture& like) {
  if (raster.width != like.width || raster.height != like.height ||
      raster.pixels.size() != static_cast<std::size_t>(like.width) * like.height)
    raster = {like.width, like.height};
  return raster.pixels.data();
}

}  // namespace

void PassRunner::begin(std::span<const Pass> users, const Settings& settings, const layout::Camera& camera,
                       int frame) {
  check(users);
  passes_.assign(users.begin(), users.end());
  user_count_ = users.size();
  effects_ = settings.film.effects;
  camera_ = camera;
  frame_ = frame;
  plan_effects(settings.film.width, settings.film.height);
  std::erase_if(spares_, [](const Spare& old) { return !old.used; });
  for (Spare& old : spares_) old.used = false;
}

void PassRunner::plan_effects(int width, int height) {
  passes_.resize(user_count_);
  passes_.append_range(lens_effects(effects_, camera_, width, height));
  std::erase_if(kept_, [&](const auto& kept) { return writer_of(kept.first, passes_) == nullptr; });
}

bool PassRunner::uses(PassPoint point, std::string_view buffer) const {
  return std::ranges::any_of(passes_, [&](const Pass& pass) {
    return pass.after == point &&
           (std::ranges::contains(pass.reads, buffer) || std::ranges::contains(pass.writes, buffer));
  });
}

void PassRunner::run(PassPoint point, Buffers& buffers, std::vector<PassTime>& times) {
  if (point == PassPoint::glass) {
    const layout::Picture& traced = buffers.at("color");
    plan_effects(traced.width, traced.height);
  }
  run(passes_, point, buffers, times);
}

void PassRunner::run(std::span<const Pass> list, PassPoint point, Buffers& buffers,
                     std::vector<PassTime>& times) {
  for (const Pass& pass : list) {
    if (pass.after != point) continue;
    if (times.empty() || times.back().name != name_of(pass)) times.push_back({std::string(name_of(pass))});
    times.back().milliseconds += 1000 * device_.time([&] { run(pass, buffers); });
  }
}

void PassRunner::run(const Pass& pass, Buffers& buffers) {
  std::vector<Buffer> held;  // A buffer that is replaced must not become this pass's next spare.
  held.reserve(pass.reads.size() + pass.writes.size());
  for (const std::string& name : pass.reads) held.push_back(find(name, pass.after, buffers));
  for (const std::string& name : pass.writes) {
    Buffer& buffer = find(name, pass.after, buffers);
    if (std::ranges::contains(pass.reads, name)) {
      const layout::Picture old = buffer;
      buffer = spare(old.width, old.height, old.channels);
      if (!pass.sets_every_channel) run_pass(device_, passes::copy_channels, old.channels, {old, buffer});
    }
    held.push_back(buffer);
  }
  const std::vector<layout::Picture> pictures(held.begin(), held.end());
  run_pass(device_, *pass.code, pass.parameters.bytes(), std::span(pictures));
}

Buffer& PassRunner::find(const std::string& name, PassPoint point, Buffers& buffers) {
  if (is_renderers(name) || name == cube_buffer) return buffers.at(name);
  const layout::Picture& whole = buffers.at(point < PassPoint::glass ? "depth" : "color");
  const int shrink = writer_of(name, passes_)->shrink;
  const int width = (whole.width + shrink - 1) / shrink, height = (whole.height + shrink - 1) / shrink;
  Buffer& buffer = kept_[name];
  if (!has_shape(buffer, width, height, 4)) buffer = {device_, width, height, 4};
  return buffer;
}

Buffer PassRunner::spare(int width, int height, int channels) {
  for (Spare& old : spares_) {
    if (old.buffer.is_shared() || !has_shape(old.buffer, width, height, channels)) continue;
    old.used = true;
    return old.buffer;
  }
  spares_.push_back({{device_, width, height, channels}, true});
  return spares_.back().buffer;
}

void PassRunner::show(const Buffer& radiance, const Film& film, Bitmap& into) {
  show_rows(radiance, film, 0, resized(into, radiance));
}

void PassRunner::show_rows(const Buffer& radiance, const Film& film, int top, Rgba8* into) {
  if (film.cube != cube_) {
    cube_entries_ = {};
    if (const auto& cube = film.cube)
      cube_entries_ = upload(cube->side, cube->side * cube->side, cube->entries.data(), nullptr);
    cube_ = film.cube;
  }
  std::vector<Pass> list = film_effects(film, frame_, top);
  std::ranges::copy_if(passes_, std::back_inserter(list),
                       [](const Pass& pass) { return pass.after == PassPoint::tone_map; });

  const layout::Development how{std::exp2(film.exposure_ev), static_cast<layout::ToneMap>(film.tonemap),
                                film.transparent};
  const layout::Picture bytes = transfer_.packed(radiance.picture().width, radiance.picture().height, 1);
  if (list.empty()) {
    run_pass(device_, passes::map_tones_and_encode, how, {radiance, bytes});
  } else {
    Buffers buffers{{"color", spare(bytes.width, bytes.height, 4)}, {cube_buffer, cube_entries_}};
    run_pass(device_, passes::map_tones, how, {radiance, buffers["color"]});
    for (const Pass& pass : list) run(pass, buffers);
    run_pass(device_, passes::encode, how, {buffers["color"], bytes});
  }
  transfer_.download_packed(bytes, into);
}

void PassRunner::read(const Buffer& radiance, bool transparent, Frame& into) {
  transfer_.download(radiance.channels(0, 3), resized(into.image, radiance));
  if (transparent) return transfer_.download(radiance.channels(3, 1), resized(into.alpha, radiance));
  into.alpha = {};
}

Buffer PassRunner::upload(const Frame& frame) {
  return upload(frame.image.width, frame.image.height, frame.image.pixels.data(),
                frame.alpha.pixels.empty() ? nullptr : frame.alpha.pixels.data());
}

Buffer PassRunner::upload(int width, int height, const Color* colors, const float* alpha) {
  Buffer buffer = spare(width, height, 4);
  transfer_.upload(colors, alpha, buffer);
  return buffer;
}

void PassRunner::finish_still(Frame& frame) {
  const std::vector<Pass> list = for_stills(passes_);
  if (list.empty()) return;
  Buffers buffers{{"color", upload(frame)}};
  run(list, PassPoint::glass, buffers, frame.passes);
  spares_.clear();  // A still may be huge.
  read(buffers["color"], !frame.alpha.pixels.empty(), frame);
}

}  // namespace voxlume::render
