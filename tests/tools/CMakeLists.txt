find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
add_test(NAME tools COMMAND ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
