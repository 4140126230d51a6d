voxlume_tests(scene voxlume_scene)
