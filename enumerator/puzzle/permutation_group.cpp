#include "enumerator/puzzle/permutation_group.hpp"

#include <map>
#include <numeric>
#include <utility>

namespace tilecensus {
namespace {

Colouring moved_by(const Permutation& permutation, const Colouring& colouring) {
  Colouring moved{};
  for (Cell cell = 0; cell < max_cells; ++cell) {
    moved[permutation(cell)] = colouring[cell];
  }
  return moved;
}

}  // namespace

Permutation::Permutation(std::span<const Cell> images) {
  std::iota(images_.begin(), images_.end(), 0);
  for (Cell cell = 0; cell < images.size(); ++cell) {
    images_.at(cell) = static_cast<std::uint8_t>(images[cell]);
  }
}

Permutation Permutation::operator*(const Permutation& inner) const {
  Permutation product;
  for (Cell cell = 0; cell < max_puzzle_cells; ++cell) {
    product.images_[cell] = images_[inner(cell)];
  }
  return product;
}

Permutation Permutation::inverse() const {
  Permutation result;
  for (Cell cell = 0; cell < max_puzzle_cells; ++cell) {
    result.images_[images_[cell]] = static_cast<std::uint8_t>(cell);
  }
  return result;
}

PermutationGroup::PermutationGroup(std::size_t cells) : chain_(cells) {
  for (Cell link = 0; link < cells; ++link) {
    chain_[link].way_back.resize(cells);
    chain_[link].way_back[link] = Permutation();
  }
}

bool PermutationGroup::contains(Cell link, Permutation permutation) const {
  // Put one cell after another back in place, with members that leave the earlier cells alone.
  for (Cell cell = link; cell < chain_.size(); ++cell) {
    const std::optional<Permutation>& way_back = chain_[cell].way_back[permutation(cell)];
    if (!way_back) {
      return false;
    }
    if (permutation(cell) != cell) {
      permutation = *way_back * permutation;
    }
  }
  return true;
}

// Every member is the product of one way back from each link, in exactly one way.
Permutation PermutationGroup::random_member(std::mt19937_64& random) const {
  Permutation member;
  for (const Link& link : chain_) {
    std::optional<Permutation> way_back;
    while (!way_back) {
      way_back = link.way_back[random() % link.way_back.size()];
    }
    member = *way_back * member;
  }
  return member;
}

// Each link brings the least colour that it can to its cell, in every way that it can. In the end one
// colouring is left, and the ways to it are as many as the members that leave a colouring unchanged.
Orbit PermutationGroup::orbit_of(const Colouring& colouring) const {
  std::map<Colouring, std::uint64_t> ways_to{{colouring, 1}};
  for (Cell link = 0; link < chain_.size(); ++link) {
    std::map<Colouring, std::uint64_t> next;
    std::uint8_t least = UINT8_MAX;
    for (const auto& [candidate, ways] : ways_to) {
      for (Cell cell = link; cell < chain_.size(); ++cell) {
        const std::optional<Permutation>& way_back = chain_[link].way_back[cell];
        if (!way_back || candidate[cell] > least) {
          continue;
        }
        if (std::exchange(least, candidate[cell]) != candidate[cell]) {
          next.clear();
        }
        next[moved_by(*way_back, candidate)] += ways;
      }
    }
    ways_to = std::move(next);
  }
  const auto& [least, ways] = *ways_to.begin();
  return {least, order() / ways};
}

std::vector<Permutation> PermutationGroup::members() const {
  std::vector<Permutation> products{Permutation()};
  for (const Link& link : chain_) {
    std::vector<Permutation> longer;
    for (const std::optional<Permutation>& way_back : link.way_back) {
      for (std::size_t index = 0; way_back && index < products.size(); ++index) {
        longer.push_back(*way_back * products[index]);
      }
    }
    products = std::move(longer);
  }
  return products;
}

// Every generator is applied to every cell of the link's orbit. The product either reaches a new cell or,
// taken back, fixes the link's cell; by Schreier's lemma those of the second kind generate the next link.
// NOLINTNEXTLINE(misc-no-recursion): one level for each link
void PermutationGroup::add_generator(Cell link, const Permutation& generator) {
  if (contains(link, generator)) {
    return;
  }
  Link& current = chain_[link];
  current.generators.push_back(generator);
  std::vector<Permutation> products;
  for (const std::optional<Permutation>& way_back : current.way_back) {
    if (way_back) {
      products.push_back(generator * way_back->inverse());
    }
  }
  while (!products.empty()) {
    const Permutation product = products.back();
    products.pop_back();
    std::optional<Permutation>& way_back = current.way_back[product(link)];
    if (way_back) {
      add_generator(link + 1, *way_back * product);
    } else {
      way_back = product.inverse();
      ++current.orbit_size;
      for (const Permutation& each : current.generators) {
        products.push_back(each * product);
      }
    }
  }
}

}  // namespace tilecensus
