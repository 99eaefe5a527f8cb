cmake_minimum_required(VERSION 3.22)
project(camfilter VERSION 0.3.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CAMFILTER_WERROR "Treat warnings as errors" OFF)
option(CAMFILTER_TESTS "Build the tests" OFF)
set(CAMFILTER_OPENCV "" CACHE PATH "The prefix of an OpenCV to use in place of the system's")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_definitions(_GNU_SOURCE CAMFILTER_VERSION="${PROJECT_VERSION}")
# The Gaussian's weights must round as OpenCV's do, so nothing may be fused into multiply-adds.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off
                    $<$<BOOL:${CAMFILTER_WERROR}>:-Werror>)
# Modules lie beside the program. Unlike DT_RUNPATH, DT_RPATH holds where dlopen() is intercepted.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")
if(CAMFILTER_OPENCV)
  # For the whole program: a process has one copy of each library, and that OpenCV needs its own.
  list(APPEND CMAKE_INSTALL_RPATH "${CAMFILTER_OPENCV}/lib")
  set(opencv_place PATHS "${CAMFILTER_OPENCV}/include" "${CAMFILTER_OPENCV}/lib" NO_DEFAULT_PATH)
endif()
add_link_options(LINKER:--disable-new-dtags)
include_directories(src "${PROJECT_BINARY_DIR}/generated")
include(cmake/sanitizers.cmake)

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng>=1.6)
pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET glut epoxy x11)

# Text files as C strings, in the library NAME with the header NAME.h.
function(add_embedded name)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(output "${PROJECT_BINARY_DIR}/generated/${name}")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  add_custom_command(
    OUTPUT "${output}.c"
    BYPRODUCTS "${output}.h"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFILES=${files}" -P "${script}"
    DEPENDS ${files} "${script}"
    VERBATIM)
  add_library(${name} STATIC "${output}.c")
endfunction()

add_embedded(embedded kernels/*.cl shaders/* src/analysis/network_layer.h)
include(cmake/model.cmake)

# A folder of src/ as a library, with what it may use.
function(add_layer folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/${folder}/*.c")
  list(FILTER sources EXCLUDE REGEX "/(describe|model)/[a-z_]+\\.c$") # programs of their own
  list(FILTER sources EXCLUDE REGEX "${model_left_out}")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(base Threads::Threads m ${CMAKE_DL_LIBS})
add_layer(compute base embedded OpenCL::OpenCL ZLIB::ZLIB)
add_layer(filter compute picture)
add_layer(analysis filter model)
add_layer(adapters/v4l2 base)
add_layer(adapters/picture base ZLIB::ZLIB PkgConfig::PNG)
add_layer(source v4l2 picture PkgConfig::CAIRO)
add_layer(sink v4l2 picture PkgConfig::CAIRO)
add_layer(window base embedded PkgConfig::WINDOW PkgConfig::CAIRO)
add_layer(pipeline analysis source sink window)
add_layer(control pipeline PkgConfig::CJSON)

add_executable(camfilter src/main.c)
target_link_libraries(camfilter PRIVATE control)

# A folder of src/adapters/ as camfilter-NAME.so, for module_load().
function(add_module folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS "src/adapters/${folder}/*.c"
       "src/adapters/${folder}/*.cpp")
  add_library(${name}_module MODULE ${sources})
  set_target_properties(${name}_module PROPERTIES PREFIX "" OUTPUT_NAME camfilter-${name})
  target_link_libraries(${name}_module PRIVATE base ${ARGN})
  if(NOT CAMFILTER_SANITIZER) # clang leaves a sanitizer's functions to the program
    target_link_options(${name}_module PRIVATE LINKER:--no-undefined)
  endif()
  add_dependencies(camfilter ${name}_module)
  set_property(GLOBAL APPEND PROPERTY CAMFILTER_MODULES ${name}_module)
endfunction()

file(GLOB modules CONFIGURE_DEPENDS src/adapters/*/module.cmake)
foreach(module IN LISTS modules)
  include("${module}")
endforeach()

add_subdirectory(src/panel)
add_subdirectory(tests/reference)
add_subdirectory(tests/bench)
add_subdirectory(tests/bench/network)
include(cmake/install.cmake)
if(CAMFILTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
