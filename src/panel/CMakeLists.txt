# The control panel, which is left out where GTK 4 is missing.
pkg_check_modules(GTK IMPORTED_TARGET gtk4>=4.8 gio-unix-2.0)
if(NOT GTK_FOUND)
  message(STATUS "The panel is left out, since GTK 4.8 or later is missing")
  return()
endif()

add_embedded(panel_style style.css)
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_executable(camfilter-panel ${sources} ../filter/chain_words.c)
target_link_libraries(camfilter-panel PRIVATE base panel_style PkgConfig::GTK PkgConfig::CJSON)
# With these, a later GTK neither offers what 4.8 lacks nor warns of what it has replaced since.
target_compile_definitions(
  camfilter-panel
  PRIVATE GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8 GDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8
          GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72)
install(TARGETS camfilter-panel DESTINATION lib/camfilter)
