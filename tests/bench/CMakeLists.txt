add_embedded(peer_script opencv_peer.py)
add_library(opencv_peer STATIC opencv.c)
target_link_libraries(opencv_peer PUBLIC reference peer_script)

file(GLOB sources CONFIGURE_DEPENDS *.c offload/*.c)
list(FILTER sources EXCLUDE REGEX "/opencv.c$")
add_executable(camfilter-bench ${sources})
add_embedded(offload_kernels offload/jobs.cl)
find_package(OpenMP REQUIRED COMPONENTS C)
# Lets the compiler use vector square roots and sines, as OpenCL's do.
set_source_files_properties(offload/jobs.c PROPERTIES COMPILE_OPTIONS "-O3;-ffast-math")
target_include_directories(camfilter-bench PRIVATE .)
target_link_libraries(camfilter-bench PRIVATE opencv_peer offload_kernels source PkgConfig::CJSON
                                              OpenMP::OpenMP_C)

add_library(unswapped MODULE unswapped/unswapped.c)
set_target_properties(unswapped PROPERTIES PREFIX "")
target_link_libraries(unswapped PRIVATE PkgConfig::WINDOW)
