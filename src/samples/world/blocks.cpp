#include "samples/world/blocks.hpp"

#include <functional>

#include "samples/patterns.hpp"

namespace voxlume::samples {
namespace {

constexpr int side = 16;

/// The colour of each texel of a face, from its top left.
using Face = std::function<Paint(int x, int y)>;

float grain(int x, int y, int salt) { return hashed(x * 7 + salt * 131, y * 13 + x * y); }

/// A few flat tones from dark to light, as pixel art has, in clumps of about this width and height.
Face mottled(Paint dark, Paint light, int salt, int across = 5, int down = 5) {
  return [=](int x, int y) {
    const float clump = noise((x + salt * 5.0f) / side, (y + salt * 3.0f) / side, across, down);
    return mix(dark, light, std::floor((0.5f * clump + 0.5f * grain(x, y, salt)) * 7 - 1) / 4);
  };
}

/// Spots of `size` texels square, on a share of the places that they could be.
Face spotted(const Face& base, const Face& spots, float share, int size, int salt) {
  return [=](int x, int y) {
    const int row = y / size;
    return (grain((x + row) % side / size, row, salt) < share ? spots : base)(x, y);
  };
}

Face plain(Paint color) {
  return [=](int /*x*/, int /*y*/) { return color; };
}

/// The side of a block whose top hangs over in a ragged fringe.
Face fringed(const Face& top, const Face& below) {
  return [=](int x, int y) {
    const int depth = 5 + static_cast<int>(grain(x, 0, 3) * 3.5f);
    return y < depth ? top(x, y) : below(x, y) * (y == depth ? 0.78f : 1);
  };
}

/// Courses of pieces, each of its own tone, with every other course shifted by half.
Face coursed(const Face& piece, Paint joint, int width, int height) {
  return [=](int x, int y) {
    const int course = y / height, along = (x + course % 2 * width / 2) % side;
    if (y % height == height - 1 || along % width == 0) return joint;
    return piece(x, y) * (0.9f + 0.14f * grain(along / width, course, 9) + (y % height == 0 ? 0.05f : 0));
  };
}

/// Rounded stones: the cells of points that are jittered on a lattice.
Face cobbled(const Face& stone, Paint gap) {
  return [=](int x, int y) {
    constexpr int cells = 3;
    float nearest = 9, second = 9, tone = 0;
    for (int i = 0; i < 9; ++i) {
      const int column = x * cells / side + i % 3 - 1, row = y * cells / side + i / 3 - 1;
      const auto random = [&](int salt) {
        return grain((column + cells) % cells, (row + cells) % cells, salt);
      };
      const float distance = std::hypot(column + random(1) - (x + 0.5f) * cells / side,
                                        row + random(2) - (y + 0.5f) * cells / side);
      second = std::min(second, std::max(distance, nearest));
      if (distance < nearest) tone = random(3);
      nearest = std::min(nearest, distance);
    }
    return second - nearest < 0.13f ? gap : stone(x, y) * (0.95f + 0.25f * tone - 0.2f * nearest);
  };
}

int from_edge(int x, int y) { return std::min({x, y, side - 1 - x, side - 1 - y}); }

Face rings(const Face& bark, Paint wood) {
  return [=](int x, int y) {
    return from_edge(x, y) == 0 ? bark(x, y) : wood * (from_edge(x, y) % 2 == 0 ? 0.84f : 1);
  };
}

/// Four panes that are brightest in the middle of the face.
Face paned(Paint frame, Paint rim, Paint heart) {
  return [=](int x, int y) {
    if (from_edge(x, y) < 2 || x == 7 || x == 8 || y == 7 || y == 8) return frame;
    return mix(rim, heart, (from_edge(x, y) - 2) / 3.0f);
  };
}

class Palette {
 public:
  explicit Palette(Scene& scene) : scene_(scene) {}

  void add(Kind kind, const Material& material) {
    const auto index = static_cast<std::size_t>(kind);
    blocks.resize(std::max(blocks.size(), index + 1));
    blocks[index] = {material.name, scene_.add(material), kind == Kind::water};
  }

  void add(Kind kind, const char* name, const Face& all) {
    add(kind, {.name = name, .color = {1, 1, 1}, .color_texture = texture({all})});
  }

  void add(Kind kind, const char* name, const Face& sides, const Face& top, const Face& bottom) {
    add(kind, {.name = name,
               .color = {1, 1, 1},
               .color_texture = texture({sides, sides, bottom, top, sides, sides})});
  }

  void add_lamp(Kind kind, const char* name, const Face& all, float radiance) {
    const Texture picture = texture({all});
    add(kind, {.name = name,
               .color = {0.5f, 0.5f, 0.5f},
               .emission = {radiance, radiance, radiance},
               .color_texture = picture,
               .emission_texture = picture});
  }

  std::vector<Block> blocks;

 private:
  Texture texture(const std::vector<Face>& faces) {
    const int width = side * static_cast<int>(faces.size());
    const Bitmap strip = painted(width, side, [&](float u, float v) {
      const int x = static_cast<int>(u * width);
      return faces[x / side](x % side, static_cast<int>(v * side));
    });
    return {.bitmap = scene_.add(strip), .nearest = true, .second_uvs = faces.size() > 1};
  }

