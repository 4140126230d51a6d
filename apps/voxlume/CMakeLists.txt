file(GLOB sources CONFIGURE_DEPENDS *.cpp)
find_package(CLI11 REQUIRED)

add_executable(voxlume_app ${sources})
voxlume_compile_by_folder(voxlume_app)
set_target_properties(voxlume_app PROPERTIES OUTPUT_NAME voxlume)
target_link_libraries(voxlume_app PRIVATE voxlume voxlume_samples CLI11::CLI11 fmt::fmt)
target_compile_definitions(voxlume_app PRIVATE VOXLUME_VERSION="${PROJECT_VERSION}")
# Nothing here is worth the time that optimising CLI11 takes.
target_compile_options(voxlume_app PRIVATE $<$<CONFIG:Release>:-O1>)
