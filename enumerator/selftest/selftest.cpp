// No count is known beforehand. The plain search, which uses no kernel, codec or layout, gives them on the
// spot.
#include "tilecensus/selftest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>
#include <span>
#include <utility>

#include "enumerator/codec/coding.hpp"
#include "enumerator/kernels/instruction_sets.hpp"
#include "enumerator/search/block_search.hpp"
#include "enumerator/selftest/checks.hpp"
#include "storage/system/disks.hpp"
#include "tilecensus/errors.hpp"
#include "tilecensus/status.hpp"

namespace tilecensus {
namespace {

constexpr std::size_t noise_piece_bytes = std::size_t{4} << 20;
constexpr std::uint64_t most_noise_bytes = std::uint64_t{64} << 20;

/// Each offset has its own, so that a piece in the wrong place shows.
std::vector<std::uint8_t> noise_at(std::uint64_t offset) {
  std::mt19937_64 random(offset);
  std::vector<std::uint8_t> noise(noise_piece_bytes);
  for (std::size_t byte = 0; byte < noise.size(); byte += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(&noise[byte], &word, sizeof word);
  }
  return noise;
}

/// A new folder, which is removed with all that is in it.
struct ScratchFolder {
  explicit ScratchFolder(const std::filesystem::path& parent) : name(parent / "tilecensus-selftest-XXXXXX") {
    if (::mkdtemp(name.data()) == nullptr) {
      throw_file_error(errno, "make a folder in", parent);
    }
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(name, ignored);
  }

