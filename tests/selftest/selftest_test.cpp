#include "tilecensus/selftest.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "enumerator/selftest/checks.hpp"
#include "tests/support/simulated_disk.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

using testing::HasSubstr;
using testing::Pair;

TEST(SelfTest, BlamesOnlyTheKernelAndCodecThatErr) {
  std::map<std::string, Census> results;  // Searching once is enough here.
  const auto faulty_search = [&](const Puzzle& puzzle, const SearchOptions& options) {
    if (!results.contains(to_string(puzzle))) {
      results[to_string(puzzle)] = enumerate(puzzle, options);
    }
    Census census = results[to_string(puzzle)];
    const bool is_faulty = options.kernel == Kernel::portable;
    if (is_faulty && options.compression == Compression::fast && puzzle.cells() == 15) {
      ++census.by_blank[7][0];
    } else if (is_faulty && options.compression == Compression::small) {
      census.antipodes.pop_back();
    } else if (is_faulty && options.compression == Compression::smallest) {
      throw DamageError("a record does not decode");
    }
    return census;
  };
  std::map<std::string, std::string> faults;
  for (const SelfCheck& check : self_test({}, faulty_search)) {
    if (check.fault) {
      faults[check.name] = *check.fault;
    }
  }
  EXPECT_THAT(faults, testing::ElementsAre(
                          Pair("kernel portable, compression fast", "3x5 has the wrong counts at depth 7"),
                          Pair("kernel portable, compression small", HasSubstr("antipodes")),
                          Pair("kernel portable, compression smallest", HasSubstr("decode"))));
}

TEST(SelfTest, AStopIsNoFault) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(self_test({.on_check = [](const SelfCheck&) { FAIL(); }, .stop = stop.get_token()}),
               StoppedError);
}

/// It flips a bit of each file that it renames, and its locks keep nobody out.
class TreacherousDisk final : public FileSystem {
 public:
  using Path = std::filesystem::path;

  std::unique_ptr<File> open(const Path& path, Access access) override { return disk_.open(path, access); }
  std::unique_ptr<File> create(const Path& path) override { return disk_.create(path); }
  void rename(const Path& from, const Path& to) override {
    disk_.rename(from, to);
    const std::unique_ptr<File> file = disk_.open(to, Access::write);
    std::vector<std::uint8_t> last(1);
    ASSERT_EQ(file->read(file->size() - 1, last), 1U);
    last[0] ^= 1;
    file->write(file->size() - 1, {}, last);
  }
  void remove(const Path& path) override { disk_.remove(path); }
  Path resolve(const Path& path) override { return disk_.resolve(path); }
  std::optional<std::vector<std::string>> list(const Path& folder) override { return disk_.list(folder); }
  void create_folder(const Path& folder) override { disk_.create_folder(folder); }
  void sync_folder(const Path& folder) override { disk_.sync_folder(folder); }
  std::uint64_t free_bytes(const Path& folder) override { return disk_.free_bytes(folder); }
  std::unique_ptr<FolderLock> try_lock(const Path& /*folder*/, Access /*access*/) override {
    return std::make_unique<FolderLock>();
  }
  bool has_writer(const Path& folder) override { return disk_.has_writer(folder); }

 private:
  SimulatedDisk disk_;
};

TEST(SelfTest, FindsAFlippedBitAndALockThatDoesNotHold) {
  TreacherousDisk disk;
  disk.create_folder("/w");
  EXPECT_THROW(check_read_back(disk, "/w"), CheckError);
  EXPECT_THROW(check_lock(disk, "/w"), CheckError);
}

}  // namespace
}  // namespace tilecensus
