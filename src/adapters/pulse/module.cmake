pkg_check_modules(PULSE REQUIRED IMPORTED_TARGET libpulse)
add_module(pulse PkgConfig::PULSE)
