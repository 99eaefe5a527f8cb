add_library(reference STATIC reference.c)
target_include_directories(reference PUBLIC ..)
target_link_libraries(reference PUBLIC filter)
