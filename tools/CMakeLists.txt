find_package(CLI11 REQUIRED)

# Nothing here is hot, and optimising the header-only libraries in full would only slow the build.
add_compile_options(-O1)

tilecensus_room(tools tools room_theorem CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(TILECENSUS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 COMPONENTS CXX)
endif()
if(MPI_FOUND)
  target_link_libraries(room_tools PRIVATE MPI::MPI_CXX)
  target_compile_definitions(room_tools PRIVATE TILECENSUS_HAS_MPI)
endif()

set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(tilecensus_version
  COMMAND ${CMAKE_COMMAND} -Dsource_dir=${PROJECT_SOURCE_DIR} -Drelease=${PROJECT_VERSION}
          -Doutput=${version_source} -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
  BYPRODUCTS ${version_source} COMMENT "Reading the commit" VERBATIM)
target_sources(room_tools PRIVATE ${version_source})
set_source_files_properties(${version_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(room_tools tilecensus_version)

add_executable(tilecensus_program main.cpp)
target_link_libraries(tilecensus_program PRIVATE room_tools)
set_target_properties(tilecensus_program PROPERTIES OUTPUT_NAME tilecensus
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
