add_python_test(soak "${CMAKE_CURRENT_SOURCE_DIR}" test_soak)
set_tests_properties(soak PROPERTIES LABELS long TIMEOUT 7200)
