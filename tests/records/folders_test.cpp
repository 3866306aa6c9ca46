#include "tests/records/store_helpers.hpp"

namespace tilecensus::store_tests {
namespace {

void copy_folder(SimulatedDisk& disk, const Path& from, const Path& to) {
  for (const auto& [path, bytes] : disk.contents()) {
    if (path.parent_path() == from) {
      disk.overwrite(to / path.filename(), bytes);
    }
  }
}

class Folders : public testing::Test {
 protected:
  Folders() { rig.store_a_run(); }

  Rig rig{{"/old/a", "/old/b"}};
};

TEST_F(Folders, ShareTheFilesAndMayComeInAnyOrder) {
  const auto files = rig.files_ending(".tcf");
  EXPECT_NE(files.front().parent_path(), files.back().parent_path());
  rig.options.folders = {"/old/b/", "/old/x/../a"};
  const auto store = rig.open();
  EXPECT_EQ(store->list().size(), 7U);
  expect_all_to_read_back(*store);
}

TEST_F(Folders, CopiedTogetherFindEachOther) {
  copy_folder(*rig.disk, "/old/a", "/new/a");
  copy_folder(*rig.disk, "/old/b", "/new/b");
  EXPECT_EQ(read_snapshot("/new/b", *rig.disk).value_or(StoreSnapshot{}).folders,
            (std::vector<Path>{"/new/a", "/new/b"}));
}

TEST_F(Folders, MovedApartLearnTheirPlacesOnResume) {
  copy_folder(*rig.disk, "/old/a", "/elsewhere");
  rig.options.folders = {"/elsewhere", "/old/b"};
  expect_all_to_read_back(*rig.open());
  EXPECT_EQ(read_snapshot("/old/b", *rig.disk).value_or(StoreSnapshot{}).folders, rig.options.folders);
}

TEST_F(Folders, AMissingOneIsNamedAndNotCreated) {
  rig.options.folders = {"/old/a"};
  rig.expect_refusal<InputError>("/old/b");
  rig.options.folders = {"/old/b"};
  rig.expect_refusal<InputError>("/old/a");
  rig.options.folders = {"/old/a", "/unmounted"};
  rig.expect_refusal<DamageError>("/old/b is missing");
  rig.options.folders = {"/unmounted", "/old/b"};
  rig.expect_refusal<DamageError>("/old/a is missing");
  EXPECT_FALSE(rig.disk->list("/unmounted"));
}

TEST_F(Folders, AStrangeOneIsRefused) {
  rig.options.folders = {"/c", "/d"};
  rig.store_a_run();
  rig.options.folders = {"/old/a", "/d"};
  rig.expect_refusal<InputError>("different runs");
  rig.options.folders = {"/old/a", "/old/b", "/extra"};
  rig.expect_refusal<InputError>("/extra is not a folder of the run");
  rig.options.folders = {"/old/a", "/old/a/"};
  rig.expect_refusal<InputError>("given twice");
  rig.options.folders = {};
  rig.expect_refusal<InputError>("1 to 16");
}

TEST_F(Folders, TheOwnerMayRefuseOrCancelBeforeAnyChange) {
  const Path file = rig.files_ending(".tcf").front();
  Bytes with_tail = rig.disk->contents().at(file);
  with_tail.push_back(1);
  rig.disk->overwrite(file, with_tail);
  rig.options.accept = [](const std::string& state) { throw InputError("not " + state); };
  rig.expect_refusal<InputError>("not a run");
  rig.options.accept = {};
  rig.options.cancelled = [] { return true; };
  EXPECT_EQ(rig.open(), nullptr);
  EXPECT_EQ(rig.disk->contents().at(file), with_tail);
}

TEST_F(Folders, ReadingNeedsOneFolderAndChangesNothing) {
  {
    const auto killed = rig.open();
    put_record(*killed, {9, 9}, 100);
    rig.disk->lose_power_at(0);
  }
  rig.disk->heal();
  const auto before = rig.disk->contents();
  rig.options.read_only = true;
  rig.options.folders = {"/old/b"};
  {
    const auto store = rig.open();
    EXPECT_EQ(store->list().size(), 7U);
    expect_all_to_read_back(*store);
    EXPECT_THROW(store->erase({0, 1}), std::logic_error);
    store->commit();
  }
  EXPECT_TRUE(rig.disk->contents() == before);
  rig.options.folders = {"/nothing"};
  rig.expect_refusal<InputError>("/nothing holds no run");
}

TEST_F(Folders, ASnapshotShowsTheLastCommit) {
  const auto store = rig.open();
  const StoreUsage usage = store->usage();
  put_record(*store, {9, 9}, 10);
  store->set_state("a later state");
  const auto snapshot = read_snapshot("/old/b", *rig.disk).value_or(StoreSnapshot{});
  EXPECT_EQ(snapshot.state, "a run");
  EXPECT_EQ(snapshot.usage.bytes, usage.bytes);
  EXPECT_EQ(snapshot.usage.peak_bytes, usage.peak_bytes);
  EXPECT_TRUE(snapshot.live);
  EXPECT_FALSE(read_snapshot("/nothing", *rig.disk));
}

TEST(ForeignFiles, ThatLookLikeOursSurviveARun) {
  const Rig rig;
  const std::vector<Path> foreign{"/a/frontier-000001.tcf", "/a/checkpoint.tmp",
                                  "/a/draft-0123456789abcdef.tmp"};
  for (const Path& path : foreign) {
    rig.disk->overwrite(path, {42});
  }
  rig.store_a_run();
  const auto store = rig.open();
  for (const RecordInfo& info : store->list()) {
    store->erase(info.id);
  }
  store->commit();
  for (const Path& path : foreign) {
    EXPECT_EQ(rig.disk->contents().at(path), Bytes{42});
  }
  EXPECT_EQ(rig.files_ending(".tcf").size(), 1U);
}

TEST(ForeignFiles, InTheWayAreRefused) {
  Rig rig({"/a", "/b"});
  rig.disk->overwrite("/a/checkpoint", Bytes(100, 'x'));
  rig.expect_refusal<InputError>("/a/checkpoint is in the way");
  EXPECT_FALSE(rig.disk->list("/b"));
  EXPECT_FALSE(read_snapshot("/a", *rig.disk));
}

}  // namespace
}  // namespace tilecensus::store_tests
