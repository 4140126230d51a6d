/// Puts a real-time frame's picture together.
#include "kernel/pass.hpp"
#include "layout/denoise.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL void compose(Pixel /*pixel*/, const layout::Composition& how, Input emitted, Input lamp_edges,
                            Input albedo, Input diffuse, Input gloss_albedo, Input specular, Input glass,
                            Output color) {
  Vec3 sum = emitted.vec3();
  if (how.lamp_edges && any(lamp_edges[3] > 0.0f)) sum = select(lamp_edges[3] > 0.0f, lamp_edges.vec3(), sum);
  sum = sum + albedo.vec3() * diffuse.vec3();
  if (how.specular) sum = sum + gloss_albedo.vec3() * specular.vec3();
  if (how.glass) sum = sum + glass.vec3();
  color.set(0, sum);
  color.set(3, emitted[3]);
}
VOXLUME_PASS(compose)

/// Turns a buffer into colours. Where `where` has no normal, it may hold anything.
VOXLUME_KERNEL void show_buffer(Pixel /*pixel*/, const layout::Showing& how, Input buffer, Input where,
                                Output color) {
  Vec3 shown;
  switch (how.what) {
    case layout::Shown::depth: shown = splat(square(how.scale / (how.scale + buffer[0]))); break;
    case layout::Shown::ids: shown = unpack_srgb(hash(hash(bits_of(buffer[0])) + bits_of(buffer[1]))); break;
    case layout::Shown::motion:
      shown = max(Vec3{buffer[0], buffer[1], 0.0f} * how.scale + splat(0.25f), splat(0.0f));
      break;
    case layout::Shown::normal: shown = buffer.vec3() * 0.5f + splat(0.5f); break;
    case layout::Shown::number: shown = splat(buffer[0] * how.scale); break;
    default: shown = buffer.vec3();
  }
  color.set(0, select(length_squared(where.vec3()) > 0.0f, shown, splat(0.0f)));
}
VOXLUME_PASS(show_buffer)

}  // namespace voxlume::VOXLUME_TARGET
