#include "enumerator/search/table_draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "tilecensus/errors.hpp"

namespace tilecensus {
namespace {

constexpr std::string_view draft_notes_name = "notes";
constexpr std::string_view draft_new_notes_name = "notes.new";
constexpr std::string_view draft_table_name = "table";
/// In the order of removal: notes must not outlive their table.
constexpr std::array draft_names{draft_notes_name, draft_new_notes_name, draft_table_name};

}  // namespace

TableDraft::TableDraft(std::shared_ptr<FileSystem> file_system, const std::filesystem::path& target)
    : file_system_(std::move(file_system)),
      target_(file_system_->resolve(target)),
      folder_(target_.string() + ".partial") {
  check_target();
  for (const std::string& name : file_system_->list(folder_).value_or(std::vector<std::string>())) {
    if (std::ranges::find(draft_names, name) == draft_names.end()) {
      throw InputError(
          fmt::format("'{}' is in the way: move it, or save the table under another name", folder_.string()));
    }
  }
  file_system_->create_folder(folder_);
  lock_ = file_system_->try_lock(folder_, Access::write);
  if (!lock_) {
    throw InputError(fmt::format("another run is writing the table '{}'", target_.string()));
  }
}

TableDraft::~TableDraft() {
  try {
    if (!notes()) {
      clear();
      std::filesystem::remove(folder_);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run clears what is left
  }
}

void TableDraft::check_target() const {
  if (file_kind(*file_system_, target_) == FileKind::other) {
    throw InputError(
        fmt::format("'{}' exists and is not a distance table, so it is not replaced", target_.string()));
  }
}

void TableDraft::clear() {
  for (const std::string_view name : draft_names) {
    file_system_->remove(folder_ / name);
  }
}

void TableDraft::make_room(const TableHeader& header) {
  clear();
  const std::uint64_t needed = table_file_bytes(header);
  if (const std::uint64_t room = file_system_->free_bytes(folder_); room < needed) {
    throw InputError(fmt::format("the table needs {} bytes, but '{}' has room for {}", needed,
                                 target_.parent_path().string(), room));
  }
}

void TableDraft::start(const TableHeader& header) {
  make_room(header);
  file_system_->create(folder_ / draft_table_name)->truncate(table_file_bytes(header));
  file_system_->sync_folder(folder_);
}

std::unique_ptr<File> TableDraft::open() const {
  std::unique_ptr<File> file = file_system_->open(folder_ / draft_table_name, Access::write);
  if (!file) {
    throw DamageError(fmt::format("the unfinished table in '{}' has gone", folder_.string()));
  }
  return file;
}

std::optional<std::vector<std::uint8_t>> TableDraft::notes() const {
  const std::unique_ptr<File> file = file_system_->open(folder_ / draft_notes_name, Access::read);
  if (!file || !file_system_->open(folder_ / draft_table_name, Access::read)) {
    return std::nullopt;
  }
  std::vector<std::uint8_t> bytes(file->size());
  bytes.resize(file->read(0, bytes));
  return bytes;
}

void TableDraft::commit(std::span<const std::uint8_t> notes) {
  const std::unique_ptr<File> table = open();
  try {
    table->sync();
  } catch (const StorageError&) {
    // What a failed sync leaves is unknown, so no later run may build on it.
    clear();
    throw;
  }
  file_system_->remove(folder_ / draft_new_notes_name);
  const std::unique_ptr<File> file = file_system_->create(folder_ / draft_new_notes_name);
  file->write(0, notes, {});
  file->sync();
  file->close();
  file_system_->rename(folder_ / draft_new_notes_name, folder_ / draft_notes_name);
  file_system_->sync_folder(folder_);
}

void TableDraft::publish(const TableHeader& header) {
  const std::unique_ptr<File> file = open();
  seal_table(*file, header);
  file->close();
  check_target();
  file_system_->rename(folder_ / draft_table_name, target_);
  file_system_->sync_folder(target_.parent_path());
}

}  // namespace tilecensus
