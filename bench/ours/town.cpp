#include "ours/town.hpp"

#include <random>

namespace voxlume::bench {
namespace {

constexpr int blocks = 16, pitch = 28, storey = 3, lamp_count = 10'000;

class Builder {
 public:
  explicit Builder(Scene& scene) : scene_(scene) {}

  VoxelGrid build() {
    box({}, {blocks * pitch, 1, blocks * pitch}, road_);
    for (int i = 0; i < blocks * blocks; ++i) add_block({i % blocks * pitch, 1, i / blocks * pitch});
    for (int lit = 0; lit < lamp_count - 4 * blocks * blocks; ++lit) {
      std::swap(panes_[lit], panes_[lit + random_() % (panes_.size() - lit)]);
      edits_.push_back({panes_[lit], any_of(lit_panes_)});
    }
    grid_.set(edits_);
    return grid_;
  }

 private:
  Voxel block_of(const Material& material) {
    grid_.block_types.push_back({scene_.add(material)});
    return Voxel::block(grid_.block_types.size() - 1);
  }
  Voxel matte(Color color) { return block_of({.color = color}); }
  Voxel lamp(Color radiance) {
    return block_of({.color = {}, .emission = radiance, .emit_both_sides = false});
  }
  Voxel any_of(const std::vector<Voxel>& choices) { return choices[random_() % choices.size()]; }

  void box(Int3 lower, Int3 size, Voxel voxel) {
    for (int i = 0; i < size.x * size.y * size.z; ++i)
      edits_.push_back({lower + Int3{i % size.x, i / size.x / size.z, i / size.x % size.z}, voxel});
  }

  void add_house(Int3 corner) {
    constexpr int side = 15;
    const int storeys = 2 + static_cast<int>(random_() % 4), height = storeys * storey + 1;
    box(corner, {side, height, side}, any_of(walls_));
    for (int step = 0; step < 4; ++step)
      box(corner + Int3{2 * step - 1, height + step, -1}, {side + 2 - 4 * step, 1, side + 2}, roof_);
    for (int y = 1; y < height - 1; y += storey) {
      for (int along = 1; along < side; along += 3) {
        for (const int face : {0, side - 1}) {
          for (const Int3 offset : {Int3{along, y, face}, Int3{face, y, along}}) {
            panes_.push_back(corner + offset);
            edits_.push_back({corner + offset, dark_pane_});
          }
        }
      }
    }
  }

  void add_block(Int3 corner) {
    box(corner + Int3{2, -1, 2}, {pitch - 5, 1, pitch - 5}, pavement_);
    add_house(corner + Int3{6, 0, 6});
    const Voxel lantern = any_of(lanterns_);
    for (const Int3 foot : {Int3{2, 0, 9}, Int3{17, 0, 2}, Int3{24, 0, 17}, Int3{9, 0, 24}}) {
      box(corner + foot, {1, 6, 1}, iron_);
      edits_.push_back({corner + foot + Int3{0, 4, 0}, lantern});
    }
  }

  Scene& scene_;
  VoxelGrid grid_;
  std::mt19937 random_{1};
  std::vector<PlacedVoxel> edits_;
  std::vector<Int3> panes_;

  Voxel road_ = matte({0.2f, 0.2f, 0.21f}), pavement_ = matte({0.45f, 0.44f, 0.42f}),
        roof_ = matte({0.35f, 0.16f, 0.12f}), iron_ = matte({0.1f, 0.1f, 0.1f}),
        dark_pane_ = matte({0.04f, 0.05f, 0.07f});
  std::vector<Voxel> walls_{matte({0.7f, 0.66f, 0.58f}), matte({0.55f, 0.3f, 0.22f}),
                            matte({0.45f, 0.55f, 0.6f}), matte({0.7f, 0.58f, 0.32f})},
      lanterns_{lamp({16, 9, 3}), lamp({10, 11, 12})},
      lit_panes_{lamp({4, 2.6f, 1.1f}), lamp({1.5f, 0.9f, 0.35f}), lamp({3, 3, 2.7f}), lamp({0.5f, 0.9f, 2})};
};

}  // namespace

Scene town() {
  Scene scene;
  scene.add(Object{scene.add(Builder(scene).build())});
  scene.settings = {.camera = {.eye = Double3{83, 62, 30}, .target = Double3{128, 0, 112}, .fov_degrees = 45},
                    .environment = {.radiance = Color{0.004f, 0.006f, 0.012f}},
                    .ground = {.mode = GroundMode::off}};
  return scene;
}

}  // namespace voxlume::bench
