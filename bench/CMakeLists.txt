set(VOXLUME_PEERS "" CACHE PATH "A prefix that holds Embree 4 and OSPRay 3; without one, only our side is built")

add_custom_target(bench DEPENDS voxlume_app)

find_package(nlohmann_json REQUIRED)

add_library(bench_subjects STATIC ours/converged.cpp ours/crowd.cpp ours/faces.cpp ours/merged_faces.cpp
  ours/ray_sets.cpp ours/scene_export.cpp ours/showpiece.cpp ours/subject.cpp ours/terrain.cpp ours/town.cpp
  ours/walk.cpp)
target_include_directories(bench_subjects PUBLIC .)
target_link_libraries(bench_subjects PUBLIC voxlume voxlume_render voxlume_io voxlume_samples fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json)

foreach(name rays gpu memory build edits paths shading realtime lag judge export_model)
  add_executable(bench_${name} ours/${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE bench_subjects)
  add_dependencies(bench bench_${name})
endforeach()

if(VOXLUME_PEERS)
  add_subdirectory(peers)
endif()
