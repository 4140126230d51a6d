/// The command, with the stand-in driver in the place of whatever driver this machine has.
#include <fmt/core.h>
#include <sys/wait.h>

#include <sstream>

#include "device/cuda/driver.hpp"
#include "places.hpp"
#include "support/files.hpp"

namespace voxlume::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class Command : public ::testing::Test {
 protected:
  struct Result {
    int status;
    std::string text;  ///< Both streams.
  };

  [[nodiscard]] std::string read(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(scratch / name, std::ios::binary).rdbuf()).str();
  }

  [[nodiscard]] Result run(const std::string& environment, const std::string& arguments) const {
    // NOLINTNEXTLINE(bugprone-command-processor)
    const int status = std::system(
        fmt::format(
            "cd '{}' && LD_LIBRARY_PATH='{}'${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}} {} '{}' {} >../text 2>&1",
            (scratch / "out").string(), stand_in_folder(), environment, command_path(), arguments)
            .c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("text")};
  }

  /// Into an empty folder.
  [[nodiscard]] Result render(const std::string& environment, const std::string& options,
                              const std::string& name = "a.pfm") const {
    for (const auto& file : std::filesystem::directory_iterator(scratch / "out"))
      std::filesystem::remove(file);
    return run(environment,
               fmt::format("render cornell --size 20x12 --spp 2 --quiet -o {} {}", name, options));
  }

  [[nodiscard]] std::string picture(const std::string& options, const std::string& name = "a.pfm") const {
    const Result result = render("", options, name);
    EXPECT_EQ(result.status, 0) << result.text;
    EXPECT_NE(read("out/" + name), "");
    return read("out/" + name);
  }

  void expect_refusal(const Result& result, const std::string& cause) const {
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.text, AllOf(HasSubstr("CUDA"), HasSubstr(cause)));
    EXPECT_TRUE(std::filesystem::is_empty(scratch / "out"));
  }

  void SetUp() override { std::filesystem::create_directory(scratch / "out"); }

  Scratch scratch;
};

TEST_F(Command, CudaGivesTheScalarTargetsBytes) {
  for (const char* name : {"a.pfm", "a.png"})
    EXPECT_TRUE(picture("--device cuda", name) == picture("--isa scalar", name)) << name;
}

TEST_F(Command, AutoTakesTheCardAndTheStatsSaySo) {
  const Result result = render("", "--stats stats.json");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.text, "");
  EXPECT_THAT(read("out/stats.json"), HasSubstr(R"("device": "cuda")"));
}

TEST_F(Command, TakesTheUsableCardWithTheMostProcessors) {
  const Result result =
      run("STAND_IN_CARDS='70 200 16000  75 40 8000  120 170 32000  90 300 512  86 80 24000'", "devices");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.text, AllOf(HasSubstr("Rendering on cuda with Stand-in 2 (sm_120)"),
                                 ContainsRegex("cuda +sm_[^\n]* chosen")));
}

TEST_F(Command, SaysWhyACardIsPassedOver) {
  // The toolkit's stub of a driver fails in the same way as the first, which no real driver can hide.
  for (const auto& [environment, cause] :
       {std::pair{"STAND_IN_FAIL='cuDriverGetVersion 1'", "there is no NVIDIA driver"},
        {"STAND_IN_VERSION=11080", "driver is too old: it has CUDA 11.8"},
        {"STAND_IN_CARDS=", "found no GPU"},
        {"STAND_IN_CARDS='70 80 16000'", "too old: it is sm_70"},
        {"STAND_IN_CARDS='75 8 512'", "too little memory: 512 MB"},
        {"STAND_IN_ROOM=0", "cuDevicePrimaryCtxRetain: out of memory"},
        {"STAND_IN_FAIL='cuModuleLoadData 1'", "failed in cuModuleLoadData"}}) {
    SCOPED_TRACE(environment);
    const Result devices = run(environment, "devices");
    EXPECT_EQ(devices.status, 0);
    EXPECT_THAT(devices.text, AllOf(HasSubstr("Rendering on cpu"),
                                    ContainsRegex(std::string("passed over: [^\n]*") + cause)));
    expect_refusal(render(environment, "--device cuda --stats stats.json"), cause);
    EXPECT_EQ(render(environment, "--stats stats.json").status, 0);
    EXPECT_THAT(read("out/stats.json"), HasSubstr(R"("device": "cpu")"));
  }
}

TEST_F(Command, ASceneThatDoesNotFitRendersOnTheCpuWithOneLine) {
  const std::string expected = picture("--device cpu");
  const Result result = render("STAND_IN_ROOM=1000", "");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.text,
            "voxlume: warning: cornell: rendering on the CPU, because the scene does not fit in the GPU's "
            "memory\n");
  EXPECT_TRUE(read("out/a.pfm") == expected);
  expect_refusal(render("STAND_IN_ROOM=1000", "--device cuda"), "does not fit");
}

TEST_F(Command, CtrlCStopsALongRender) {
  const Result result =
      run("STAND_IN_INTERRUPT=3", "render cornell --device cuda --size 16x16 --spp 16000000 -o a.png");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.text, HasSubstr("interrupted; wrote the picture so far to a.png"));
}

class FailingCall : public Command, public ::testing::WithParamInterface<std::string> {};

TEST_P(FailingCall, NeverCrashesLeaksOrGivesAWrongPicture) {
  const std::string on_gpu = picture("--isa scalar"), on_cpu = picture("--device cpu");
  // Later calls fall in the upload of the scene, and in the midst of a wave.
  for (const int call : {1, 2, 9, 25, 70}) {
    const std::string environment = fmt::format("STAND_IN_FAIL='{} {}'", GetParam(), call);
    SCOPED_TRACE(environment);
    const Result insisted = render(environment, "--device cuda");
    const bool reached = insisted.text.contains(GetParam() + " fails");
    ASSERT_TRUE(reached || call > 1) << insisted.text;
    if (insisted.status == 0) {
      // Only a release may fail unremarked, and each pushes the context.
      if (reached) {
        EXPECT_THAT(GetParam(), ContainsRegex("Release|Unload|Free|Destroy|Pop|Push"));
      }
      EXPECT_TRUE(read("out/a.pfm") == on_gpu);
    } else {
      expect_refusal(insisted, GetParam().substr(0, GetParam().find('_')));
    }
    if (!reached) break;
    const Result automatic = render(environment, "");
    EXPECT_EQ(automatic.status, 0) << automatic.text;
    EXPECT_TRUE(read("out/a.pfm") == (insisted.status == 0 ? on_gpu : on_cpu));
  }
}

/// All but `cuGetErrorString`, which knows none of these failures.
std::vector<std::string> driver_functions() {
#define VOXLUME_TEXT(name) #name,
#define VOXLUME_CURRENT_NAME(name) VOXLUME_TEXT(name)
  std::vector<std::string> names{VOXLUME_DRIVER_FUNCTIONS(VOXLUME_CURRENT_NAME)};
  std::erase(names, "cuGetErrorString");
  return names;
}
INSTANTIATE_TEST_SUITE_P(, FailingCall, ::testing::ValuesIn(driver_functions()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace voxlume::testing
