// Moves a fault through every I/O step of a store's life. Each time, the store must reopen as it was at one
// instant, no older than its last commit, and then go on to the end.

#include "tests/records/store_helpers.hpp"

namespace tilecensus::store_tests {
namespace {

using Fault = SimulatedDisk::Fault;
using Lasting = SimulatedDisk::Lasting;

/// A life like a search's: each set is written while the one before is read and erased. One record of
/// each set is replaced by a smaller one.
class Life {
 public:
  Life() {
    constexpr std::uint32_t sets = 3;
    constexpr std::uint32_t records = 6;
    instants_.emplace_back();
    for (std::uint32_t set = 0; set < sets; ++set) {
      for (std::uint32_t index = 0; index < records; ++index) {
        add({Verb::put, info_of({set, index}, index == 2 ? 0 : 1400 - 200 * set + 50 * index)});
        if (set > 0) {
          add({Verb::erase, instants_.back().records.front()});
        }
      }
      RecordInfo smaller = instants_.back().records.back();
      smaller.stored_bytes /= 2;
      add({Verb::put, smaller});
      add({Verb::close_set, info_of({set, 0}, 0)});
    }
  }

  /// Opens the store, checks it, and lives on from where it was. False if a storage error ended that.
  bool resume(const Rig& rig) {
    try {
      const auto store = rig.open();
      const Instant found{store->state(), store->list()};
      const auto now =
          static_cast<std::size_t>(std::find(instants_.begin(), instants_.end(), found) - instants_.begin());
      EXPECT_GE(now, committed_) << "committed work was lost";
      EXPECT_LE(now, reached_) << "the store never was in this state";
      expect_all_to_read_back(*store);
      EXPECT_EQ(store->usage().bytes, rig.frontier_bytes()) << "leftovers were not removed";
      live_on(*store, now);
      return true;
    } catch (const DamageError& error) {
      ADD_FAILURE() << error.what();
    } catch (const StorageError&) {
      EXPECT_GT(rig.disk->faults_struck(), 0U);
    }
    return false;
  }

 private:
  enum class Verb : std::uint8_t { put, erase, close_set };

  struct Deed {
    Verb verb;
    RecordInfo info;
  };

  struct Instant {
    std::string state;
    std::vector<RecordInfo> records;

    bool operator==(const Instant&) const = default;
  };

  void add(const Deed& deed) {
    Instant next = instants_.back();
    if (deed.verb == Verb::put) {
      std::erase_if(next.records, [&](const RecordInfo& record) { return record.id == deed.info.id; });
      next.records.push_back(deed.info);
    } else if (deed.verb == Verb::erase) {
      std::erase(next.records, deed.info);
    } else {
      next.state = "set " + std::to_string(deed.info.id.set);
    }
    deeds_.push_back(deed);
    instants_.push_back(next);
  }

  void live_on(RecordStore& store, std::size_t now) {
    try {
      for (; now < deeds_.size(); ++now) {
        const auto& [verb, info] = deeds_[now];
        reached_ = std::max(reached_, now + 1);
        if (verb == Verb::put) {
          store.put(info, payload_of(info), static_cast<Expiry>(info.id.index * 10000));
        } else if (verb == Verb::erase) {
          EXPECT_TRUE(reads_back(store, info));
          store.erase(info.id);
        } else {
          store.set_state(std::string(instants_[now + 1].state));
          if (info.id.set != 1) {  // A commit sheds the spares, so one set hands them on to the next.
            store.commit();
            committed_ = now + 1;
          }
        }
      }
    } catch (const StorageError&) {
      store.commit();  // An owner tries this last. If it returns, it has promised everything so far.
      committed_ = now;
      throw;
    }
  }

