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
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)

if(TILECENSUS_WERROR)
  add_compile_options(-Werror)
endif()

if(TILECENSUS_UNITY)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

if(TILECENSUS_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "TILECENSUS_FUZZ needs clang: configure with -DCMAKE_CXX_COMPILER=clang++")
  endif()
  if(NOT TILECENSUS_SANITIZE)
    set(TILECENSUS_SANITIZE address,undefined)
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(TILECENSUS_SANITIZE)
  add_compile_options(-fsanitize=${TILECENSUS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer
                      -O1 -g1 -UNDEBUG)
  add_compile_definitions(_GLIBCXX_ASSERTIONS TILECENSUS_SANITIZED)
  add_link_options(-fsanitize=${TILECENSUS_SANITIZE})
endif()
