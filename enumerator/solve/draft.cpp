#include "enumerator/solve/draft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "enumerator/solve/tables/table_file.hpp"
#include "enumerator/status/stored_run.hpp"
#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::string_view draft_checkpoint_name = "notes";
constexpr std::string_view draft_new_checkpoint_name = "notes.new";
constexpr std::string_view draft_file_name = "table";
/// Made first and removed last. It shows that the other names are a draft's, whatever they hold, and names
/// the draft's owner.
constexpr std::string_view draft_marker_name = "tilecensus-draft";
/// In the order of removal: a checkpoint must not outlive its file.
constexpr std::array draft_names{draft_checkpoint_name, draft_new_checkpoint_name, draft_file_name};

}  // namespace

Draft::Draft(std::shared_ptr<FileSystem> file_system, const std::filesystem::path& target,
             const std::function<void()>& wait)
    : file_system_(std::move(file_system)),
      target_(file_system_->resolve(target)),
      folder_(draft_folder_of(target_)) {
  if (!is_own_folder()) {
    throw InputError(
        fmt::format("'{}' is in the way: move it, or save the table under another name", folder_.string()));
  }
  const auto try_lock = [&] {
    file_system_->create_folder(folder_);
    return file_system_->try_lock(folder_, Access::write);
  };
  for (lock_ = try_lock(); !lock_ && wait; lock_ = try_lock()) {
    wait();
  }
  if (!lock_) {
    throw InputError(fmt::format("another run is writing the table '{}'", target_.string()));
  }
  if (!file_system_->open(folder_ / draft_marker_name, Access::read)) {
    file_system_->create(folder_ / draft_marker_name)->close();
    file_system_->sync_folder(folder_);
  }
  if (!checkpoint()) {
    clear();
  }
}

Draft::~Draft() {
  try {
    if (!checkpoint()) {
      clear();
      file_system_->sync_folder(folder_);
      file_system_->remove(folder_ / draft_marker_name);
      lock_.reset();
      std::filesystem::remove(folder_);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run clears what is left
  }
}

std::filesystem::path Draft::file() const {
  return folder_ / draft_file_name;
}

bool Draft::is_own_folder() const {
  std::error_code ignored;
  std::vector<std::string> names = file_system_->list(folder_).value_or(std::vector<std::string>());
  std::erase(names, lock_file_name);
  const bool is_marked = std::erase(names, draft_marker_name) > 0;
  for (const std::string& name : names) {
    if (std::ranges::count(draft_names, name) == 0 || std::filesystem::is_symlink(folder_ / name, ignored)) {
      return false;
    }
  }
  if (names.empty() || is_marked) {
    return !std::filesystem::is_symlink(folder_, ignored) &&
           !std::filesystem::is_symlink(folder_ / draft_marker_name, ignored);
  }
  // Release 0.1.0 made no marker. Its checkpoint starts with a length and a table's header. Until it has one,
  // its table has zeros in place of that header.
  if (const std::unique_ptr<File> kept = file_system_->open(folder_ / draft_checkpoint_name, Access::read)) {
    return word_at(*kept, sizeof(std::uint64_t)) == table_magic;
  }
  const std::unique_ptr<File> table = file_system_->open(file(), Access::read);
  return table && word_at(*table, 0) == 0;
}

void Draft::clear() {
  for (const std::string_view name : draft_names) {
    file_system_->remove(folder_ / name);
  }
}

std::unique_ptr<File> Draft::start(std::uint64_t bytes) {
  clear();
  file_system_->create(file())->allocate(bytes);
  file_system_->sync_folder(folder_);
  return open();
}

std::unique_ptr<File> Draft::open() const {
  std::unique_ptr<File> handle = file_system_->open(file(), Access::write);
  if (!handle) {
    throw DamageError(fmt::format("the unfinished table in '{}' has gone", folder_.string()));
  }
  return handle;
}

std::optional<std::vector<std::uint8_t>> Draft::content_of(std::string_view name) const {
  const std::unique_ptr<File> handle = file_system_->open(folder_ / name, Access::read);
  if (!handle) {
    return std::nullopt;
  }
  std::vector<std::uint8_t> bytes(handle->size());
  bytes.resize(handle->read(0, bytes));
  return bytes;
}

std::filesystem::path Draft::owner() const {
  const auto bytes = content_of(draft_marker_name);
  return bytes ? std::string(bytes->begin(), bytes->end()) : "";
}

void Draft::set_owner(const std::filesystem::path& work_dir) {
  if (const std::unique_ptr<File> marker = file_system_->open(folder_ / draft_marker_name, Access::write)) {
    marker->truncate(0);
    marker->write(0, std::vector<std::uint8_t>(work_dir.native().begin(), work_dir.native().end()), {});
    marker->close();
  }
}

std::optional<std::vector<std::uint8_t>> Draft::checkpoint() const {
  return file_system_->open(file(), Access::read) ? content_of(draft_checkpoint_name) : std::nullopt;
}

void Draft::commit(std::span<const std::uint8_t> checkpoint) {
  const std::unique_ptr<File> handle = open();
  try {
    handle->sync();
  } catch (const StorageError&) {
    // What a failed sync leaves is unknown, so no later run may build on it.
    clear();
    throw;
  }
  const std::filesystem::path next = folder_ / draft_new_checkpoint_name;
  file_system_->remove(next);
  replace_through_draft(*file_system_, next, folder_ / draft_checkpoint_name, checkpoint);
  file_system_->sync_folder(folder_);
}

void Draft::publish() {
  const std::unique_ptr<File> handle = open();
  handle->sync();
  handle->close();
  file_system_->rename(file(), target_);
  file_system_->sync_folder(target_.parent_path());
}

}  // namespace tilecensus
