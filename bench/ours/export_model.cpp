/// Leaves the exposed faces of a voxel model in a folder, with the view that `voxlume render` takes of it.
#include <voxlume/voxlume.hpp>

#include "common/program.hpp"
#include "common/setting.hpp"
#include "ours/faces.hpp"

namespace voxlume::bench {
namespace {

void run(const Arguments& arguments) {
  const Scene scene = load_scene(arguments[0]);
  const Path folder = arguments[1];
  const Camera camera = Renderer().camera(scene, scene.settings);
  const Film& film = scene.settings.film;
  const Setting::View view{Float3(*camera.eye), Float3(*camera.target), camera.fov_degrees, film.width,
                           film.height};
  write_array(folder / "view", std::vector{view});
  const Faces faces = faces_of(scene);
  faces.write(folder);
  report("faces", faces.quads.size(), "quads");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 2, "MODEL.vox FOLDER", voxlume::bench::run);
}
