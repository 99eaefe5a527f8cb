file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(mock_gpu|find_rusticl).c$")
add_executable(test_kernels ${sources})
target_link_libraries(test_kernels PRIVATE opencv_peer PkgConfig::CMOCKA)
target_compile_definitions(test_kernels PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# add_kernel_test(SCOPE LAYOUT LANES [WRAPPER...]); test_kernels.c explains the words.
function(add_kernel_test scope layout lanes)
  set(name kernel_${scope}_${layout}_${lanes})
  add_test(NAME ${name} COMMAND ${ARGN} $<TARGET_FILE:test_kernels> ${scope} ${layout} ${lanes}
                                "${CAMFILTER_PYTHON}")
  # Oclgrind reports on standard error and carries on.
  set_tests_properties(${name} PROPERTIES TIMEOUT 7200 FAIL_REGULAR_EXPRESSION
                       "Invalid (read|write)|data race|divergence|Unaligned|OCLGRIND FATAL")
endfunction()

find_program(OCLGRIND oclgrind) # Debian 13 has none
foreach(layout buffer image)
  foreach(lanes native standard)
    add_kernel_test(all ${layout} ${lanes})
    set_tests_properties(kernel_all_${layout}_${lanes} PROPERTIES LABELS long)
  endforeach()
  # Oclgrind 21.10 does not know what LLVM makes of an inlined `restrict`.
  if(OCLGRIND)
    add_kernel_test(tiny ${layout} standard ${OCLGRIND} --data-races --build-options -Drestrict=)
  endif()
endforeach()
add_kernel_test(usual buffer native)
add_kernel_test(usual image native)
add_kernel_test(usual image standard)
add_kernel_test(few buffer standard) # no device's default
add_kernel_test(few buffer older)
add_kernel_test(few buffer wider)

add_executable(test_missing_driver ../unit/test_missing_driver.c)
target_link_libraries(test_missing_driver PRIVATE compute PkgConfig::CMOCKA)
add_test(NAME unit_missing_driver COMMAND test_missing_driver)

# A GPU with faults, for tests/e2e/test_gpu_drivers.py.
add_library(mock_gpu MODULE mock_gpu.c)
target_include_directories(mock_gpu PRIVATE ${OpenCL_INCLUDE_DIRS})
add_dependencies(camfilter mock_gpu)

# The path that AMD and Intel GPUs take, through Mesa's compiler.
try_run(rusticl_status rusticl_probe_built "${CMAKE_CURRENT_BINARY_DIR}"
        "${CMAKE_CURRENT_SOURCE_DIR}/find_rusticl.c" LINK_LIBRARIES OpenCL::OpenCL)
if(rusticl_status STREQUAL 0)
  add_test(NAME rusticl_kernels COMMAND test_kernels few image native "${CAMFILTER_PYTHON}")
  add_test(NAME rusticl_denoise_buffer COMMAND test_kernels few buffer native "${CAMFILTER_PYTHON}")
  add_python_test(rusticl_whole_path "${CMAKE_CURRENT_SOURCE_DIR}" test_whole_path)
  # In software, the driver's self-test compiles for a third of its time limit on an idle machine.
  set_property(TEST rusticl_whole_path PROPERTY RUN_SERIAL TRUE)
  set_property(TEST rusticl_denoise_buffer PROPERTY ENVIRONMENT CAMFILTER_ONLY=denoise*)
  foreach(test rusticl_kernels rusticl_denoise_buffer rusticl_whole_path)
    set_property(TEST ${test} PROPERTY LABELS rusticl)
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT RUSTICL_ENABLE=llvmpipe
                 RUSTICL_DEVICE_TYPE=gpu OPENCV_OPENCL_DEVICE=rusticl:GPU: GPU_DEVICE=llvmpipe)
  endforeach()
endif()
