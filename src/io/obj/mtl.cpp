#include "io/obj/mtl.hpp"

#include <algorithm>
#include <cctype>

#include "io/obj/statements.hpp"

namespace voxlume::io::obj {
namespace {

float read_amount(Statements& in) { return static_cast<float>(std::clamp(in.number(), 0.0, 1e30)); }

std::optional<Color> read_color(Statements& in) {
  if (in.peek() == "spectral" || in.peek() == "xyz") return {};
  const float first = read_amount(in);
  if (in.peek().empty()) return Color{first, first, first};
  return Color{first, read_amount(in), read_amount(in)};
}

/// One to three numbers, of which the third is for solid textures.
Float2 read_pair(Statements& in, float fallback) {
  const Float2 pair{static_cast<float>(in.number()),
                    parse_number(in.peek()) ? static_cast<float>(in.number()) : fallback};
  if (parse_number(in.peek())) in.word();
  return pair;
}

std::optional<TextureMap> read_map(Statements& in, const std::filesystem::path& folder) {
  Float2 scale{1, 1}, offset;
  Wrap wrap = Wrap::repeat;
  Channel channel = Channel::red;
  float bump_scale = 1;
  // The last word is the name even if it starts with a dash.
  while (in.peek().starts_with('-') && in.peek() != in.rest()) {
    const std::string_view option = in.word();
    if (option == "-s") {
      scale = read_pair(in, 1);
    } else if (option == "-o") {
      offset = read_pair(in, 0);
    } else if (option == "-clamp") {
      wrap = in.word() == "on" ? Wrap::clamp : Wrap::repeat;
    } else if (option == "-bm" && parse_number(in.peek())) {
      bump_scale = static_cast<float>(in.number());
    } else if (option == "-imfchan") {
      const std::string_view letter = in.word();
      channel = letter == "g"   ? Channel::green
                : letter == "b" ? Channel::blue
                : letter == "m" ? Channel::alpha
                                : Channel::red;
    } else {
      in.word();
      while (parse_number(in.peek())) in.word();
    }
  }
  std::string_view name = in.rest().substr(0, in.rest().find(" # "));
  if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"'))
    name = name.substr(1, name.size() - 2);
  if (name.empty()) return {};
  // The options act on a v that runs upward; meshes and bitmaps both hold 1 - v.
  return TextureMap{std::string(name),
                    folder,
                    {.wrap_u = wrap,
                     .wrap_v = wrap,
                     .u_axis = {scale.x, 0},
                     .v_axis = {0, scale.y},
                     .offset = {offset.x, 1 - scale.y - offset.y},
                     .channel = channel},
                    bump_scale};
}

bool is_pbr(std::string_view keyword) {
  return std::ranges::any_of(pbr_keys, [&](const PbrKey& key) { return key.keyword == keyword; });
}

/// Its key in `MtlMaterial::maps`. Empty unless the statement gives a map that is drawn.
std::string_view map_key(std::string_view keyword) {
  if (keyword == "bump" || keyword == "norm") return keyword;
  if (!keyword.starts_with("map_")) return {};
  keyword.remove_prefix(4);
  constexpr auto classic = std::to_array<std::string_view>({"kd", "ks", "ke", "ns", "d", "bump"});
  return std::ranges::contains(classic, keyword) || is_pbr(keyword) ? keyword : std::string_view{};
}

void read_statement(const std::string& keyword, Statements& in, const std::filesystem::path& folder,
                    MtlMaterial& material) {
  if (keyword == "kd") material.diffuse = read_color(in);
  if (keyword == "ks") material.specular = read_color(in);
  if (keyword == "ke") material.emission = read_color(in);
  if (keyword == "tf" || keyword == "kt") material.filter = read_color(in);
  if (keyword == "ns") material.exponent = read_amount(in);
  if (keyword == "ni") material.ior = read_amount(in);
  if (keyword == "d" && in.peek() == "-halo") in.word();
  if (keyword == "d") material.dissolve = read_amount(in);
  if (keyword == "tr") material.transparency = read_amount(in);
  if (keyword == "illum") material.illum = read_amount(in);
  if (is_pbr(keyword)) material.pbr[keyword] = std::min(read_amount(in), 1.0f);
  if (const std::string key(map_key(keyword)); !key.empty()) {
    if (auto map = read_map(in, folder)) material.maps[key] = std::move(*map);
  }
}

}  // namespace

void read_mtl(std::string_view text, const std::filesystem::path& folder, MtlLibrary& library) {
  const bool from_blender = text.starts_with("# Blender");
  MtlMaterial* material = nullptr;
  for (Statements in(text); in.next();) {
    std::string keyword(in.word());
    for (char& c : keyword) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    // Blender writes its roughness map under the name of the opposite.
    if (from_blender && keyword == "map_ns") keyword = "map_pr";
    if (keyword == "newmtl") {
      material = &library[std::string(in.rest())];
      *material = {};
    } else if (material != nullptr) {
      read_statement(keyword, in, folder, *material);
    }
  }
}

}  // namespace voxlume::io::obj
