#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <csignal>
#include <map>
#include <sstream>
#include <vector>

#include <voxlume/renderer.hpp>

#include "base/file.hpp"
#include "io/bytes.hpp"

namespace voxlume::testing {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t file_count(const Scratch& scratch) {
  return std::distance(fs::directory_iterator(scratch.folder()), {});
}

TEST(File, ReplacingKeepsPermissionsAndLinks) {
  Scratch scratch;
  const fs::perms permissions = fs::perms::owner_all | fs::perms::others_read;
  fs::permissions(scratch.write("real", "old"), permissions);
  fs::create_symlink("real", scratch / "link");
  write_file(scratch / "link", "new");
  EXPECT_EQ(read_file(scratch / "real"), "new");
  EXPECT_TRUE(fs::is_symlink(scratch / "link"));
  EXPECT_EQ(fs::status(scratch / "real").permissions(), permissions);
  EXPECT_EQ(file_count(scratch), 2);
}

TEST(File, AFailedWriteLeavesTheOldFileAndNothingElse) {
  Scratch scratch;
  scratch.write("a", "old");
  // A limit on the size of files stands in for a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{4, usual.rlim_max};
  const auto usual_handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(write_file(scratch / "a", "much too long"), Error);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, usual_handler);
  EXPECT_EQ(read_file(scratch / "a"), "old");
  EXPECT_EQ(file_count(scratch), 1);
}

TEST(File, RefusesWhatIsNotARegularFile) {
  Scratch scratch;
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
  fs::create_symlink("loop", scratch / "loop");
  EXPECT_THAT([&] { read_file(scratch / "pipe"); }, fails_with("not a regular file"));
  EXPECT_THAT([&] { write_file(scratch / "pipe", "a"); }, fails_with("not a regular file"));
  EXPECT_THAT([&] { read_file(scratch.folder()); }, fails_with("folder"));
  EXPECT_THAT([&] { write_file(scratch / "loop", "a"); }, fails_with("loop"));
}

TEST(LoadScene, NamesTheFileAndTheCause) {
  EXPECT_THAT([] { load_scene(Scratch() / "gone.vox"); }, fails_with("gone.vox: No such file"));
  expect_refused("a.fbx", "data", ".vox .gltf");
  for (const std::string_view extension : scene_extensions())
    expect_refused("a" + std::string(extension), "", "empty");
}

Bitmap gradient(int width, int height) {
  Bitmap bitmap(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) bitmap.at(x, y) = {std::uint8_t(255 - 3 * x), std::uint8_t(5 * y), 128};
  }
  return bitmap;
}

Image radiances(int width, int height) {
  Image image(width, height);
  float value = -0.1f;
  for (Color& pixel : image.pixels) pixel = {value += 0.37f, 1e30f / value, 1e-30f * value};
  return image;
}

template <class Picture>
std::string saved(const Picture& picture, const std::string& name) {
  const Scratch scratch;
  save_image(picture, scratch / name);
  return read_file(scratch / name);
}

Bitmap bitmap_from(const std::string& bytes) { return load_bitmap(Scratch().write("texture", bytes)); }

TEST(Images, KindFollowsTheExtension) {
  EXPECT_EQ(image_kind("a.EXR"), ImageKind::radiance);
  EXPECT_EQ(image_kind("a.b/c.jpeg"), ImageKind::display);
  EXPECT_THAT([] { image_kind("a.tiff"); }, fails_with("a.tiff"));
  EXPECT_THAT([] { saved(Image(1, 1), "a.png"); }, fails_with(".exr"));
  EXPECT_THAT([] { saved(Bitmap(1, 1), "a.exr"); }, fails_with(".png"));
  EXPECT_THAT([] { saved(Bitmap(), "a.png"); }, fails_with("0x0"));
  EXPECT_THAT([] { saved(Bitmap(1, 1), "nowhere/a.png"); }, fails_with("nowhere/a.png: No such file"));
}

TEST(Images, PngIsLosslessTaggedAndHasAlphaOnlyIfNeeded) {
  constexpr std::size_t color_type_at = 25;
  Bitmap bitmap = gradient(131, 67);
  const std::string opaque = saved(bitmap, "a.png");
  EXPECT_EQ(opaque[color_type_at], 2);
  EXPECT_THAT(opaque, ::testing::HasSubstr("sRGB"));
  EXPECT_TRUE(bitmap_from(opaque).pixels == bitmap.pixels);
  bitmap.at(3, 4).a = 9;
  EXPECT_TRUE(bitmap_from(saved(bitmap, "a.png")).pixels == bitmap.pixels);
}

