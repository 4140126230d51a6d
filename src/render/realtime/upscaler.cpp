#include "render/realtime/upscaler.hpp"

#include "upscale_passes.hpp"

namespace voxlume::render {
namespace {

class TemporalUpscaler final : public Upscaler {
 public:
  explicit TemporalUpscaler(device::Device& device) : device_(device) {}

  Buffer upscale(const Input& input, const Moment& moment, const Film& film) override {
    const layout::Picture traced = input.color;
    const bool native = traced.width == film.width && traced.height == film.height;
    if (native && !input.temporal) return input.color;
    fit(found_, traced.width, traced.height, layout::survey_channels);
    fit(tamed_, traced.width, traced.height, 4);
    for (Buffer* colors : {&history_, &last_history_, &shown_}) fit(*colors, film.width, film.height, 4);
    for (Buffer* state : {&state_, &last_state_})
      fit(*state, film.width, film.height, layout::upscaled_state);

    const float scale_x = static_cast<float>(traced.width) / static_cast<float>(film.width),
                scale_y = static_cast<float>(traced.height) / static_cast<float>(film.height);
    // A frame brings each pixel this much weight, on average.
    const float per_frame = scale_x * scale_y;
    const bool forgets = moment.frame == 0 || !input.temporal, calm = moment.calm();
    const auto weight_of = [&](float seconds) {
      return forgets ? 0 : per_frame * (moment.frames_in(moment.lately_relit ? 0.06f : seconds) - 1);
    };
    // In motion, a pixel of the film has too few samples of its own for a narrow filter.
    const bool soft = !native && moment.camera_moved;
    // When the camera stops, the history takes in all that was shown, whose lamps rest on a single frame.
    const bool stops = split_ && !moment.camera_moved;
    const layout::Upscaling how{.channels = film.transparent ? 4 : 3,
                                .filter = static_cast<std::int32_t>(soft ? Filter::gaussian : film.filter),
                                .scale_x = scale_x,
                                .scale_y = scale_y,
                                .jitter_x = moment.jitter_x,
                                .jitter_y = moment.jitter_y,
                                .filling = native            ? 0
                                           : !input.temporal ? 1e4f
                                           : calm            ? 0.004f
                                                             : 0.05f,
                                .most_weight_still = weight_of(stops         ? 0.07f
                                                               : !calm       ? 0.3f
                                                               : input.exact ? 1e5f
                                                                             : 2),
                                .most_weight_moving = weight_of(native ? 0.14f : 0.3f),
                                .sharpness = soft ? 0.6f : 1,
                                .trust = moment.lately_changed || input.spills ? 0 : 0.97f,
                                .parallax = input.parallax,
                                .limit = input.white,
                                .splits = !forgets && moment.camera_moved,
                                .reacts = static_cast<bool>(input.reactive),
                                .has_edges = static_cast<bool>(input.edges),
                                .has_routes = static_cast<bool>(input.route),
                                .clamps = !forgets && !calm};
    std::swap(last_history_, stops ? shown_ : history_);
    std::swap(last_state_, state_);
    split_ = how.splits;
    const Buffer& route = how.has_routes ? input.route : input.color;
    if (split_) run_pass(device_, passes::tame, how, {input.color, route, tamed_});
    const Buffer& color = split_ ? tamed_ : input.color;
    if (how.clamps) run_pass(device_, passes::survey, how, {color, input.depth, input.motion, route, found_});
    run_pass(
        device_, passes::upscale, how,
        {color, input.color, how.reacts ? input.reactive : color, how.has_edges ? input.edges : last_history_,
         found_, last_history_, last_state_, history_, state_, shown_});
    return split_ ? shown_ : history_;
  }

 private:
  void fit(Buffer& buffer, int width, int height, int channels) {
    if (buffer.picture().width != width || buffer.picture().height != height)
      buffer = Buffer(device_, width, height, channels);
  }

  device::Device& device_;
  Buffer tamed_, found_, history_, last_history_, state_, last_state_, shown_;
  bool split_ = false;
};

}  // namespace

std::unique_ptr<Upscaler> make_upscaler(device::Device& device) {
  return std::make_unique<TemporalUpscaler>(device);
}

}  // namespace voxlume::render
