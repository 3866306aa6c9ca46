// How ranks start together: they settle where the search stands.
//
// Every rank saves the whole search state. After a crash some are a step behind the others, but only a step
// whose records all ranks had committed. So all take on the most advanced state that any of them finds.
// Then each stored record is taken to the ranks that need it.
#pragma once

#include <stop_token>

#include "enumerator/checkpoint/search_state.hpp"
#include "enumerator/cluster/communicator.hpp"
#include "storage/records/disk_store.hpp"

namespace tilecensus {

/// Gives all ranks one state, and each the records that it needs, also from the folders of ranks that are no
/// more. `state` is this rank's, and `store` null if it was stopped while opening. `disk` names the work
/// folders as the user did, if there are any. False if any rank was stopped.
bool start_together(Communicator& communicator, SearchState& state, RecordStore* store,
                    const DiskStoreOptions& disk, const std::stop_token& stop);

}  // namespace tilecensus
