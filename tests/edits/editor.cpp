#include "editor.hpp"

namespace voxlume::testing {
namespace {

/// The materials below this are never blends, and so may be layers.
constexpr std::uint32_t plain_materials = 3;

}  // namespace

Mesh sheet(int side, double phase) {
  Mesh mesh;
  for (int z = 0; z <= side; ++z) {
    for (int x = 0; x <= side; ++x) {
      const Double3 p{2.0 * x / side - 1, 0.1 * std::sin(x + 2 * z + phase), 2.0 * z / side - 1};
      mesh.positions.emplace_back(p);
      mesh.uvs.push_back({static_cast<float>(p.x), static_cast<float>(p.z)});
      const std::uint32_t a = z * (side + 1) + x, b = a + side + 1;
      if (x < side && z < side)
        mesh.triangles.insert(mesh.triangles.end(), {{a, b, a + 1}, {a + 1, b, b + 1}});
    }
  }
  return mesh;
}

Editor::Editor(unsigned seed) : random_(seed) {
  for (int i = 0; i < 2; ++i) scene.add(bitmap());
  for (std::uint32_t i = 0; i < 2 * plain_materials; ++i) scene.add(material(i >= plain_materials));
  for (int i = 0; i < 3; ++i) scene.add(mesh());
  for (int i = 0; i < 2; ++i) scene.add(grid());
  // Object 0 is never edited, and keeps the scene around the origin and from being tiny.
  scene.add(Object{scene.add(sheet(8)), {}, Transform::translate({0, -4, 0}) * Transform::scale({9, 3, 9})});
  for (int i = 0; i < 12; ++i) scene.add(object());
  // With some seeds there are more spheres than can stay out of the tree.
  for (unsigned i = 0; i < seed % 2 * 34; ++i)
    scene.add(Object{Sphere{0.3}, {}, Transform::translate(point(4))});
  scene.add(PointLight{point(4), color(9)});
  scene.add(DirectionalLight{point(1), color(1)});
}

Color Editor::color(float most) { return Color(point(0.45) + Double3{0.5, 0.5, 0.5}) * most; }

Bitmap Editor::bitmap() {
  Bitmap picture{1 + below(6), 1 + below(6)};
  for (Rgba8& pixel : picture.pixels)
    pixel = {static_cast<std::uint8_t>(below(256)), 99, 200,
             static_cast<std::uint8_t>(below(3) > 0 ? 255 : 0)};
  return picture;
}

Material Editor::material(bool may_blend) {
  const Texture texture{.bitmap = some<Bitmap>(), .nearest = true};
  switch (below(may_blend ? 8 : 6)) {
    case 0: return {.emission = color(3), .emit_both_sides = below(2) == 0};
    case 1: return {.emission = color(3), .emit_both_sides = false, .emission_texture = texture};
    case 2: return {.color = color(1), .roughness = 0, .transmission = 1};
    // Never a layer: a blend would be partly there, by a hash of triangles whose numbers differ.
    case 6: return {.alpha_cutoff = 0.5f, .color_texture = texture};
    case 4:
      return {.metallic = 1,
              .color_texture = texture,
              .ignore_texture_alpha = true,
              .roughness_metallic_texture = texture};
    case 7: return {.layers = {{scene.id_at<Material>(0), 1}, {scene.id_at<Material>(1 + below(2)), 2}}};
    default: return {.color = color(1)};
  }
}

Mesh Editor::mesh() { return below(2) == 0 ? box_mesh() : sheet(1 + below(7), uniform(0, 6)); }

VoxelGrid Editor::grid() {
  VoxelGrid voxels;
  for (int i = 0; i < 2; ++i) voxels.block_types.push_back({some<Material>()});
  for (int i = 0; i < 3; ++i) edit_voxels(voxels);
  return voxels;
}

void Editor::edit_voxels(VoxelGrid& voxels) {
  const int kind = below(4);
  const Voxel voxel = kind == 0   ? Voxel{}
                      : kind == 1 ? Voxel::color(below(256), 200, 50)
                                  : Voxel::block(kind - 2);
  if (kind == 0 && !voxels.chunks().empty() && below(2) == 0) {
    const auto [x, y, z] = std::next(voxels.chunks().begin(), below(voxels.chunks().size()))->first;
    return voxels.fill(Int3{x, y, z} * 32, Int3{x + 1, y + 1, z + 1} * 32, [](Int3) { return Voxel{}; });
  }
  const Int3 corner(point(below(4) == 0 ? 70 : 20));
  voxels.fill(corner, corner + Int3{1 + below(9), 1 + below(9), 1 + below(9)}, [&](Int3) { return voxel; });
}

Transform Editor::transform() {
  const std::array<Double3, 6> scales{{{1, 1, 1}, {1, 1, 1}, {2, 2, 2}, {-1, 1, 1}, {1, 2, 0.5}, {1, 1, 0}}};
  const Transform place = Transform::translate(point(3)),
                  scale = Transform::scale(scales[below(scales.size())]);
  const Double3 axis = point(1);
  return place * Transform::rotate(axis, below(3) == 0 ? 0 : uniform(0, 360)) * scale;
}

Object Editor::object() {
  Object made{Sphere{uniform(0.3, 1)}, some<Material>(), transform()};
  const int kind = below(4);
  if (const Id<Mesh> id = some<Mesh>(); id && kind < 2) made.shape = id;
  if (kind == 2) {
    made.shape = some<VoxelGrid>();
    made.transform = made.transform * Transform::scale({0.08, 0.08, 0.08});
  }
  return made;
}

void Editor::edit_object() {
  const Id<Object> id = some<Object>();
  if (!id || id.index == 0) return;
  Object& edited = scene.edit(id);
  switch (below(6)) {
    case 0: return scene.remove(id);
    case 1: edited.visible = !edited.visible; break;
    case 2: edited.material = some<Material>(); break;
    case 3: edited = object(); break;
    default: edited.transform = Transform::translate(point(1)) * edited.transform;
  }
}

void Editor::edit_light() {
  const Id<PointLight> light = some<PointLight>();
  switch (light ? below(5) : 0) {
    case 0: scene.add(PointLight{point(4), color(9)}); break;
    case 1: return scene.remove(light);
    case 2: scene.edit(light).visible = below(2) == 0; break;
    case 3: scene.edit(light).position = point(4); break;
    default: scene.edit(some<DirectionalLight>()) = {point(1), color(1), below(3) > 0};
  }
}

/// Its successor takes its index.
void Editor::replace_mesh() {
  const Id<Mesh> old = scene.id_at<Mesh>(below(3));
  scene.remove(old);
  const Id<Mesh> successor = scene.add(mesh());
  for (std::size_t i = 0; i < scene.all<Object>().size(); ++i) {
    if (scene.all<Object>()[i].shape == Shape{old}) scene.edit(scene.id_at<Object>(i)).shape = successor;
  }
}

void Editor::edit() {
  switch (below(14)) {
    case 0: scene.add(object()); break;
    case 1:
    case 2: {
      const Id<Material> id = some<Material>();
      scene.edit(id) = material(id.index >= plain_materials);
      break;
    }
    case 3:
    case 4: return edit_voxels(scene.edit(some<VoxelGrid>()));
    case 5: return edit_light();
    case 6: scene.edit(some<Bitmap>()) = bitmap(); break;
    case 7:
      if (below(2) == 0) return replace_mesh();
      scene.edit(scene.id_at<Mesh>(below(3))) = mesh();
      break;
    case 8:
      if (below(2) == 0) scene.edit(some<VoxelGrid>()) = grid();
      scene.edit(some<VoxelGrid>()).block_types[0].material = scene.add(material(true));
      break;
    default: edit_object();
  }
}

}  // namespace voxlume::testing
