pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

voxlume_layer(render voxlume_scene voxlume_accel voxlume_device)
target_link_libraries(voxlume_render PRIVATE PkgConfig::stb)
