/// The only file that includes CLI11, which is slow to compile.
#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <voxlume/files.hpp>
#include <voxlume/parameters.hpp>
#include <voxlume/threads.hpp>

#include "commands.hpp"
#include "errors.hpp"
#include "option_values.hpp"
#include "scene_options.hpp"

namespace voxlume::app {
namespace {

constexpr const char* examples = R"(Examples:
  voxlume render castle.vox
  voxlume render cornell --spp 256 -o cornell.exr
  voxlume render helmet.glb --size 1920x1080 --eye -2,1,3 --target 0,0,0
  voxlume render castle.vox --set sun.elevation=12 --time-limit 5
  voxlume render castle.vox --view isometric --transparent --ground shadow
  voxlume render helmet.glb --env studio.hdr --f-number 2.8
  voxlume render castle.vox --turntable -o castle.gif
  voxlume render knight.vox --sprites 8 --size 64x64
  voxlume render world --mode texel --set world.seed=7
  voxlume render cave --mode realtime --frames 0:59 --eye-end 0,28,40
  voxlume render castle.vox helmet.glb -o '{name}.jpg'
  voxlume info castle.vox --json
  voxlume convert helmet.glb helmet.vox --resolution 200

Exit status: 0 done, 1 bad input or failure, 2 bad usage.)";

constexpr FrameRange film_frames{0, 59};

std::string scene_help() {
  return fmt::format("A file ({})\nor a built-in scene ({})", fmt::join(scene_extensions(), " "),
                     fmt::join(samples::names(), ", "));
}

/// `take` gets each value in the order of the command line, so that the last one wins.
void add_option(CLI::App& command, const char* group, const std::string& name, const char* value_name,
                const std::string& help, const std::function<void(const std::string&)>& take) {
  const auto checked = [=](const CLI::results_t& values) {
    checking_option(name.substr(0, name.find(',')), [&] {
      if (values.back().empty()) fail("the value is empty");
      take(values.back());
    });
    return true;
  };
  command.add_option(name, checked, help)->type_name(value_name)->group(group)->trigger_on_parse();
}

void add_render_options(CLI::App& command, RenderOptions& options) {
  using Text = const std::string&;
  add_option(command, "Output", "-o,--output", "PATH",
             "A .png, .jpg, .exr, .pfm, .gif or .mp4 file; {name}.png without it\n"
             "{name} takes the scene's name, and a run of # the frame number",
             [&](Text text) { options.output = text; });
  add_option(command, "Output", "--stats", "FILE", "Write timings and ray counts as JSON",
             [&](Text text) { options.stats = text; });
  command.add_flag("-q,--quiet", options.quiet, "Show only warnings and errors")->group("Output");

  for (const Alias& alias : aliases()) {
    const auto take = [&](Text text) { options.assignments.append_range(alias.assignments(text)); };
    if (alias.value_name != nullptr) {
      add_option(command, alias.group, alias.option, alias.value_name, alias.description(), take);
    } else {
      command.add_flag_callback(
                 alias.option, [take] { take("true"); }, alias.description())
          ->group(alias.group)
          ->trigger_on_parse();
    }
  }
  add_option(command, "Scene", "--variant", "NAME", "One of the sets of materials that `voxlume info` lists",
             [&](Text text) { options.load.variant = text; });
  add_option(command, "Camera", "--camera", "NAME", "One of the cameras that `voxlume info` lists",
             [&](Text text) { options.camera = text; });

  add_option(command, "Frames", "--frames", "A:B", "Frames A to B inclusive",
             [&](Text text) { options.frames = parse_frames(text); });
  add_option(command, "Frames", "--eye-end", "X,Y,Z", "The eye moves evenly, and is here in the last frame",
             [&](Text text) { options.motion.eye_end = parse_point(text); });
  add_option(command, "Frames", "--target-end", "X,Y,Z", "The same for the target",
             [&](Text text) { options.motion.target_end = parse_point(text); });
  command.add_flag("--turntable", options.motion.turntable, "Circle the scene once, so that the frames loop")
      ->group("Frames");
  add_option(command, "Frames", "--turn", "camera|model",
             "What goes round: a model turns under the light,\nand a camera leaves the light with the model",
             [&](Text text) { options.motion.turned = parse_turned(text); });
  command.add_flag("--sun-sweep", options.motion.sun_sweep, "The sun goes once round the sky, at its height")
      ->group("Frames");
  add_option(command, "Frames", "--time-of-day-end", "HOUR", "The time runs on from --time-of-day to this",
             [&](Text text) { options.motion.hour_end = parse_hour(text); });
  add_option(command, "Frames", "--sprites", "N",
             "A sheet of the model from N directions, with a JSON index;\n--size is that of one sprite, and "
             "--frames are rows",
             [&](Text text) { options.motion.sprites = parse_directions(text); });

  add_option(command, "Device", "--device", "NAME", "auto, cpu or cuda",
             [&](Text text) { options.device.device = parse_device(text); });
  add_option(command, "Device", "--isa", "NAME", "One of the targets that `voxlume devices` lists",
             [&](Text text) { options.device.isa = text == "auto" ? "" : text; });
  add_option(command, "Device", "--threads", "N", "One on each core without it",
             [&](Text text) { options.device.threads = parse_threads(text); });
}

void add_convert_options(CLI::App& command, ConvertOptions& options) {
  using Text = const std::string&;
  command.add_option("IN", options.scene, scene_help())->type_name("");
  command.add_option("OUT", options.output, "A .vox or .json file")->type_name("");
  add_option(
      command, "Options", "--resolution", "N",
      fmt::format("Make voxels, this many along the longest side;\nwithout it, a mesh in a .vox file gets {}",
                  VoxelizeOptions::usual_resolution),
      [&](Text text) { options.voxels.resolution = parse_resolution(text); });
  command.add_flag("--solid", options.voxels.solid, "Make voxels, and fill all that they enclose");
  add_option(command, "Options", "--variant", "NAME",
             "One of the sets of materials that `voxlume info` lists",
             [&](Text text) { options.load.variant = text; });
  add_option(command, "Options", "--threads", "N", "One on each core without it",
             [&](Text text) { options.threads = parse_threads(text); });
  command.add_flag("-q,--quiet", options.quiet, "Show only warnings and errors");
}

/// Names the first argument that `command` had no use for.
void refuse_extras(const CLI::App& command) {
  std::vector<std::string> extras = command.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string& extra = extras.front();
  std::vector<std::string> known;
  if (extra.starts_with('-')) {
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    fail<UsageError>("{}", unknown_name("option", extra.substr(0, extra.find('=')), known));
  }
  for (const CLI::App* subcommand : command.get_subcommands({})) known.push_back(subcommand->get_name());
  if (known.empty()) fail<UsageError>("{} has no use for \"{}\"", command.get_name(), extra);
  fail<UsageError>("{}", unknown_name("command", extra, known));
}

RenderOptions completed(RenderOptions options) {
  if (options.scenes.empty()) fail<UsageError>("render needs a SCENE, as in `voxlume render cornell`");
  check_options_apply(options.assignments, options.scenes);
  Motion& motion = options.motion;
  const bool travels = motion.eye_end || motion.target_end;
  if (motion.sprites && (motion.turntable || travels))
    fail<UsageError>("--sprites places the camera, and goes with no --turntable, --eye-end or --target-end");
  if (motion.turned && !motion.sprites) motion.turntable = true;
  if (motion.is_film() && !options.frames) options.frames = film_frames;
  if (travels && !options.frames) fail<UsageError>("--eye-end and --target-end need --frames A:B");
  return options;
}

std::function<int()> printing(const std::string& text) {
  return [text] {
    fmt::print("{}", text);
    return exit_done;
  };
}

template <class Options>
std::function<int()> on_threads(int threads, int (*run)(const Options&), const Options& options) {
  return [=] {
    int status = exit_failed;
    use_threads(threads, [&] { status = run(options); });
    return status;
  };
}

}  // namespace

