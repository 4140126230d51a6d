#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace voxlume::io {

/// The number that is the whole of `word`, whatever the locale.
std::optional<double> to_number(std::string_view word);

/// Reads text that it does not own, a word at a time. Skips a byte-order mark; takes LF, CRLF and CR alike.
class WordReader {
 public:
  explicit WordReader(std::string_view text);

  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  /// Empty at the end of the text.
  std::string_view word();
  /// Throws `Error` at another word, or at the end of the text.
  double number();
  /// What is left of the line, without the space around it. Stops before the line's end.
  std::string_view line();

  /// Throws an `Error` that gives the line of the last word.
  [[noreturn]] void fail_here(std::string_view cause) const;
  /// Throws an `Error` saying that `found` should have been `wanted`; the data is cut short if it is empty.
  [[noreturn]] void unexpected(std::string_view found, std::string_view wanted) const;

 private:
  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace voxlume::io
