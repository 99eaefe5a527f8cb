add_embedded(peer_script opencv_peer.py)
add_library(opencv_peer STATIC opencv.c)
target_link_libraries(opencv_peer PUBLIC reference peer_script)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/opencv.c$")
add_executable(camfilter-bench ${sources})
target_link_libraries(camfilter-bench PRIVATE opencv_peer source PkgConfig::CJSON)
