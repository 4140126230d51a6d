#include "io/obj/geometry.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/obj/statements.hpp"
#include "io/polygon.hpp"
#include "io/recenter.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::obj {
namespace {

constexpr std::uint32_t none = ~0u;

struct Corner {
  std::uint32_t position = none, uv = none, normal = none;
  bool operator==(const Corner&) const = default;
};

struct Faces {
  std::string material{};
  std::vector<Corner> corners{};
  std::vector<std::uint32_t> sizes{};
};

/// Faces may come before the vertices that they use, so the highest index is checked at the end.
struct Reach {
  std::string_view noun;
  std::size_t count = 0, line = 0;

  void check(std::size_t available) const {
    if (count > available) fail("line {}: a face uses {} {} of {}", line, noun, count, available);
  }
};

/// Exporters write NaN for the normals and uvs of collapsed faces.
float lenient(double value) { return std::abs(value) < 1e30 ? static_cast<float>(value) : 0; }

/// Gives equal corners one vertex. Corners of a position are chained, and the chain is searched only so far:
/// the tip of a cone may have a million normals, and a repeated vertex does no harm.
class VertexTable {
 public:
  explicit VertexTable(std::size_t positions) : latest_(positions, none) {}

  std::uint32_t add(const Corner& corner) {
    std::uint32_t& latest = latest_[corner.position];
    for (std::uint32_t i = latest, steps = 0; i != none && steps < 16; i = earlier_[i], ++steps) {
      if (corners_[i] == corner) return i;
    }
    earlier_.push_back(latest);
    latest = corners_.size();
    corners_.push_back(corner);
    return latest;
  }

  /// The corner of each vertex. Leaves the table empty.
  std::vector<Corner> take() {
    for (const Corner& corner : corners_) latest_[corner.position] = none;
    earlier_.clear();
    return std::exchange(corners_, {});
  }

 private:
  std::vector<std::uint32_t> latest_, earlier_;
  std::vector<Corner> corners_;
};

class Parser {
 public:
  explicit Parser(std::string_view text) : in_(text) {
    while (in_.next()) statement(in_.word());
    position_reach_.check(positions_.size());
    // Some exporters write all three indices whatever the file holds.
    if (!uvs_.empty()) uv_reach_.check(uvs_.size());
    if (!normals_.empty()) normal_reach_.check(normals_.size());
    if (positions_.empty()) fail("it holds no OBJ geometry");
    linearize_colors();
  }

  Geometry finish(std::vector<std::string>& warnings) {
    if (other_shapes_ || triangles_ == 0) warnings.emplace_back("points, lines and curves are not drawn");
    const Recentered recentered = recenter(positions_);
    Geometry result{.parts = {}, .transform = recentered.transform, .libraries = std::move(libraries_)};
    VertexTable table(positions_.size());
    for (Faces& faces : groups_) {
      if (!faces.sizes.empty())
        result.parts.push_back({faces.material, build(faces, recentered.positions, table)});
      faces = {};
    }
    return result;
  }

 private:
  void statement(std::string_view keyword) {
    if (keyword == "v") {
      vertex();
    } else if (keyword == "vt") {
      const float u = lenient(in_.any_number()), v = in_.peek().empty() ? 0 : lenient(in_.any_number());
      uvs_.push_back({u, 1 - v});
    } else if (keyword == "vn") {
      const Float3 normal =
          normalize(Float3{lenient(in_.any_number()), lenient(in_.any_number()), lenient(in_.any_number())});
      normals_.push_back(is_finite(normal) ? normal : Float3{});
    } else if (keyword == "f") {
      face();
    } else if (keyword == "usemtl") {
      const auto [entry, is_new] = group_of_.try_emplace(std::string(in_.rest()), groups_.size());
      if (is_new) groups_.push_back({.material = entry->first});
      group_ = entry->second;
    } else if (keyword == "mtllib") {
      if (!std::ranges::contains(libraries_, in_.rest())) libraries_.emplace_back(in_.rest());
    } else if (keyword == "l" || keyword == "p" || keyword == "curv" || keyword == "surf") {
      other_shapes_ = true;
    }
  }

  void vertex() {
    if (positions_.size() == limits::vertices) fail("it has more than {} vertices", limits::vertices);
    positions_.push_back({in_.number(), in_.number(), in_.number()});
    // One more number is a weight for curves; three or more are a colour.
    Color color;
    int count = 0;
    for (; count < 3 && !in_.peek().empty(); ++count) color[count] = lenient(in_.any_number());
    if (count < 3) return;
    colors_.resize(positions_.size(), unpainted);
    colors_.back() = max({}, color);
  }

