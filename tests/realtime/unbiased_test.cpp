/// With denoising off, real time draws the same picture as the path mode, with or without reuse.

#include "sets.hpp"

namespace voxlume::testing {
namespace {

/// Enough for reservoirs to fill and to spread.
constexpr int frames = 8;

void expect_unbiased(Take& take, std::initializer_list<Reuse> ways) {
  take.settings.sampling.bounces = 3;
  const Runs truth = take.estimate_by(Mode::path, 2 * frames);
  for (const Reuse& reuse : ways) {
    take.use(reuse);
    const Difference difference = take.estimate_by(Mode::realtime, frames).against(truth);
    EXPECT_TRUE(difference.is_noise()) << reuse.name << ", " << difference;
  }
}

class UnbiasedUnder : public ::testing::TestWithParam<Lights>, protected Take {};
INSTANTIATE_TEST_SUITE_P(, UnbiasedUnder, affordable_cases(kinds_of_light),
                         ::testing::PrintToStringParamName());

TEST_P(UnbiasedUnder, EachKindOfLight) {
  build_corner(*this);
  GetParam().add(*this);
  expect_unbiased(*this, {direct_reuse, indirect_reuse});
}

class Unbiased : public TakeOnTargets {};
VOXLUME_TEST_ON_EACH_SCHEDULE(Unbiased);

TEST_P(Unbiased, UnderAllLightsAtOnce) {
  build_corner(*this);
  resize(18 / leniency, 12 / leniency);
  for (const Lights& lights : kinds_of_light) lights.add(*this);
  expect_unbiased(*this, {no_reuse, all_reuse});
}

class UnbiasedReuse : public TakeOnFastest {
 protected:
  Runs over_seeds(int seeds, const std::function<Image()>& picture) {
    Runs result(settings.film.width, settings.film.height);
    for (settings.sampling.seed = 0; settings.sampling.seed < seeds; ++settings.sampling.seed)
      result.add(picture());
    return result;
  }
};

TEST_F(UnbiasedReuse, AmongMirrorsAndGlass) {
  build_showroom(*this);
  expect_unbiased(*this, {no_reuse, all_reuse});
}

TEST_F(UnbiasedReuse, WithLampsInView) {
  build_corner(*this);
  hang_panels(*this);
  look({0.6, 0.5, 3}, {0, 1, 0}, 60);
  expect_unbiased(*this, {all_reuse});
}

/// Reservoirs then come from other pixels, and from surfaces that have gone out of view.
TEST_F(UnbiasedReuse, WithAMovingCamera) {
  build_corner(*this);
  hang_panels(*this);
  resize(24 / leniency, 16 / leniency);
  settings.sampling.bounces = 3;
  settings.sampling.denoise = Denoise::off;
  settings.realtime.antialias = false;
  use(no_reuse);
  const Runs plain = over_seeds(256, [&] { return next(); });
  use(all_reuse);
  const Difference difference = over_seeds(128, [&] { return arrive(6, {0.1, 0, 0}); }).against(plain);
  EXPECT_TRUE(difference.is_noise()) << difference;
}

TEST_F(UnbiasedReuse, WouldShowABiasOfTwoPercent) {
  build_corner(*this);
  hang_panels(*this);
  settings.sampling.bounces = 3;
  const Runs truth = estimate_by(Mode::path, 16);
  amplify(*this, 1.02f);
  for (const Reuse& reuse : {direct_reuse, indirect_reuse}) {
    use(reuse);
    const Difference difference = estimate_by(Mode::realtime, 32).against(truth);
    EXPECT_FALSE(difference.is_noise()) << reuse.name << ", " << difference;
  }
}

/// A fin hides one of two lamps from each side, so that neighbours see different lights. Weights that
/// overlook this darken the floor beside it.
TEST_F(UnbiasedReuse, KeepsTheClosedFormOnBothSidesOfAFin) {
  place(rectangle_mesh(), {.color = {0.5f, 0.5f, 0.5f}}, at({}, {2, 1, 2}));
  place(rectangle_mesh(), {.color = black}, at({0, 0.5, 0}, {1, 1, 40}) * Transform::rotate({0, 0, 1}, 90));
  const Transform lamps[] = {at({-0.5, 1, 0}) * face_down, at({0.5, 1, 0}) * face_down};
  const float radiances[] = {1, 5};
  for (int i = 0; i < 2; ++i) place(rectangle_mesh(), lamp(white * radiances[i]), lamps[i]);
  look_down(1e-3);
  use(direct_reuse);

  Image exact(16, 16);
  for (int i = 0; i < 16 * 16; ++i) {
    const int x = i % 16, y = i / 16, side = x / 8;
    const double irradiance = irradiance_from(lamps[side], (x + 0.5) / 8 - 1, (y + 0.5) / 8 - 1);
    exact.at(x, y) = Color(grey(0.5 / pi * radiances[side] * irradiance));
  }
  const Runs wanted = over_seeds(2, [&] { return exact; });
  settings.realtime.antialias = false;  // The last frame alone, at the pixels' centres.
  settings.sampling.denoise = Denoise::off;
  const Difference difference = over_seeds(128, [&] { return next(frames); }).against(wanted);
  EXPECT_TRUE(difference.is_noise()) << difference;
}

}  // namespace
}  // namespace voxlume::testing
