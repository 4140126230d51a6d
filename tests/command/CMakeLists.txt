find_program(PYTEST NAMES pytest-3 pytest REQUIRED)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  cmake_path(GET module STEM name)
  add_test(NAME command.${name} COMMAND ${PYTEST} -q -p no:cacheprovider ${module})
  set_tests_properties(command.${name} PROPERTIES ENVIRONMENT VOXLUME_COMMAND=$<TARGET_FILE:voxlume_app>)
endforeach()