  Scene& scene_;
};

void add_ground(Palette& palette) {
  const Face stone = mottled({118, 116, 116}, {150, 147, 143}, 1, 3, 6);
  const Face dirt = spotted(mottled({108, 76, 50}, {140, 104, 70}, 2), plain({136, 126, 114}), 0.03f, 1, 2);
  const Face grass = mottled({88, 136, 48}, {122, 166, 62}, 3, 7, 7);
  const Face flowers = spotted(plain({250, 246, 232}), plain({248, 206, 62}), 0.45f, 2, 14);
  const Face moss = mottled({66, 112, 50}, {98, 140, 58}, 4, 7, 7);
  palette.add(Kind::stone, "stone", stone);
  palette.add(Kind::slate, "slate", mottled({92, 94, 102}, {124, 124, 130}, 5, 2, 8));
  palette.add(Kind::dirt, "dirt", dirt);
  palette.add(Kind::grass, "grass", fringed(grass, dirt), grass, dirt);
  palette.add(Kind::meadow, "meadow", fringed(grass, dirt), spotted(grass, flowers, 0.07f, 2, 4), dirt);
  palette.add(Kind::moss, "moss", fringed(moss, dirt), moss, dirt);
  palette.add(Kind::sand, "sand", mottled({204, 184, 134}, {226, 208, 160}, 6, 8, 8));
  palette.add(
      Kind::gravel, "gravel",
      spotted(mottled({112, 106, 102}, {150, 142, 134}, 7, 8, 8), plain({166, 158, 150}), 0.14f, 2, 7));
  palette.add(Kind::snow, "snow", mottled({220, 226, 236}, {236, 239, 243}, 8));
  palette.add(Kind::coal, "coal", spotted(stone, mottled({26, 26, 30}, {58, 58, 62}, 9), 0.24f, 2, 9));
  palette.add(Kind::iron, "iron", spotted(stone, mottled({168, 112, 80}, {220, 170, 136}, 10), 0.22f, 2, 10));
  palette.add(Kind::gold, "gold", spotted(stone, mottled({216, 160, 34}, {254, 226, 96}, 11), 0.2f, 2, 11));
  palette.add(Kind::cobblestone, "cobblestone", cobbled(stone, {80, 78, 78}));
}

void add_trees(Palette& palette) {
  const Face bark = mottled({70, 50, 32}, {116, 86, 54}, 12, 8, 2), end = rings(bark, {182, 146, 92});
  const Face birch = [pale = mottled({204, 202, 190}, {232, 230, 220}, 13)](int x, int y) {
    return grain((x + 5 * y) % side / 4, y, 13) < 0.13f ? Paint{58, 54, 50} : pale(x, y);
  };
  const Face birch_end = rings(birch, {208, 184, 132});
  palette.add(Kind::log, "log", bark, end, end);
  palette.add(Kind::birch_log, "birch_log", birch, birch_end, birch_end);
  // Dark specks stand for the gaps between leaves.
  const auto foliage = [](Paint dark, Paint light, int salt) {
    return spotted(mottled(dark, light, salt, 8, 8), plain(dark * 0.68f), 0.13f, 1, salt + 1);
  };
  palette.add(Kind::leaves, "leaves", foliage({54, 110, 38}, {100, 156, 54}, 15));
  palette.add(Kind::birch_leaves, "birch_leaves", foliage({108, 144, 46}, {164, 190, 72}, 17));
  palette.add(Kind::needles, "needles", foliage({36, 82, 54}, {66, 118, 72}, 19));
  palette.add(Kind::blossom, "blossom", foliage({222, 140, 168}, {248, 198, 212}, 21));
  palette.add(Kind::autumn_leaves, "autumn_leaves", foliage({198, 96, 30}, {238, 164, 50}, 23));
}

}  // namespace

std::vector<Block> add_blocks(Scene& scene) {
  Palette palette(scene);
  add_ground(palette);
  add_trees(palette);
  palette.add(Kind::planks, "planks",
              coursed(mottled({170, 130, 78}, {198, 160, 104}, 25, 2, 8), {116, 84, 50}, 16, 4));
  palette.add(Kind::bricks, "bricks",
              coursed(mottled({156, 66, 46}, {186, 92, 62}, 26), {120, 70, 58}, 8, 4));
  palette.add_lamp(Kind::lantern, "lantern", paned({52, 36, 24}, {255, 164, 60}, {255, 222, 150}), 14);
  palette.add_lamp(Kind::window, "window", paned({70, 46, 28}, {255, 180, 84}, {255, 208, 124}), 2.5f);
  palette.add_lamp(Kind::crystal, "crystal",
                   cobbled(mottled({70, 190, 230}, {170, 240, 250}, 27), {30, 90, 150}), 14);
  palette.add(Kind::glass,
              {.name = "glass", .color = {0.94f, 0.98f, 0.98f}, .roughness = 0, .transmission = 1});
  palette.add(Kind::water, {.name = "water",
                            .color = {1, 1, 1},
                            .roughness = 0,
                            .transmission = 1,
                            .ior = 1.33f,
                            .attenuation_color = {0.22f, 0.68f, 0.86f},
                            .attenuation_distance = 4});
  return palette.blocks;
}

}  // namespace voxlume::samples
