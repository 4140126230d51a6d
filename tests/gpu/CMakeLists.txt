if(NOT VOXLUME_HAS_CUDA)
  add_test(NAME gpu COMMAND ${CMAKE_COMMAND} -E echo "skipped: this build has no CUDA kernels")
  set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

# A libcuda.so.1 that runs the scalar kernels, in a folder where only these tests look.
add_library(stand_in_kernels OBJECT ../lanes/target/operations.cpp)
voxlume_compile_for(stand_in_kernels scalar)
target_include_directories(stand_in_kernels PRIVATE ../lanes)
set_target_properties(stand_in_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

add_library(stand_in SHARED driver/driver.cpp driver/kernels.cpp driver/memory.cpp)
voxlume_compile_by_folder(stand_in)
target_include_directories(stand_in PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(stand_in SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(stand_in PRIVATE stand_in_kernels)
set_target_properties(stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand_in)

voxlume_tests(gpu voxlume voxlume_render)
voxlume_add_passes(gpu_tests ../passes/target/probes.cpp stretch shift describe)

# The stand-in runs the scalar kernels, and every pass that has been added so far.
get_property(passes GLOBAL PROPERTY voxlume_scalar_passes)
set_target_properties(voxlume_kernels_scalar ${passes} PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(voxlume_kernels_scalar PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(stand_in PRIVATE voxlume_kernels_scalar ${passes} ${CMAKE_DL_LIBS})

add_dependencies(gpu_tests stand_in voxlume_app)
target_include_directories(gpu_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(gpu_tests PRIVATE
  VOXLUME_COMMAND="$<TARGET_FILE:voxlume_app>" VOXLUME_STAND_IN="$<TARGET_FILE_DIR:stand_in>")

# The ways by which the lane operations and the effects reach a card.
foreach(suite lanes passes)
  add_test(NAME gpu.${suite} COMMAND ${suite}_tests --gtest_filter=*/cuda)
  set_tests_properties(gpu.${suite} PROPERTIES FAIL_REGULAR_EXPRESSION SKIPPED
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/stand_in)
endforeach()
