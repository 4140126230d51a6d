# Each of these is a program, which takes OUTPUT [PARAMETER=VALUE...].
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE voxlume::voxlume)
  add_test(NAME example.${name} COMMAND ${name} ${name}.png film.width=96 film.height=54 sampling.spp=4)
endforeach()

add_executable(occlusion occlusion/main.cpp)
target_link_libraries(occlusion PRIVATE voxlume::voxlume)
voxlume_add_passes(occlusion occlusion/occlusion.cpp occlude)
add_test(NAME example.occlusion COMMAND occlusion occlusion.png film.width=96 film.height=54 sampling.spp=2)