TEST(Images, JpegKeepsColorEdges) {
  Bitmap bitmap(17, 9, {200, 40, 40});
  for (int y = 0; y < 9; ++y) bitmap.at(5, y) = {40, 40, 200};
  const Bitmap loaded = bitmap_from(saved(bitmap, "a.jpg"));
  ASSERT_EQ(loaded.pixels.size(), bitmap.pixels.size());
  for (std::size_t i = 0; i < bitmap.pixels.size(); ++i) {
    EXPECT_NEAR(loaded.pixels[i].r, bitmap.pixels[i].r, 12);
    EXPECT_NEAR(loaded.pixels[i].b, bitmap.pixels[i].b, 12);
    EXPECT_EQ(loaded.pixels[i].a, 255);
  }
}

TEST(Images, ExrAndPfmAreLossless) {
  const Image image = radiances(19, 35);
  for (const char* name : {"a.exr", "a.pfm"}) {
    const Image loaded = load_image(Scratch().write(name, saved(image, name)));
    EXPECT_EQ(loaded.width, 19);
    EXPECT_TRUE(loaded.pixels == image.pixels) << name;
  }
}

float last_of_channel(const fs::path& path, const std::string& channel) {
  Imf::InputFile file(path.c_str());
  std::array<float, 2> row{};
  Imf::FrameBuffer buffer;
  buffer.insert(channel, Imf::Slice::Make(Imf::FLOAT, row.data(), file.header().dataWindow()));
  file.setFrameBuffer(buffer);
  file.readPixels(0);
  return row.back();
}

TEST(Images, AnExrHoldsAFramesAlphaAndLayers) {
  Frame frame{
      .image = {2, 1, {1, 2, 3}},
      .alpha = {2, 1, 4},
      .layers = {
          .depth = {2, 1, 5}, .id = {2, 1, 6}, .normal = {2, 1, {7, 8, 9}}, .albedo = {2, 1, {10, 11, 12}}}};
  const Scratch scratch;
  save_image(frame, scratch / "a.exr");
  float value = 0;
  for (const char* channel : {"R", "G", "B", "A", "Z", "id", "normal.X", "normal.Y", "normal.Z", "albedo.R",
                              "albedo.G", "albedo.B"})
    EXPECT_EQ(last_of_channel(scratch / "a.exr", channel), ++value) << channel;
  EXPECT_THAT([&] { saved(frame, "a.pfm"); }, fails_with("saved as .exr"));
  frame.alpha = {1, 1};
  EXPECT_THAT([&] { saved(frame, "a.exr"); }, fails_with("not of the picture's size"));
}

TEST(Images, PfmRunsFromTheBottomInEitherByteOrder) {
  Image image(1, 2);
  image.pixels = {{1, 2, 3}, {4, 5, 6}};
  EXPECT_EQ(saved(image, "a.pfm"), "PF\n1 2\n-1.0\n" + little(4.0f, 5.0f, 6.0f, 1.0f, 2.0f, 3.0f));
  EXPECT_THAT(load_image(Scratch().write("a.pfm", "Pf\r\n1 2\r\n1\r\n" + big(7.0f, 8.0f))).pixels,
              ::testing::ElementsAre(Color{8, 8, 8}, Color{7, 7, 7}));
}

std::string tga_header(short width, short height) {
  return little('\0', '\0', '\2', '\0', 0, 0, width, height, '\30', '\0');
}

TEST(Images, TgaAndBmp) {
  const Rgba8 top{6, 5, 4}, bottom{3, 2, 1};
  EXPECT_THAT(bitmap_from(tga_header(1, 2) + "\1\2\3\4\5\6").pixels, ::testing::ElementsAre(top, bottom));
  const std::string bmp =
      "BM" + little(62, 0, 54, 40, 1, -2, short{1}, short{24}, 0, 8, 0, 0, 0, 0, 0x060504, 0x030201);
  EXPECT_THAT(bitmap_from(bmp).pixels, ::testing::ElementsAre(top, bottom));
  EXPECT_THAT([] { bitmap_from(tga_header(99, 99) + "\1\2\3"); }, fails_with("cut short"));
  EXPECT_THAT([] { bitmap_from("plain text, and not a picture"); }, fails_with("not a PNG"));
}

