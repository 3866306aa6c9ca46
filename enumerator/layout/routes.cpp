#include "enumerator/layout/routes.hpp"

#include <algorithm>

namespace tilecensus {
namespace {

/// The blank goes to `place`, and the tile from there goes to where the blank was.
SliceKey stepped(SliceKey key, Place place) {
  for (PlaceSet& fixed : key.fixed) {
    if ((fixed >> place & 1U) != 0) {
      fixed ^= (PlaceSet{1} << place) | (PlaceSet{1} << key.blank);
    }
  }
  key.blank = place;
  return key;
}

/// The most entries of a pattern that one step can pass.
std::size_t longest_shift(const Layout& layout) {
  std::size_t longest = 0;
  for (const auto& [first, second] : layout.puzzle().graph().edges()) {
    const auto [low, high] = std::minmax({layout.place_of(first), layout.place_of(second)});
    longest = std::max(longest, high - low - 1);
  }
  return std::min(longest, std::max<std::size_t>(layout.patterns().length(), 1) - 1);
}

/// Takes the blocks of a slice to those of one of its images.
Rearrangement rearrangement_to(const Layout& layout, SliceId source, SliceId target) {
  const std::vector<SliceImage> images = layout.images(source);
  const SymmetryId id = std::ranges::find(images, target, &SliceImage::slice)->symmetry;
  const LayoutSymmetry& symmetry = layout.symmetry(id);
  const SliceKey key = layout.key(source);
  const SliceKey image = symmetry.image(key);
  Rearrangement rearrangement;
  std::uint8_t index = 0;
  for_each_bit(layout.free_places(key), [&](Place place) {
    rearrangement.sources[count_before(layout.free_places(image), symmetry.places[place])] = index++;
  });
  std::ranges::copy(symmetry.classes, rearrangement.class_images.begin());
  rearrangement.of_every_block.set_symmetry(id);
  if (const std::size_t fixed_class = layout.spec().fixed_classes.front(); fixed_class < axis_count) {
    Quartet target_slot = identity_quartet;
    for_each_bit(key.fixed.front(), [&](Place place) {
      const std::size_t slot = count_before(image.fixed.front(), symmetry.places[place]);
      target_slot[count_before(key.fixed.front(), place)] = static_cast<std::uint8_t>(slot);
    });
    rearrangement.of_every_block.then(fixed_class, to_slot_permutation(target_slot));
  }
  return rearrangement;
}

}  // namespace

SliceKey key_after(const Layout& layout, SliceKey key, const Move& move) {
  for (const Cell cell : move) {
    key = stepped(key, layout.place_of(cell));
  }
  return key;
}

Routes::Routes(const Layout& layout) : layout_(layout) {
  const std::size_t length = layout.patterns().length();
  shifts_.assign(length, std::vector<Table>(length));
  for (std::size_t apart = 1; apart <= longest_shift(layout); ++apart) {
    for (std::size_t low = 0; low + apart < length; ++low) {
      shifts_[low][low + apart] = shift_table(low, low + apart);
      shifts_[low + apart][low] = shift_table(low + apart, low);
    }
  }
}

std::uint64_t Routes::memory_bytes(const Layout& layout) {
  const std::size_t longest = longest_shift(layout);
  const std::uint64_t tables = longest * (2 * layout.patterns().length() - longest - 1);
  return layout.blocks_per_slice() * (tables * sizeof(Route::Link) + sizeof(Pattern));
}

Routes::Table Routes::shift_table(std::size_t from, std::size_t to) const {
  const Patterns& patterns = layout_.patterns();
  const std::size_t next = from < to ? from + 1 : from - 1;
  Table table(patterns.size());
  for (std::uint32_t block = 0; block < table.size(); ++block) {
    const Pattern& before = patterns[BlockId{block}];
    const std::uint8_t tile_class = before[from];
    const auto count_below = [&](std::size_t end) -> std::size_t {
      return std::count(before.begin(), before.begin() + end, tile_class);
    };
    const std::size_t old_slot = count_below(from);
    const std::size_t new_slot = from < to ? count_below(to + 1) - 1 : count_below(to);
    Route::Link& link = table[block];
    link.block = next == to ? index_of(patterns.block_of(shifted(before, from, to)))
                            : shifts_[next][to][shifts_[from][next][block].block].block;
    if (layout_.shape().is_wide()) {
      link.axis = wide_class;
      link.permutation =
          index_of(tile_class == wide_class ? slot_shift(old_slot, new_slot) : SlotShift::none);
    } else if (tile_class < axis_count) {
      link.axis = tile_class;
      link.permutation = index_of(slot_cycle(old_slot, new_slot));
    }
  }
  return table;
}

Route Routes::into(SliceId target, const Move& move) const {
  Route route;
  const SliceKey target_key = layout_.key(target);
  SliceKey key = key_after(layout_, target_key, move);
  route.source_ = layout_.stored(key).slice;
  if (const SliceId start = layout_.slice(key); route.source_ != start) {
    route.patterns_ = &layout_.patterns();
    route.symmetry_ = rearrangement_to(layout_, route.source_, start);
  }

  const std::size_t fixed_class = layout_.spec().fixed_classes.front();
  route.fixed_axis_ = fixed_class;
  for (std::size_t steps_left = move.size(); steps_left > 0; --steps_left) {
    const Place tile = steps_left > 1 ? layout_.place_of(move[steps_left - 2]) : target_key.blank;
    const SliceKey next = stepped(key, tile);
    if (next.fixed == key.fixed) {
      const std::size_t from = count_before(layout_.free_places(key), tile);
      const std::size_t to = count_before(layout_.free_places(next), key.blank);
      if (from != to) {
        route.steps_.push_back(shifts_[from][to].data());
      }
    } else if (fixed_class < axis_count && next.fixed.front() != key.fixed.front()) {
      const auto cycle =
          slot_cycle(count_before(key.fixed.front(), tile), count_before(next.fixed.front(), key.blank));
      route.fixed_cycle_ = compose(route.fixed_cycle_, cycle);
    }
    key = next;
  }
  return route;
}

}  // namespace tilecensus
