# The second toolchain: the newest compilers and libraries of conda-forge. No version is pinned, on purpose.
channels:
  - conda-forge
dependencies:
  - gxx
  - clangxx
  - pkg-config
  - benchmark
  - cli11
  - fmt
  - gmock
  - gmp
  - gtest
  - libmagic
  - llvm-openmp
  - nlohmann_json
  - tbb-devel
  - xxhash
  - zstd
