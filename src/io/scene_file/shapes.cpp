#include "io/scene_file/shapes.hpp"

#include <array>
#include <memory>

#include <voxlume/shapes.hpp>

#include "base/fail.hpp"
#include "io/scene_file/members.hpp"
#include "io/scene_file/transform.hpp"

namespace voxlume::io::scene_file {
namespace {

constexpr int usual_resolution = 64;

enum class SolidType { sphere, box, cylinder, cone, pyramid, height_field };

/// Checks the keys too, since the type decides which there may be.
SolidType read_solid_type(const Json& json) {
  static const std::array<std::vector<std::string>, 6> own_keys{{{"radius"},
                                                                 {"size"},
                                                                 {"radius", "height"},
                                                                 {"radius", "height"},
                                                                 {"size", "height"},
                                                                 {"size", "height", "heights"}}};
  const std::size_t type =
      json.at("type").choice("shape", {"sphere", "box", "cylinder", "cone", "pyramid", "height_field"});
  std::vector<std::string> keys = own_keys[type];
  keys.insert(keys.end(), {"type", "brush", "color", "material", "translate", "rotate", "scale", "matrix"});
  json.allow_keys(keys);
  return static_cast<SolidType>(type);
}

Heights read_rows(const Json& rows) {
  if (rows.elements().empty() || rows.elements().front().elements().empty())
    rows.refuse("expected rows of numbers");
  Raster<float> raster;
  raster.width = static_cast<int>(rows.elements().front().elements().size());
  raster.height = static_cast<int>(rows.elements().size());
  for (const Json& row : rows.elements()) {
    for (const double number : row.numbers(raster.width)) raster.pixels.push_back(static_cast<float>(number));
  }
  return std::make_shared<const Raster<float>>(std::move(raster));
}

/// Bilinear, with the corner entries at the corners of the unit square.
double blended(const Raster<float>& raster, double u, double v) {
  const double x = std::clamp(u, 0.0, 1.0) * (raster.width - 1),
               y = std::clamp(v, 0.0, 1.0) * (raster.height - 1);
  const int left = static_cast<int>(x), right = std::min(left + 1, raster.width - 1);
  const int top = static_cast<int>(y), bottom = std::min(top + 1, raster.height - 1);
  const auto along = [&](int row) {
    return std::lerp<double>(raster.at(left, row), raster.at(right, row), x - left);
  };
  return std::lerp(along(top), along(bottom), y - top);
}

class Reader {
 public:
  Reader(const std::filesystem::path& folder, Materials& materials, Library& library, Canvas& canvas)
      : folder_(folder), materials_(materials), library_(library), canvas_(canvas) {}

  /// `usual` is the material of a shape that has neither colour nor material.
  void add(const Json& json, Id<Material> usual) {
    const SolidType type = read_solid_type(json);
    VoxelShape shape = read_shape(json, type, read_voxel(json, usual));
    const Transform transform = read_transform(json);
    const Json* brush = json.find("brush");
    canvas_.apply(
        at_place(json, [&] { return transform * std::move(shape); }),
        static_cast<Brush>(brush == nullptr ? 0 : brush->choice("brush", {"paint", "carve", "tint"})));
  }

 private:
  Voxel read_voxel(const Json& json, Id<Material> usual) {
    const Json* color = json.find("color");
    if (color == nullptr) {
      const Id<Material> own = materials_.of_object(json);
      return at_place(json, [&] { return canvas_.block(own ? own : usual); });
    }
    if (json.find("material") != nullptr) json.refuse(R"(it takes a "color" or a "material", not both)");
    const ParameterValue value = color->parameter_value();
    Material plain;
    at_place(*color, [&] { set_parameter_value(plain, "color", value); });
    return voxel_of(plain.color);
  }

  VoxelShape read_shape(const Json& json, SolidType type, Voxel voxel) {
    const double radius = read_lengths(json.find("radius"), 1)[0],
                 height = read_lengths(json.find("height"), 1)[0];
    if (type == SolidType::sphere) return shapes::sphere({}, radius, voxel);
    if (type == SolidType::cylinder) return shapes::cylinder({}, radius, height, voxel);
    if (type == SolidType::cone) return shapes::cone({}, radius, height, voxel);
    const std::vector<double> size = read_lengths(json.find("size"), type == SolidType::box ? 3 : 2);
    if (type == SolidType::box) {
      const Double3 half = Double3{size[0], size[1], size[2]} / 2;
      return shapes::box(-half, half, voxel);
    }
    if (type == SolidType::pyramid)
      return Transform::scale({size[0], 1, size[1]}) * shapes::pyramid({}, 1, height, voxel);
    const Double3 half{size[0] / 2, 0, size[1] / 2};
    return shapes::height_field(-half, half + Double3{0, height, 0},
                                read_heights(json.at("heights"), {size[0], height, size[1]}), voxel);
  }

  std::function<double(double, double)> read_heights(const Json& json, Double3 size) {
    if (json.is(Json::Type::object)) {
      json.allow_keys({"seed", "width", "octaves"});
      const Json *seed = json.find("seed"), *octaves = json.find("octaves"), *width = json.find("width");
      return [height = size.y,
              bump = width != nullptr ? read_lengths(width, 1)[0] : std::max(size.x, size.z) / 3,
              which = seed != nullptr ? seed->integer(0, INT32_MAX) : 0,
              count = octaves != nullptr ? octaves->integer(1, 16) : 4](double x, double z) {
        return height * shapes::noise({x / bump, 0, z / bump}, which, count);
      };
    }
    Heights heights;
    if (json.is(Json::Type::string)) {
      const std::filesystem::path path = read_path(json, folder_);
      heights = at_place(json, [&] { return library_.heights(path); });
    } else {
      heights = read_rows(json);
    }
    return [heights, size](double x, double z) {
      return size.y * blended(*heights, x / size.x + 0.5, z / size.z + 0.5);
    };
  }

  const std::filesystem::path& folder_;
  Materials& materials_;
  Library& library_;
  Canvas& canvas_;
};

Bounds read_bounds(const Json* json) {
  if (json == nullptr) return {};
  json->allow_keys({"min", "max"});
  const Bounds box{json->at("min").vector(), json->at("max").vector()};
  if (max_component(-box.size()) >= 0) json->refuse(R"("max" must be above "min" on each axis)");
  return box;
}

}  // namespace

Object read_shapes(const Json& json, Id<Material> material, const std::filesystem::path& folder,
                   Materials& materials, Library& library) {
  const Json* given = json.find("resolution");
  const int resolution = given != nullptr ? given->integer(1, Canvas::most_resolution) : usual_resolution;
  Canvas canvas(read_bounds(json.find("bounds")));
  Reader reader(folder, materials, library, canvas);
  for (const Json& shape : json.at("shapes").elements()) reader.add(shape, material);
  return at_place(json, [&] {
    const Transform transform = canvas.transform(resolution);
    return Object{library.grid(std::move(canvas), resolution), material, transform};
  });
}

}  // namespace voxlume::io::scene_file
