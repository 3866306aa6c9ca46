#pragma once

#include <cstddef>
#include <cstdint>

#include "tilecensus/position.hpp"

namespace tilecensus {

/// A position's place, from 0, among all n! positions of its size in numerical order: its Lehmer rank.
enum class Rank : std::uint64_t {};

/// n!. Throws InputError past 20, where it leaves 64 bits; so do rank() and unrank().
std::uint64_t factorial(std::size_t n);

Rank rank(const Position& position);

/// Throws InputError unless the rank is below cells!.
Position unrank(Rank rank, std::size_t cells);

}  // namespace tilecensus
