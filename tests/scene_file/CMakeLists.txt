voxlume_tests(scene_file voxlume_io)
