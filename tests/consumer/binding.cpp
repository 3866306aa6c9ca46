// A shared object with a C interface, such as Python's ctypes can load.
#include <tilecensus/tilecensus.hpp>

/// The board's God's number, or -1 if it cannot be searched.
extern "C" int gods_number(std::size_t rows, std::size_t columns) {
  try {
    const tilecensus::Census census = tilecensus::enumerate(tilecensus::Puzzle({rows, columns}));
    return static_cast<int>(census.radius().value());
  } catch (const std::exception&) {
    return -1;
  }
}
