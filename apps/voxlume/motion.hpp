/// What changes from each picture of a run to the next.
#pragma once

#include <optional>
#include <vector>

#include <voxlume/renderer.hpp>

#include "samples/samples.hpp"

namespace voxlume::app {

/// Both ends are rendered.
struct FrameRange {
  int first = 0, last = 0;

  [[nodiscard]] int count() const { return last - first + 1; }
};

/// What seems to turn. When the model does, the light goes round with the camera.
enum class Turned { camera, model };

/// As the command line asks for it.
struct Motion {
  std::optional<Double3> eye_end, target_end;
  std::optional<double> hour_end;
  bool turntable = false, sun_sweep = false;
  std::optional<int> sprites;  ///< The directions from which each frame is drawn.
  std::optional<Turned> turned;
  bool turns_on_spot = false;  ///< The eye stays, and looks round.

  [[nodiscard]] bool turns() const { return turntable || sprites; }
  [[nodiscard]] bool moves_camera() const { return turns() || eye_end || target_end; }
  [[nodiscard]] bool moves_sun() const { return sun_sweep || hour_end; }
  [[nodiscard]] bool turns_model() const {
    return turns() && turned.value_or(sprites ? Turned::model : Turned::camera) == Turned::model;
  }
  /// Whether it is a film even with nothing else said.
  [[nodiscard]] bool is_film() const { return !sprites && (turntable || moves_sun()); }
};

/// A run of pictures of one scene: a picture for each frame, or for each frame and direction.
class Run {
 public:
  /// Finds the first camera, which may build the scene. On a turn, a framing camera keeps the whole scene in
  /// view all the way round.
  Run(const Motion& motion, FrameRange frames, samples::AnimatedScene& animated, Renderer& renderer);

  [[nodiscard]] int directions() const { return motion_.sprites.value_or(1); }
  [[nodiscard]] int count() const { return frames_.count() * directions(); }
  [[nodiscard]] FrameRange frames() const { return frames_; }
  [[nodiscard]] int frame(int step) const { return frames_.first + step / directions(); }
  /// How far the camera has gone round, anticlockwise as seen from above.
  [[nodiscard]] double turn_degrees(int step) const;
  /// What a framing camera goes round. That of sprites is the middle of the ground that the model stands on.
  [[nodiscard]] std::optional<Double3> pivot() const { return pivot_; }
  [[nodiscard]] bool changes_light() const { return motion_.turns_model() || motion_.moves_sun(); }

  [[nodiscard]] Settings settings(int step) const;
  /// Poses the scene as far as it differs from the step before.
  void pose(int step);

 private:
  void frame_turn(bool is_aimed);
  void animate(int frame);
  [[nodiscard]] double arrived(int step) const;
  [[nodiscard]] double looped(int step) const;
  [[nodiscard]] double light_degrees(int step) const;

  Motion motion_;
  FrameRange frames_;
  samples::AnimatedScene& animated_;
  Settings start_;
  Double3 vertical_, axis_;
  std::optional<Double3> pivot_;
  std::vector<DirectionalLight> beams_;  ///< As they were at the start.
};

}  // namespace voxlume::app
