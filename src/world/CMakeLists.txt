pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
find_package(Threads REQUIRED)

voxlume_layer(world voxlume_scene)
target_link_libraries(voxlume_world PRIVATE PkgConfig::deflate Threads::Threads)