  std::string name;
};

/// It need not exist yet.
void require_folder(const std::filesystem::path& folder) {
  if (const std::filesystem::path nearest = nearest_existing(folder);
      !std::filesystem::is_directory(nearest)) {
    throw InputError(fmt::format("'{}' is not a folder", nearest.string()));
  }
}

/// A search, and what it must find.
struct KnownSearch {
  Puzzle puzzle;
  std::optional<std::size_t> max_depth;
  Census expected;
};

void require_as_expected(const Census& census, const KnownSearch& known) {
  const auto& found = census.by_blank;
  const auto [here, there] = std::ranges::mismatch(found, known.expected.by_blank);
  if (here != found.end() || there != known.expected.by_blank.end()) {
    throw CheckError(
        fmt::format("{} has the wrong counts at depth {}", short_name(known.puzzle), here - found.begin()));
  }
  if (census.antipodes != known.expected.antipodes) {
    throw CheckError(fmt::format("{} has the wrong antipodes", short_name(known.puzzle)));
  }
}

std::vector<KnownSearch> find_expected_results(const SearchOptions& usual) {
  SearchOptions plain = usual;
  plain.engine = Engine::plain;
  std::vector<KnownSearch> known;
  // With a mirror; with long moves; without parity; and the largest.
  for (const Puzzle& puzzle : {Puzzle({3, 3}), Puzzle({2, 4}, Topology::plane, Metric::multi_tile),
                               Puzzle({3, 3}, Topology::torus), Puzzle({2, 5})}) {
    known.push_back({puzzle, std::nullopt, enumerate(puzzle, plain)});
  }
  // Blocks have their full size only on boards past the plain search. There all must agree with the
  // simplest kernel.
  const Puzzle large({3, 5});
  SearchOptions simplest = usual;
  simplest.kernel = Kernel::portable;
  simplest.max_depth = 16;
  known.push_back({large, simplest.max_depth, enumerate(large, simplest)});
  return known;
}

void check_searches(const TestedSearch& search, SearchOptions options, std::span<const KnownSearch> all) {
  for (const KnownSearch& known : all) {
    options.max_depth = known.max_depth;
    require_as_expected(search(known.puzzle, options), known);
  }
}

void check_resume(const TestedSearch& search, const SearchOptions& options, const KnownSearch& known) {
  SearchOptions first_part = options;
  first_part.max_depth = known.expected.histogram.size() * 2 / 3;
  first_part.on_warning = nullptr;  // The second part gives the same ones.
  search(known.puzzle, first_part);
  verify_run(options.work_dirs);
  require_as_expected(search(known.puzzle, options), known);
}

SelfCheck run_check(std::string name, const std::function<void()>& check) {
  try {
    check();
  } catch (const Error& error) {
    return {.name = std::move(name), .fault = error.what()};
  }
  return {.name = std::move(name), .fault = std::nullopt};
}

}  // namespace

void check_read_back(FileSystem& file_system, const std::filesystem::path& folder) {
  const std::uint64_t space = usable_bytes(file_system, folder).value_or(most_noise_bytes);
  const std::uint64_t noise_file_bytes = std::min(most_noise_bytes, space - space % noise_piece_bytes);
  if (noise_file_bytes == 0) {
    throw CheckError("the disk is too full to be tested");
  }
  std::unique_ptr<File> file = file_system.create(folder / "draft");
  file->set_direct(true);
  for (std::uint64_t offset = 0; offset < noise_file_bytes; offset += noise_piece_bytes) {
    file->write(offset, {}, noise_at(offset));
  }
  file->sync();
  file->close();
  file_system.rename(folder / "draft", folder / "noise");
  file_system.sync_folder(folder);

  file = file_system.open(folder / "noise", Access::read);
  if (!file) {
    throw CheckError("a file was lost when it was renamed");
  }
  file->set_direct(true);
  std::vector<std::uint8_t> piece(noise_piece_bytes);
  for (std::uint64_t offset = 0; offset < noise_file_bytes; offset += noise_piece_bytes) {
    if (file->read(offset, piece) != piece.size() || piece != noise_at(offset)) {
      throw CheckError(fmt::format("what was read from byte {} on is not what was written", offset));
    }
  }
}

void check_lock(FileSystem& file_system, const std::filesystem::path& folder) {
  const std::unique_ptr<FolderLock> lock = file_system.try_lock(folder, Access::write);
  if (!lock) {
    throw CheckError("a new folder could not be locked");
  }
  if (file_system.try_lock(folder, Access::write)) {
    throw CheckError("a locked folder let a second writer in");
  }
}

std::vector<SelfCheck> self_test(const SelfTestOptions& options, const TestedSearch& search) {
  std::ranges::for_each(options.work_dirs, require_folder);
  SearchOptions usual;
  usual.threads = options.threads;
  usual.stop = options.stop;
  const std::vector<KnownSearch> known = find_expected_results(usual);

  std::vector<SelfCheck> checks;
  const auto record = [&](std::string name, const std::function<void()>& check) {
    checks.push_back(run_check(std::move(name), check));
    if (options.stop.stop_requested()) {  // A stopped search has too few depths, through no fault.
      throw StoppedError("the self-test was stopped");
    }
    if (options.on_check) {
      options.on_check(checks.back());
    }
  };
  for (const Kernel kernel : supported_kernels()) {
    for (const CodingTraits& coding : all_codings) {
      if (coding.coding == Coding::brief) {
        continue;  // No option asks for it, and its code is that of `smallest`.
      }
      SearchOptions tested = usual;
      tested.kernel = kernel;
      tested.compression = coding.compression;
      const std::string codec = coding.coding == Coding::packed ? "none" : to_string(coding.compression);
      record(fmt::format("kernel {}, compression {}", to_string(kernel), codec),
             [&] { check_searches(search, tested, known); });
    }
  }
  usual.on_warning = options.on_warning;
  for (const std::filesystem::path& work_dir : options.work_dirs) {
    const auto record_on_disk = [&](std::string_view what, const auto& check) {
      record(fmt::format("disk of '{}', {}", work_dir.string(), what),
             [&] { check(ScratchFolder(nearest_existing(work_dir)).name); });
    };
    record_on_disk("writing and reading",
                   [](const auto& folder) { check_read_back(*posix_file_system(), folder); });
    record_on_disk("locking", [](const auto& folder) { check_lock(*posix_file_system(), folder); });
    record_on_disk("resuming a search", [&](const auto& folder) {
      usual.work_dirs = {folder};
      check_resume(search, usual, known.front());
    });
  }
  return checks;
}

std::vector<SelfCheck> self_test(const SelfTestOptions& options) {
  // It votes even on slices that are too small to gain from that.
  return self_test(options, [](const Puzzle& puzzle, const SearchOptions& search) {
    return run_block_search(puzzle, search, {.least_costly_bytes = 0});
  });
}

}  // namespace tilecensus
