// How ranks start together: they agree on the job, share out their hosts, and settle where the search stands.
//
// Every rank saves the whole search state. After a crash some are a step behind the others, but only a step
// whose records all ranks had committed. So all take on the most advanced state that any of them finds.
#pragma once

#include "enumerator/search/peers.hpp"
#include "enumerator/search/search_state.hpp"
#include "storage/disk_store.hpp"
#include "tilecensus/enumerate.hpp"

namespace tilecensus {

/// The options as they apply to this rank: its folders, its share of the host, and a stop that all ranks
/// share. Throws InputError unless all ranks were asked for the same search, of which `fresh` is the start.
SearchOptions options_for_rank(Peers& peers, const SearchState& fresh, SearchOptions options);

/// Gives all ranks one state, and each the records that it needs, also from the folders of ranks that are no
/// more. `state` is this rank's, and `store` null if it was stopped while opening. `disk` names the work
/// folders as the user did, if there are any. False if any rank was stopped.
bool muster(Peers& peers, SearchState& state, RecordStore* store, const DiskStoreOptions& disk,
            const std::stop_token& stop);

}  // namespace tilecensus
