/// Sorts the parts of all objects by the chunks that they touch, and then makes each chunk on a thread.
#include <voxlume/convert.hpp>

#include <deque>

#include "scene/extents.hpp"
#include "scene/limits.hpp"
#include "scene/voxelize/hollows.hpp"
#include "scene/voxelize/tally.hpp"

namespace voxlume {
namespace voxelizer {
namespace {

constexpr int side = VoxelChunk::side;
constexpr Double3 ones{1, 1, 1};
constexpr Bounds unit_cube{{}, ones}, unit_ball{-ones, ones};

/// In cells. A face that lies between two cells goes this far back, into the one behind it.
constexpr double nudge = 1e-4;

struct Frame {
  Transform to_space;
  Bounds cells;  ///< Whole ones.
};

/// The cells that a box reaches into by more than rounding.
Bounds whole_cells(const Bounds& box) {
  const Double3 lower = floored(box.lower + ones * 1e-6);
  return {lower, max(ceiled(box.upper - ones * 1e-6), lower + ones)};
}

const VoxelGrid* grid_of(const Scene& scene, const Object& object) {
  const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape);
  return id != nullptr ? &scene.get(*id) : nullptr;
}

/// With the cells of the largest grid, unless they do not suit the other things in the scene.
std::optional<Frame> own_frame(const Scene& scene, std::span<const Object> objects, const Bounds& box) {
  std::vector<std::uint64_t> counts(scene.all<VoxelGrid>().size());
  std::ranges::transform(scene.all<VoxelGrid>(), counts.begin(), &VoxelGrid::count);
  const auto count_of = [&](const Object& object) {
    const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape);
    return id != nullptr ? counts[id->index] : 0;
  };
  const Object& largest = *std::ranges::max_element(objects, {}, count_of);
  if (count_of(largest) == 0) return std::nullopt;
  const Transform& t = largest.transform;
  const double cell = std::min({length(t.x), length(t.y), length(t.z)});
  const Transform to_space = Transform::translate(t.origin) * Transform::scale(ones * cell);
  const Frame frame{to_space, whole_cells(to_space.inverse().bounds(box))};
  const double longest = max_component(frame.cells.size());
  if (std::ranges::all_of(objects, count_of) || (longest >= 64 && longest <= 1024)) return frame;
  return std::nullopt;
}

Frame frame_of(const Scene& scene, std::span<const Object> objects, std::optional<int> resolution) {
  const Bounds box = Extents(scene).all;
  if (const auto own = resolution ? std::nullopt : own_frame(scene, objects, box)) return *own;
  const Lattice lattice = Lattice::around(box, resolution.value_or(VoxelizeOptions::usual_resolution));
  return {lattice.to_space, {{}, Double3(lattice.size)}};
}

void check_count(double voxels) {
  if (!(voxels <= limits::placed_voxels))
    fail("it would take more than {} voxels; choose a lower resolution", limits::placed_voxels);
}

class Voxelizer {
 public:
  Voxelizer(const Scene& scene, const Frame& frame, Blocks& blocks)
      : scene_(scene), frame_(frame), blocks_(blocks) {}

  VoxelGrid make(std::span<const Object> objects) && {
    if (!(chunk_count(frame_.cells) <= limits::grid_chunks) ||
        !(max_component(max(-frame_.cells.lower, frame_.cells.upper)) <= 1 << 30))
      fail("its voxels lie too far apart for one grid; choose a resolution");
    for (const Object& object : objects) add(object);
    if (triangles_ > limits::triangles) fail("it places more than {} triangles", limits::triangles);
    double voxels = 0;
    for (const Source& source : sources_) voxels += size_of(source);
    check_count(voxels);

    std::vector<std::vector<std::pair<Key, Part>>> found(runs_.size());
    parallel_for(runs_.size(), 1, [&](std::size_t i) { found[i] = parts_of(runs_[i]); });
    std::map<Key, std::vector<Part>> parts;
    VoxelGrid::Chunks chunks;
    for (auto& list : found) {
      for (const auto& [key, part] : std::exchange(list, {})) parts[key].push_back(part);
    }
    for (const auto& entry : parts) chunks.emplace_hint(chunks.end(), entry.first, nullptr);
    each_in_parallel(chunks, [&](const Key& key, auto& chunk) { chunk = make_chunk(key, parts.at(key)); });
    VoxelGrid grid;
    grid.put(chunks);
    blocks_.settle(grid);
    return grid;
  }

