voxlume_tests(lanes voxlume)
target_compile_options(lanes_tests PRIVATE ${VOXLUME_ISAS_MACRO})

foreach(target ${VOXLUME_TARGETS})
  add_library(lanes_operations_${target} OBJECT target/operations.cpp)
  voxlume_compile_for(lanes_operations_${target} ${target})
  set_target_properties(lanes_operations_${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  target_include_directories(lanes_operations_${target} PRIVATE .)
  target_sources(lanes_tests PRIVATE $<TARGET_OBJECTS:lanes_operations_${target}>)
endforeach()

target_include_directories(lanes_tests PRIVATE .)
if(NOT VOXLUME_HAS_CUDA)
  target_sources(lanes_tests PRIVATE cuda/absent.cpp)
  return()
endif()

set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/operations.fatbin)
# The tests call constexpr functions that only the CPU's kernels need.
voxlume_compile_for_cuda(${fatbin} ${CMAKE_CURRENT_SOURCE_DIR}/target/operations.cpp
  -I${CMAKE_CURRENT_SOURCE_DIR} --expt-relaxed-constexpr)
target_sources(lanes_tests PRIVATE cuda/perform.cpp)
target_link_libraries(lanes_tests PRIVATE voxlume_device)
voxlume_embed_fatbin(lanes_tests cuda/perform.cpp ${fatbin})
