#include "samples/shapes.hpp"

namespace voxlume::samples {
namespace {

/// The value a fraction `t` of the way through evenly spaced `knots`, continued straight past their ends.
template <class T>
T along(const std::vector<T>& knots, double t) {
  const auto last = static_cast<int>(knots.size()) - 1;
  const int i = std::clamp(static_cast<int>(t * last), 0, last - 1);
  return knots[i] + (knots[i + 1] - knots[i]) * (t * last - i);
}

int segments(const auto& knots) { return static_cast<int>(knots.size()) - 1; }

void append(Mesh& mesh, const Mesh& other) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (const auto& [a, b, c] : other.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  mesh.positions.insert(mesh.positions.end(), other.positions.begin(), other.positions.end());
  mesh.normals.insert(mesh.normals.end(), other.normals.begin(), other.normals.end());
  mesh.uvs.insert(mesh.uvs.end(), other.uvs.begin(), other.uvs.end());
}

/// Where a face of a rounded box is divided: finely at its edges, and between them only if it swells.
std::vector<double> divisions(double half, double radius, bool swells) {
  const int edge_steps = swells ? 3 : radius > 0.01 ? 2 : 1, middle_steps = swells ? 8 : 1;
  const double flat = half - radius;
  std::vector<double> cuts;
  for (int i = edge_steps; i > 0; --i) cuts.push_back(-flat - radius * i / edge_steps);
  for (int i = 0; i < middle_steps; ++i) cuts.push_back(flat * (2.0 * i / middle_steps - 1));
  for (int i = 0; i <= edge_steps; ++i) cuts.push_back(flat + radius * i / edge_steps);
  return cuts;
}

}  // namespace

Transform at(Double3 place, double degrees, Double3 axis) {
  return Transform::translate(place) * Transform::rotate(axis, degrees);
}

Path rounded(const Path& path, double reach) {
  constexpr int steps = 5;
  Path result{path.front()};
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    const auto toward = [&](Double3 other) {
      return (other - path[i]) * std::min(0.45, reach / length(other - path[i]));
    };
    for (int step = 0; step <= steps; ++step) {
      const double t = static_cast<double>(step) / steps;
      result.push_back(path[i] + toward(path[i - 1]) * ((1 - t) * (1 - t)) + toward(path[i + 1]) * (t * t));
    }
  }
  result.push_back(path.back());
  return result;
}

Mesh sheet(int columns, int rows, const std::function<Double3(double, double)>& point) {
  constexpr double step = 1e-4;
  Mesh mesh;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const double u = static_cast<double>(column) / columns, v = static_cast<double>(row) / rows;
      // The first and last rows may be poles, which have no slope of their own.
      const double inner = std::clamp(v, step, 1 - step);
      const Double3 right = point(u + step, inner) - point(u - step, inner);
      const Double3 down = point(u, inner + step) - point(u, inner - step);
      mesh.positions.push_back(Float3(point(u, v)));
      mesh.normals.push_back(Float3(normalize(cross(down, right))));
      mesh.uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
    }
  }
  const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const auto& p = mesh.positions;
    if (length(cross(p[b] - p[a], p[c] - p[a])) > 1e-12f) mesh.triangles.push_back({a, b, c});
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int top = row * (columns + 1) + column, bottom = top + columns + 1;
      add_triangle(top, bottom, top + 1);
      add_triangle(top + 1, bottom, bottom + 1);
    }
  }
  return mesh;
}

Mesh lathe(const Path& profile, int sides) {
  return sheet(sides, segments(profile), [&](double u, double v) {
    const Double3 point = along(profile, v);
    const double turn = radians(360 * (u - std::floor(u)));  // So that the seam closes exactly.
    return Double3{point.x * std::sin(turn), point.y, point.x * std::cos(turn)};
  });
}

Mesh tube(const Path& path, double radius, Double3 across) {
  return sheet(10, segments(path), [&](double u, double v) {
    const Double3 side = normalize(cross(across, along(path, v + 1e-3) - along(path, v - 1e-3)));
    return along(path, v) +
           (across * std::cos(radians(360 * u)) + side * std::sin(radians(360 * u))) * radius;
  });
}

Mesh rounded_box(Double3 size, double radius, Double3 bulge) {
  const Double3 half = size / 2, core = half - Double3{radius, radius, radius};
  const auto shaped = [&](Double3 on_box) {
    const Double3 inner = min(max(on_box, -core), core), point = inner + normalize(on_box - inner) * radius;
    const Double3 t{point.x / half.x, point.y / half.y, point.z / half.z}, rest = Double3{1, 1, 1} - t * t;
    return point + bulge * t * Double3{rest.y * rest.z, rest.z * rest.x, rest.x * rest.y};
  };
  Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    const int out = face / 2, right = (out + 2 - face % 2) % 3, down = 3 - out - right;
    const auto columns = divisions(half[right], radius, bulge != Double3{});
    const auto rows = divisions(half[down], radius, bulge != Double3{});
    Mesh side = sheet(segments(columns), segments(rows), [&](double u, double v) {
      Double3 point;
      point[out] = face % 2 == 0 ? half[out] : -half[out];
      point[right] = along(columns, u);
      point[down] = along(rows, v);
      return shaped(point);
    });
    // The grain of wood, which runs along u, follows the longer edge.
    const int longer = size[right] > size[down] ? right : down, shorter = 3 - out - longer;
    std::ranges::transform(side.positions, side.uvs.begin(),
                           [&](Float3 p) { return Float2{p[longer], p[shorter]}; });
    append(mesh, side);
  }
  return mesh;
}

}  // namespace voxlume::samples
