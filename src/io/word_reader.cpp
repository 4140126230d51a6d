#include "io/word_reader.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "base/fail.hpp"

namespace voxlume::io {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

WordReader::WordReader(std::string_view text) : text_(text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) at_ = byte_order_mark.size();
}

std::string_view WordReader::word() {
  while (at_ < text_.size() && is_space(text_[at_])) ++at_;
  const std::size_t begin = at_;
  while (at_ < text_.size() && !is_space(text_[at_])) ++at_;
  return text_.substr(begin, at_ - begin);
}

double WordReader::number() {
  const std::string_view found = word();
  const std::optional<double> value = to_number(found);
  if (!value) unexpected(found, "a number");
  return *value;
}

std::string_view WordReader::line() {
  std::string_view result = rest().substr(0, rest().find_first_of("\r\n"));
  at_ += result.size();
  while (!result.empty() && is_space(result.front())) result.remove_prefix(1);
  while (!result.empty() && is_space(result.back())) result.remove_suffix(1);
  return result;
}

void WordReader::fail_here(std::string_view cause) const {
  fail("line {}: {}", std::ranges::count(text_.substr(0, at_), '\n') + 1, cause);
}

void WordReader::unexpected(std::string_view found, std::string_view wanted) const {
  if (found.empty()) fail_here(fmt::format("the data is cut short where {} should be", wanted));
  // The word may be binary data, which must not reach a terminal.
  std::string shown(found.substr(0, 32));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  fail_here(fmt::format("expected {}, not '{}'", wanted, shown));
}

}  // namespace voxlume::io
