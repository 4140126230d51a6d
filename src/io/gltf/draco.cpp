#include "io/gltf/draco.hpp"

#include <draco/compression/decode.h>

#include "base/fail.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::gltf {
namespace {

/// The stored value that stands for 1 in a normalised attribute.
float unit_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return 127;
    case draco::DT_UINT8: return 255;
    case draco::DT_INT16: return 32767;
    case draco::DT_UINT16: return 65535;
    default: return 1;
  }
}

Table read_attribute(const draco::Mesh& mesh, const Value& id, bool normalized) {
  const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.whole());
  if (attribute == nullptr || attribute->num_components() < 1 || attribute->num_components() > 4) {
    id.reject("names no attribute of the Draco data");
  }
  Table table{.width = static_cast<std::size_t>(attribute->num_components())};
  table.values.resize(table.width * mesh.num_points());
  for (std::uint32_t point = 0; point < mesh.num_points(); ++point) {
    const bool mapped = attribute->is_mapping_identity() || point < attribute->indices_map_size();
    const auto entry =
        mapped ? attribute->mapped_index(draco::PointIndex(point)) : draco::kInvalidAttributeValueIndex;
    if (entry.value() >= attribute->size() ||
        !attribute->ConvertValue(entry, &table.values[point * table.width])) {
      id.reject("names damaged Draco data");
    }
  }
  // Encoders often leave Draco's own flag unset, and then only the accessor says so.
  if (normalized && !attribute->normalized()) {
    for (float& value : table.values) value /= unit_of(attribute->data_type());
  }
  return table;
}

}  // namespace

DracoMesh decode_draco(Document& document, const Value& primitive, const Value& extension) {
  const std::string_view bytes = document.view(extension["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) fail("{} has damaged Draco data: {}", primitive.place(), decoded.status().error_msg());
  const draco::Mesh& mesh = *decoded.value();
  if (mesh.num_points() > limits::vertices) fail("it has more than {} vertices", limits::vertices);

  DracoMesh result;
  result.indices.reserve(std::size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) result.indices.push_back(corner.value());
  }
  for (const std::string& name : extension["attributes"].keys()) {
    const Value accessor = primitive["attributes"][name];
    if (!accessor || name.starts_with('_')) continue;
    const bool normalized = accessor.item_of(document["accessors"])["normalized"].flag(false);
    result.attributes[name] = read_attribute(mesh, extension["attributes"][name], normalized);
  }
  return result;
}

}  // namespace voxlume::io::gltf
