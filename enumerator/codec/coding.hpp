#pragma once

namespace tilecensus {

/// The ways to write a slice, from the quickest to the smallest. A record says how it is to be read.
enum class Coding {
  packed,  ///< packing alone, for records that stay in memory
  fast,    ///< zstd on the block lists and word masks
  small,   ///< zstd on everything
  voted,   ///< each state is guessed from its like, and only the wrong guesses are stored
};

}  // namespace tilecensus
