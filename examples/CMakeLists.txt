add_executable(island island.cpp)
target_link_libraries(island PRIVATE voxlume::voxlume)
add_test(NAME example.island COMMAND island island.png film.width=96 film.height=54 sampling.spp=4)

add_executable(occlusion occlusion/main.cpp)
target_link_libraries(occlusion PRIVATE voxlume::voxlume)
voxlume_add_passes(occlusion occlusion/occlusion.cpp occlude)
add_test(NAME example.occlusion COMMAND occlusion occlusion.png film.width=96 film.height=54 sampling.spp=2)
