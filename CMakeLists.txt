cmake_minimum_required(VERSION 3.22)
project(tilecensus VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exhaustive enumerator for sliding-tile puzzles")

option(TILECENSUS_PROGRAM "Build the tilecensus program" ${PROJECT_IS_TOP_LEVEL})
option(TILECENSUS_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(TILECENSUS_MPI "Let the program search across MPI ranks, if MPI is found" ON)
option(TILECENSUS_TESTS "Build the tests" OFF)
option(TILECENSUS_FUZZ "Build the libFuzzer targets; needs clang" OFF)
option(TILECENSUS_WERROR "Treat warnings as errors" OFF)
option(TILECENSUS_UNITY "Compile each room as one file: a quicker full build" OFF)
set(TILECENSUS_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

include(GNUInstallDirs)
include(cmake/compiler_settings.cmake)

# cmake/tilecensus-config.cmake finds these again for the users of an installed library.
find_package(OpenMP REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(tilecensus_codecs REQUIRED IMPORTED_TARGET libzstd libxxhash)

set(public_header_folders ${PROJECT_SOURCE_DIR}/enumerator/include ${PROJECT_SOURCE_DIR}/storage/include)

# tilecensus_room(NAME FOLDER [LIBRARY...]) builds FOLDER as room_NAME. A room links only what lies below it.
function(tilecensus_room name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(room_${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(room_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${public_header_folders})
  target_link_libraries(room_${name} PUBLIC fmt::fmt ${ARGN})
endfunction()

tilecensus_room(storage storage Threads::Threads PkgConfig::tilecensus_codecs)
tilecensus_room(puzzle enumerator/puzzle nlohmann_json::nlohmann_json)
tilecensus_room(blocks enumerator/blocks room_puzzle)
tilecensus_room(codec enumerator/codec room_blocks room_storage)
tilecensus_room(search enumerator/search room_codec TBB::tbb OpenMP::OpenMP_CXX
                nlohmann_json::nlohmann_json)
tilecensus_room(theorem enumerator/theorem room_search)

# Each kernel switches its own file to another instruction set, which must not reach other code.
file(GLOB kernel_sources CONFIGURE_DEPENDS enumerator/*/kernel_*.cpp)
set_source_files_properties(${kernel_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The library that users link: all the rooms in one archive, and only the public headers.
add_library(tilecensus_library STATIC $<TARGET_OBJECTS:room_storage> $<TARGET_OBJECTS:room_puzzle>
            $<TARGET_OBJECTS:room_blocks> $<TARGET_OBJECTS:room_codec> $<TARGET_OBJECTS:room_search>
            $<TARGET_OBJECTS:room_theorem>)
add_library(tilecensus::tilecensus ALIAS tilecensus_library)
set_target_properties(tilecensus_library PROPERTIES OUTPUT_NAME tilecensus EXPORT_NAME tilecensus)
target_compile_features(tilecensus_library PUBLIC cxx_std_20)
target_include_directories(tilecensus_library INTERFACE "$<BUILD_INTERFACE:${public_header_folders}>")
target_link_libraries(tilecensus_library PRIVATE OpenMP::OpenMP_CXX TBB::tbb Threads::Threads fmt::fmt
                      PkgConfig::tilecensus_codecs)

if(TILECENSUS_PROGRAM OR TILECENSUS_TESTS OR TILECENSUS_FUZZ)
  add_subdirectory(tools)
endif()
if(TILECENSUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TILECENSUS_TESTS OR TILECENSUS_FUZZ)
  include(cmake/fuzzers.cmake)
endif()
if(TILECENSUS_INSTALL)
  include(cmake/install.cmake)
endif()
