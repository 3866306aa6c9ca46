cmake_minimum_required(VERSION 3.22)
project(tilecensus VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exhaustive enumerator for sliding-tile puzzles")

option(TILECENSUS_TESTS "Build the tests" OFF)
option(TILECENSUS_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TILECENSUS_WERROR}>:-Werror>)

find_package(OpenMP REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# One object library a room, so that a room's tests link only what lies below it.
function(tilecensus_room name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  file(WRITE ${PROJECT_BINARY_DIR}/empty.cpp.in "")
  configure_file(${PROJECT_BINARY_DIR}/empty.cpp.in empty.cpp COPYONLY)
  add_library(room_${name} STATIC ${sources} ${PROJECT_BINARY_DIR}/empty.cpp)
  target_include_directories(room_${name} PUBLIC ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/storage/include ${PROJECT_SOURCE_DIR}/enumerator/include)
  target_link_libraries(room_${name} PUBLIC fmt::fmt ${ARGN})
endfunction()
tilecensus_room(storage storage Threads::Threads PkgConfig::zstd PkgConfig::xxhash)
tilecensus_room(puzzle enumerator/puzzle)
tilecensus_room(blocks enumerator/blocks room_puzzle)
tilecensus_room(search enumerator/search room_blocks room_storage TBB::tbb OpenMP::OpenMP_CXX
                nlohmann_json::nlohmann_json)
tilecensus_room(theorem enumerator/theorem room_search)

if(EXISTS ${PROJECT_SOURCE_DIR}/tools/CMakeLists.txt)
  add_subdirectory(tools)
endif()
if(TILECENSUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
