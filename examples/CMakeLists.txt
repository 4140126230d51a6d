add_executable(island island.cpp)
target_link_libraries(island PRIVATE voxlume::voxlume)
add_test(NAME example.island COMMAND island island.png film.width=96 film.height=54 sampling.spp=4)
