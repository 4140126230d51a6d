find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Test bodies are slow to optimise and to instrument, and quick to run.
add_library(test_base INTERFACE)
target_compile_options(test_base INTERFACE -O0 -g0 -fno-sanitize=undefined)
# OpenEXR brings this flag, and precompiled headers need the same ones everywhere.
target_compile_options(test_base INTERFACE -pthread)
target_include_directories(test_base INTERFACE .)
target_link_libraries(test_base INTERFACE GTest::gmock GTest::gtest_main rapidcheck)

# Holds the headers that every test program takes precompiled.
file(CONFIGURE OUTPUT headers.cc CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cc)
target_link_libraries(test_headers PRIVATE test_base)
target_precompile_headers(test_headers PRIVATE <gmock/gmock.h> <filesystem> <random> <span>)

# The executable <name>_tests, made of the current folder's sources and linked to the other arguments.
function(voxlume_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} test_base)
  target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  voxlume_compile_by_folder(${name}_tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
