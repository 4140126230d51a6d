#include <voxlume/parameters.hpp>

#include "commands.hpp"
#include "errors.hpp"
#include "scene_options.hpp"

namespace voxlume::app {
namespace {

constexpr std::string_view introduction = R"(# Parameters

`voxlume parameters` prints this page from the tables in `src/params`.

A colour is linear Rec. 709 as three numbers, one number for a grey, or sRGB as `#rrggbb`. Three numbers are `1,2,3`
on the command line and `[1, 2, 3]` in a [scene file](scene-file.md).
)";

void print_heading(std::string_view title, std::string_view use) {
  fmt::print("\n## {}\n\n{}\n\n| Name | Default | Takes | Unit | Meaning |\n|---|---|---|---|---|\n", title,
             use);
}

void print_row(const Parameter& row, const char* takes = nullptr) {
  fmt::print("| `{}` | `{}` | {} | {} | {} |\n", row.name, to_text(row.default_value),
             takes != nullptr ? takes : row.takes(), row.unit, row.help);
}

void print_table(std::string_view title, std::string_view use, const std::vector<Parameter>& table) {
  print_heading(title, use);
  for (const Parameter& row : table) print_row(row);
}

}  // namespace

int run_parameters() {
  fmt::print("{}", introduction);
  print_table("Settings", "`--set NAME=VALUE` overrides the scene's file, which overrides these defaults.",
              parameters<Settings>());
  print_heading("Built-in scenes", "For `--set` only.");
  for (const SceneOption& option : scene_options()) print_row(option.parameter, option.takes);
  print_table("Materials", "Keys of a material in a scene file.", parameters<Material>());
  print_table("Point lights", "Keys of a light in a scene file.", parameters<PointLight>());
  print_table("Directional lights", "Keys of a light of the type `directional`.",
              parameters<DirectionalLight>());
  return exit_done;
}

}  // namespace voxlume::app
