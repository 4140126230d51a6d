#pragma once

#include <random>

#include <voxlume/scene.hpp>

namespace voxlume::testing {

/// A wavy square of `side` x `side` quads, from -1 to 1 in x and z.
Mesh sheet(int side, double phase = 0);

/// A scene around the origin, and random edits of every kind that leave it valid.
class Editor {
 public:
  explicit Editor(unsigned seed);

  void edit();

  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  Double3 point(double reach) {
    return {uniform(-reach, reach), uniform(-reach, reach), uniform(-reach, reach)};
  }

  Scene scene;

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  /// Something that is in the scene, or nothing.
  template <class T>
  Id<T> some() {
    return scene.id_at<T>(below(scene.all<T>().size()));
  }

  Color color(float most);
  Bitmap bitmap();
  Material material(bool may_blend);
  Mesh mesh();
  VoxelGrid grid();
  Transform transform();
  Object object();
  void edit_object();
  void edit_voxels(VoxelGrid& voxels);
  void edit_light();
  void replace_mesh();

  std::mt19937 random_;
};

}  // namespace voxlume::testing
