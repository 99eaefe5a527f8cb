add_executable(test_infrared test_infrared.c)
target_link_libraries(test_infrared PRIVATE PkgConfig::CMOCKA v4l2)
add_test(NAME unit_infrared COMMAND test_infrared)

# The tests in the machines use these two.
add_library(vivid_quirks MODULE vivid_quirks.c)
add_executable(test_requests test_requests.c)
target_link_libraries(test_requests PRIVATE PkgConfig::CMOCKA source)

# add_machine(NAME MODULE...) runs those test modules in one virtual machine.
function(add_machine name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}") # the only place where its changes are kept
  file(MAKE_DIRECTORY "${folder}")
  add_test(NAME camera_${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/camera-vm" env
                   "CAMFILTER=$<TARGET_FILE:camfilter>" "POCL_CACHE_DIR=${folder}/pocl"
                   "XDG_CACHE_HOME=${folder}/cache"
                   "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/e2e"
                   "${CAMFILTER_PYTHON}" -B -m unittest -v ${ARGN}
           WORKING_DIRECTORY "${folder}")
  set_tests_properties(camera_${name} PROPERTIES LABELS camera ENVIRONMENT CAMERA_VM_TIMEOUT=900)
endfunction()

# The two of each pair take about equally long. Between them, they name every class of tests.
add_machine(usb test_usb.Choosing test_usb.Frames)
add_machine(calls test_virtual.Virtual test_virtual.NewDriver)

add_machine(choosing test_choosing test_usb.Window test_recovery)
add_machine(frames test_frames test_virtual.OldDriver test_virtual.Paused)
set_property(TEST camera_choosing camera_frames APPEND PROPERTY LABELS slow)
