# No header here may have the name of one of libpipewire's, which also begin with "pipewire/".
pkg_check_modules(PIPEWIRE REQUIRED IMPORTED_TARGET libpipewire-0.3>=0.3.65)
add_module(pipewire PkgConfig::PIPEWIRE)
