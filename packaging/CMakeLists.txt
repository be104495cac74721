include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/statewave.1)
add_custom_command(OUTPUT ${manual}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manual $<TARGET_FILE:statewave> ${manual}
  DEPENDS statewave write-manual help-to-roff.awk statewave.1.in
  COMMENT "Writing the man page from the program's help"
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual})

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/statewave)
set(version_file ${CMAKE_CURRENT_BINARY_DIR}/statewave-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)

install(TARGETS statewave)
install(TARGETS statewave_library EXPORT statewave FILE_SET HEADERS
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT statewave NAMESPACE statewave:: FILE statewave-targets.cmake
        DESTINATION ${cmake_folder})
install(FILES statewave-config.cmake ${version_file} DESTINATION ${cmake_folder})
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES statewave.bash RENAME statewave
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES statewave.zsh RENAME _statewave
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
# They stay side by side, as the links between them expect.
install(DIRECTORY ../docs ../examples ../models DESTINATION ${CMAKE_INSTALL_DATADIR}/statewave)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/statewave)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The statewave maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exhaustive model checker for GPUs and multi-core CPUs")
set(CPACK_PACKAGE_DESCRIPTION
  "It explores every state of a model and shows the shortest counterexample.\n\
This package has the program, example models and a C++ library.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME statewave-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, openmpi-bin")
include(CPack)
