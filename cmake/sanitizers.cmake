# Builds everything under a sanitizer. `fuzzer` is `address` with libFuzzer, and needs clang.
set(CAMFILTER_SANITIZER "" CACHE STRING "address, thread or fuzzer")

set(sanitize_address -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
set(sanitize_thread -fsanitize=thread)
set(sanitize_fuzzer ${sanitize_address} -fsanitize=fuzzer-no-link)

if(CAMFILTER_SANITIZER)
  if(NOT DEFINED sanitize_${CAMFILTER_SANITIZER})
    message(FATAL_ERROR "CAMFILTER_SANITIZER must be address, thread or fuzzer")
  endif()
  add_compile_options(${sanitize_${CAMFILTER_SANITIZER}} -O1 -g1 -fno-omit-frame-pointer)
  add_link_options(${sanitize_${CAMFILTER_SANITIZER}})
endif()
