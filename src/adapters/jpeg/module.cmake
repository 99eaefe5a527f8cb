pkg_check_modules(JPEG REQUIRED IMPORTED_TARGET libjpeg)
add_module(jpeg picture PkgConfig::JPEG)
