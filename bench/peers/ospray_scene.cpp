#include "peers/ospray_scene.hpp"

#include <ospray/ospray_util.h>

namespace voxlume::bench {
namespace {

void set(OSPObject object, const char* name, Float3 value) {
  ospSetVec3f(object, name, value.x, value.y, value.z);
}

template <class T>
OSPData shared(Ospray& ospray, const std::vector<T>& items, OSPDataType type) {
  return ospray.adopt(ospNewSharedData1D(items.data(), type, items.size()));
}

OSPLight make_light(const char* type, OSPIntensityQuantity quantity, float intensity) {
  OSPLight light = ospNewLight(type);
  ospSetUInt(light, "intensityQuantity", quantity);
  ospSetFloat(light, "intensity", intensity);
  return light;
}

OSPData make_lights(Ospray& ospray, const Setting& setting) {
  std::vector<OSPLight> lights;
  if (const Setting::Lamp& lamp = setting.lamp; lamp.radiance > 0) {
    OSPLight light = make_light("quad", OSP_INTENSITY_QUANTITY_RADIANCE, lamp.radiance);
    // OSPRay's lights neither reflect nor block, so this one hangs just before the faces that do.
    const Float3 normal = cross(lamp.edge_a, lamp.edge_b);
    set(light, "position", lamp.corner + normalize(normal) * (1e-3f * std::sqrt(length(normal))));
    set(light, "edge1", lamp.edge_a);
    set(light, "edge2", lamp.edge_b);
    lights.push_back(ospray.adopt(light));
  }
  if (const Setting::Sun& sun = setting.sun; sun.irradiance > 0) {
    OSPLight light = make_light("distant", OSP_INTENSITY_QUANTITY_IRRADIANCE, sun.irradiance);
    set(light, "direction", -sun.direction);
    ospSetFloat(light, "angularDiameter", sun.diameter_degrees);
    lights.push_back(ospray.adopt(light));
  }
  if (setting.sky_radiance > 0)
    lights.push_back(
        ospray.adopt(make_light("ambient", OSP_INTENSITY_QUANTITY_RADIANCE, setting.sky_radiance)));
  OSPData copy = ospNewData1D(OSP_LIGHT, lights.size());
  OSPData view = ospNewSharedData1D(lights.data(), OSP_LIGHT, lights.size());
  ospCopyData1D(view, copy, 0);
  ospRelease(view);
  return ospray.adopt(copy);
}

}  // namespace

OSPWorld make_world(Ospray& ospray, const Faces& faces, const Setting& setting) {
  OSPGeometry mesh = ospNewGeometry("mesh");
  ospSetObject(mesh, "vertex.position", shared(ospray, faces.positions, OSP_VEC3F));
  ospSetObject(mesh, "index",
               faces.quads.empty() ? shared(ospray, faces.triangles, OSP_VEC3UI)
                                   : shared(ospray, faces.quads, OSP_VEC4UI));
  OSPMaterial grey = ospNewMaterial("obj");
  set(grey, "kd", Float3{1, 1, 1} * setting.albedo);
  OSPGeometricModel model = ospNewGeometricModel(ospray.adopt(mesh));
  ospSetObject(model, "material", ospray.adopt(grey));
  OSPGroup group = ospNewGroup();
  ospSetObjectAsData(group, "geometry", OSP_GEOMETRIC_MODEL, ospray.adopt(model));
  OSPWorld world = ospNewWorld();
  ospSetObjectAsData(world, "instance", OSP_INSTANCE, ospray.adopt(ospNewInstance(ospray.adopt(group))));
  ospSetObject(world, "light", make_lights(ospray, setting));
  return ospray.adopt(world);
}

OSPCamera make_camera(Ospray& ospray, const Setting::View& view) {
  OSPCamera camera = ospNewCamera("perspective");
  set(camera, "position", view.eye);
  set(camera, "direction", view.target - view.eye);
  set(camera, "up", {0, 1, 0});
  ospSetFloat(camera, "fovy", view.fov_degrees);
  ospSetFloat(camera, "aspect", static_cast<float>(view.width) / view.height);
  return ospray.adopt(camera);
}

}  // namespace voxlume::bench