  /// Vertex colours are sRGB, from 0 to 1 or from 0 to 255.
  void linearize_colors() {
    if (colors_.empty()) return;
    colors_.resize(positions_.size(), unpainted);
    const float white = std::ranges::any_of(colors_, [](Color c) { return max_component(c) > 2; }) ? 255 : 1;
    parallel_for(colors_.size(), 4096, [&](std::size_t i) {
      if (colors_[i] == unpainted) return;
      for (int k = 0; k < 3; ++k) colors_[i][k] = srgb_to_linear(std::min(colors_[i][k] / white, 1.0f));
    });
  }

  /// Takes an index and its slash from the front of `text`. `none` if it is left out or 0.
  std::uint32_t index(std::string_view& text, std::size_t available, Reach& reach) {
    if (text.starts_with('+')) text.remove_prefix(1);
    std::int32_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    text.remove_prefix(stop - text.data());
    if (error == std::errc::result_out_of_range) in_.reject("an index is too large");
    if (!text.empty() && !text.starts_with('/')) in_.reject("an index is not a whole number");
    if (!text.empty()) text.remove_prefix(1);
    if (value == 0) return none;
    const std::int64_t index = value < 0 ? static_cast<std::int64_t>(available) + value : value - 1;
    if (index < 0) in_.reject(fmt::format("a face uses {} {} of {}", reach.noun, value, available));
    if (static_cast<std::size_t>(index) >= reach.count)
      reach = {reach.noun, static_cast<std::size_t>(index) + 1, in_.line()};
    return static_cast<std::uint32_t>(index);
  }

  void face() {
    Faces& faces = groups_[group_];
    std::uint32_t size = 0;
    for (std::string_view text = in_.word(); !text.empty(); text = in_.word(), ++size) {
      faces.corners.push_back({index(text, positions_.size(), position_reach_),
                               index(text, uvs_.size(), uv_reach_),
                               index(text, normals_.size(), normal_reach_)});
      if (faces.corners.back().position == none) in_.reject("a face uses vertex 0, but they count from 1");
    }
    if (size < 3) {
      if (in_.unfinished()) in_.reject("the file is cut short");
      // Old versions of Blender write loose edges this way.
      other_shapes_ = true;
      faces.corners.resize(faces.corners.size() - size);
      return;
    }
    faces.sizes.push_back(size);
    triangles_ += size - 2;
    if (triangles_ > limits::triangles) fail("it has more than {} triangles", limits::triangles);
  }

  Mesh build(const Faces& faces, std::span<const Float3> positions, VertexTable& table) const {
    std::vector<std::uint32_t> indices;
    indices.reserve(faces.corners.size());
    for (const Corner& corner : faces.corners) indices.push_back(table.add(corner));
    const std::vector<Corner> vertices = table.take();

    // An attribute that no vertex has stays empty.
    const auto gather = [&]<class T>(std::span<const T> from, std::uint32_t Corner::* member, T missing) {
      std::vector<T> values;
      for (std::size_t i = 0; i < vertices.size(); ++i) {
        const std::uint32_t index = vertices[i].*member;
        if (index >= from.size()) continue;
        values.resize(vertices.size(), missing);
        values[i] = from[index];
      }
      return values;
    };
    Mesh mesh{.positions = gather(positions, &Corner::position, Float3{}),
              .normals = gather(std::span(normals_), &Corner::normal, Float3{}),
              .uvs = gather(std::span(uvs_), &Corner::uv, Float2{}),
              .colors = gather(std::span(colors_), &Corner::position, Color{})};
    if (std::ranges::count(mesh.colors, unpainted) == std::ssize(mesh.colors)) mesh.colors = {};
    std::ranges::replace(mesh.colors, unpainted, Color{1, 1, 1});

    std::size_t first = 0;
    for (const std::uint32_t size : faces.sizes) {
      triangulate(mesh.positions, std::span(indices).subspan(first, size), mesh.triangles);
      first += size;
    }
    return mesh;
  }

  static constexpr Color unpainted{-1, -1, -1};

  Statements in_;
  std::vector<Double3> positions_;
  std::vector<Float3> normals_;
  std::vector<Float2> uvs_;
  std::vector<Color> colors_;
  Reach position_reach_{"vertex"}, uv_reach_{"texture coordinate"}, normal_reach_{"normal"};
  std::vector<Faces> groups_{Faces{}};
  std::map<std::string, std::size_t> group_of_{{"", 0}};
  std::size_t group_ = 0, triangles_ = 0;
  std::vector<std::string> libraries_;
  bool other_shapes_ = false;
};

}  // namespace

Geometry read_geometry(std::string_view text, std::vector<std::string>& warnings) {
  return Parser(text).finish(warnings);
}

}  // namespace voxlume::io::obj
