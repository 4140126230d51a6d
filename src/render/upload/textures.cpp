#include "render/upload/textures.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

int wrapped(double u, Wrap wrap, int size) {
  const double place = wrap == Wrap::clamp    ? u
                       : wrap == Wrap::repeat ? u - std::floor(u)
                                              : 1 - std::abs(u - 2 * std::floor(u / 2) - 1);
  return place > 0 ? static_cast<int>(std::min(place * size, size - 1.0)) : 0;
}

}  // namespace

double luminance_on(const Bitmap& bitmap, const Texture& texture, const std::array<Float2, 3>& uvs,
                    double most_samples) {
  const auto place = [&](int i) {
    const double u = uvs[i].x, v = uvs[i].y;
    return Double3{u * texture.u_axis.x + v * texture.v_axis.x + texture.offset.x,
                   u * texture.u_axis.y + v * texture.v_axis.y + texture.offset.y, 0};
  };
  const Double3 corner = place(0), a = place(1) - corner, b = place(2) - corner;
  const double texels = length(cross(a, b)) / 2 * static_cast<double>(bitmap.pixels.size());
  const int count = 4 + static_cast<int>(texels < most_samples ? texels : most_samples);
  const auto linear = linear_of_srgb();
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const double along = std::sqrt((i + 0.5) / count), turn = std::fmod((i + 0.5) * std::numbers::phi, 1);
    const Double3 uv = corner + (a * turn + b * (1 - turn)) * along;
    const Rgba8 p =
        bitmap.at(wrapped(uv.x, texture.wrap_u, bitmap.width), wrapped(uv.y, texture.wrap_v, bitmap.height));
    sum += luminance({linear[p.r], linear[p.g], linear[p.b]});
  }
  return sum / count;
}

std::array<float, 6> luminance_on_faces(const Bitmap& bitmap, const Texture& texture) {
  constexpr double most_samples = 128;
  std::array<float, 6> faces{};
  for (float face = 0; float& mean : faces) {
    const float left = texture.second_uvs ? face / 6 : 0, right = texture.second_uvs ? ++face / 6 : 1;
    mean = static_cast<float>(
               luminance_on(bitmap, texture, {{{left, 0}, {right, 0}, {left, 1}}}, most_samples) +
               luminance_on(bitmap, texture, {{{right, 1}, {right, 0}, {left, 1}}}, most_samples)) /
           2;
  }
  return faces;
}

TextureTables::TextureTables() : textures(1), levels(1), texels(1) {
  textures[0] = {.low = 1, .high = 1};
  levels[0] = {0, 1, 1};
  texels[0] = -1;
}

void TextureTables::begin(const Scene& scene, std::span<const std::uint32_t> changed) {
  scene_ = &scene;
  facts_.resize(scene.all<Bitmap>().size());
  for (const std::uint32_t bitmap : changed) {
    facts_[bitmap] = {.chains = std::move(facts_[bitmap].chains)};
    for (auto& [format, chain] : facts_[bitmap].chains) chain.current = false;
  }
}

void TextureTables::write_into(accel::Room& room, std::size_t count, bool on_voxels) {
  on_voxels_ = on_voxels;
  textures.fit(room, count);
  next_ = static_cast<std::int32_t>(room.first);
}

bool TextureTables::has_alpha(Id<Bitmap> id) {
  std::optional<bool>& known = facts_[id.index].has_alpha;
  if (!known) known = std::ranges::any_of(scene_->get(id).pixels, [](Rgba8 p) { return p.a < 255; });
  return *known;
}

float TextureTables::mean_luminance(Id<Bitmap> id) {
  std::optional<float>& known = facts_[id.index].mean_luminance;
  if (!known) {
    const auto linear = linear_of_srgb();
    const auto& pixels = scene_->get(id).pixels;
    double sum = 0;
    for (const Rgba8 p : pixels) sum += luminance({linear[p.r], linear[p.g], linear[p.b]});
    known = static_cast<float>(sum / static_cast<double>(pixels.size()));
  }
  return *known;
}

