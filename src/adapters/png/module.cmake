pkg_check_modules(PNG_CODEC REQUIRED IMPORTED_TARGET libpng>=1.6 libisal zlib)
add_module(png picture PkgConfig::PNG_CODEC)
