voxlume_tests(io_meshes voxlume_io)
