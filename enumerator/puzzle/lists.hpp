// Small operations on lists that the standard library of C++20 has only in place.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

namespace tilecensus {

/// 0, 1, 2 and so on.
inline std::vector<std::size_t> indices_below(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// The function's result for each entry, called in their order.
auto transformed(const auto& list, const auto& function) {
  std::vector<std::decay_t<decltype(function(*list.begin()))>> results;
  results.reserve(list.size());
  for (const auto& entry : list) {
    results.push_back(function(entry));
  }
  return results;
}

auto ascending(const auto& list) {
  std::vector entries(list.begin(), list.end());
  std::ranges::sort(entries);
  return entries;
}

/// Each value once, in ascending order.
auto different_values(const auto& list) {
  std::vector values = ascending(list);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// Of the first such entry; the list's size if there is none.
std::size_t index_in(const auto& list, const auto& value) {
  return std::find(list.begin(), list.end(), value) - list.begin();
}

/// The same on every machine, which std::shuffle is not.
void shuffle_portably(auto& list, auto&& random) {
  for (std::size_t index = 1; index < list.size(); ++index) {
    std::swap(list[index], list[random() % (index + 1)]);
  }
}

}  // namespace tilecensus
