voxlume_tests(lanes voxlume)

foreach(target ${VOXLUME_TARGETS})
  add_library(lanes_operations_${target} OBJECT target/operations.cpp)
  voxlume_compile_for(lanes_operations_${target} ${target})
  target_include_directories(lanes_operations_${target} PRIVATE .)
  target_sources(lanes_tests PRIVATE $<TARGET_OBJECTS:lanes_operations_${target}>)
endforeach()
