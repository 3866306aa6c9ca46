find_package(GTest REQUIRED)

# One program has the tests of all modules, which are tests/MODULE/*_test.cpp.
set(TILECENSUS_TEST_FILES */*_test.cpp CACHE STRING "Patterns of the unit tests to build, within tests/")
file(GLOB sources CONFIGURE_DEPENDS ${TILECENSUS_TEST_FILES})
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE tilecensus_tools tilecensus_headers GTest::gmock GTest::gtest_main)
target_compile_options(unit_tests PRIVATE ${light_optimisation})
target_compile_definitions(unit_tests PRIVATE TILECENSUS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 25)
# In shards, so that they can use several cores.
foreach(shard RANGE 7)
  add_test(NAME unit.${shard} COMMAND unit_tests --gtest_brief=1)
  set_tests_properties(unit.${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=8;GTEST_SHARD_INDEX=${shard}")
endforeach()

# ctest lists this as skipped if the CPU lacks an instruction set, whose kernel no test can then run.
set(foreign_kernels $<IF:$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>,avx,neon>)
add_test(NAME unit.all_instruction_sets COMMAND unit_tests --gtest_filter=*MergeStops*-*/${foreign_kernels}*)
set_tests_properties(unit.all_instruction_sets PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)

# The program from outside: tests/cli/NAME_test.sh is the test cli.NAME, and is given the program's path.
file(GLOB scripts CONFIGURE_DEPENDS cli/*_test.sh)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE ".*/(.*)_test\\.sh" "cli.\\1" name ${script})
  add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:tilecensus_program>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

# Not tests: docs/performance.md quotes their figures. scripts/bench builds a yardstick of its own.
find_package(benchmark REQUIRED)
add_executable(stage_benchmark benchmarks/stage_benchmark.cpp)
target_link_libraries(stage_benchmark PRIVATE tilecensus_library tilecensus_headers benchmark::benchmark)
add_library(yardstick OBJECT benchmarks/yardstick.cpp)
target_link_libraries(yardstick PRIVATE OpenMP::OpenMP_CXX)