const TextureTables::Chain& TextureTables::chain_of(Id<Bitmap> id, TexelFormat format) {
  Chain& chain = facts_[id.index].chains[format];
  if (std::exchange(chain.current, true)) return chain;
  unwritten_.emplace_back(id, format);
  const Bitmap& bitmap = scene_->get(id);
  chain.alpha = format.compressed && has_alpha(id);
  chain.last_level = static_cast<int>(std::bit_width<unsigned>(std::max(bitmap.width, bitmap.height))) - 1;
  const std::span<layout::TextureLevel> sizes = levels.fit(chain.levels, chain.last_level + 1);
  std::size_t words = 0;
  for (int level = 0; level <= chain.last_level; ++level) {
    const int width = std::max(bitmap.width >> level, 1), height = std::max(bitmap.height >> level, 1);
    sizes[level] = {static_cast<std::int32_t>(words), width, height};
    words += texel_words(width, height, format.compressed, chain.alpha);
  }
  // The texels grow once, when all the chains are known.
  if (words > chain.words.size) chain.words = {std::exchange(word_count_, word_count_ + words), words};
  if (word_count_ > INT32_MAX) fail("a scene's textures may take at most 8 GB with their mip levels");
  for (layout::TextureLevel& level : sizes) level.first_word += static_cast<std::int32_t>(chain.words.first);
  return chain;
}

std::int32_t TextureTables::add(const Texture& t, TexelFormat format, std::int32_t targets) {
  if (!t.bitmap) return 0;
  format.compressed = format.compressed || t.compress;
  const Chain& chain = chain_of(t.bitmap, format);
  const Bitmap& bitmap = scene_->get(t.bitmap);
  // The faces of a strip must not share a filter, a coarse texel or a compressed block.
  const int faces = on_voxels_ && t.second_uvs ? 6 : 1;
  const int halvings =
      std::countr_zero<unsigned>(std::max(bitmap.width / faces, 1)) - (format.compressed ? 2 : 0);
  const int last_level = faces == 1 ? chain.last_level : std::clamp(halvings, 0, chain.last_level);
  const std::int32_t bits = flag(t.wrap_u == Wrap::clamp, layout::texture_clamp_u) |
                            flag(t.wrap_u == Wrap::mirror, layout::texture_mirror_u) |
                            flag(t.wrap_v == Wrap::clamp, layout::texture_clamp_v) |
                            flag(t.wrap_v == Wrap::mirror, layout::texture_mirror_v) |
                            flag(t.nearest || faces > 1, layout::texture_nearest) |
                            flag(format.srgb, layout::texture_srgb) |
                            flag(t.second_uvs, layout::texture_second_uvs) |
                            flag(format.compressed, chain.alpha ? layout::texture_bc3 : layout::texture_bc1) |
                            static_cast<std::int32_t>(t.channel) << layout::texture_channel_shift |
                            last_level << layout::texture_levels_shift;
  const float area = std::abs(t.u_axis.x * t.v_axis.y - t.u_axis.y * t.v_axis.x);
  const float texels_per_uv =
      std::sqrt(area * static_cast<float>(bitmap.pixels.size()) / static_cast<float>(faces));
  textures[next_] = {static_cast<std::int32_t>(chain.levels.first),
                     bits,
                     targets,
                     texels_per_uv,
                     t.u_axis.x,
                     t.v_axis.x,
                     t.offset.x,
                     t.low,
                     t.u_axis.y,
                     t.v_axis.y,
                     t.offset.y,
                     t.high};
  return next_++;
}

void TextureTables::finish() {
  texels.grow_to(word_count_);
  parallel_for(unwritten_.size(), 1, [&](std::size_t i) {
    const auto [id, format] = unwritten_[i];
    const Chain& chain = facts_[id.index].chains.at(format);
    const Bitmap* bitmap = &scene_->get(id);
    Bitmap smaller;
    for (int level = 0; level <= chain.last_level; ++level) {
      if (level > 0) bitmap = &(smaller = halved(*bitmap, format));
      write_texels(*bitmap, format.compressed, chain.alpha,
                   &texels[levels[chain.levels.first + level].first_word]);
    }
  });
  for (const auto& [id, format] : std::exchange(unwritten_, {}))
    texels.touch(facts_[id.index].chains.at(format).words);
}

}  // namespace voxlume::render
