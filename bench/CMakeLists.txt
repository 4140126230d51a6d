set(VOXLUME_PEERS "" CACHE PATH "A prefix that holds Embree 4 and OSPRay 3; without one, only our side is built")

add_custom_target(bench DEPENDS voxlume_app)

find_package(nlohmann_json REQUIRED)

# A source with a header is shared, and one without is a program.
file(GLOB programs CONFIGURE_DEPENDS ours/*.cpp)
file(GLOB shared CONFIGURE_DEPENDS ours/*.hpp)
list(TRANSFORM shared REPLACE hpp$ cpp)
set(absent ${shared})
list(REMOVE_ITEM absent ${programs})
list(REMOVE_ITEM shared ${absent})
list(REMOVE_ITEM programs ${shared})

add_library(bench_subjects STATIC ${shared})
voxlume_compile_by_folder(bench_subjects)
target_include_directories(bench_subjects PUBLIC .)
target_link_libraries(bench_subjects PUBLIC voxlume voxlume_render voxlume_io voxlume_samples fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json)

foreach(program ${programs})
  cmake_path(GET program STEM name)
  add_executable(bench_${name} ${program})
  target_link_libraries(bench_${name} PRIVATE bench_subjects)
  add_dependencies(bench bench_${name})
endforeach()

if(VOXLUME_PEERS)
  add_subdirectory(peers)
endif()
