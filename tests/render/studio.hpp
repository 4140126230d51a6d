#pragma once

#include <voxlume/voxlume.hpp>

#include "comparison.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {

inline constexpr Color black{}, white{1, 1, 1};

inline Double3 mean(const Image& image) {
  Double3 sum;
  for (const Color pixel : image.pixels) sum = sum + Double3(pixel);
  return sum / static_cast<double>(image.pixels.size());
}

inline double largest_error(Double3 a, Double3 b) {
  return is_finite(a - b) ? max_component(max(a - b, b - a)) : Bounds::far;
}

inline Material lamp(Color radiance) {
  return {.color = black, .emission = radiance, .emit_both_sides = false};
}
inline Material glass(float ior = 1.5f) {
  return {.color = white, .roughness = 0, .transmission = 1, .ior = ior};
}

inline Transform at(Double3 place, Double3 size = {1, 1, 1}) {
  return Transform::translate(place) * Transform::scale(size);
}

/// Turns a rectangle over.
inline constexpr Transform face_down{.x = {-1, 0, 0}, .y = {0, -1, 0}};

/// An empty scene in the dark, with settings that bias nothing and lean on no default.
struct Studio {
  Scene scene;
  Settings settings{.film = {.width = 16, .height = 16, .filter = Filter::box, .tonemap = ToneMap::none},
                    .sampling = {.spp = 64, .bounces = 8, .denoise = Denoise::off},
                    .environment = {.radiance = black},
                    .ground = {.mode = GroundMode::off}};
  DeviceOptions options;

  void place(Shape shape, const Material& material, const Transform& transform = {}) {
    scene.add(Object{shape, scene.add(material), transform});
  }
  void place(const Mesh& mesh, const Material& material, const Transform& transform = {}) {
    place(scene.add(mesh), material, transform);
  }

  struct Blocks {
    Int3 lower, upper;
    Material material;
  };
  /// One grid, in which later boxes replace earlier ones.
  void place(const std::vector<Blocks>& boxes, const Transform& transform = {}) {
    VoxelGrid grid;
    for (const Blocks& box : boxes) {
      grid.block_types.push_back({scene.add(box.material)});
      const Voxel voxel = Voxel::block(grid.block_types.size() - 1);
      grid.fill(box.lower, box.upper, [&](Int3) { return voxel; });
    }
    place(scene.add(grid), {}, transform);
  }

  void look(Double3 eye, Double3 target, float fov_degrees) {
    settings.camera = {.eye = eye, .target = target, .fov_degrees = fov_degrees};
  }
  /// Straight down at the square from -1 to 1 in x and z, with x to the right and z down the picture.
  void look_down(double height) {
    look({0, height, 0}, {0, height - 1, 0}, 90);
    settings.camera.up = {0, 0, -1};
    settings.camera.projection = Projection::orthographic;
  }

  [[nodiscard]] Frame render(const ProgressCallback& progress = {}) const {
    return Renderer(options).render(scene, settings, progress);
  }

  /// The samples of one run are not independent, so noise is measured between runs.
  [[nodiscard]] Estimate estimate(int spp, bool flipped = false) const {
    Renderer renderer(options);
    Estimate result(settings.film.width, settings.film.height);
    Settings run = settings;
    run.sampling.spp = spp / runs;
    for (run.sampling.seed = 0; run.sampling.seed < runs; ++run.sampling.seed) {
      const Image image = renderer.render(scene, run).image;
      for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x)
          result.add(flipped ? image.width - 1 - x : x, y, Double3(image.at(x, y)));
      }
    }
    return result;
  }
  static constexpr int runs = 32;
};

class StudioOnEachTarget : public OnEachTarget, protected Studio {
 protected:
  StudioOnEachTarget() { options = target_options(); }
};

}  // namespace voxlume::testing