  std::vector<Deed> deeds_;
  std::vector<Instant> instants_;  ///< before each deed, and after the last
  std::size_t committed_ = 0;
  std::size_t reached_ = 0;
};

/// Runs a trial for each step, until the fault comes too late to strike.
template <typename Trial>
void sweep_steps(const std::vector<Path>& folders, const Trial& trial) {
  for (std::uint64_t step = 0; !testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE("step " + std::to_string(step));
    Rig rig(folders);
    Life life;
    if (!trial(rig, life, step)) {
      EXPECT_GT(step, 100U) << "the sweep ended too soon to mean much";
      return;
    }
  }
}

TEST(FaultSweep, TheLifeRefillsCommittedFilesAndCutsTheirTails) {
  for (const Rig& rig : {Rig({"/a"}), Rig({"/a", "/b"})}) {
    EXPECT_TRUE(Life().resume(rig));
    EXPECT_GT(rig.disk->overwritten_bytes(), 2000U);
    EXPECT_GT(rig.disk->truncations(), 0U);
  }
}

TEST(FaultSweep, PowerCutAtEveryStep) {
  for (const std::uint64_t scrambling : {0U, 1U, 2U}) {
    sweep_steps({"/a", "/b"}, [&](const Rig& rig, Life& life, std::uint64_t step) {
      rig.disk->lose_power_at(step);
      const bool finished = life.resume(rig);
      rig.disk->reboot(scrambling * (step + 1));
      EXPECT_TRUE(life.resume(rig));
      return !finished;
    });
  }
}

TEST(FaultSweep, PowerCutWithBackgroundCommits) {
  sweep_steps({"/a"}, [](Rig& rig, Life& life, std::uint64_t step) {
    rig.options.background_commits = true;
    rig.disk->lose_power_at(step);
    const bool finished = life.resume(rig);
    rig.disk->reboot(step);
    EXPECT_TRUE(life.resume(rig));
    return !finished || step <= 100;
  });
}

TEST(FaultSweep, EveryStepFailsOnceAndLastingly) {
  for (const Fault fault : {Fault::io_error, Fault::no_space, Fault::short_write}) {
    for (const Lasting lasting : {Lasting::no, Lasting::yes}) {
      sweep_steps({"/a"}, [&](const Rig& rig, Life& life, std::uint64_t step) {
        rig.disk->fail_at(step, fault, lasting);
        life.resume(rig);
        rig.disk->heal();
        EXPECT_TRUE(life.resume(rig));
        return rig.disk->faults_struck() > 0;
      });
    }
  }
}

// A killed process leaves work that is visible but not durable, and recovery must not build on it.
TEST(FaultSweep, PowerCutInRecoveryFromAKill) {
  sweep_steps({"/a"}, [](const Rig& rig, Life& life, std::uint64_t step) {
    constexpr std::uint64_t steps_of_recovery = 70;
    constexpr std::uint64_t stride = 7;
    rig.disk->lose_power_at(step);
    const bool finished = life.resume(rig);
    for (std::uint64_t delay = step % stride; delay < steps_of_recovery; delay += stride) {
      Rig again;
      Life second_life;
      again.disk->lose_power_at(step);
      second_life.resume(again);
      again.disk->lose_power_at(again.disk->steps() + delay);
      second_life.resume(again);
      again.disk->reboot(step + delay);
      EXPECT_TRUE(second_life.resume(again)) << "step " << delay << " of recovery";
    }
    return !finished;
  });
}

// With more files than descriptors, some are closed before they are synced, and a close can lose data.
TEST(FaultSweep, AFailedCloseIsNeverCommitted) {
  constexpr std::uint32_t files = 40;
  bool struck = true;
  for (std::uint64_t delay = 0; struck; ++delay) {
    Rig rig;
    rig.options.least_commit_bytes = 1 << 20;
    auto store = rig.open();
    rig.disk->fail_at(rig.disk->steps() + delay, Fault::no_space, Lasting::no);
    std::size_t committed = files;
    try {
      for (std::uint32_t set = 0; set < files; ++set) {
        put_record(*store, {set, 0}, 10);
      }
      struck = rig.disk->faults_struck() > 0;
      rig.disk->heal();
      store->commit();
    } catch (const OutOfSpaceError&) {
      committed = 0;
    }
    store.reset();
    EXPECT_EQ(rig.open()->list().size(), committed) << "step " << delay;
  }
}

// The sweeps would prove nothing on a disk that kept what was never synced.
TEST(FaultSweep, APowerCutLosesUnsyncedNamesAndBytes) {
  SimulatedDisk disk;
  disk.create_folder("/a");
  disk.create("/a/named")->write(0, Bytes{1}, {});
  disk.sync_folder("/a");
  disk.create("/a/unnamed")->sync();
  disk.reboot();
  EXPECT_EQ(disk.contents(), (std::map<Path, Bytes>{{"/a/named", {}}}));
}

}  // namespace
}  // namespace tilecensus::store_tests
