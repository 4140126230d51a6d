/// The time of a real-time frame and of its stages over a walk, and the error of the last frame.
#include <fmt/format.h>

#include <deque>
#include <map>

#include <voxlume/voxlume.hpp>

#include "ours/converged.hpp"

namespace voxlume::bench {
namespace {

constexpr const char* usage = R"(SCENE [OPTION...] [SETTING=VALUE...]
  SCENE         cornell, material, room, cave, grey-cornell, terrain256, the path of sponza.obj, or the corpus
  --size WxH    640x360 without it
  --scale F     the render scale
  --isa NAME    or cuda
  --still       holds the camera at the end of the walk, and measures flicker
  --unjudged    only times, and so needs no converged picture
  --out FOLDER  leaves last.png, converged.png and strip.png there, and a grey scene for the peer
  --judge FILE  judges the peer's last frame in place of ours)";

constexpr std::size_t strip_frames = 6;

struct Options {
  DeviceOptions device{.device = DeviceKind::cpu};
  bool still = false, unjudged = false;
  Path out, judged;
};

Options parse(const Arguments& arguments, Settings& settings) {
  Options options;
  for (auto argument = arguments.begin() + 1; argument != arguments.end(); ++argument) {
    const std::string& word = *argument;
    const auto value = [&] {
      if (++argument == arguments.end()) throw Error(word + " needs a value");
      return *argument;
    };
    if (word == "--size") {
      const std::string size = value();
      set_parameter(settings, "film.width", size.substr(0, size.find('x')));
      set_parameter(settings, "film.height", size.substr(size.find('x') + 1));
    } else if (word == "--scale") {
      set_parameter(settings, "sampling.scale", value());
    } else if (word == "--isa") {
      const std::string isa = value();
      options.device = isa == "cuda" ? DeviceOptions{.device = DeviceKind::cuda} : DeviceOptions{.isa = isa};
    } else if (word == "--still") {
      options.still = true;
    } else if (word == "--unjudged") {
      options.unjudged = true;
    } else if (word == "--out") {
      options.out = value();
    } else if (word == "--judge") {
      options.judged = value();
    } else if (const auto equals = word.find('='); equals != std::string::npos) {
      set_parameter(settings, word.substr(0, equals), word.substr(equals + 1));
    } else {
      throw Error("unknown option " + word);
    }
  }
  return options;
}

/// In levels of an 8-bit channel.
double root_mean_square_change(const Bitmap& a, const Bitmap& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Rgba8 p = a.pixels[i], q = b.pixels[i];
    const Int3 change{p.r - q.r, p.g - q.g, p.b - q.b};
    sum += dot(change, change);
  }
  return std::sqrt(sum / 3 / a.pixels.size());
}

/// The middle quarter of each frame's width, side by side.
Bitmap strip_of(const std::deque<Bitmap>& frames) {
  const int width = std::max(frames.front().width / 4, 1), left = (frames.front().width - width) / 2;
  Bitmap strip(width * static_cast<int>(frames.size()), frames.front().height);
  for (int y = 0; y < strip.height; ++y) {
    for (int x = 0; x < strip.width; ++x) strip.at(x, y) = frames[x / width].at(left + x % width, y);
  }
  return strip;
}

/// Reports medians over the second half of the walk, and returns its last frame.
Image measure(const Walk& walk, Renderer& renderer, const Options& options) {
  std::vector<double> frame_ms, rays, changes;
  std::vector<std::string> stages;
  std::map<std::string, std::vector<double>> stage_ms;
  std::deque<Bitmap> latest;
  Bitmap bitmap;
  const int last = walk.frame_count() - 1;
  for (int step = 0; step < last; ++step) {
    const Settings settings = walk.settings_at(step);
    const double start = wall_seconds();
    Frame frame = renderer.advance(walk.scene, settings);
    const double drawn = wall_seconds();
    renderer.show(bitmap);
    const double end = wall_seconds();
    if (step >= last / 2) {
      frame_ms.push_back(1000 * (end - start));
      rays.push_back(static_cast<double>(frame.rays) / bitmap.pixels.size());
      changes.push_back(root_mean_square_change(latest.back(), bitmap));
      frame.passes.push_back({"show", 1000 * (end - drawn)});
      for (const auto& [name, milliseconds] : frame.passes) {
        if (!stage_ms.contains(name)) stages.push_back(name);
        stage_ms[name].resize(frame_ms.size());
        stage_ms[name].back() += milliseconds;
      }
    }
    latest.push_back(bitmap);
    if (latest.size() > strip_frames) latest.pop_front();
  }
  for (std::string stage : stages) {
    const double milliseconds = median(stage_ms[stage]);
    std::ranges::replace(stage, ' ', '_');
    report("." + stage, milliseconds, "ms");
  }
  report("frame", median(frame_ms), "ms");
  report("rays", median(rays), "for each pixel shown");
  if (options.still)
    report("flicker", median(changes), "levels of 255 from frame to frame, root mean square");
  if (!options.out.empty()) save_image(strip_of(latest), options.out / "strip.png");
  return renderer.render(walk.scene, walk.settings_at(last)).image;
}

void export_for_peer(const Walk& walk, const Subject& subject, const Path& folder) {
  std::vector<Setting::View> views;
  for (int step = 0; step < walk.frame_count(); ++step) {
    const Settings settings = walk.settings_at(step);
    const Camera& camera = settings.camera;
    views.push_back({Float3(camera.eye.value()), Float3(camera.target.value()), camera.fov_degrees,
                     settings.film.width, settings.film.height});
  }
  Setting setting = subject.setting;
  setting.bounces = walk.scene.settings.sampling.bounces;
  write_array(folder / "setting", std::vector{setting});
  write_array(folder / "views", views);
  subject.faces().write(folder);
}

void run(const Arguments& arguments) {
  Walk walk = make_walk(arguments[0]);
  const Options options = parse(arguments, walk.scene.settings);
  if (options.still) walk.stand_still();
  if (!options.out.empty()) std::filesystem::create_directories(options.out);
  Renderer renderer(options.device);
  const Film& film = walk.scene.settings.film;

  Image last(film.width, film.height);
  if (options.judged.empty()) {
    last = measure(walk, renderer, options);
    if (walk.grey && !options.out.empty()) export_for_peer(walk, *walk.grey, options.out);
  } else {
    last.pixels = read_array<Color>(options.judged);
  }
  if (!options.out.empty()) save_image(renderer.develop(last, film), options.out / "last.png");
  if (options.unjudged) return;
  const Converged converged = Converged::of(walk, renderer);
  const Picture errors = converged.errors(last);
  report("error", mean(errors), "relative MSE");
  report("capped", capped_mean(errors, 100), "the same, with its worst hundredth capped");
  report("mean", converged.mean_ratio(last), "of the converged mean");
  if (!options.out.empty())
    save_image(renderer.develop(converged.clean, film), options.out / "converged.png");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 1, voxlume::bench::usage, voxlume::bench::run);
}
