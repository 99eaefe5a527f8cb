add_executable(test_aligner test_aligner.c "${PROJECT_SOURCE_DIR}/src/adapters/libav/stretcher.c")
target_link_libraries(test_aligner PRIVATE PkgConfig::CMOCKA PkgConfig::LIBAV sink)
add_test(NAME sound_aligner COMMAND test_aligner)

add_executable(mock_microphone mock_microphone.c)
target_link_libraries(mock_microphone PRIVATE base PkgConfig::PIPEWIRE)

function(add_sound_test name module)
  add_python_test(${name} "${CMAKE_CURRENT_SOURCE_DIR}" ${module})
  set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION
               "PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/tests/pipewire")
endfunction()

add_sound_test(sound_microphone test_microphone)
add_sound_test(sound_ten_minutes test_ten_minutes)
set_tests_properties(sound_ten_minutes PROPERTIES LABELS long TIMEOUT 1200)

if(CAMFILTER_SANITIZER MATCHES "address|thread")
  add_sound_test(sound_threads test_microphone.Switching)
  set_tests_properties(sound_threads PROPERTIES LABELS sanitized)
  add_dependencies(camfilter mock_microphone) # a sanitized build makes only what the program needs
endif()
