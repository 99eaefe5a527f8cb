# What the modules of the picture formats share. The program itself loads neither library.
pkg_check_modules(METADATA REQUIRED IMPORTED_TARGET libexif>=0.6.23 lcms2)
target_link_libraries(picture PUBLIC PkgConfig::METADATA)
