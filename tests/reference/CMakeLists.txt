file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(reference STATIC ${sources})
target_include_directories(reference PUBLIC ..)
target_link_libraries(reference PUBLIC pipeline)
