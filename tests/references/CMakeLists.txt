find_program(PYTEST NAMES pytest-3 pytest REQUIRED)

add_test(NAME references COMMAND ${PYTEST} -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_references.py)
set_tests_properties(references PROPERTIES ENVIRONMENT
  "VOXLUME_COMMAND=$<TARGET_FILE:voxlume_app>;VOXLUME_SANITIZED=$<BOOL:${VOXLUME_SANITIZE}>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command")