 private:
  using Key = VoxelGrid::Chunks::key_type;

  /// A mesh, a grid or else the unit ball.
  struct Source {
    Transform to_cells;
    Id<Material> material;
    const Skin* skin;
    const Mesh* mesh = nullptr;
    const VoxelGrid* grid = nullptr;
    const std::vector<Voxel>* types = nullptr;  ///< What the grid's blocks become.
  };

  /// Some triangles of a mesh, a chunk of a grid, or all of a source.
  struct Part {
    const Source* source;
    std::uint32_t first = 0, end = 0;
    const VoxelGrid::Chunks::value_type* chunk = nullptr;
  };

  void add(const Object& object) {
    const Skin& skin = skins_.try_emplace(object.material.index, scene_, object.material).first->second;
    const VoxelGrid* grid = grid_of(scene_, object);
    if (grid == nullptr && skin.is_absent()) return;
    Source& source =
        sources_.emplace_back(Source{frame_.to_space.inverse() * object.transform, object.material, &skin});
    if (const auto* ball = std::get_if<Sphere>(&object.shape)) {
      source.to_cells = source.to_cells * Transform::scale(ones * ball->radius);
      if (skin.is_textured()) source.mesh = &globe_;
    } else if (grid != nullptr) {
      const auto [types, is_new] = types_.try_emplace(grid);
      for (std::size_t i = 0; is_new && i < grid->block_types.size(); ++i)
        types->second.push_back(blocks_.keep(grid->block_types[i].material));
      source.grid = grid;
      source.types = &types->second;
    } else {
      source.mesh = &scene_.get(std::get<Id<Mesh>>(object.shape));
    }
    if (source.mesh == nullptr) return runs_.push_back({&source});
    constexpr std::uint32_t run = 16'384;
    const auto count = static_cast<std::uint32_t>(source.mesh->triangles.size());
    triangles_ += count;
    for (std::uint32_t first = 0; first < count && triangles_ <= limits::triangles; first += run)
      runs_.push_back({&source, first, std::min(first + run, count)});
  }

  /// About how many voxels it makes.
  static double size_of(const Source& source) {
    const double volume = std::abs(source.to_cells.determinant());
    if (source.grid != nullptr) return volume * static_cast<double>(source.grid->count());
    if (source.mesh == nullptr) return volume * 4 / 3 * std::numbers::pi;
    double shadows = 0;
    for (const auto& [a, b, c] : source.mesh->triangles) {
      const auto edge = [&, from = source.mesh->positions[a]](std::uint32_t to) {
        return source.to_cells.vector(Double3(source.mesh->positions[to] - from));
      };
      const Double3 normal = cross(edge(b), edge(c));
      shadows += dot(max(normal, -normal), ones) / 2;
    }
    return shadows;
  }

  /// With no corners if it has no area.
  [[nodiscard]] Polygon triangle_of(const Source& source, std::uint32_t triangle, Double3 origin,
                                    double scale) const {
    std::array<Double3, 3> corners;
    for (int i = 0; i < 3; ++i)
      corners[i] =
          source.to_cells.point(Double3(source.mesh->positions[source.mesh->triangles[triangle][i]]));
    const Double3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    Polygon polygon;
    if (!(dot(normal, normal) > 1e-40)) return polygon;
    const Double3 back = normalize(normal) * (source.to_cells.determinant() < 0 ? nudge : -nudge);
    const Bounds inside{frame_.cells.lower + ones * nudge, frame_.cells.upper - ones * nudge};
    for (const Double3 corner : corners)
      polygon.add((min(max(corner + back, inside.lower), inside.upper) - origin) * scale);
    return polygon;
  }

