voxlume_tests(params voxlume_params)
