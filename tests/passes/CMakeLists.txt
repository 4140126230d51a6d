voxlume_tests(passes voxlume voxlume_render)
voxlume_add_passes(passes_tests target/probes.cpp stretch shift describe)
