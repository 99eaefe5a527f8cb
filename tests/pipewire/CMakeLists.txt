add_executable(mock_camera mock_camera.c)
target_link_libraries(mock_camera PRIVATE PkgConfig::PIPEWIRE)

foreach(side input output)
  add_python_test(pipewire_${side} "${CMAKE_CURRENT_SOURCE_DIR}" test_${side})
  if(CAMFILTER_SANITIZER MATCHES "address|thread")
    set_property(TEST pipewire_${side} APPEND PROPERTY LABELS sanitized)
    add_dependencies(camfilter mock_camera)
  endif()
endforeach()

add_python_test(pipewire_chromium "${CMAKE_CURRENT_SOURCE_DIR}" test_browsers.Chromium)
add_python_test(pipewire_firefox "${CMAKE_CURRENT_SOURCE_DIR}" test_browsers.Firefox)
set_tests_properties(pipewire_firefox PROPERTIES LABELS long)
