# Settings for this project's folders. None of them reaches a project that embeds it.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(TILECENSUS_TESTS OR TILECENSUS_WERROR)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
endif()
if(TILECENSUS_WERROR)
  add_compile_options(-Werror)
endif()

# For code in which little time is spent.
set(light_optimisation $<$<NOT:$<CONFIG:Debug>>:-O1>)

# The static library too can become a part of a shared object, such as a binding for another language.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

set(library_type STATIC)
if(TILECENSUS_SHARED)
  set(library_type SHARED)
  set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
endif()

if(TILECENSUS_UNITY)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  # GCC takes the included sources for headers, in which a class must hold no type of an unnamed namespace.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # Its garbage collector would take a tenth of the time of such a large file.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)
endif()

if(TILECENSUS_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "TILECENSUS_FUZZ needs clang: configure with -DCMAKE_CXX_COMPILER=clang++")
  endif()
  if(NOT TILECENSUS_SANITIZE)
    set(TILECENSUS_SANITIZE address,undefined)
  endif()
  # Only the coverage of edges, which leaves the same build quick enough for the tests.
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

if(TILECENSUS_SANITIZE)
  add_compile_options(-fsanitize=${TILECENSUS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                      -O1 -g1 -UNDEBUG)
  add_compile_definitions(_GLIBCXX_ASSERTIONS TILECENSUS_SANITIZED)
  add_link_options(-fsanitize=${TILECENSUS_SANITIZE})
endif()
