# Read by find_package(tilecensus). The library is static, so its user links what it uses.
include(CMakeFindDependencyMacro)
find_dependency(OpenMP)
find_dependency(TBB)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(PkgConfig)

pkg_check_modules(tilecensus_codecs QUIET IMPORTED_TARGET libzstd libxxhash)
if(NOT tilecensus_codecs_FOUND)
  set(tilecensus_FOUND FALSE)
  set(tilecensus_NOT_FOUND_MESSAGE "tilecensus needs the development files of libzstd and libxxhash")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/tilecensus-targets.cmake)
