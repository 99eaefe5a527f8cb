add_executable(mock_camera mock_camera.c)
target_link_libraries(mock_camera PRIVATE PkgConfig::PIPEWIRE)

add_python_test(pipewire_output "${CMAKE_CURRENT_SOURCE_DIR}" test_output)
