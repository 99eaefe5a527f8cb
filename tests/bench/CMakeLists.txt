add_embedded(peer_script opencv_peer.py)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(camfilter-bench ${sources})
target_link_libraries(camfilter-bench PRIVATE reference source peer_script PkgConfig::CJSON)
