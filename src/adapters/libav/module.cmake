pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswscale
                  libswresample gnutls)
add_module(libav PkgConfig::LIBAV)
