set(CAMFILTER_FUZZ_SECONDS 600 CACHE STRING "How long each parser is fuzzed")

add_library(fuzzing STATIC fuzz.c)
target_link_libraries(fuzzing PUBLIC chain_laws)

# add_fuzzer(NAME LIBRARY...) builds fuzz_NAME.c. With libFuzzer its test searches, starting from
# inputs/NAME; without, it replays those.
function(add_fuzzer name)
  add_executable(fuzz_${name} fuzz_${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzzing ${ARGN})
  set(inputs "${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name}")
  if(CAMFILTER_SANITIZER STREQUAL fuzzer)
    set(corpus "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    file(MAKE_DIRECTORY "${corpus}")
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME fuzz_${name}
             COMMAND fuzz_${name} -max_total_time=${CAMFILTER_FUZZ_SECONDS} -timeout=25
                     -close_fd_mask=2 -print_final_stats=1 "-dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict"
                     "-artifact_prefix=${corpus}-" "${corpus}" "${inputs}")
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    file(GLOB files CONFIGURE_DEPENDS "${inputs}/*")
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${files})
  endif()
  if(NOT CAMFILTER_SANITIZER STREQUAL thread)
    set_tests_properties(fuzz_${name} PROPERTIES LABELS sanitized)
  endif()
endfunction()

add_fuzzer(chain)
add_fuzzer(options control)
add_fuzzer(config control)
add_fuzzer(request control)
add_fuzzer(kernel)
add_fuzzer(cube)
add_fuzzer(mjpeg source)
target_link_options(fuzz_mjpeg PRIVATE LINKER:--wrap=io_read_some,--wrap=isatty)
add_fuzzer(jpeg)
add_fuzzer(header picture)
get_property(modules GLOBAL PROPERTY CAMFILTER_MODULES)
add_dependencies(fuzz_jpeg jpeg_module)
add_dependencies(fuzz_header ${modules})
add_fuzzer(y4m source)