  /// The cells around a ball, or around the voxels of a chunk.
  [[nodiscard]] Bounds cells_of(const Part& part) const {
    Bounds box = unit_ball;
    if (part.chunk != nullptr)
      box = Transform::translate(Double3(chunk_at(part.chunk->first)) * side)
                .bounds(part.chunk->second->bounds());
    return overlap(whole_cells(part.source->to_cells.bounds(box)), frame_.cells);
  }

  [[nodiscard]] std::vector<std::pair<Key, Part>> parts_of(const Part& run) const {
    const Source& source = *run.source;
    std::vector<std::pair<Key, Part>> parts;
    const auto add_box = [&](const Part& part) {
      if (const Bounds cells = cells_of(part); !cells.empty()) {
        each_cell(Int3(chunks_of(cells).lower), Int3(chunks_of(cells).upper),
                  [&](Int3 chunk) { parts.emplace_back(key_at(chunk), part); });
      }
    };
    if (source.grid != nullptr) {
      for (const auto& chunk : source.grid->chunks()) add_box({.source = &source, .chunk = &chunk});
    } else if (source.mesh == nullptr) {
      add_box(run);
    }
    const Bounds all = chunks_of(frame_.cells);
    for (std::uint32_t i = run.first; i < run.end; ++i) {
      each_piece(triangle_of(source, i, {}, 1.0 / side), Int3(all.lower), Int3(all.upper),
                 [&](Int3 chunk, const Polygon&) {
                   if (parts.empty() || parts.back().first != key_at(chunk) || parts.back().second.end != i)
                     parts.emplace_back(key_at(chunk), Part{&source, i});
                   parts.back().second.end = i + 1;
                 });
    }
    return parts;
  }

  /// A later solid wins over an earlier one, and a surface over both.
  std::shared_ptr<const VoxelChunk> make_chunk(const Key& key, std::span<const Part> parts) {
    const Double3 origin = Double3(chunk_at(key)) * side;
    ChunkCells cells;
    Tally tally;
    std::vector<Decal> decals;
    for (const Part& part : parts) {
      const Source& source = *part.source;
      if (source.mesh == nullptr) draw_solid(part, origin, cells);
      for (std::uint32_t i = part.first; i < part.end; ++i) {
        const Polygon triangle = triangle_of(source, i, origin, 1);
        const Facet facet(*source.mesh, i, triangle);
        if (!(facet.area > 1e-12)) continue;
        source.skin->lay(facet, decals);
        each_piece(triangle, {}, {side, side, side}, [&](Int3 cell, const Polygon& piece) {
          tally.add(cell, source.material, source.skin->over(facet, decals, piece));
        });
      }
    }
    tally.draw(blocks_, cells);
    return cells.packed();
  }

  void draw_solid(const Part& part, Double3 origin, ChunkCells& cells) {
    const Source& source = *part.source;
    const Bounds box = overlap(cells_of(part), {origin, origin + ones * side});
    const Double3 corner = part.chunk != nullptr ? Double3(chunk_at(part.chunk->first)) * side : Double3{};
    const Transform to_chunk = Transform::translate(-origin) * source.to_cells * Transform::translate(corner),
                    back = to_chunk.inverse();
    const Int3 lower(box.lower - origin), upper(box.upper - origin);
    const auto put = [&](Double3 point, Voxel voxel) {
      const Int3 cell(floored(to_chunk.point(point)));
      if (max(cell, lower) == cell && min(cell, upper - Int3{1, 1, 1}) == cell) cells[cell] = voxel;
    };
    const auto sample = [&](const auto& voxel_at) {
      each_cell(lower, upper, [&](Int3 cell) {
        if (const Voxel voxel = voxel_at(back.point(Double3(cell) + ones / 2))) cells[cell] = voxel;
      });
    };
    const Material& material = main_layer(scene_, source.material);
    const auto voxel_for = [&](Color color) {
      const Look look = look_of(material, color, material.emission, material.metallic, material.transmission);
      return blocks_.voxel(source.material, look.finish, srgb_of(look.color));
    };
    if (part.chunk == nullptr) {
      const Voxel voxel = voxel_for(material.color);
      sample([&](Double3 p) { return dot(p, p) < 1 ? voxel : Voxel{}; });
      return put({}, voxel);  // Even if it is smaller than a cell.
    }
    const auto convert = [&](Voxel voxel) {
      if (!is_color(voxel)) return voxel ? (*source.types)[voxel.bits - 1] : voxel;
      return source.material ? voxel_for(linear_of(color_of(voxel))) : voxel;
    };
    const VoxelChunk& chunk = *part.chunk->second;
    // Voxels that fit in a cell leave no holes when each goes to its place, and thin parts are not lost.
    if (max_component(to_chunk.bounds(unit_cube).size()) < 1 + 1e-6)
      return each_voxel(chunk,
                        [&](Int3 cell, Voxel voxel) { put(Double3(cell) + ones / 2, convert(voxel)); });
    sample([&](Double3 p) {
      const bool within = max_component(p) < side && max_component(-p) <= 0;
      return within ? convert(chunk.get(Int3(p))) : Voxel{};
    });
  }

