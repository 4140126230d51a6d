#include "io/obj/statements.hpp"

#include <charconv>
#include <cmath>

#include "base/fail.hpp"

namespace voxlume::io::obj {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

Statements::Statements(std::string_view text) : text_(text) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
  if (!text_.contains('\n')) line_end_ = '\r';
}

std::string_view Statements::take_line() {
  const std::string_view line = text_.substr(0, text_.find(line_end_));
  unfinished_ = line.size() == text_.size();
  text_.remove_prefix(unfinished_ ? line.size() : line.size() + 1);
  ++line_;
  return trim(line);
}

bool Statements::next() {
  if (text_.empty()) return false;
  statement_ = take_line();
  // A comment that ends in a backslash names a Windows folder.
  if (!statement_.ends_with('\\') || statement_.starts_with('#')) return true;
  joined_ = statement_;
  while (joined_.ends_with('\\')) {
    joined_.back() = ' ';
    joined_ += take_line();
  }
  statement_ = trim(joined_);
  return true;
}

std::string_view Statements::peek() const {
  if (statement_.starts_with('#')) return {};
  std::size_t size = 0;
  while (size < statement_.size() && !is_blank(statement_[size])) ++size;
  return statement_.substr(0, size);
}

std::string_view Statements::word() {
  const std::string_view result = peek();
  statement_ = trim(statement_.substr(result.size()));
  return result;
}

std::string_view Statements::rest() const { return statement_; }

double Statements::any_number() {
  const std::string_view text = word();
  if (text.empty()) reject("a number is missing");
  const std::optional<double> value = parse_number(text);
  if (!value) reject(fmt::format("\"{:.40}\" is not a number", text));
  return *value;
}

double Statements::number() {
  const double value = any_number();
  if (!std::isfinite(value)) reject("a number is not finite");
  return value;
}

void Statements::reject(std::string_view why) const { fail("line {}: {}", line_, why); }

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{}) return {};
  const std::string_view left = word.substr(stop - word.data());
  if (left.empty()) return value;
  // Microsoft's C library prints NaN as 1.#QNAN or -1.#IND.
  if (left.starts_with("#QNAN") || left.starts_with("#IN")) return NAN;
  return left.starts_with('#') ? std::optional(value) : std::nullopt;
}

}  // namespace voxlume::io::obj
