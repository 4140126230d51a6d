voxlume_tests(trace voxlume voxlume_render)
set_source_files_properties(brute_force.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
