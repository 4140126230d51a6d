#include "render/upload/textures.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/convert.hpp"

namespace voxlume::render {

TextureTables::TextureTables(const Scene& scene)
    : textures{{.low = 1, .high = 1}}, levels{{0, 1, 1}}, scene_(scene), facts_(scene.all<Bitmap>().size()) {}

bool TextureTables::has_alpha(Id<Bitmap> id) {
  std::optional<bool>& known = facts_[id.index].has_alpha;
  if (!known) known = std::ranges::any_of(scene_.get(id).pixels, [](Rgba8 p) { return p.a < 255; });
  return *known;
}

float TextureTables::mean_luminance(Id<Bitmap> id) {
  std::optional<float>& known = facts_[id.index].mean_luminance;
  if (!known) {
    const auto linear = linear_of_srgb();
    const auto& pixels = scene_.get(id).pixels;
    double sum = 0;
    for (const Rgba8 p : pixels) sum += luminance({linear[p.r], linear[p.g], linear[p.b]});
    known = static_cast<float>(sum / static_cast<double>(pixels.size()));
  }
  return *known;
}

const TextureTables::Chain& TextureTables::chain_of(Id<Bitmap> id, TexelFormat format) {
  const auto [found, is_new] = chain_indices_.try_emplace({id.index, format}, chains_.size());
  if (!is_new) return chains_[found->second];
  Chain& chain = chains_.emplace_back(
      Chain{id, format, format.compressed && has_alpha(id), static_cast<std::int32_t>(levels.size()), -1});
  const Bitmap& bitmap = scene_.get(id);
  for (int level = 0; std::max(bitmap.width, bitmap.height) >> level > 0; ++level) {
    const int width = std::max(bitmap.width >> level, 1), height = std::max(bitmap.height >> level, 1);
    levels.push_back({static_cast<std::int32_t>(word_count_), width, height});
    word_count_ += texel_words(width, height, format.compressed, chain.alpha);
    chain.last_level = level;
  }
  if (word_count_ > INT32_MAX) fail("a scene's textures may take at most 8 GB with their mip levels");
  return chain;
}

std::int32_t TextureTables::add(const Texture& t, TexelFormat format, std::int32_t targets) {
  if (!t.bitmap) return 0;
  format.compressed = format.compressed || t.compress;
  const Chain& chain = chain_of(t.bitmap, format);
  const std::int32_t bits =
      flag(t.wrap_u == Wrap::clamp, layout::texture_clamp_u) |
      flag(t.wrap_u == Wrap::mirror, layout::texture_mirror_u) |
      flag(t.wrap_v == Wrap::clamp, layout::texture_clamp_v) |
      flag(t.wrap_v == Wrap::mirror, layout::texture_mirror_v) | flag(t.nearest, layout::texture_nearest) |
      flag(format.srgb, layout::texture_srgb) | flag(t.second_uvs, layout::texture_second_uvs) |
      flag(format.compressed, chain.alpha ? layout::texture_bc3 : layout::texture_bc1) |
      static_cast<std::int32_t>(t.channel) << layout::texture_channel_shift |
      chain.last_level << layout::texture_levels_shift;
  const Bitmap& bitmap = scene_.get(t.bitmap);
  const float area = std::abs(t.u_axis.x * t.v_axis.y - t.u_axis.y * t.v_axis.x);
  const float texels_per_uv = std::sqrt(area * static_cast<float>(bitmap.pixels.size()));
  textures.push_back({chain.first_level, bits, targets, texels_per_uv, t.u_axis.x, t.v_axis.x, t.offset.x,
                      t.low, t.u_axis.y, t.v_axis.y, t.offset.y, t.high});
  return size() - 1;
}

void TextureTables::finish() {
  texels = Table<std::int32_t>(word_count_);
  texels[0] = -1;
  parallel_for(chains_.size(), 1, [&](std::size_t i) {
    const Chain& chain = chains_[i];
    const Bitmap* bitmap = &scene_.get(chain.bitmap);
    Bitmap smaller;
    for (int level = 0; level <= chain.last_level; ++level) {
      if (level > 0) bitmap = &(smaller = halved(*bitmap, chain.format));
      write_texels(*bitmap, chain.format.compressed, chain.alpha,
                   &texels[levels[chain.first_level + level].first_word]);
    }
  });
}

}  // namespace voxlume::render
