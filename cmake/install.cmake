# The installed library, its CMake package and pkg-config file, the program, and a .deb of them all.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tilecensus)

install(TARGETS tilecensus_library EXPORT tilecensus-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
foreach(folder IN LISTS public_header_folders)
  # Only the program needs JSON as values.
  install(DIRECTORY ${folder}/ TYPE INCLUDE PATTERN json_values.hpp EXCLUDE)
endforeach()
install(EXPORT tilecensus-targets NAMESPACE tilecensus:: DESTINATION ${package_folder})
if(TARGET tilecensus_mpi)
  install(TARGETS tilecensus_mpi EXPORT tilecensus-mpi-targets)
  install(EXPORT tilecensus-mpi-targets NAMESPACE tilecensus:: DESTINATION ${package_folder})
endif()
# A program that was written for one release compiles against every later one.
write_basic_package_version_file(tilecensus-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tilecensus-config.cmake ${PROJECT_BINARY_DIR}/tilecensus-config-version.cmake
        DESTINATION ${package_folder})

# The .pc file finds the rest from where it lies, so that the prefix may be chosen when installing.
file(RELATIVE_PATH headers_from_pc_file ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_requires_field Requires)
if(TILECENSUS_SHARED)
  set(pc_requires_field Requires.private)
endif()
configure_file(cmake/tilecensus.pc.in tilecensus.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tilecensus.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md CHANGELOG.md CITATION.cff TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES results/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/results)
if(TILECENSUS_PROGRAM)
  install(TARGETS tilecensus_program)
  install(FILES ${PROJECT_BINARY_DIR}/tilecensus.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
  install(FILES ${PROJECT_BINARY_DIR}/tilecensus.bash RENAME tilecensus
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions OPTIONAL)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The tilecensus developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "Counts the positions of a puzzle at each distance from the goal. Holds the program and the C++ library.")
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libgmp-dev, libmagic-dev, libtbb-dev, libxxhash-dev, libzstd-dev, pkg-config")
  include(CPack)
endif()
