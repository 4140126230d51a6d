cmake_minimum_required(VERSION 4.4)
project(voxlume VERSION 0.4.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Voxlume needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

option(VOXLUME_TESTS "Build the tests" OFF)
option(VOXLUME_BENCH "Build the benchmarks" OFF)
option(VOXLUME_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(VOXLUME_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Layers.cmake)
include(cmake/Targets.cmake)
include(cmake/Cuda.cmake)
include(cmake/Passes.cmake)

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)

foreach(folder src/base src/params src/scene src/accel src/device src/render src/io src/world src/api
    src/samples apps/voxlume)
  add_subdirectory(${folder})
endforeach()

if(VOXLUME_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(VOXLUME_BENCH)
  add_subdirectory(bench)
endif()