TEST(Images, HugeSizesAreRefusedBeforeAllocating) {
  EXPECT_THAT([] { bitmap_from(tga_header(30'000, 30'000)); }, fails_with("sides"));
  EXPECT_THAT([] { bitmap_from(saved(Bitmap(20'000, 1), "a.png")); }, fails_with("sides"));
  EXPECT_THAT([] { bitmap_from(saved(Bitmap(20'000, 1), "a.jpg")); }, fails_with("sides"));
  EXPECT_THAT([] { load_image(Scratch().write("a.pfm", "PF\n1e9 1\n-1\n")); }, fails_with("sides"));
  EXPECT_THAT([] { load_image(Scratch().write("a.pfm", "PF\n30000 30000\n-1\n")); }, fails_with("cut short"));
  std::string exr = saved(Image(1, 1), "a.exr");
  exr.replace(exr.find("box2i", exr.find("dataWindow")) + 10, 16, little(0, 0, 99'999, 99'999));
  EXPECT_THAT([&] { load_image(Scratch().write("a.exr", exr)); }, fails_with("sides"));
}

TEST(Images, EveryPrefixIsRefused) {
  expect_prefixes_refused("a.exr", saved(radiances(2, 2), "a.exr"), load_image);
  expect_prefixes_refused("a.pfm", saved(radiances(2, 2), "a.pfm"), load_image);
  expect_prefixes_refused("a.jpg", saved(gradient(9, 9), "a.jpg"), load_bitmap);
  // No pixel is lost with the checksum and the chunk that close a PNG.
  const std::string png = saved(gradient(9, 9), "a.png");
  for (std::size_t size = 0; size + 16 < png.size(); ++size)
    EXPECT_THROW(bitmap_from(png.substr(0, size)), Error) << size;
}

const std::string hdr_header = "#?RADIANCE\n# -Y in a comment\nFORMAT=32-bit_rle_rgbe\n\n";

TEST(Images, HdrRowsArePlainOrPacked) {
  const std::string plain = hdr_header + "+Y 2 +X 1\n\x80\x40\x20\x81\x80\x80\x80\x84";
  EXPECT_THAT(load_image(Scratch().write("a.HDR", plain)).pixels,
              ::testing::ElementsAre(Color{8, 8, 8}, Color{1, 0.5f, 0.25f}));
  const std::string start = hdr_header + "-Y 1 +X 8\n" + big(short{0x202}, short{8});
  const std::string packed = start + "\x88\x80" + "\x86\x40\x02\x10\x20" + "\x88\x20" + "\x88\x82";
  const Image image = load_image(Scratch().write("a.hdr", packed));
  EXPECT_EQ(image.at(0, 0), (Color{2, 1, 0.5f}));
  EXPECT_EQ(image.at(6, 0), (Color{2, 0.25f, 0.5f}));
  expect_prefixes_refused("a.hdr", plain, load_image);
  expect_prefixes_refused("a.hdr", packed, load_image);
  EXPECT_THAT([&] { load_image(Scratch().write("a.hdr", start + "\x89\x80")); }, fails_with("damaged"));
  EXPECT_THAT([] { load_image(Scratch().write("a.hdr", hdr_header + "-Y 30000 +X 30000\n")); },
              fails_with("a.hdr: the data is cut short"));
}

TEST(Images, EightBitsAreReadAsSrgb) {
  const Color pixel =
      load_image(Scratch().write("a.png", saved(Bitmap(1, 1, {128, 255, 0}), "a.png"))).at(0, 0);
  EXPECT_LT(length(pixel - Color{0.21586f, 1, 0}), 1e-5);
}

ColorCube cube_from(const std::string& text) { return load_cube(Scratch().write("look.cube", text)); }

const std::string cube_corners = "0 0 0\r\n1 0 0\n0 1 0\n1 1 0 # yellow\n\n0 0 1\n1 0 1\n0 1 1\n1.0\t+1 5e-1";

TEST(Cubes, AreReadAsPeopleSaveThem) {
  const ColorCube cube = cube_from(
      "\xef\xbb\xbf# 1 2 3\r\nTITLE \"my 2 looks\"\r\nLUT_3D_SIZE 2\r\n"
      "DOMAIN_MIN 0 -1 0\r\nDOMAIN_MAX 1 2 3\r\nLUT_IN_VIDEO_RANGE\r\n" +
      cube_corners);
  EXPECT_EQ(cube.side, 2);
  EXPECT_EQ(cube.entries.at(1), (Color{1, 0, 0}));
  EXPECT_EQ(cube.entries.at(7), (Color{1, 1, 0.5f}));
  EXPECT_EQ(cube.lowest, (Color{0, -1, 0}));
  EXPECT_EQ(cube.highest, (Color{1, 2, 3}));
  EXPECT_EQ(cube_from("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n" + cube_corners).highest, (Color{4, 4, 4}));
}

TEST(Cubes, CurvesBecomeACube) {
  std::string text = "LUT_1D_SIZE 1000\n";
  for (int i = 0; i < 1000; ++i) text += std::to_string(i) + " 7 " + std::to_string(999 - i) + "\n";
  const ColorCube cube = cube_from(text);
  ASSERT_EQ(cube.side, 65);
  EXPECT_EQ(cube.entries.at(16 + 65 * 65 * 32), (Color{249.75f, 7, 499.5f}));
}

TEST(Cubes, FaultsAreNamed) {
  EXPECT_THAT([] { cube_from(""); }, fails_with("look.cube: it is not a .cube table"));
  EXPECT_THAT([] { cube_from("LUT_3D_SIZE 9999\n"); }, fails_with("2 to 256"));
  EXPECT_THAT([] { cube_from("LUT_3D_SIZE 3\n" + cube_corners); }, fails_with("8 entries"));
  EXPECT_THAT([] { cube_from("LUT_3D_SIZE 2\n0 0 0\n0 nan 0\n"); }, fails_with("line 3"));
  EXPECT_THAT([] { cube_from("LUT_3D_SIZE 2\n0 0 0\n0,5 0 0\n"); }, fails_with("'0,5'"));
  EXPECT_THAT([] { cube_from("LUT_3D_SIZE 2\nDOMAIN_MIN 0 1 0\n" + cube_corners); }, fails_with("domain"));
}

using Row = std::map<std::string, std::string>;

/// The rows of the corpus's table whose kind is one of `kinds`, by column name.
std::vector<Row> expected_rows(const std::vector<std::string>& kinds) {
  std::ifstream file(corpus() / "EXPECTED.tsv");
  std::vector<std::string> names;
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream stream(line);
    std::vector<std::string> cells;
    for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
    if (names.empty()) names = cells;
    Row row;
    for (std::size_t i = 0; i < cells.size(); ++i) row[names.at(i)] = cells[i];
    if (std::ranges::count(kinds, row["kind"]) > 0) rows.push_back(row);
  }
  EXPECT_FALSE(rows.empty());
  return rows;
}

std::string sorted_extent(const Bounds& bounds) {
  const Int3 size(bounds.empty() ? Double3{} : bounds.size());
  std::array sides{size.x, size.y, size.z};
  std::ranges::sort(sides);
  return std::to_string(sides[0]) + " " + std::to_string(sides[1]) + " " + std::to_string(sides[2]);
}

TEST(Corpus, ScenesHoldWhatIsExpected) {
  VOXLUME_NEEDS_CORPUS();
  for (Row& row : expected_rows({"vox", "gltf", "glb", "obj", "ply", "stl"})) {
    SCOPED_TRACE(row["file"]);
    SceneSummary summary;
    EXPECT_NO_THROW(summary = load_scene(corpus() / row["file"]).summary());
    if (row["kind"] == "vox") {
      EXPECT_EQ(std::to_string(summary.voxels), row["voxels"]);
      EXPECT_EQ(sorted_extent(summary.bounds), row["extent_sorted"]);
    } else {
      EXPECT_EQ(std::to_string(summary.triangles), row["triangles"]);
    }
  }
}

TEST(Corpus, RadianceFilesHaveTheExpectedLuminance) {
  VOXLUME_NEEDS_CORPUS();
  for (Row& row : expected_rows({"exr", "hdr", "reference-exr"})) {
    SCOPED_TRACE(row["file"]);
    const Image image = load_image(corpus() / row["file"]);
    EXPECT_EQ(std::to_string(image.width), row["width"]);
    EXPECT_EQ(std::to_string(image.height), row["height"]);
    double sum = 0;
    for (const Color pixel : image.pixels) sum += luminance(pixel);
    EXPECT_NEAR(sum / image.pixels.size() / std::stod(row["mean_luminance"]), 1, 1e-4);
  }
}

}  // namespace
}  // namespace voxlume::testing
