#include "motion.hpp"

#include <algorithm>
#include <cmath>

#include <voxlume/turntable.hpp>

#include "errors.hpp"

namespace voxlume::app {
namespace {

/// The border that a turntable leaves, as a share of the picture's shorter side: that of a still.
constexpr double turntable_margin = 0.07;

/// Leaves a cell's outermost pixels clear, after the half pixel by which the pivot is moved.
double sprite_margin(const Film& film) { return film.filter == Filter::box ? 1.5 : 2.5; }

/// Only the part across the axis turns, so that a vector along it stays exactly as it is.
Double3 turned(Double3 vector, Double3 axis, double degrees) {
  const Double3 along = axis * dot(axis, vector);
  return along + Transform::rotate(axis, degrees).vector(vector - along);
}

Double3 vertical_of(const Scene& scene) {
  return scene.up_axis(scene.settings) == UpAxis::z ? Double3{0, 0, 1} : Double3{0, 1, 0};
}

}  // namespace

Run::Run(const Motion& motion, FrameRange frames, samples::AnimatedScene& animated, Renderer& renderer)
    : motion_(motion),
      frames_(frames),
      animated_(animated),
      start_(animated.scene.settings),
      vertical_(vertical_of(animated.scene)),
      // Not the first camera's `up`, as a stored camera may be tilted.
      axis_(start_.camera.up != Camera{}.up ? normalize(start_.camera.up) : vertical_),
      beams_(animated.scene.all<DirectionalLight>().begin(), animated.scene.all<DirectionalLight>().end()) {
  if (motion.hour_end && !start_.sun.hour) fail("--time-of-day-end needs --time-of-day");
  if (!motion.moves_camera() && !motion.moves_sun()) return;
  const Camera asked = start_.camera;
  // An eye would otherwise change the guess.
  start_.model_up = animated.scene.up_axis(start_);
  start_.camera = renderer.camera(animated.scene, start_);
  const bool is_framing = !asked.eye && start_.camera.azimuth_degrees && is_flat(start_.camera.projection);
  if (!motion.sprites && !(motion.turntable && is_framing)) return;
  start_.camera.fov_degrees = asked.fov_degrees;
  frame_turn(asked.target && !motion.sprites);
}

void Run::frame_turn(bool is_aimed) {
  const Bounds bounds = animated_.scene.summary().bounds;
  pivot_ = is_aimed || bounds.empty() ? start_.camera.target.value() : bounds.center();
  if (motion_.sprites && !bounds.empty()) pivot_ = *pivot_ - vertical_ * dot(vertical_, bounds.size() / 2);

  const Film& film = start_.film;
  const double margin =
      motion_.sprites ? sprite_margin(film) : turntable_margin * std::min(film.width, film.height);
  TurnFraming framing(start_.camera, film, *pivot_, axis_, margin);
  for (int i = 0; i < (animated_.update ? frames_.count() : 1); ++i) {
    animate(frames_.first + i);
    framing.include(animated_.scene);
  }
  start_.camera = framing.camera(is_aimed);
}

void Run::animate(int frame) {
  if (animated_.update) animated_.update(animated_.scene, frame / double{start_.sampling.fps});
}

/// A move arrives in the last frame.
double Run::arrived(int step) const {
  return frames_.count() > 1 ? 1.0 * (frame(step) - frames_.first) / (frames_.count() - 1) : 0;
}

/// A loop stops a frame short, so that the first follows the last.
double Run::looped(int step) const { return 1.0 * (frame(step) - frames_.first) / frames_.count(); }

double Run::turn_degrees(int step) const {
  return motion_.turntable ? 360 * looped(step) : 360.0 * (step % directions()) / directions();
}

/// The sun goes clockwise, as it does in the north.
double Run::light_degrees(int step) const {
  const double with_camera = dot(axis_, vertical_) < 0 ? -turn_degrees(step) : turn_degrees(step);
  return (motion_.turns_model() ? with_camera : 0) - (motion_.sun_sweep ? 360 * looped(step) : 0);
}

Settings Run::settings(int step) const {
  Settings settings = start_;
  settings.sampling.frame = frame(step);
  Camera& camera = settings.camera;
  if (motion_.eye_end) camera.eye = *camera.eye * (1 - arrived(step)) + *motion_.eye_end * arrived(step);
  if (motion_.target_end)
    camera.target = *camera.target * (1 - arrived(step)) + *motion_.target_end * arrived(step);
  if (motion_.turns()) {
    const Double3 circled = pivot_ && !motion_.target_end ? *pivot_ : *camera.target;
    const Double3 center = motion_.turns_on_spot ? *camera.eye : circled;
    for (Double3* point : {&*camera.eye, &*camera.target})
      *point = center + turned(*point - center, axis_, turn_degrees(step));
    camera.up = turned(camera.up, axis_, turn_degrees(step));
  }
  if (motion_.hour_end) {
    // Time runs forward, past midnight if it must. To end at the hour of the start is to loop.
    const double from = *start_.sun.hour, hours = std::fmod(*motion_.hour_end - from + 24, 24);
    const bool loops = std::abs(std::remainder(hours, 24)) < 1e-4;
    settings.sun.hour = std::fmod(from + (loops ? 24 * looped(step) : hours * arrived(step)), 24);
  }
  if (light_degrees(step) != 0) turn_sky(settings, light_degrees(step));
  return settings;
}

void Run::pose(int step) {
  if (step % directions() == 0) animate(frame(step));
  if (!motion_.turns_model() && !motion_.sun_sweep) return;
  Scene& scene = animated_.scene;
  for (std::size_t i = 0; i < beams_.size(); ++i) {
    if (const auto id = scene.id_at<DirectionalLight>(i))
      scene.edit(id).direction = turned(beams_[i].direction, vertical_, light_degrees(step));
  }
}

}  // namespace voxlume::app
