#include "storage/records/checkpoint.hpp"
#include "storage/records/fields.hpp"
#include "tests/records/store_helpers.hpp"

namespace tilecensus::store_tests {
namespace {

class Damage : public testing::Test {
 protected:
  Damage() { rig.store_a_run(20); }

  /// Both a run and a check must name the file.
  void expect_damage_in(const Path& file) {
    for (const bool read_only : {false, true}) {
      rig.options.read_only = read_only;
      rig.expect_refusal<DamageError>(file.filename().string());
    }
  }

  [[nodiscard]] Bytes content_of(const Path& file) const { return rig.disk->contents().at(file); }

  Rig rig{{"/a", "/b"}};
};

TEST_F(Damage, AFlippedBitInAnyByteOfAnyFile) {
  for (auto [path, bytes] : rig.disk->contents()) {
    for (std::size_t index = 0; index < bytes.size() && !HasFailure(); ++index) {
      const auto bit = static_cast<std::uint8_t>(1U << (index % 8));
      bytes[index] ^= bit;
      rig.disk->overwrite(path, bytes);
      expect_error<DamageError>(path.string(), [&] { return rig.open(); });
      bytes[index] ^= bit;
    }
    rig.disk->overwrite(path, bytes);
  }
  EXPECT_EQ(rig.open()->list().size(), 7U);
}

TEST_F(Damage, ATruncatedFile) {
  for (const auto& [path, bytes] : rig.disk->contents()) {
    for (const std::size_t size : {std::size_t{0}, std::size_t{7}, bytes.size() / 2, bytes.size() - 1}) {
      rig.disk->overwrite(path, Bytes(bytes.data(), bytes.data() + size));
      expect_damage_in(path);
    }
    rig.disk->overwrite(path, bytes);
  }
}

TEST_F(Damage, AMissingFile) {
  for (const auto& [path, bytes] : rig.disk->contents()) {
    rig.disk->remove(path);
    expect_damage_in(path);
    rig.disk->overwrite(path, bytes);
  }
}

TEST_F(Damage, SwappedFiles) {
  const auto files = rig.files_ending(".tcf");
  const Bytes first = content_of(files[0]);
  rig.disk->overwrite(files[0], content_of(files[1]));
  rig.disk->overwrite(files[1], first);
  rig.expect_refusal<DamageError>("belongs elsewhere");
}

TEST_F(Damage, TheSameFileOfAnotherRun) {
  const Rig other({"/a", "/b"});
  other.store_a_run(20);
  for (const std::string ending : {"000002.tcf", "-1.label", "checkpoint"}) {
    const Path file = rig.files_ending(ending).front();
    const Bytes own = content_of(file);
    rig.disk->overwrite(file, other.disk->contents().at(other.files_ending(ending).front()));
    expect_damage_in(file);
    rig.disk->overwrite(file, own);
  }
}

TEST_F(Damage, AStaleFileFromBeforeACrash) {
  auto store = rig.open();
  put_record(*store, {9, 1}, 20);
  const Path file = rig.files_ending("000005.tcf").front();
  const Bytes stale = content_of(file);
  store.reset();
  store = rig.open();
  put_record(*store, {9, 2}, 20);
  store->commit();
  store.reset();
  rig.disk->overwrite(file, stale);
  expect_damage_in(file);
}

TEST_F(Damage, ARefilledFileWithItsFormerContent) {
  auto store = rig.open();
  put_record(*store, {9, 1}, 20);
  const Bytes former = content_of(rig.files_ending("000005.tcf").front());
  store->erase({9, 1});
  put_record(*store, {9, 1}, 20);
  EXPECT_TRUE(rig.files_ending("000005.tcf").empty());
  store->commit();
  store.reset();
  rig.disk->overwrite(rig.files_ending("000006.tcf").front(), former);
  rig.expect_refusal<DamageError>("belongs elsewhere");
}

TEST_F(Damage, AStaleCheckpoint) {
  const Bytes stale = content_of("/a/checkpoint");
  auto store = rig.open();
  store->erase({0, 1});
  store->commit();
  store.reset();
  rig.disk->overwrite("/a/checkpoint", stale);
  rig.expect_refusal<DamageError>("checkpoint is stale");
}

TEST_F(Damage, ALostCheckpointIsNotAFreshStart) {
  rig.disk->remove("/a/checkpoint");
  for (const Path& label : rig.files_ending(".label")) {
    rig.disk->remove(label);
  }
  expect_damage_in("/a/checkpoint");
  EXPECT_THROW(read_snapshot("/a", *rig.disk), DamageError);
}

TEST_F(Damage, AFlipAfterOpeningStopsTheStore) {
  const auto store = rig.open();
  const Path file = rig.files_ending("000001.tcf").front();
  Bytes bytes = content_of(file);
  bytes.back() ^= 1U;
  rig.disk->overwrite(file, bytes);
  expect_error<DamageError>(file.string(), [&] { return reads_back(*store, info_of({0, 1}, 20)); });
  EXPECT_THROW(store->commit(), DamageError);
}

TEST_F(Damage, AnUnknownVersionIsRefusedButNotAsDamage) {
  FieldWriter future(0);
  future.u64(checkpoint_magic);
  future.u32(checkpoint_version + 1);
  rig.disk->overwrite("/a/checkpoint", std::move(future).seal());
  rig.expect_refusal<InputError>("format version 2");
}

}  // namespace
}  // namespace tilecensus::store_tests
