/// Textures on the faces of voxels, against a mesh of the same cube.
#include "closed_form.hpp"

namespace voxlume::testing {
namespace {

/// A face of the unit cube as the manual describes it.
struct Face {
  Double3 top_left, right, down;

  [[nodiscard]] Double3 outward() const { return cross(down, right); }
};
constexpr std::array<Face, 6> faces{{{{0, 1, 0}, {0, 0, 1}, {0, -1, 0}},
                                     {{1, 1, 1}, {0, 0, -1}, {0, -1, 0}},
                                     {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}},
                                     {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
                                     {{1, 1, 0}, {-1, 0, 0}, {0, -1, 0}},
                                     {{0, 1, 1}, {1, 0, 0}, {0, -1, 0}}}};

Mesh cube() {
  Mesh mesh;
  for (std::uint32_t face = 0; face < 6; ++face) {
    for (const Float2 uv : {Float2{0, 0}, {0, 1}, {1, 1}, {1, 0}}) {
      mesh.positions.emplace_back(faces[face].top_left + faces[face].right * uv.x + faces[face].down * uv.y);
      mesh.uvs.push_back(uv);
      mesh.second_uvs.push_back({(static_cast<float>(face) + uv.x) / 6, uv.y});
    }
    const std::uint32_t first = 4 * face;
    mesh.triangles.insert(mesh.triangles.end(),
                          {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
  }
  return mesh;
}

class VoxelTexture : public ClosedForm {
 protected:
  static constexpr Transform centred{.origin = {-0.5, -0.5, -0.5}}, mirror{.x = {-1, 0, 0}};

  /// Each face has a red, a green, a blue and a black quarter, and those of a strip differ in brightness.
  Texture quarters(bool strip) {
    Bitmap bitmap(strip ? 12 : 2, 2, {0, 0, 0, 255});
    for (int x = 0; x < bitmap.width; x += 2) {
      const auto level = static_cast<std::uint8_t>(255 - 15 * x);
      bitmap.at(x, 0).r = bitmap.at(x + 1, 0).g = bitmap.at(x, 1).b = level;
    }
    return {.bitmap = scene.add(bitmap), .nearest = true, .second_uvs = strip};
  }

  /// The same, with a hole for the green quarter.
  Texture holed(bool strip) {
    const Texture texture = quarters(strip);
    for (Rgba8& pixel : scene.edit(texture.bitmap).pixels) pixel.a = pixel.g > 0 ? 100 : 200;
    return texture;
  }

  void place_cube(bool as_mesh, const Material& material, const Transform& transform) {
    if (as_mesh) return place(cube(), material, transform);
    place({{{-3, 5, 40}, {-2, 6, 41}, material}}, transform * Transform::translate({3, -5, -40}));
  }

  /// Turns a face of the centred cube up, with its right along x.
  static Transform turned_up(const Face& face) {
    return Transform{face.right, face.outward(), face.down}.inverse() * centred;
  }

  /// `build(as_mesh)` fills the scene.
  void expect_like_mesh(const std::function<void(bool)>& build, double tolerance) {
    std::array<Image, 2> images;
    for (const bool as_mesh : {false, true}) {
      start_again();
      build(as_mesh);
      images[as_mesh ? 1 : 0] = render().image;
    }
    double brightest = 0, error = 0;
    for (std::size_t i = 0; i < images[1].pixels.size(); ++i) {
      brightest = std::max<double>(brightest, max_component(images[1].pixels[i]));
      error = std::max(error, largest_error(Double3(images[0].pixels[i]), Double3(images[1].pixels[i])));
    }
    EXPECT_LT(error, tolerance * brightest);
  }
};

TEST_P(VoxelTexture, EachFaceShowsColoursAndSlopesAsAMeshDoes) {
  settings.film.width = settings.film.height = 4;
  settings.sampling.spp = 4;
  look_down(2);
  raise_sun(30, 40);
  for (int i = 0; i < 24; ++i) {
    SCOPED_TRACE(i);
    expect_like_mesh(
        [&](bool as_mesh) {
          place_cube(as_mesh,
                     {.color = white,
                      .color_texture = quarters(i / 6 % 2 == 0),
                      .normal_texture = plain_texture({160, 110, 240, 255})},
                     at({}, grey(2.1)) * (i < 12 ? Transform{} : mirror) * turned_up(faces[i % 6]));
        },
        0.01);
  }
}

// The cube is so near the floor that each quarter lights its own part.
TEST_P(VoxelTexture, AGlowingFaceLightsAsAMeshDoes) {
  settings.film.width = settings.film.height = 2;
  settings.sampling.spp = 2048;
  settings.sampling.bounces = 1;
  for (int i = 0; i < 14; ++i) {
    SCOPED_TRACE(i);
    settings.sampling.lamps = i % 5 == 0 ? LampSampler::power : LampSampler::tree;
    expect_like_mesh(
        [&](bool as_mesh) {
          lay_floor();
          Material material = lamp(white);
          material.emission_texture = quarters(i < 12);
          place_cube(as_mesh, material,
                     at({0, 1.5, 0}, {2, 1, 2}) * (i % 2 == 0 ? Transform{} : mirror) * face_down *
                         turned_up(faces[i / 2 % 6]));
        },
        0.06);
  }
}

// The camera and the sun look through holes, at the inside of the far faces and at the floor.
TEST_P(VoxelTexture, CutOutsLetSightAndLightThroughAsAMeshDoes) {
  settings.film.width = settings.film.height = 4;
  settings.sampling.spp = 1024;
  settings.sampling.bounces = 2;
  look_down(3);
  raise_sun(30, 60);
  for (int i = 0; i < 6; ++i) {
    SCOPED_TRACE(i);
    expect_like_mesh(
        [&](bool as_mesh) {
          lay_floor();
          Material material{.color = white, .emit_both_sides = false, .alpha_cutoff = 0.5f};
          material.color_texture = holed(i % 2 == 0);
          material.emission = white * (i % 3 == 2 ? 0.3f : 0);
          place_cube(as_mesh, material, at({0, 1.25, 0}, grey(1.5)) * turned_up(faces[i]));
        },
        0.04);
  }
}

TEST_P(VoxelTexture, AlphaCutsNothingWithoutACutoff) {
  settings.film.width = settings.film.height = 4;
  look_down(2);
  raise_sun(30, 40);
  expect_like_mesh(
      [&](bool as_mesh) {
        place_cube(as_mesh, {.color = white, .color_texture = holed(true), .ignore_texture_alpha = as_mesh},
                   at({}, grey(2.1)) * centred);
      },
      0.01);
}

TEST_P(VoxelTexture, TheFacesOfAStripStayApartAtAnyDistance) {
  settings.film.width = settings.film.height = 4;
  settings.sampling.mipmaps = Mipmaps::on;
  look_down(3);
  Bitmap strip(6 * 8, 8, {0, 255, 0, 255});
  for (int i = 0; i < 8 * 8; ++i) {
    strip.at(3 * 8 + i % 8, i / 8) = {255, 0, 0, 255};
    strip.at(2 * 8 + i % 8, i / 8) = {0, 0, 255, 255};
  }
  for (const int cells : {1, 4, 64}) {
    for (const bool compress : {false, true}) {
      start_again();
      Material material{
          .color = white, .unlit = true, .color_texture = {.bitmap = scene.add(strip), .second_uvs = true}};
      material.color_texture.compress = compress;
      place({{{-cells, 0, -cells}, {cells, 1, cells}, material}}, at({}, grey(1.0 / cells)));
      expect_picture([](double, double) { return Double3{1, 0, 0}; }, 1e-3);
    }
  }
}

VOXLUME_TEST_ON_EACH_TARGET(VoxelTexture);

}  // namespace
}  // namespace voxlume::testing
