voxlume_tests(edits voxlume voxlume_render)
