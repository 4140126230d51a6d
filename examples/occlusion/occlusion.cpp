#include "occlusion.hpp"

#include "kernel/pass.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Darkens a pixel by how far its near neighbours rise above its plane.
VOXLUME_KERNEL void occlude(Pixel /*pixel*/, const Occlusion& how, Input position, Input normal,
                            Output color) {
  Float hidden = 0.0f;
  for (int dy = -14; dy <= 14; dy += 4) {
    for (int dx = -14; dx <= 14; dx += 4) {
      const Vec3 way = position.beside(dx, dy).vec3() - position.vec3();
      const Float distance = length(way), rise = dot(way, normal.vec3()) / distance;
      const Mask is_surface = length_squared(normal.beside(dx, dy).vec3()) > 0.0f;
      hidden = hidden + select(is_surface, saturate(rise) * saturate(1.0f - distance / how.radius), 0.0f);
    }
  }
  color.set(0, color.vec3() * saturate(1.0f - hidden * (how.strength / 64)));
}
VOXLUME_PASS(occlude)

}  // namespace voxlume::VOXLUME_TARGET