  const Scene& scene_;
  const Frame& frame_;
  Blocks& blocks_;
  const Mesh globe_ = sphere_mesh();
  std::map<std::uint32_t, Skin> skins_;
  std::map<const VoxelGrid*, std::vector<Voxel>> types_;
  std::deque<Source> sources_;
  std::vector<Part> runs_;
  std::uint64_t triangles_ = 0;
};

/// Those that are visible and have something to show.
std::vector<Object> shown_objects(const Scene& scene) {
  std::vector<Object> objects;
  std::ranges::copy_if(scene.all<Object>(), std::back_inserter(objects), [&](const Object& object) {
    if (!object.visible) return false;
    if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) return !scene.get(*mesh).triangles.empty();
    const VoxelGrid* grid = grid_of(scene, object);
    return std::isnormal(object.transform.determinant()) && (grid == nullptr || !grid->chunks().empty());
  });
  return objects;
}

template <class Light>
void copy_lights(const Scene& from, Scene& to) {
  for (const Light& light : from.all<Light>()) {
    if (light.visible) to.add(light);
  }
}

void add_grid(const Scene& scene, std::span<const Object> objects, const VoxelizeOptions& options,
              Scene& result) {
  const Frame frame = frame_of(scene, objects, options.resolution);
  if (!std::isnormal(frame.to_space.determinant())) fail("it is too small to be cut into cells");
  Blocks blocks(scene, result);
  Object object{.transform = frame.to_space};
  VoxelGrid grid;
  const VoxelGrid* only = objects.size() == 1 ? grid_of(scene, objects[0]) : nullptr;
  if (only != nullptr && objects[0].transform == frame.to_space) {
    grid = *only;
    for (BlockType& type : grid.block_types) type.material = blocks.copy(type.material);
    object.material = blocks.copy(objects[0].material);
  } else {
    grid = Voxelizer(scene, frame, blocks).make(objects);
  }
  if (options.solid) {
    const Hollows hollows(grid);
    check_count(static_cast<double>(grid.count() + hollows.count()));
    hollows.fill(grid);
  }
  if (grid.chunks().empty()) return;
  object.shape = result.add(std::move(grid));
  result.add(object);
}

}  // namespace
}  // namespace voxelizer

Scene voxelize(const Scene& scene, const VoxelizeOptions& options) {
  if (const int resolution = options.resolution.value_or(1);
      resolution < 1 || resolution > VoxelizeOptions::most_resolution)
    fail("a resolution must be from 1 to {}, not {}", VoxelizeOptions::most_resolution, resolution);
  scene.validate();
  Scene result;
  result.settings = scene.settings;
  result.cameras = scene.cameras;
  result.usual_up = scene.usual_up;
  result.sources = scene.sources;
  voxelizer::copy_lights<PointLight>(scene, result);
  voxelizer::copy_lights<DirectionalLight>(scene, result);
  if (const std::vector<Object> objects = voxelizer::shown_objects(scene); !objects.empty())
    voxelizer::add_grid(scene, objects, options, result);
  return result;
}

}  // namespace voxlume
