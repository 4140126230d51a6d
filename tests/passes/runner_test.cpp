/// The order of passes, their buffers, and what is refused.
#include <gmock/gmock.h>

#include <set>

#include "bench.hpp"
#include "probes.hpp"
#include "probes_passes.hpp"

namespace voxlume::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Color ramp(int x, int y) { return Color(Double3{x + 100.0 * y, x + 0.5, y + 0.25}); }

Pass stretching(const std::string& buffer, Stretch by, PassPoint after = PassPoint::glass, int shrink = 1) {
  return {.code = &passes::stretch, .after = after, .writes = {buffer}, .parameters = by, .shrink = shrink};
}

Pass describing(const std::string& buffer, PassPoint after = PassPoint::glass) {
  return {.code = &passes::describe, .after = after, .reads = {buffer}, .writes = {"color"}};
}

class Runner : public Bench {};
VOXLUME_TEST_ON_EACH_TARGET(Runner);

TEST_P(Runner, AFrameComesBackAsItWent) {
  // The first has more than one strip.
  for (const auto& [columns, rows] : {std::pair{17, 4500}, {1, 1}, {64, 3}}) {
    Frame sent{.image = painted(columns, rows, ramp), .alpha = {columns, rows}};
    for (int i = 0; float& alpha : sent.alpha.pixels) alpha = static_cast<float>(i++);
    runner->read(runner->upload(sent), true, frame);
    EXPECT_TRUE(frame.image.pixels == sent.image.pixels && frame.alpha.pixels == sent.alpha.pixels);
  }
}

TEST_P(Runner, PassesRunByPointAndThenInTheOrderAdded) {
  supply("depth", 1, [](int, int) { return gray(5); });
  supply("color", 4, ramp);
  list = {describing("depth"), stretching("depth", {1, 3}, PassPoint::shading),
          stretching("depth", {2, 0}, PassPoint::shading),
          stretching("depth", {10, 0}, PassPoint::visibility)};
  list[3].name = "first";
  EXPECT_EQ(draw().at(36, 20), (Color{106, 37, 21}));
  EXPECT_THAT(times, ElementsAre(Field(&PassTime::name, "first"), Field(&PassTime::name, "stretch"),
                                 Field(&PassTime::name, "describe")));
}

TEST_P(Runner, APassReadsTheOldBufferAndKeepsTheChannelsThatItDoesNotSet) {
  list.assign(3, {.code = &passes::shift, .reads = {"color"}, .writes = {"color"}, .parameters = 1});
  std::set<const float*> memories;
  for (int i = 0; i < 4; ++i) {
    supply("color", 4, [&](int x, int y) { return ramp(x, y + i); });
    const render::Buffer supplied = buffers["color"];
    EXPECT_EQ(distance(draw(),
                       [&](int x, int y) {
                         const Color own = ramp(x, y + i);
                         return Color{x < 3 ? 0 : ramp(x - 3, std::max(y - 3, 0) + i).x, own.y, own.z};
                       }),
              0);
    memories.insert({supplied.picture().words, buffers["color"].picture().words});
    runner->read(supplied, false, frame);
    EXPECT_EQ(distance(frame.image, [&](int x, int y) { return ramp(x, y + i); }), 0);
  }
  EXPECT_LE(memories.size(), 3);
}

TEST_P(Runner, ABufferOfOnesOwnLastsUntilAResizeOrUntilNoPassWritesIt) {
  supply("color", 4, ramp);
  const std::vector<Pass> counting{describing("count"), stretching("count", {1, 1}, PassPoint::glass, 4)};
  list = counting;
  for (const float frames : {0.0f, 1.0f, 2.0f}) EXPECT_EQ(draw().at(0, 0), (Color{frames, 10, 6}));
  width = 41;
  supply("color", 4, ramp);
  for (const float frames : {0.0f, 1.0f}) EXPECT_EQ(draw().at(0, 0), (Color{frames, 11, 6}));
  list.clear();
  draw();
  list = counting;
  EXPECT_EQ(draw().at(0, 0), (Color{0, 11, 6}));
}

