voxlume_tests(render voxlume)
set_source_files_properties(naive_tracer.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
