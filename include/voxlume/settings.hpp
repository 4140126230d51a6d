/// Everything about a picture that is not the scene's content. `parameters.hpp` reaches each member by name.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <voxlume/image.hpp>
#include <voxlume/math.hpp>

namespace voxlume {

/// `equirect`, `cylindrical` and `rig` look all the way round. A `fisheye` is equidistant.
enum class Projection { perspective, orthographic, equirect, cylindrical, fisheye, rig };

constexpr bool is_flat(Projection p) { return p == Projection::perspective || p == Projection::orthographic; }

/// Pinhole faces of 90 degrees in one atlas, in the order left, front, right, back, floor, ceiling.
enum class Rig { cube, walls, walls_and_floor };

struct RigAtlas {
  int faces = 0, columns = 0, rows = 0;
};

constexpr RigAtlas atlas_of(Rig rig) {
  return rig == Rig::cube ? RigAtlas{6, 3, 2} : rig == Rig::walls ? RigAtlas{4, 4, 1} : RigAtlas{5, 5, 1};
}

/// Orthographic views from a corner. In a `dimetric` one, level edges rise one pixel in two.
enum class View { free, isometric, dimetric };

/// A thin lens whose diameter is `focal_length / f_number`. Lengths are in the scene's units.
struct Lens {
  std::optional<float> f_number{};  ///< Without it, the camera is a pinhole.
  /// Without it, the target if the settings give one, or else what is in the middle of the picture.
  std::optional<float> focus_distance{};
  /// Without it, a tenth of the focus distance, which blurs a scene of any size like a model on a table.
  std::optional<float> focal_length{};
  bool operator==(const Lens&) const = default;
};

/// Without an `eye`, the camera stands where it frames the whole scene; without a `target`, it looks at the
/// scene's centre.
struct Camera {
  std::optional<Double3> eye{};
  std::optional<Double3> target{};
  Double3 up{0, 1, 0};
  /// Vertical. An orthographic view is as tall as the perspective view is at the target. A fisheye's spans
  /// its circle, and `equirect` and `rig` have no use for it.
  float fov_degrees = 30;
  Projection projection = Projection::perspective;
  /// Of a framing camera, from +Z toward +X. Without it, the camera takes the side that shows the most.
  std::optional<float> azimuth_degrees{};
  /// Of a framing camera, above the horizon. Without it, the flatter the scene, the higher the camera.
  std::optional<float> elevation_degrees{};
  View view = View::free;  ///< Of a flat framing camera: sets its projection and elevation.
  Rig rig = Rig::cube;
  Lens lens{};
  bool operator==(const Camera&) const = default;
};

enum class Filter { box, tent, gaussian };
/// `natural` leaves colours as they are up to the highlights, which it rolls off toward white.
enum class ToneMap { natural, neutral, agx, aces, reinhard, none };

/// A colour look-up table, as in a .cube file. It takes sRGB-encoded colours and gives them.
struct ColorCube {
  static constexpr int most_side = 256;
  int side = 0;
  std::vector<Color> entries{};             ///< `side` cubed; red changes fastest, then green.
  Color lowest{0, 0, 0}, highest{1, 1, 1};  ///< The colours of its first and last entries.
};

/// What a lens and a film add. Each is off at 0.
struct Effects {
  float bloom = 0;       ///< The share of light that spreads into a glow.
  float aberration = 0;  ///< How far red and blue part at the corners, as a share of the picture's height.
  float grain = 0;       ///< Its deviation at middle grey, as a share of white. For 8-bit output.
  float shutter = 0;     ///< In real time: the share of a frame over which motion blurs.
  bool operator==(const Effects&) const = default;
};

struct Film {
  int width = 1280, height = 720;
  Filter filter = Filter::gaussian;
  ToneMap tonemap = ToneMap::natural;       ///< For 8-bit output.
  float exposure_ev = 0;                    ///< For 8-bit output.
  std::shared_ptr<const ColorCube> cube{};  ///< Applied after the tone map.
  bool transparent = false;  ///< Leaves out the environment where the camera sees it, and gives an alpha.
  bool passes = false;       ///< Also gives depth, normals, albedo and ids.
  Effects effects{};
};

/// `path` converges to the truth. `realtime` takes one sample a frame, and leans on the frames before.
/// `texel` keeps path-traced light on the surfaces. `direct` has only sun and ambient light. `bvh` draws
/// boxes.
enum class Mode { path, realtime, texel, direct, bvh };

/// Whether `Renderer::advance` draws in this mode.
constexpr bool is_interactive(Mode mode) { return mode != Mode::path && mode != Mode::bvh; }

/// `off` has no bias at all. The others limit the brightness of rare indirect samples, and then denoise.
/// `automatic` takes Open Image Denoise if that is installed and suits the frame, and otherwise `builtin`.
enum class Denoise { automatic, off, oidn, builtin };

/// How a lamp is chosen: by its power, or by a tree that also weighs distance and direction.
enum class LampSampler { automatic, power, tree };

/// `automatic` uses mip levels unless denoising is off, because they blur a little.
enum class Mipmaps { automatic, on, off };

/// With neither `spp` nor `time_limit_seconds`, each part of the picture is sampled until it is clean. In
/// real time, `spp` frames are drawn for one picture, and the limit is a frame time that `scale` adapts to.
struct Sampling {
  Mode mode = Mode::path;
  std::optional<int> spp{};
  std::optional<float> time_limit_seconds{};
  int bounces = 64;  ///< Most scattering events on a path: 0 shows emitters only.
  Denoise denoise = Denoise::automatic;
  int seed = 0;
  int frame = 0;
  LampSampler lamps = LampSampler::automatic;
  Mipmaps mipmaps = Mipmaps::automatic;
  float fps = 30;  ///< Frame n is at n / fps seconds. History is counted in seconds.
  /// Light is traced at this fraction of the film's size, and upscaled. Without it, 1, or what the time limit
  /// allows.
  std::optional<float> scale{};
};

/// `automatic` is on where it lowers the error at equal time.
enum class Switch { automatic, on, off };

/// What `Mode::realtime` shows: the picture, or what a stage has made.
enum class Shown {
  picture,
  depth,
  ids,
  motion,
  normal,
  albedo,
  direct,
  indirect,
  cache,
  diffuse,
  specular,
  glass,
  history
};

/// The stages of `Mode::realtime`.
struct Realtime {
  Switch restir_di =
      Switch::automatic;  ///< Reuses samples of lights, from the last frame and from neighbours.
  Switch restir_gi = Switch::automatic;  ///< The same for samples of indirect light.
  Switch cache = Switch::automatic;      ///< Ends paths in a cache of light.
  bool glass = true;                     ///< What glass reflects or scatters, and the light of fog.
  bool denoiser = true;
  bool antialias = true;  ///< Jitters the camera and blends frames.
  Shown show = Shown::picture;
  bool operator==(const Realtime&) const = default;
};

/// The stored light of `Mode::texel`.
struct Texels {
  int resolution = 16;  ///< Along the edge of a near voxel; a power of two.
  int samples = 1024;   ///< A texel that has this many costs no more rays.
  int memory_mb = 80;   ///< Where that is too little for the picture, texels are coarser.
  bool operator==(const Texels&) const = default;
};

/// What `Mode::direct` draws.
struct Direct {
  bool lighting = true;  ///< Otherwise each surface shows its own colour.
  bool shadows = true;
  bool reflections = true;
  bool operator==(const Direct&) const = default;
};

/// What `Mode::bvh` draws.
struct BvhView {
  std::optional<int> level{};  ///< The root is 0. Without it, one with a few hundred boxes.
  float shrink = 0.06f;        ///< The share of its size that a box loses, so that boxes read apart.
  bool heat = false;           ///< The cost of each camera ray, in place of the boxes.
  bool operator==(const BvhView&) const = default;
};

struct Environment {
  /// The same radiance from every direction, in place of the sky and its sun.
  std::optional<Color> radiance{};
  float sky_strength = 1;
  /// Radiance by longitude and latitude, in place of both. Its middle is toward -Z and its top is up.
  std::shared_ptr<const Image> map{};
  float map_strength = 1;
  float rotation_degrees = 0;  ///< Of the map, anticlockwise as seen from above.
  float haze = 1;              ///< Dust and droplets in the sky, in multiples of a fair day's.
  bool operator==(const Environment&) const = default;
};

struct Sun {
  /// From +Z toward +X. Without it, the sun is behind the left shoulder of a framing camera.
  std::optional<float> azimuth_degrees{};
  float elevation_degrees = 42;  ///< Above the horizon.
  float diameter_degrees = 3;    ///< A wider sun casts softer shadows.
  /// Irradiance on a surface that faces the sun. Without it there is a sun only in the sky.
  std::optional<Color> irradiance{};
  /// Solar time, 12 being noon. It places the sun in place of the two angles, with north toward -Z.
  std::optional<float> hour{};
  float latitude_degrees = 45;
  int day = 172;  ///< Of the year.
  bool operator==(const Sun&) const = default;
};

/// A level layer of even fog, from the bottom of the scene up.
struct Fog {
  float density = 0;              ///< Collisions for each unit of length.
  Color color{0.9f, 0.9f, 0.9f};  ///< What is left of white after each.
  float anisotropy = 0.5f;        ///< The mean cosine of the turn: above 0 is forward.
  std::optional<float> height{};  ///< Above the bottom of the scene. Without it, over all things and lights.
  /// In `Mode::texel` and `Mode::direct`, things fade into the sky, and are gone at this distance.
  std::optional<float> distance{};
  bool operator==(const Fog&) const = default;
};

/// `automatic` is on, except under a map or constant environment, on transparent film, or above the camera.
/// `shadow` shows the camera only the shadows and light that the scene casts on it.
enum class GroundMode { automatic, on, off, shadow };

/// An endless Lambertian floor under the lowest point of the scene.
struct Ground {
  GroundMode mode = GroundMode::automatic;
  Color color{0.52f, 0.48f, 0.42f};
  bool operator==(const Ground&) const = default;
};

/// Which of the scene's axes points to the sky. `automatic` is `Scene::usual_up`, unless the camera is placed
/// by someone who takes Y as up.
enum class UpAxis { automatic, y, z };

struct Settings {
  Camera camera{};
  Film film{};
  Sampling sampling{};
  Environment environment{};
  Sun sun{};
  Ground ground{};
  UpAxis model_up = UpAxis::automatic;
  Fog fog{};
  bool compress_textures = false;  ///< As if every `Texture` but normal maps had `compress` set.
  Realtime realtime{};
  Texels texel{};
  Direct direct{};
  BvhView bvh{};
};

}  // namespace voxlume
