/// What it takes to show a scene from all sides, by moving the camera round it.
#pragma once

#include <array>

#include <voxlume/scene.hpp>

namespace voxlume {

/// Finds the nearest camera that holds all of a scene while it circles an axis at a steady distance.
class TurnFraming {
 public:
  /// `camera` has an eye and a target, which give only its direction, and a flat projection. The axis passes
  /// through `pivot`. The scene stays `margin_pixels` clear of the film's edges.
  TurnFraming(const Camera& camera, const Film& film, Double3 pivot, Double3 axis, double margin_pixels);

  /// Makes room for a valid scene, or for another pose of it.
  void include(const Scene& scene);

  /// The camera, of which the eye, the target and `up` are to be turned about the axis. Unless the pivot is
  /// to be `centered`, the scene is, to within the half pixel that puts the pivot between two rows.
  [[nodiscard]] Camera camera(bool centered = false) const;

 private:
  Camera camera_;
  int height_;
  Double3 pivot_, axis_, forward_, up_;
  /// Of the view's flank, top and bottom: its slope, its outward normal, and how far the scene reaches along
  /// that in any turn.
  std::array<double, 3> tangents_, reach_{};
  std::array<Double3, 3> normals_;
  double radius_ = 0;
};

/// Where a camera with an eye, a target and a flat projection shows a point.
struct FilmPlace {
  double x = 0, y = 0;         ///< In pixels from the film's top left corner.
  double pixels_per_unit = 0;  ///< At the point's depth.
};
FilmPlace place_on_film(const Camera& camera, const Film& film, Double3 point);

/// Turns the sun, the sky and the environment map anticlockwise, as seen from above. The camera must have an
/// eye, since a framing one chooses the sun's place.
void turn_sky(Settings& settings, double degrees);

}  // namespace voxlume
