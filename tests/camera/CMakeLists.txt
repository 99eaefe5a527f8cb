# The first loopback node is made by the options that users are given, and the third is not
# exclusive. There are two webcams, each with a metadata node.
file(STRINGS "${PROJECT_SOURCE_DIR}/assets/modprobe.conf" options REGEX "^options")
string(REPLACE "options v4l2loopback" "video_nr=20,11,12 exclusive_caps=0,1,0" options "${options}")
set(machine
    "CAMERA_VM_LOOPBACK=${options}"
    "CAMERA_VM_VIVID=n_devs=2 node_types=0x20001,0x20001 num_inputs=1,1 input_types=0,0 \
vid_cap_nr=0,2 meta_cap_nr=1,3"
    CAMERA_VM_TIMEOUT=900)

# add_machine(NAME MODULE...) runs those test modules in one virtual machine.
function(add_machine name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}") # the only place where its changes are kept
  file(MAKE_DIRECTORY "${folder}")
  add_test(NAME camera_${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/camera-vm" env
                   "CAMFILTER=$<TARGET_FILE:camfilter>" "POCL_CACHE_DIR=${folder}/pocl"
                   "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/e2e"
                   "${CAMFILTER_PYTHON}" -B -m unittest -v ${ARGN}
           WORKING_DIRECTORY "${folder}")
  set_tests_properties(camera_${name} PROPERTIES LABELS camera ENVIRONMENT "${machine}")
endfunction()

add_machine(capture test_choosing test_frames test_recovery.Window)
add_machine(calls test_virtual test_recovery.Recovery)
