/// The room's materials: deep green and oak, with rust, cream and gold.
#pragma once

#include <voxlume/scene.hpp>

namespace voxlume::samples {

struct Finishes {
  explicit Finishes(Scene& scene);

  Id<Material> green_paint, plaster, oak, walnut, marble, gold, glass, amber_glass;
  Id<Material> velvet, linen, ochre_cloth, blue_cloth, carpet, porcelain, clay, leaf, black, sunset_print,
      arch_print;
  Id<Material> bulb, dusk;
};

}  // namespace voxlume::samples