std::function<int()> parse_command_line(int argc, const char* const* argv) {
  CLI::App app("Voxlume: a path tracer for voxel worlds and meshes.", "voxlume");
  // Left-over arguments are ours to report, with the nearest right name.
  app.allow_extras()->require_subcommand(0, 1)->footer(examples);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", "voxlume " VOXLUME_VERSION, "Print the version and exit");
  const auto add_command = [&](const char* name, const char* help) {
    return app.add_subcommand(name, help)->group("Commands");
  };

  RenderOptions options;
  CLI::App* render = add_command("render", "Make pictures of scenes");
  render->add_option("SCENE", options.scenes, scene_help())->type_name("");
  add_render_options(*render, options);

  std::string scene;
  bool as_json = false;
  CLI::App* info = add_command("info", "Tell what a scene holds")->footer("");
  info->add_option("SCENE", scene, scene_help())->type_name("");
  info->add_flag("--json", as_json, "Print JSON");
  const auto take_setting = [&](const std::string& text) {
    const auto set = std::ranges::find(aliases(), std::string_view("--set"), &Alias::option);
    options.assignments.push_back(set->assignments(text).front());
  };
  add_option(*info, "Options", "--set", "PATH=VALUE", "An option of a built-in scene, such as world.seed=7",
             take_setting);

  ConvertOptions conversion;
  CLI::App* convert = add_command("convert", "Write a scene as .vox or as a scene file")->footer("");
  add_convert_options(*convert, conversion);
  add_option(*convert, "Options", "--set", "PATH=VALUE", "Any parameter; a scene file keeps it",
             take_setting);

  const CLI::App* devices = add_command("devices", "Tell what it will render on")->footer("");
  const CLI::App* parameters = add_command("parameters", "List every parameter, as Markdown")->footer("");

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return printing(app.help());
  } catch (const CLI::CallForVersion& version) {
    return printing(fmt::format("{}\n", version.what()));
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  refuse_extras(app);
  for (const CLI::App* command : app.get_subcommands()) refuse_extras(*command);

  if (render->parsed()) return on_threads(options.device.threads, run_render, completed(options));
  if (info->parsed()) {
    if (scene.empty()) fail<UsageError>("info needs a SCENE, as in `voxlume info cornell`");
    check_options_apply(options.assignments, {&scene, 1});
    return [=] { return run_info(scene, chosen_options(options.assignments), as_json); };
  }
  if (convert->parsed()) {
    if (conversion.output.empty())
      fail<UsageError>("convert needs IN and OUT, as in `voxlume convert helmet.glb helmet.vox`");
    checking_option("OUT", [&] { check_scene_format(conversion.output); });
    check_options_apply(options.assignments, {&conversion.scene, 1});
    conversion.assignments = options.assignments;
    return on_threads(conversion.threads, run_convert, conversion);
  }
  if (devices->parsed()) return run_devices;
  if (parameters->parsed()) return run_parameters;
  fail<UsageError>("a command is needed, as in `voxlume render cornell`");
}

}  // namespace voxlume::app
