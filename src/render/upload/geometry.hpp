#pragma once

#include <array>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include <voxlume/scene.hpp>

#include "accel/editable_bvh.hpp"
#include "render/upload/recipe.hpp"
#include "scene/groups.hpp"

namespace voxlume::render {

/// A scene's meshes and spheres. Most are merged into the world. A large mesh that is used many times, a
/// sphere that is stretched, or textured and turned, and whatever is edited later, is an instance.
class GeometryTables {
 public:
  /// What placing an object reads.
  struct Input {
    const Scene& scene;
    const Transform& to_render;
    std::span<const Bounds> bounds;  ///< Of each object, in the scene's own space.
    const MaterialTables& materials;
    const Groups& by_mesh;
  };

  /// What has become of an object.
  struct Slot {
    enum class Kind : std::uint8_t { absent, mesh, sphere } kind = Kind::absent;
    bool solid = false;
    std::int32_t material = 0, bits = 0;
    std::uint32_t instance = 0;  ///< 0 if it is merged.
    accel::IndexRange primitives{};
  };

  /// The objects in `moving` are not merged.
  GeometryTables(const Input& input, const std::set<std::uint32_t>& moving, layout::BvhFormat format);

  /// `objects` have changed, and include all that use one of `meshes`. Of `restyled`, only the materials
  /// have.
  void update(const Input& input, std::span<const std::uint32_t> meshes,
              std::span<const std::uint32_t> objects, std::span<const std::uint32_t> restyled);

  [[nodiscard]] const Slot& slot_of(std::uint32_t object) const { return slots_[object]; }
  [[nodiscard]] const accel::Box& box_of(std::uint32_t instance) const { return placed_[instance].box; }
  /// The index of the object that a ray hit.
  [[nodiscard]] std::uint32_t object_at(std::int32_t source, std::int32_t primitive) const;

  /// So few primitives that one stack for a packet of any rays beats a stack for each ray.
  [[nodiscard]] bool is_tiny() const { return work_ <= 64; }
  [[nodiscard]] std::size_t bytes() const;

  accel::Pool<layout::Vertex> vertices;
  accel::Pool<layout::VertexPaint> paint;
  accel::Pool<layout::VertexDetail> details;
  accel::Pool<layout::Triangle> triangles;
  accel::Pool<layout::Sphere> spheres;
  accel::Pool<layout::Instance> instances;
  accel::BvhPart world;  ///< The triangles and spheres that its tree was built with.
  accel::EditableBvh bvh;

 private:
  struct Batch;
  struct Prototype {
    accel::IndexRange primitives{};
    std::int32_t root = layout::link_none;
  };
  /// A mesh's index, the bits of its triangles, whether it is solid, and the transform that is baked in.
  using PrototypeKey = std::tuple<std::uint32_t, std::int32_t, bool, std::array<double, 12>>;
  struct Placed {
    std::uint32_t object;
    accel::Box box;
  };

  void merge(std::uint32_t object, const Recipe& recipe, Batch& batch);
  void instance(std::uint32_t object, const Recipe& recipe, bool in_lamps, const Input& input, Batch& batch);
  void write(Batch& batch, std::vector<accel::BvhPart>& parts);
  /// Ends a batch. The last of `roots` are those of the new prototypes.
  void link(const Batch& batch, std::span<const accel::Subtree> roots);
  void take_out(std::uint32_t object);
  [[nodiscard]] std::size_t work_of(const Slot& slot) const;

  std::vector<Slot> slots_;
  std::vector<Placed> placed_;  ///< For each instance.
  std::vector<std::uint32_t> vacant_instances_;
  Prototype unit_sphere_;
  std::map<PrototypeKey, Prototype> prototypes_;
  std::vector<std::uint32_t> merged_ends_, merged_objects_, sphere_objects_;
  std::size_t work_ = 0;  ///< Of testing everything, in triangles.
};

}  // namespace voxlume::render
