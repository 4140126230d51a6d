#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace voxlume::io::obj {

/// The statements of an OBJ or MTL file, word by word. Lines end in LF, CRLF or CR, and go on after a
/// backslash; a word that starts with `#` opens a comment.
class Statements {
 public:
  explicit Statements(std::string_view text);

  /// Moves to the next line. False at the end of the text.
  bool next();
  [[nodiscard]] std::size_t line() const { return line_; }
  /// Whether the text stops in this line, with no line end.
  [[nodiscard]] bool unfinished() const { return unfinished_; }

  /// Empty at the end of the statement.
  std::string_view word();
  [[nodiscard]] std::string_view peek() const;
  /// All that is left, as names may hold spaces and `#`.
  [[nodiscard]] std::string_view rest() const;

  /// Throws `Error` unless the next word is a number, which may be NaN or infinite.
  double any_number();
  /// Throws `Error` unless the next word is a finite number.
  double number();

  /// Throws an `Error` that names the line.
  [[noreturn]] void reject(std::string_view why) const;

 private:
  std::string_view take_line();

  std::string_view text_, statement_;
  std::string joined_;
  std::size_t line_ = 0;
  char line_end_ = '\n';
  bool unfinished_ = false;
};

/// Nothing unless the whole word is a number.
std::optional<double> parse_number(std::string_view word);

}  // namespace voxlume::io::obj
