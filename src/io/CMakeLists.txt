pkg_check_modules(images REQUIRED IMPORTED_TARGET spng libturbojpeg libwebp libdeflate OpenEXR stb)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)

voxlume_layer(io voxlume_scene $<TARGET_NAME_IF_EXISTS:voxlume_params>)
target_link_libraries(voxlume_io PRIVATE
  PkgConfig::images
  draco::draco
  meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json)
