voxlume_tests(world voxlume_samples)
