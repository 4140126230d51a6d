#include "sampling/stage.hpp"

#include "device/targets.hpp"
#include "render/frame_setup.hpp"

namespace voxlume {

#define VOXLUME_DECLARE(isa) \
  namespace isa {            \
  testing::Probe probe;      \
  }
VOXLUME_ISAS(VOXLUME_DECLARE)
namespace scalar {
testing::Probe probe;
}

namespace testing {
namespace {

constexpr int batch = 4096;

#define VOXLUME_PROBE(isa) isa::probe,
/// In the order of `targets()`. CUDA runs what the scalar target does.
constexpr Probe* probes[] = {scalar::probe, VOXLUME_ISAS(VOXLUME_PROBE) scalar::probe};

float unit(std::uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-24f; }

/// Steele, Lea and Flood's SplitMix64.
float random_at(std::uint64_t index) {
  std::uint64_t z = (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
  return unit((z ^ z >> 27) * 0x94d049bb133111ebu);
}

std::vector<Item> random_items_from(std::uint64_t first, int count) {
  std::vector<Item> items(count);
  for (std::uint64_t i = 3 * first; Item& item : items) {
    item.direction = {random_at(i), random_at(i + 1), random_at(i + 2)};
    i += 3;
  }
  return items;
}

Scene balls_of(const std::vector<Material>& materials) {
  Scene scene;
  scene.settings.environment.radiance = Color{};
  for (const Material& material : materials) scene.add(Object{Sphere{}, scene.add(material)});
  return scene;
}

std::size_t fastest_cpu() {
  const std::vector<device::Target> all = device::cpu_targets();
  return std::ranges::find_if(all, [](const auto& one) { return one.info.passed_over.empty(); }) -
         all.begin();
}

}  // namespace

Double3 direction_at(double cosine, double azimuth_degrees) {
  const double sine = std::sqrt(1 - cosine * cosine);
  return {sine * std::cos(radians(azimuth_degrees)), sine * std::sin(radians(azimuth_degrees)), cosine};
}

double relative_error(Double3 a, Double3 b, double least) {
  if (!is_finite(a - b)) return Bounds::far;
  return max_component(max(a - b, b - a)) / std::max(max_component(max(b, -b)), least);
}

std::vector<Item> random_items(int count) { return random_items_from(0, count); }

struct Stage::Upload {
  explicit Upload(const Scene& scene) : built(scene, UpAxis::y, *device) {}

  std::unique_ptr<device::Device> device = device::cpu_targets()[fastest_cpu()].open();
  render::DeviceScene built;
};

Stage::Stage(const Scene& scene) : target(1 + fastest_cpu()), upload_(std::make_shared<Upload>(scene)) {
  follow(scene);
}

void Stage::follow(const Scene& scene) {
  upload_->built.update(scene, UpAxis::y, false);
  Settings settings = scene.settings;
  settings.sampling.denoise = Denoise::off;
  const render::FrameSetup frame(upload_->built, settings, {.eye = Double3{0, 0, 9}, .target = Double3{}});
  setup = {frame.scene, frame.frame};
  if (scene.all<Material>().empty()) return;
  setup.first_material = upload_->built.materials().index_of({0});
  setup.material_count = static_cast<std::int32_t>(scene.all<Material>().size());
}

Stage::Stage(const std::vector<Material>& materials) : Stage(balls_of(materials)) {}

std::vector<Item> Stage::run(Subject subject, std::vector<Item> items) const {
  const std::size_t count = items.size();
  items.resize((count + 15) / 16 * 16);
  probes[target](subject, setup, items.data(), static_cast<int>(items.size()));
  items.resize(count);
  if (spoil) std::ranges::for_each(items, std::cref(spoil));
  return items;
}

void Stage::draw(Subject subject, const std::function<void(const std::vector<Item>&)>& take) const {
  for (int first = 0; first < sample_count; first += batch)
    take(run(subject, random_items_from(first, batch)));
}

Double3 Stage::mean_weight(Subject subject, int count) const {
  Double3 sum;
  for (int first = 0; first < count; first += batch) {
    std::vector<Item> items(std::min(batch, count - first));
    // Even steps, and the multiples of the golden and silver ratios.
    for (std::uint64_t i = first; Item& item : items) {
      item.direction = {unit((2 * i + 1) * (INT64_MAX / count)), unit((i + 1) * 0x9e3779b97f4a7c15u),
                        unit((i + 1) * 0x6a09e667f3bcc908u)};
      ++i;
    }
    for (const Item& item : run(subject, std::move(items))) sum = sum + vector_of(item.weight);
  }
  return sum / count;
}

}  // namespace testing
}  // namespace voxlume
