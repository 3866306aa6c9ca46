find_package(CLI11 REQUIRED)

add_compile_options(${light_optimisation})

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(tilecensus_tools STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(tilecensus_tools PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tilecensus_tools PUBLIC tilecensus::tilecensus fmt::fmt
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::tilecensus_codecs Threads::Threads)
# CLI11 is slow to compile, and runs for a moment.
set_source_files_properties(options/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(tilecensus_version
  COMMAND ${CMAKE_COMMAND} -Dsource_dir=${PROJECT_SOURCE_DIR} -Drelease=${PROJECT_VERSION}
          -Doutput=${version_source} -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
  BYPRODUCTS ${version_source} COMMENT "Reading the commit" VERBATIM)
target_sources(tilecensus_tools PRIVATE ${version_source})
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(tilecensus_tools tilecensus_version)

add_executable(tilecensus_program main.cpp)
target_link_libraries(tilecensus_program PRIVATE tilecensus_tools)
if(TARGET tilecensus::mpi)
  target_link_libraries(tilecensus_program PRIVATE tilecensus::mpi)
  target_compile_definitions(tilecensus_program PRIVATE TILECENSUS_HAS_MPI)
endif()
set_target_properties(tilecensus_program PROPERTIES OUTPUT_NAME tilecensus
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The program writes its own man page and completion, if it is a plain one that runs here.
if(TILECENSUS_INSTALL AND NOT CMAKE_CROSSCOMPILING AND NOT TILECENSUS_SANITIZE)
  add_custom_command(TARGET tilecensus_program POST_BUILD
    COMMAND tilecensus_program --man-page > tilecensus.1
    COMMAND tilecensus_program --bash-completion > tilecensus.bash
    BYPRODUCTS ${PROJECT_BINARY_DIR}/tilecensus.1 ${PROJECT_BINARY_DIR}/tilecensus.bash
    WORKING_DIRECTORY ${PROJECT_BINARY_DIR} VERBATIM)
endif()
