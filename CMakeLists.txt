cmake_minimum_required(VERSION 3.22)
project(camfilter VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CAMFILTER_WERROR "Treat warnings as errors" OFF)
option(CAMFILTER_TESTS "Build the tests" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_compile_definitions(_GNU_SOURCE CAMFILTER_VERSION="${PROJECT_VERSION}")
# The Gaussian's weights must round as OpenCV's do, so nothing may be fused into multiply-adds.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off
                    $<$<BOOL:${CAMFILTER_WERROR}>:-Werror>)
include_directories(src "${PROJECT_BINARY_DIR}/generated")

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET glut epoxy x11)

file(GLOB embedded_files CONFIGURE_DEPENDS kernels/*.cl shaders/*)
set(embedded "${PROJECT_BINARY_DIR}/generated/embedded")
add_custom_command(
  OUTPUT "${embedded}.c"
  BYPRODUCTS "${embedded}.h"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${embedded}" "-DFILES=${embedded_files}" -P
          "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${embedded_files} cmake/embed.cmake
  VERBATIM)
add_library(embedded STATIC "${embedded}.c")

# A folder of src/ as a library, with what it may use.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/${name}/*.c")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(base Threads::Threads m)
add_layer(compute base embedded OpenCL::OpenCL)
add_layer(filter compute)
add_layer(source base PkgConfig::CAIRO)
add_layer(sink base)
add_layer(window base embedded PkgConfig::WINDOW)
add_layer(app filter source sink window PkgConfig::CJSON)

add_executable(camfilter src/main.c)
target_link_libraries(camfilter PRIVATE app)

add_subdirectory(tests/bench)
if(CAMFILTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
