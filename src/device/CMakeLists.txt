add_library(voxlume_device STATIC cpu/targets.cpp)
target_link_libraries(voxlume_device PUBLIC voxlume_base)

foreach(target ${VOXLUME_TARGETS})
  add_library(voxlume_kernels_${target} OBJECT cpu/target/entry.cpp cpu/target/tile.cpp cpu/target/trace.cpp)
  voxlume_compile_for(voxlume_kernels_${target} ${target})
  target_sources(voxlume_device PRIVATE $<TARGET_OBJECTS:voxlume_kernels_${target}>)
endforeach()