TEST_P(Runner, AStillGetsThePassesThatNeedOnlyItsColour) {
  list = {stretching("color", {2, 0}), describing("mark"), describing("depth"),
          stretching("mark", {0, 1}, PassPoint::shading), stretching("color", {0, 0}, PassPoint::tone_map)};
  settings.film.effects.shutter = 1;
  camera.has_lens = true;
  frame.image = painted(width, height, ramp);
  runner->begin(list, settings, camera, 0);
  runner->finish_still(frame);
  EXPECT_EQ(distance(frame.image, [](int x, int y) { return ramp(x, y) * Color{2, 1, 1}; }), 0);
  EXPECT_TRUE(frame.alpha.pixels.empty());
  EXPECT_THAT(frame.passes, ElementsAre(Field(&PassTime::name, "stretch")));
}

TEST_P(Runner, DevelopingRunsThePassesAfterTheToneMapOnTheWholeEncodedPicture) {
  Renderer renderer(target_options());
  const Image image = painted(2, 9000, [](int, int y) { return gray(y % 7 == 0 ? 1 : 0); });
  renderer.passes() = {{&passes::shift, PassPoint::tone_map, {"color"}, {"color"}, 1},
                       stretching("color", {0.2f, 0.4f}, PassPoint::tone_map),
                       stretching("color", {0, 0})};
  const Bitmap bitmap = renderer.develop(image, {.tonemap = ToneMap::none});
  for (int y = 1; y < image.height; ++y) {
    const std::uint8_t red = y % 7 == 1 ? 153 : 102, others = y % 7 == 0 ? 255 : 0;
    ASSERT_EQ(bitmap.at(1, y), (Rgba8{red, others, others, 255})) << y;
  }
}

TEST_P(Runner, ShowingFillsTheSameBitmapAgain) {
  supply("color", 4, [](int x, int y) { return gray((x + y) % 2); });
  Bitmap bitmap(width, height, {1, 2, 3, 4});
  const Rgba8* memory = bitmap.pixels.data();
  runner->show(buffers["color"], {.tonemap = ToneMap::none}, bitmap);
  EXPECT_EQ(bitmap.pixels.data(), memory);
  for (std::size_t i = 0; i < bitmap.pixels.size(); ++i)
    ASSERT_EQ(bitmap.pixels[i], (i % 2 == 0 ? Rgba8{0, 0, 0, 255} : Rgba8{255, 255, 255, 255})) << i;
}

TEST(Declarations, AWrongOneIsNamedWithItsCause) {
  const std::vector<std::pair<std::vector<Pass>, std::string>> cases{
      {{describing("color"), {}}, "pass 1 has no code"},
      {{{.code = &passes::describe, .writes = {"color"}}},
       "'describe': its function has 1 inputs, but it reads 0"},
      {{{.code = &passes::describe, .reads = {"color"}, .name = "mine"}},
       "'mine': its function has 1 outputs"},
      {{{.code = &passes::stretch, .writes = {"color"}, .parameters = 1.0f}},
       "parameters of 8 bytes, but it has 4"},
      {{describing("colour")}, "no pass writes 'colour'"},
      {{stretching("normal", {}, PassPoint::visibility)},
       "no 'normal' after visibility, where the renderer has depth, ids, motion"},
      {{describing("depth", PassPoint::tone_map)}, "no 'depth' after tone_map"},
      {{stretching("mine", {}), describing("mine", PassPoint::tone_map)},
       "both before and after the tone map"},
      {{stretching("color", {}, PassPoint::glass, 2)}, "its shrink is 2, but that of 'color' is 1"},
      {{stretching("mine", {}, PassPoint::glass, 2), stretching("mine", {})}, "that of 'mine' is 2"},
      {{stretching("mine", {}, PassPoint::glass, 0)}, "shrink must be 1 to"},
      {{stretching("voxlume/cube", {})}, "kept for the effects"}};
  Renderer renderer({.device = DeviceKind::cpu});
  for (const auto& [list, message] : cases) {
    renderer.passes() = list;
    EXPECT_THAT([&] { return renderer.develop(Image(1, 1), {}); }, ThrowsMessage<Error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace voxlume::testing
