pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CAMFILTER_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy and OpenCV")
include_directories(.)

# add_c_test(FOLDER NAME LIBRARY...) runs FOLDER/test_NAME.c.
function(add_c_test folder name)
  add_executable(test_${name} ${folder}/test_${name}.c)
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
  add_test(NAME ${folder}_${name} COMMAND test_${name})
endfunction()

# add_python_test(NAME FOLDER MODULE) runs a module that may import those of e2e/.
function(add_python_test name folder module)
  add_test(NAME ${name} COMMAND "${CAMFILTER_PYTHON}" -B -m unittest ${module}
           WORKING_DIRECTORY "${folder}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "CAMFILTER=$<TARGET_FILE:camfilter>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/e2e")
endfunction()

add_c_test(unit camera_choice source)
add_c_test(unit chain filter)
add_c_test(unit chain_plan filter)
add_c_test(unit device_choice compute)
add_c_test(unit follow filter)

add_c_test(unit slot base)

add_c_test(unit network filter)
target_sources(test_network PRIVATE unit/decision_diagram.c)
add_test(NAME unit_network_all COMMAND test_network all)
set_tests_properties(unit_network_all PROPERTIES LABELS long)

add_library(chain_laws STATIC laws/chain_laws.c)
target_link_libraries(chain_laws PUBLIC filter)
add_c_test(unit properties chain_laws)

add_subdirectory(fuzz)
add_subdirectory(kernel)

file(GLOB scripts CONFIGURE_DEPENDS e2e/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module "${script}" NAME_WE)
  string(REPLACE test_ e2e_ name ${module})
  add_python_test(${name} "${CMAKE_CURRENT_SOURCE_DIR}/e2e" ${module})
endforeach()

add_subdirectory(faults)
add_subdirectory(soak)
add_subdirectory(camera)
add_subdirectory(pipewire)
add_subdirectory(panel)
add_subdirectory(sound)
if(CAMFILTER_SANITIZER)
  include(sanitized/choice.cmake)
endif()
