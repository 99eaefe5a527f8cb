add_executable(test_kernels test_kernels.c rig.c contents.c denoising.c)
target_link_libraries(test_kernels PRIVATE opencv_peer PkgConfig::CMOCKA)

# add_kernel_test(SCOPE LAYOUT LANES [WRAPPER...]); test_kernels.c explains the words.
function(add_kernel_test scope layout lanes)
  set(name kernel_${scope}_${layout}_${lanes})
  add_test(NAME ${name} COMMAND ${ARGN} $<TARGET_FILE:test_kernels> ${scope} ${layout} ${lanes}
                                "${CAMFILTER_PYTHON}")
  # Oclgrind reports on standard error and carries on.
  set_tests_properties(${name} PROPERTIES TIMEOUT 7200 FAIL_REGULAR_EXPRESSION
                       "Invalid (read|write)|data race|divergence|Unaligned|OCLGRIND FATAL")
endfunction()

foreach(layout buffer image)
  foreach(lanes native standard)
    add_kernel_test(all ${layout} ${lanes})
    set_tests_properties(kernel_all_${layout}_${lanes} PROPERTIES LABELS long)
  endforeach()
  # Oclgrind 21.10 does not know what LLVM makes of an inlined `restrict`.
  add_kernel_test(tiny ${layout} standard oclgrind --data-races --build-options -Drestrict=)
endforeach()
add_kernel_test(usual buffer native)
add_kernel_test(usual image native)
add_kernel_test(usual image standard)
add_kernel_test(few buffer standard) # no device's default
add_kernel_test(few buffer older)
add_kernel_test(few buffer wider)

# A GPU with faults, for tests/e2e/test_gpu_drivers.py.
add_library(mock_gpu MODULE mock_gpu.c)
target_include_directories(mock_gpu PRIVATE ${OpenCL_INCLUDE_DIRS})
add_dependencies(camfilter mock_gpu)
