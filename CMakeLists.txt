cmake_minimum_required(VERSION 3.22)
project(tilecensus VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Exhaustive enumerator for sliding-tile puzzles")

option(TILECENSUS_PROGRAM "Build the tilecensus program" ${PROJECT_IS_TOP_LEVEL})
option(TILECENSUS_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(TILECENSUS_SHARED "Build shared libraries in place of static ones" OFF)
option(TILECENSUS_MPI "Build the component tilecensus::mpi, if MPI is found" ON)
option(TILECENSUS_TESTS "Build the tests" OFF)
option(TILECENSUS_FUZZ "Build the libFuzzer targets; needs clang" OFF)
option(TILECENSUS_WERROR "Treat warnings as errors" OFF)
option(TILECENSUS_UNITY "Compile many sources as one file: a quicker full build" OFF)
set(TILECENSUS_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

include(GNUInstallDirs)
include(cmake/compiler_settings.cmake)

# cmake/tilecensus-config.cmake and cmake/tilecensus.pc.in name these again for an installed library's users.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(tilecensus_codecs REQUIRED IMPORTED_TARGET libzstd libxxhash libmagic gmpxx)
set(dependencies OpenMP::OpenMP_CXX TBB::tbb Threads::Threads fmt::fmt Iconv::Iconv PkgConfig::tilecensus_codecs)
if(TILECENSUS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 COMPONENTS CXX QUIET)
endif()

set(public_header_folders ${PROJECT_SOURCE_DIR}/enumerator/include ${PROJECT_SOURCE_DIR}/storage/include)

# The modules, from the lowest up. Each may include only those before it; scripts/check-includes proves that.
set(modules
    storage/system
    storage/records
    enumerator/puzzle
    enumerator/text
    enumerator/layout
    enumerator/kernels
    enumerator/codec
    enumerator/checkpoint
    enumerator/forecast
    enumerator/cluster
    enumerator/plain
    enumerator/search
    enumerator/status
    enumerator/planning
    enumerator/selftest
    enumerator/listing
    enumerator/theorem
    enumerator/solve
    enumerator/verify
    enumerator/picture)

# What the library's own sources, and its tests, may include.
add_library(tilecensus_headers INTERFACE)
target_include_directories(tilecensus_headers INTERFACE ${PROJECT_SOURCE_DIR} ${public_header_folders})
target_link_libraries(tilecensus_headers INTERFACE ${dependencies} nlohmann_json::nlohmann_json)

# Searches and solvers spend their time in the hot modules. The others are optimised less, for a quicker build.
set(hot_modules "/(puzzle|layout|kernels|codec|plain|search|listing|theorem|solve)$")
foreach(part IN ITEMS hot cold)
  add_library(tilecensus_${part} OBJECT)
  target_link_libraries(tilecensus_${part} PRIVATE tilecensus_headers)
endforeach()
target_compile_options(tilecensus_cold PRIVATE ${light_optimisation})
foreach(module IN LISTS modules)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/mpi\\.cpp$")
  if(module MATCHES ${hot_modules})
    target_sources(tilecensus_hot PRIVATE ${sources})
  else()
    target_sources(tilecensus_cold PRIVATE ${sources})
  endif()
endforeach()

# Each kernel switches its own file to another instruction set, which must not reach other code.
file(GLOB kernel_sources CONFIGURE_DEPENDS enumerator/*/kernel_*.cpp)
set_source_files_properties(${kernel_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The library that users link: all the modules in one file, and only the public headers.
add_library(tilecensus_library ${library_type} $<TARGET_OBJECTS:tilecensus_hot> $<TARGET_OBJECTS:tilecensus_cold>)
add_library(tilecensus::tilecensus ALIAS tilecensus_library)
set_target_properties(tilecensus_library PROPERTIES OUTPUT_NAME tilecensus EXPORT_NAME tilecensus
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(tilecensus_library PUBLIC cxx_std_20)
target_include_directories(tilecensus_library INTERFACE "$<BUILD_INTERFACE:${public_header_folders}>")
target_link_libraries(tilecensus_library PRIVATE ${dependencies})

if(TILECENSUS_MPI AND MPI_FOUND)
  add_library(tilecensus_mpi ${library_type} enumerator/cluster/mpi.cpp)
  add_library(tilecensus::mpi ALIAS tilecensus_mpi)
  set_target_properties(tilecensus_mpi PROPERTIES EXPORT_NAME mpi
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(tilecensus_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(tilecensus_mpi PUBLIC tilecensus_library PRIVATE MPI::MPI_CXX)
endif()

if(TILECENSUS_PROGRAM OR TILECENSUS_TESTS)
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
