# What `cmake --install` copies, and the Debian package of it. The tree can be moved: no installed
# file names its prefix.

# The programs stay beside the modules, and the path has links to them.
get_property(modules GLOBAL PROPERTY CAMFILTER_MODULES)
install(TARGETS camfilter camfilter-bench ${modules} DESTINATION lib/camfilter)
set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
foreach(program camfilter camfilter-bench)
  file(CREATE_LINK ../lib/camfilter/${program} "${generated}/${program}" SYMBOLIC)
  install(FILES "${generated}/${program}" DESTINATION bin)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS src/control/describe/*.c)
add_executable(describe ${sources})
target_link_libraries(describe PRIVATE control)

# A template in assets/, with the program's own tables filled in.
function(add_described template installed)
  set(result "${generated}/${template}")
  configure_file(assets/${template} "${result}.in" @ONLY)
  add_custom_command(OUTPUT "${result}" COMMAND describe "${result}.in" "${result}"
                     DEPENDS describe "${result}.in" VERBATIM)
  add_custom_target(described_${template} ALL DEPENDS "${result}")
  cmake_path(GET installed PARENT_PATH folder)
  cmake_path(GET installed FILENAME name)
  install(FILES "${result}" DESTINATION ${folder} RENAME ${name})
endfunction()

add_described(camfilter.1 share/man/man1/camfilter.1)
add_described(completion.bash share/bash-completion/completions/camfilter)
file(CONFIGURE OUTPUT "${generated}/camfilter-bench.1" CONTENT ".so man1/camfilter.1\n")
install(FILES "${generated}/camfilter-bench.1" DESTINATION share/man/man1)

file(GLOB examples CONFIGURE_DEPENDS assets/*.cl assets/*.conf assets/*.ini)
install(FILES ${examples} DESTINATION share/camfilter)
# Without the panel, the desktop's menu opens the window.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assets/camfilter.desktop)
file(READ assets/camfilter.desktop entry)
if(NOT TARGET camfilter-panel)
  string(REGEX REPLACE " --panel|Startup[^\n]*\n" "" entry "${entry}")
endif()
file(WRITE "${generated}/camfilter.desktop" "${entry}")
install(FILES "${generated}/camfilter.desktop" DESTINATION share/applications)
install(FILES assets/camfilter.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES assets/camfilter.service DESTINATION lib/systemd/user)
install(DIRECTORY docs DESTINATION share/doc/camfilter)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/camfilter)
if(model_file)
  install(DIRECTORY assets/person-model DESTINATION share/doc/camfilter)
endif()

set(CPACK_GENERATOR DEB)
# Naming the one component keeps CPack from replacing install_manifest.txt, which uninstalls.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};camfilter;Unspecified;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
# The format demands an address. Whoever hands a package on puts their own here.
set(CPACK_PACKAGE_CONTACT "Local build <nobody@camfilter.invalid>"
    CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time camera filter on OpenCL")
set(CPACK_PACKAGE_DESCRIPTION
    "Filters a webcam live on a GPU or the CPU, shows it in a window, and hands it
to video calls as a virtual camera. The same filters work on pictures,
folders, video files, streams and pipes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, where dpkg-shlibdeps cannot see it. PoCL is needed beside any GPU's
# driver, as it takes over when that fails.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd, libgl1, libgl1-mesa-dri, fonts-dejavu-core, gstreamer1.0-plugins-base")
# A package cannot ask what GPU there is, so Mesa's Rusticl is recommended for every machine.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-opencl-icd, gstreamer1.0-plugins-good, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pipewire, v4l2loopback-dkms, bash-completion, python3-opencv")
include(CPack)
