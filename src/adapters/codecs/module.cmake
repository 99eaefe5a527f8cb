pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
add_module(codecs/tiff picture PkgConfig::TIFF)

pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebp libwebpdemux libwebpmux)
add_module(codecs/webp picture PkgConfig::WEBP)

pkg_check_modules(HEIF REQUIRED IMPORTED_TARGET libheif>=1.15)
add_module(codecs/heif picture PkgConfig::HEIF)

pkg_check_modules(AVIF REQUIRED IMPORTED_TARGET libavif>=0.11)
add_module(codecs/avif picture PkgConfig::AVIF)

find_package(GIF 5 REQUIRED)
add_module(codecs/gif picture GIF::GIF)

pkg_check_modules(AVCODEC REQUIRED IMPORTED_TARGET libavcodec libavutil)
add_module(codecs/bitmap picture PkgConfig::AVCODEC)
