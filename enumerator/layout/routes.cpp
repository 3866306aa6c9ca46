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

/// Takes the blocks of a slice to those of its mirror image.
Rearrangement mirror_of(const Layout& layout, SliceId source) {
  const SliceKey key = layout.key(source);
  const SliceKey image = layout.key(layout.mirrored(source));
  Rearrangement mirror;
  std::size_t index = 0;
  for_each_bit(layout.free_places(image), [&](Place place) {
    const std::size_t original = count_before(layout.free_places(key), layout.mirrored(place));
    mirror.sources[index++] = static_cast<std::uint8_t>(original);
  });
  for (std::size_t tile_class = 0; tile_class < layout.spec().classes.size(); ++tile_class) {
    mirror.class_images[tile_class] = static_cast<std::uint8_t>(layout.mirrored_class(tile_class));
  }
  mirror.of_every_block.set_mirrored();
  if (const std::size_t fixed_class = layout.spec().fixed_classes.front(); fixed_class < axis_count) {
    Quartet target_slot = identity_quartet;
    for_each_bit(key.fixed.front(), [&](Place place) {
      const std::size_t slot = count_before(image.fixed.front(), layout.mirrored(place));
      target_slot[count_before(key.fixed.front(), place)] = static_cast<std::uint8_t>(slot);
    });
    mirror.of_every_block.then(fixed_class, to_slot_permutation(target_slot));
  }
  return mirror;
}

}  // namespace

SliceId slice_after(const Layout& layout, SliceKey key, const Move& move) {
  for (const Cell cell : move) {
    key = stepped(key, layout.place_of(cell));
  }
  return layout.slice(key);
}

SliceId stored_twin(const Layout& layout, SliceId slice) {
  return std::min(slice, layout.mirrored(slice));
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
  const SliceId start = slice_after(layout_, target_key, move);
  route.source_ = stored_twin(layout_, start);
  if (route.source_ != start) {
    route.patterns_ = &layout_.patterns();
    route.mirror_ = mirror_of(layout_, route.source_);
  }

  const std::size_t fixed_class = layout_.spec().fixed_classes.front();
  route.fixed_axis_ = fixed_class;
  SliceKey key = layout_.key(start);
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
