voxlume_tests(denoise voxlume)
