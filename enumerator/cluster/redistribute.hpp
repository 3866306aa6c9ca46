// Takes each stored record to the ranks that need it, before a search goes on.
//
// What a crash leaves is this: for each output of the next depth, some store holds the output, or each of its
// inputs is in some store. A redistribution keeps that true, since it erases a record only after its copies
// are durable. It does not ask how the records came to lie where they do, so it serves alike for those that
// were on their way when a rank died, for another number of ranks, and after one that was cut short.
#pragma once

#include <span>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/cluster/communicator.hpp"
#include "storage/records/record_store.hpp"

namespace tilecensus {

/// Every rank calls this with the same state. `stores` starts with its own; any others it leaves empty.
/// False if a stop was requested. Throws DamageError if no rank has a record that is needed.
bool redistribute(Communicator& communicator, const SearchState& state, std::span<RecordStore* const> stores,
                  const std::stop_token& stop);

}  // namespace tilecensus
