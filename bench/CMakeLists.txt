add_library(bench_subjects STATIC ours/faces.cpp ours/ray_sets.cpp ours/subject.cpp ours/terrain.cpp)
target_include_directories(bench_subjects PUBLIC .)
target_link_libraries(bench_subjects PUBLIC voxlume voxlume_render voxlume_io fmt::fmt)

foreach(name rays memory)
  add_executable(bench_${name} ours/${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE bench_subjects)
endforeach()
