/// Embree's device and scene, as values that own them.
#pragma once

#include <embree4/rtcore.h>

#include <memory>
#include <string>

#include "common/exchange.hpp"

namespace voxlume::bench {

using EmbreeDevice = std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)>;
using EmbreeScene = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;

/// `isa` is "avx512" or "avx2". With `frequency_level` "simd128", Embree builds nodes 4 wide in place of 8.
inline EmbreeDevice make_device(const std::string& isa, const std::string& frequency_level) {
  const std::string config = "max_isa=" + isa + ",frequency_level=" + frequency_level;
  EmbreeDevice device(rtcNewDevice(config.c_str()), rtcReleaseDevice);
  if (!device) throw std::runtime_error("Embree refuses " + config);
  return device;
}

inline std::string widest_frequency_level(const std::string& isa) {
  return isa == "avx512" ? "simd512" : "simd256";
}

/// With a spare position, because Embree reads 16 bytes of the last.
inline Faces read_padded_faces(const Path& folder) {
  Faces faces = Faces::read(folder);
  faces.positions.emplace_back();
  return faces;
}

/// The scene reads `faces` in place.
inline EmbreeScene build_scene(const EmbreeDevice& device, const Faces& faces, RTCBuildQuality quality) {
  const bool quads = !faces.quads.empty(), spheres = !faces.spheres.empty();
  RTCGeometry geometry = rtcNewGeometry(device.get(), spheres ? RTC_GEOMETRY_TYPE_SPHERE_POINT
                                                      : quads ? RTC_GEOMETRY_TYPE_QUAD
                                                              : RTC_GEOMETRY_TYPE_TRIANGLE);
  const auto share = [&](RTCBufferType type, RTCFormat format, const auto& items, std::size_t count) {
    rtcSetSharedGeometryBuffer(geometry, type, 0, format, items.data(), 0, sizeof(items[0]), count);
  };
  if (spheres) {
    share(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, faces.spheres, faces.spheres.size());
  } else {
    share(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, faces.positions, faces.positions.size() - 1);
  }
  if (quads) {
    share(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT4, faces.quads, faces.quads.size());
  } else if (!spheres) {
    share(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, faces.triangles, faces.triangles.size());
  }
  rtcCommitGeometry(geometry);

  EmbreeScene scene(rtcNewScene(device.get()), rtcReleaseScene);
  rtcSetSceneBuildQuality(scene.get(), quality);
  rtcAttachGeometry(scene.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene.get());
  if (rtcGetDeviceError(device.get()) != RTC_ERROR_NONE) throw std::runtime_error("Embree's build failed");
  return scene;
}

}  // namespace voxlume::bench
