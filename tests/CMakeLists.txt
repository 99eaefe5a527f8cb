pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CAMFILTER_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy and OpenCV")
include_directories(.)

# add_c_test(FOLDER NAME LIBRARY...) runs FOLDER/test_NAME.c.
function(add_c_test folder name)
  add_executable(test_${name} ${folder}/test_${name}.c)
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
  add_test(NAME ${folder}_${name} COMMAND test_${name})
endfunction()

add_c_test(unit camera_choice source)
add_c_test(unit chain filter)
add_c_test(unit device_choice compute)

# With its own copy of the code, since the sanitizer must see both sides of each access.
add_c_test(unit slot Threads::Threads m)
file(GLOB base_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/base/*.c")
target_sources(test_slot PRIVATE ${base_sources})
target_compile_options(test_slot PRIVATE -fsanitize=thread -g)
target_link_options(test_slot PRIVATE -fsanitize=thread)

add_c_test(unit shortcut base PkgConfig::JPEG)
target_sources(test_shortcut PRIVATE $<TARGET_PROPERTY:jpeg_module,SOURCES>)
target_compile_options(test_shortcut PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(test_shortcut PRIVATE -fsanitize=address,undefined)

add_c_test(unit network filter)
target_sources(test_network PRIVATE unit/decision_diagram.c)

add_library(chain_laws STATIC laws/chain_laws.c)
target_link_libraries(chain_laws PUBLIC filter)

add_subdirectory(fuzz)
add_subdirectory(kernel)

file(GLOB scripts CONFIGURE_DEPENDS e2e/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module "${script}" NAME_WE)
  string(REPLACE test_ e2e_ name ${module})
  add_test(NAME ${name} COMMAND "${CAMFILTER_PYTHON}" -B -m unittest ${module}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/e2e")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "CAMFILTER=$<TARGET_FILE:camfilter>")
endforeach()

add_subdirectory(camera)
