# Gives the label `sanitized` to the tests that this build runs, and has the target of that name
# build what they need. fuzz/ and faults/ label their own.

get_directory_property(chosen TESTS)
get_directory_property(programs DIRECTORY fuzz BUILDSYSTEM_TARGETS)
if(CAMFILTER_SANITIZER STREQUAL address)
  # Not those that test numbers, tools or files rather than the program's paths, cap its memory, or
  # build from an empty cache.
  list(REMOVE_ITEM chosen unit_network unit_network_all e2e_denoise e2e_colour_bars e2e_offload e2e_paths
       e2e_installed e2e_limits e2e_program_cache e2e_dev e2e_fetch_model e2e_layouts
       e2e_gpu_drivers e2e_formats)
  list(APPEND programs camfilter)
  set(slow e2e_video e2e_video_tracks e2e_video_colours e2e_recording e2e_overlay e2e_certificates
           e2e_check e2e_memory e2e_presets)
elseif(CAMFILTER_SANITIZER STREQUAL thread)
  # Between them, these start every thread that needs no camera.
  list(FILTER chosen INCLUDE REGEX
       "slot|pause|devices|reloading|keypoints|mjpeg|pictures|commands|listeners|backdrops")
  add_python_test(e2e_recorder "${CMAKE_CURRENT_SOURCE_DIR}/e2e" test_recording.InWindow)
  list(APPEND chosen e2e_recorder)
  set(programs camfilter)
  set(slow e2e_recorder)
else()
  set(chosen)
endif()

set_property(TEST ${slow} APPEND PROPERTY LABELS slow)
foreach(test IN LISTS chosen)
  set_property(TEST ${test} APPEND PROPERTY LABELS sanitized)
  string(REGEX REPLACE "^unit_" "test_" program ${test})
  if(TARGET ${program})
    list(APPEND programs ${program})
  endif()
endforeach()
add_custom_target(sanitized)
add_dependencies(sanitized ${programs})
