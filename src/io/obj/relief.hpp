/// MTL's bump maps, which hold heights in some files and normals in others.
#pragma once

#include <voxlume/image.hpp>

namespace voxlume::io::obj {

/// Whether it is light blue on average, as normals that stand about upright are.
bool is_normal_map(const Bitmap& bitmap);

/// The normal map of a repeating picture whose white stands above its black by a hundredth of its side.
Bitmap normals_of_heights(const Bitmap& heights);

}  // namespace voxlume::io::obj
