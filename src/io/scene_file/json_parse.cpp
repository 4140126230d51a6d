#include <nlohmann/json.hpp>

#include <set>

#include "base/fail.hpp"
#include "io/scene_file/json.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::scene_file {

/// Takes the parser's events, so that depth and duplicates are seen as they come.
class Json::Builder {
 public:
  explicit Builder(Json& root) : root_(root) {}

  bool null() { return add(Type::null); }
  bool boolean(bool value) { return add(Type::flag, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Type::number, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Type::number, static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) { return add(Type::number, value); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Type::object); }
  bool start_array(std::size_t /*size*/) { return open(Type::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool string(std::string& value) {
    next(Type::string).string_ = std::move(value);
    return true;
  }

  bool key(const std::string& name) {
    Level& level = levels_.back();
    if (!level.keys.insert(name).second) level.value->refuse(fmt::format("duplicate key \"{}\"", name));
    key_ = name;
    return true;
  }

  static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const std::exception& error) {
    // The message starts with the library's own "[json.exception...] ", and may end with a whole token.
    const std::string_view message = error.what();
    fail("{}", message.substr(message.find(' ') + 1, 300));
  }

 private:
  struct Level {
    Json* value;
    std::set<std::string> keys;
  };

  Json& next(Type type) {
    Json* parent = levels_.empty() ? nullptr : levels_.back().value;
    Json& value = parent == nullptr ? root_ : parent->children_.emplace_back();
    value.type_ = type;
    value.parent_ = parent;
    if (parent != nullptr) {
      value.key_ = parent->is(Type::array) ? std::to_string(parent->children_.size() - 1) : std::move(key_);
    }
    return value;
  }

  bool add(Type type, double number = 0) {
    next(type).number_ = number;
    return true;
  }

  bool open(Type type) {
    if (std::ssize(levels_) == limits::nesting) fail("values nest more than {} deep", limits::nesting);
    levels_.push_back({&next(type), {}});
    return true;
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  Json& root_;
  std::vector<Level> levels_;
  std::string key_;
};

std::unique_ptr<const Json> Json::parse(std::string_view text) {
  // The parser would take a zero byte for the end of the file.
  if (text.contains('\0')) fail("a scene file must be UTF-8 text");
  auto root = std::make_unique<Json>();
  Builder builder(*root);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return root;
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

}  // namespace voxlume::io::scene_file
