pkg_check_modules(PANGO REQUIRED IMPORTED_TARGET pangocairo)
add_module(text PkgConfig::PANGO)
