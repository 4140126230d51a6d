#pragma once

#include <voxlume/material.hpp>

#include "io/vox/document.hpp"

namespace voxlume::io::vox {

/// The material of the voxels of one colour index.
Material material_of(const Document& document, int index);

/// A material in MagicaVoxel's terms, without its colour. The default is diffuse.
struct Sliders {
  float gloss = 0, roughness = 0, ior = 0, metal = 0, glass = 0;
  float brightness = 0;  ///< Radiance over colour.
  float cloud = 0, scatters = 0, density = 0, mean_cosine = 0;

  auto operator<=>(const Sliders&) const = default;
};

/// The inverse of `material_of`, as far as there is one, for a material without textures.
Sliders sliders_of(const Material& material, double cell_size, Rgba8& swatch);

/// About 1 between materials of different types.
double distance(const Sliders& a, const Sliders& b);

Dictionary properties_of(const Sliders& sliders);

}  // namespace voxlume::io::vox
