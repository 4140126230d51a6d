#include "console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace voxlume::app {
namespace {

/// A closed standard error must not stop a picture, so failure is ignored.
void show(const std::string& text) { std::fputs(text.c_str(), stderr); }

bool has_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string duration_text(double seconds) {
  const auto whole = static_cast<long>(std::ceil(std::min(seconds, 1e9)));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return result;
}

Console::Console(bool quiet) : quiet_(quiet), draws_bar_(!quiet && has_terminal()) {}

void Console::error(std::string_view message) { line("voxlume: error: ", message); }

void Console::warn(std::string_view scene, std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) {
    const std::string message = fmt::format("{}: {}", scene, warning);
    if (warned_.insert(message).second) line("voxlume: warning: ", message);
  }
}

void Console::note(std::string_view message) {
  if (!quiet_) line("", message);
}

void Console::progress(std::string_view label, const Progress& frame, int step, int count) {
  const auto now = std::chrono::steady_clock::now();
  if (!draws_bar_ || (bar_shown_ && now - bar_time_ < std::chrono::milliseconds(100))) return;
  constexpr int width = 24;
  const double done = step + std::clamp(frame.fraction, 0.0, 1.0);
  std::string text =
      fmt::format("[{:<{}}] {:3.0f}%", std::string(static_cast<int>(width * done / count), '#'), width,
                  100 * done / count);
  if (frame.fraction > 0) {
    text += fmt::format("  {} left", duration_text(frame.seconds / frame.fraction * (count - done)));
  }
  text += "  " + printable(label);
  // A line that wrapped could not be drawn over.
  show(fmt::format("\r{}\033[K", text.substr(0, terminal_columns() - 1)));
  bar_shown_ = true;
  bar_time_ = now;
}

void Console::line(std::string_view prefix, std::string_view message) {
  erase_bar();
  show(fmt::format("{}{}\n", prefix, printable(message)));
}

void Console::erase_bar() {
  if (bar_shown_) std::fputs("\r\033[K", stderr);
  bar_shown_ = false;
}

}  // namespace voxlume::app
