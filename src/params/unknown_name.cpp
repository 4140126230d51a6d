#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include <voxlume/parameters.hpp>

namespace voxlume {
namespace {

constexpr std::size_t longest_name = 80;
constexpr std::size_t longest_list = 16;

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

/// Insertions, deletions, substitutions and swaps of neighbours: the optimal string alignment distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector d(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        d[i][j] = i + j;
        continue;
      }
      d[i][j] =
          std::min({d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        d[i][j] = std::min(d[i][j], d[i - 2][j - 2] + 1);
      }
    }
  }
  return d.back().back();
}

/// In edits. A part of the right name, as "fov" is of "camera.fov", counts for less than two.
double remoteness(std::string_view typed, std::string_view right) {
  const auto edits = static_cast<double>(edit_distance(typed, right));
  const bool part = typed.size() >= 3 && right.contains(typed);
  return part ? std::min(edits, 2 - 1 / (edits + 1)) : edits;
}

}  // namespace

std::string unknown_name(std::string_view noun, std::string_view name, std::span<const std::string> known) {
  const std::string_view shown = name.substr(0, longest_name);
  std::string message = fmt::format("unknown {} \"{}{}\"", noun, shown, shown == name ? "" : "...");
  if (known.empty()) return message;

  const std::string typed = lower_case(shown);
  const auto distance = [&](std::string_view right) {
    return remoteness(typed, lower_case(right.substr(0, longest_name)));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) >= 1 + static_cast<double>(typed.size()) / 4 && known.size() <= longest_list) {
    return fmt::format("{}; the choices are {}", message, fmt::join(known, ", "));
  }
  return fmt::format("{}; did you mean \"{}\"?", message, nearest);
}

}  // namespace voxlume
