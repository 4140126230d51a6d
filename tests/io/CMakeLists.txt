pkg_check_modules(exr REQUIRED IMPORTED_TARGET OpenEXR)
voxlume_tests(io voxlume_io PkgConfig::exr)
