# In the build under AddressSanitizer, the program's calls go through wrappers that can fail them.
add_library(faults SHARED faults.c)
target_link_libraries(faults PRIVATE Threads::Threads)
# Named by its whole path, so that a copy of the program finds it too.
target_link_options(faults PRIVATE "LINKER:-soname,${PROJECT_BINARY_DIR}/libfaults.so")
set_target_properties(faults PROPERTIES NO_SONAME ON C_VISIBILITY_PRESET default)

# add_wrappers(NAME LIBRARY) gives a library that takes over the functions of wrap_NAME.c.
function(add_wrappers name library)
  add_library(wrap_${name} STATIC wrap_${name}.c)
  target_link_libraries(wrap_${name} PUBLIC faults ${library})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wrap_${name}.c)
  file(READ wrap_${name}.c text)
  string(REGEX MATCHALL "\n[A-Z]+\\([A-Za-z0-9_]+," functions "${text}")
  list(TRANSFORM functions REPLACE ".*\\((.*)," "LINKER:--wrap=\\1,--undefined=__wrap_\\1")
  target_link_options(wrap_${name} INTERFACE ${functions})
endfunction()

add_wrappers(libc Threads::Threads)
add_wrappers(opencl compute)
add_wrappers(libav PkgConfig::LIBAV)

if(CAMFILTER_SANITIZER STREQUAL address)
  target_link_libraries(camfilter PRIVATE wrap_libc wrap_opencl)
  foreach(format jpeg png tiff webp heif avif gif bitmap)
    target_link_libraries(${format}_module PRIVATE wrap_libc)
  endforeach()
  target_link_libraries(libav_module PRIVATE wrap_libc wrap_libav)
  add_python_test(faults "${CMAKE_CURRENT_SOURCE_DIR}" test_faults)
  set_tests_properties(faults PROPERTIES LABELS sanitized COST 1000) # the longest starts first
endif()
