#pragma once

#include <voxlume/scene.hpp>

#include "io/gltf/textures.hpp"

namespace voxlume::io::gltf {

/// The colour, opacity, roughness and metalness that best match a KHR_materials_pbrSpecularGlossiness
/// object. A specular texture is converted texel by texel, into new bitmaps of `scene`.
Material convert_specular_glossiness(const Value& extension, Textures& textures, Scene& scene);

}  // namespace voxlume::io::gltf
