voxlume_tests(io voxlume_io)
