#pragma once

#include <vector>

#include <voxlume/scene.hpp>

#include "scene/groups.hpp"

namespace voxlume {

/// What a reader last saw of a valid scene: enough to check later edits and to tell what they affect.
class SeenScene {
 public:
  /// An object, as it was before it moved.
  struct Move {
    Id<Object> id;
    Transform before;
  };

  /// What edits come to.
  struct Edits {
    /// Less what is as it was. Its objects include those whose mesh has changed.
    SceneChanges changes;
    std::vector<Move> moves;

    [[nodiscard]] bool empty() const;
  };

  explicit SeenScene(const Scene& scene);

  /// Throws `Error` if these changes have made the scene invalid.
  void validate(const Scene& scene, const SceneChanges& changes) const;
  Edits accept(const Scene& scene, SceneChanges changes);

  /// The objects that use each.
  Groups by_mesh, by_grid, by_material;

 private:
  template <class T>
  struct Seen {
    Id<T> id;
    T item;
  };
  struct Grid {
    std::uint64_t revision = 0;
    std::vector<BlockType> block_types;

    bool operator==(const Grid&) const = default;
  };

  void group(std::uint32_t index, const Object& object);

  std::vector<Seen<Object>> objects_;
  std::vector<Seen<Material>> materials_;
  std::vector<Seen<PointLight>> points_;
  std::vector<Seen<DirectionalLight>> beams_;
  std::vector<Grid> grids_;
};

/// Adds `more` to a list of indices, which stays sorted and holds each once.
void merge(std::vector<std::uint32_t>& indices, std::span<const std::uint32_t> more);

/// The members of some groups, sorted.
std::vector<std::uint32_t> members_of(const Groups& groups, std::span<const std::uint32_t> chosen);

}  // namespace voxlume
