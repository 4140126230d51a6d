voxlume_tests(sampling voxlume voxlume_render)
set_source_files_properties(stage.cpp fit.cpp PROPERTIES COMPILE_OPTIONS -O2)

foreach(target ${VOXLUME_TARGETS})
  add_library(sampling_probe_${target} OBJECT target/probe.cpp)
  voxlume_compile_for(sampling_probe_${target} ${target})
  target_include_directories(sampling_probe_${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_sources(sampling_tests PRIVATE $<TARGET_OBJECTS:sampling_probe_${target}>)
endforeach()
