find_package(CLI11 REQUIRED)

set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(tilecensus_version
  COMMAND ${CMAKE_COMMAND} -Dsource_dir=${PROJECT_SOURCE_DIR} -Drelease=${PROJECT_VERSION}
          -Doutput=${version_source} -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
  BYPRODUCTS ${version_source} COMMENT "Reading the commit" VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tilecensus_program ${sources} ${version_source})
add_dependencies(tilecensus_program tilecensus_version)
set_target_properties(tilecensus_program PROPERTIES OUTPUT_NAME tilecensus
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tilecensus_program PRIVATE room_theorem CLI11::CLI11)
# Nothing here is hot, and optimising the header-only libraries would triple the build time.
target_compile_options(tilecensus_program PRIVATE -O1)
