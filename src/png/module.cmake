pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
add_module(png PkgConfig::ISAL)
