pkg_check_modules(GSTREAMER REQUIRED IMPORTED_TARGET gstreamer-app-1.0>=1.18 gstreamer-video-1.0)
add_module(gstreamer PkgConfig::GSTREAMER)
