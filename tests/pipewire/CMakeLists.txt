add_executable(mock_camera mock_camera.c)
target_link_libraries(mock_camera PRIVATE PkgConfig::PIPEWIRE)

add_python_test(pipewire_input "${CMAKE_CURRENT_SOURCE_DIR}" test_input)
add_python_test(pipewire_output "${CMAKE_CURRENT_SOURCE_DIR}" test_output)
add_python_test(pipewire_call "${CMAKE_CURRENT_SOURCE_DIR}" test_call)
add_python_test(pipewire_switching "${CMAKE_CURRENT_SOURCE_DIR}" test_switching)
if(CAMFILTER_SANITIZER STREQUAL address)
  set_property(TEST pipewire_input pipewire_output APPEND PROPERTY LABELS sanitized)
elseif(CAMFILTER_SANITIZER STREQUAL thread)
  # Between them, these use both streams from every thread that may.
  set(threaded test_input.Window test_input.Input.test_on_demand_the_camera_is_off_without_readers
               test_input.Input.test_it_outlasts_the_camera_and_the_daemon
               test_output.Output.test_it_returns_with_the_daemon)
  add_python_test(pipewire_threads "${CMAKE_CURRENT_SOURCE_DIR}" "${threaded}")
  set_property(TEST pipewire_threads APPEND PROPERTY LABELS sanitized)
endif()
if(CAMFILTER_SANITIZER)
  add_dependencies(camfilter mock_camera) # a sanitized build makes only what the program needs
endif()

add_python_test(pipewire_chromium "${CMAKE_CURRENT_SOURCE_DIR}" test_browsers.Chromium)
add_python_test(pipewire_firefox "${CMAKE_CURRENT_SOURCE_DIR}" test_browsers.Firefox)
set_tests_properties(pipewire_firefox PROPERTIES LABELS long)

# The machine keeps changes only in its working folder.
add_test(NAME camera_pipewire
         COMMAND "${PROJECT_SOURCE_DIR}/tests/camera/camera-vm" env "CAMFILTER=$<TARGET_FILE:camfilter>"
                 "POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl"
                 "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
                 "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/camera:${PROJECT_SOURCE_DIR}/tests/e2e"
                 "${CAMFILTER_PYTHON}" -B -m unittest -v test_drivers)
set_tests_properties(camera_pipewire PROPERTIES LABELS "camera;slow"
                     ENVIRONMENT CAMERA_VM_TIMEOUT=900)
