/// Judges the takes that a peer left in a folder, as `bench_shading` judges ours, and adds their mean to it.
#include <voxlume/files.hpp>

#include "ours/takes.hpp"

namespace voxlume::bench {
namespace {

void run(const Arguments& arguments) {
  const Path folder = arguments[0];
  const Takes takes = Takes::read(folder);
  report_takes(takes);
  save_image(takes.pooled(), folder / "mean.exr");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 1, "FOLDER", voxlume::bench::run);
}
