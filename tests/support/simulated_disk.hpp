#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "storage/system/file_system.hpp"

namespace tilecensus {

/// A file system in memory that keeps apart what is visible and what is durable, and fails on request.
///
/// Every call that could fail on a real disk is a step, counted from 0. Relative paths lie under "/".
class SimulatedDisk final : public FileSystem {
 public:
  using Path = std::filesystem::path;
  using Bytes = std::vector<std::uint8_t>;

  enum class Fault : std::uint8_t {
    io_error,
    no_space,     ///< strikes only steps that can need space
    short_write,  ///< like no_space, but half of a write gets through first
  };
  enum class Lasting : std::uint8_t { no, yes };

  [[nodiscard]] std::uint64_t steps() const { return locked(steps_); }
  [[nodiscard]] std::uint64_t faults_struck() const { return locked(faults_struck_); }
  [[nodiscard]] std::uint64_t syncs() const { return locked(syncs_); }
  [[nodiscard]] std::uint64_t truncations() const { return locked(truncations_); }
  /// How much was written over content that had been synced.
  [[nodiscard]] std::uint64_t overwritten_bytes() const { return locked(overwritten_bytes_); }
  [[nodiscard]] std::size_t most_open_files() const { return locked(most_open_files_); }

  /// This step and all later ones fail and have no effect.
  void lose_power_at(std::uint64_t step) { fail_at(step, Fault::io_error, Lasting::yes); }

  /// The fault strikes the first step from this one on that it applies to.
  void fail_at(std::uint64_t step, Fault fault, Lasting lasting) {
    const Lock lock(mutex_);
    plan_ = Plan{step, fault, lasting};
  }

  /// Ends the fault and keeps what is visible, as when a process is killed and started again.
  void heal() {
    const Lock lock(mutex_);
    plan_.reset();
  }

  /// Ends the fault and loses what was not synced. Seed 0 loses all of it. Any other seed decides, for each
  /// name, which of its unsynced meanings survives, and for each file how much, with what noise in it.
  /// Destroy the stores on this disk first.
  void reboot(std::uint64_t seed = 0) {
    const Lock lock(mutex_);
    plan_.reset();
    std::mt19937_64 random(seed);
    for (auto& [path, history] : names_) {
      history = {history[seed == 0 ? 0 : random() % history.size()]};
      if (const auto& node = history.front()) {
        node->visible = node->durable = seed == 0 ? node->durable : scrambled(*node, random);
      }
    }
  }

  /// Limits the bytes that a folder's files may hold.
  void set_capacity(const Path& folder, std::uint64_t bytes) {
    const Lock lock(mutex_);
    capacities_[resolve(folder)] = bytes;
  }

  /// Every visible file. This and overwrite() are no steps.
  [[nodiscard]] std::map<Path, Bytes> contents() const {
    const Lock lock(mutex_);
    std::map<Path, Bytes> files;
    for (const auto& [path, history] : names_) {
      if (history.back()) {
        files[path] = history.back()->visible;
      }
    }
    return files;
  }

  /// Sets a file's content durably, creating it and its folder if need be.
  void overwrite(const Path& path, const Bytes& bytes) {
    const Lock lock(mutex_);
    const auto node = find(path) ? find(path) : std::make_shared<Node>();
    node->visible = node->durable = bytes;
    names_[resolve(path)] = {node};
    folders_.try_emplace(resolve(path).parent_path());
  }

  std::unique_ptr<File> open(const Path& path, Access access) override {
    const Lock lock = step("open", path);
    const auto node = find(path);
    return node ? std::make_unique<OpenFile>(*this, resolve(path), node, access) : nullptr;
  }

  std::unique_ptr<File> create(const Path& path) override {
    const Lock lock = step("create", path, Space::needed);
    require(folders_.contains(resolve(path).parent_path()), ENOENT, "create", path);
    require(!find(path), EEXIST, "create", path);
    bind(path, std::make_shared<Node>());
    return std::make_unique<OpenFile>(*this, resolve(path), find(path), Access::write);
  }

  void rename(const Path& from, const Path& to) override {
    const Lock lock = step("replace", to, Space::needed);
    require(find(from) != nullptr, ENOENT, "replace", to);
    bind(to, find(from));
    bind(from, nullptr);
  }

  void remove(const Path& path) override {
    const Lock lock = step("remove", path);
    bind(path, nullptr);
  }

  Path resolve(const Path& path) override { return normal(path); }

  std::optional<std::vector<std::string>> list(const Path& folder) override {
    const Lock lock = step("list", folder);
    const Path parent = normal(folder);
    if (!folders_.contains(parent)) {
      return std::nullopt;
    }
    std::vector<std::string> found;
    for (const auto& [path, history] : names_) {
      if (history.back() && path.parent_path() == parent) {
        found.push_back(path.filename().string());
      }
    }
    for (const auto& [path, entry] : folders_) {
      if (path != parent && path.parent_path() == parent) {
        found.push_back(path.filename().string());
      }
    }
    std::ranges::sort(found);
    return found;
  }

  void create_folder(const Path& folder) override {
    const Lock lock = step("create the folder", folder, Space::needed);
    folders_.try_emplace(normal(folder));
  }

  void sync_folder(const Path& folder) override {
    const Lock lock = step("sync the folder", folder, Space::needed);
    ++syncs_;
    const Path parent = normal(folder);
    for (auto& [path, history] : names_) {
      if (history.size() > 1 && path.parent_path() == parent) {
        history = {history.back()};
      }
    }
    std::erase_if(names_, [](const auto& name) { return name.second.size() == 1 && !name.second.front(); });
  }

  std::uint64_t free_bytes(const Path& folder) override {
    const Lock lock = step("find the free space of", folder);
    return space_in(normal(folder));
  }

  std::unique_ptr<FolderLock> try_lock(const Path& folder, Access access) override {
    const Lock lock = step("lock", folder);
    Holders& holders = folders_.at(normal(folder));
    if (!holders.writer.expired() || (access == Access::write && !holders.readers.expired())) {
      return nullptr;
    }
    auto& holder = access == Access::write ? holders.writer : holders.readers;
    auto held = std::make_unique<HeldLock>();
    held->token = holder.expired() ? std::make_shared<bool>() : holder.lock();
    holder = held->token;
    return held;
  }

  bool has_writer(const Path& folder) override {
    const Lock lock = step("examine", folder);
    return !folders_.at(normal(folder)).writer.expired();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  enum class Space : std::uint8_t { not_needed, needed };

  struct Plan {
    std::uint64_t step;
    Fault fault;
    Lasting lasting;
  };

  struct Node {
    Bytes visible;
    Bytes durable;
  };

  struct Holders {
    std::weak_ptr<bool> writer;
    std::weak_ptr<bool> readers;
  };

  struct HeldLock final : FolderLock {
    std::shared_ptr<bool> token;
  };

  class OpenFile final : public File {
   public:
    OpenFile(SimulatedDisk& disk, Path path, std::shared_ptr<Node> node, Access access)
        : disk_(disk), path_(std::move(path)), node_(std::move(node)), access_(access) {
      disk_.most_open_files_ = std::max(disk_.most_open_files_, ++disk_.open_files_);
    }
    ~OpenFile() override {
      const Lock lock(disk_.mutex_);
      --disk_.open_files_;
    }

    [[nodiscard]] const Path& name() const override { return path_; }

    std::uint64_t size() override {
      const Lock lock = disk_.step("examine", path_);
      return node_->visible.size();
    }

    std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
      const Lock lock = disk_.step("read", path_);
      const auto rest =
          std::span(node_->visible).subspan(std::min<std::size_t>(offset, node_->visible.size()));
      const std::size_t count = std::min(rest.size(), bytes.size());
      std::copy_n(rest.begin(), count, bytes.begin());
      return count;
    }

    void write(std::uint64_t offset, std::span<const std::uint8_t> head,
               std::span<const std::uint8_t> body) override {
      const Lock lock(disk_.mutex_);
      require(access_ == Access::write, EBADF, "write", path_);
      Bytes bytes(head.begin(), head.end());
      bytes.insert(bytes.end(), body.begin(), body.end());
      const auto fault = disk_.next_fault(Space::needed);
      const std::uint64_t in_place =
          node_->visible.size() - std::min<std::uint64_t>(offset, node_->visible.size());
      std::size_t count = std::min<std::size_t>(bytes.size(), in_place + disk_.space_in(path_.parent_path()));
      if (fault) {
        count = fault == Fault::short_write ? count / 2 : 0;
      }
      disk_.overwritten_bytes_ +=
          offset < node_->durable.size() ? std::min<std::uint64_t>(count, in_place) : 0;
      node_->visible.resize(std::max<std::size_t>(node_->visible.size(), offset + count));
      std::copy_n(bytes.data(), count, node_->visible.data() + offset);
      raise(fault, "write", path_);
      require(count == bytes.size(), ENOSPC, "write", path_);
    }

    void truncate(std::uint64_t size) override {
      const Lock lock = disk_.step("truncate", path_);
      require(access_ == Access::write, EBADF, "truncate", path_);
      node_->visible.resize(size);
      ++disk_.truncations_;
    }

    void sync() override {
      const Lock lock(disk_.mutex_);
      flush("sync");
      ++disk_.syncs_;
      node_->durable = node_->visible;
    }

    void close() override {
      const Lock lock(disk_.mutex_);
      flush("close");
    }

    void prefetch(std::uint64_t /*offset*/, std::uint64_t /*bytes*/) override {}
    void start_sync() override {}

   private:
    /// A failure here loses the unsynced bytes, though a second try would report success.
    void flush(const char* action) {
      const auto fault = disk_.next_fault(Space::needed);
      if (fault) {
        const std::size_t size = node_->visible.size();
        node_->visible = node_->durable;
        node_->visible.resize(size);
      }
      raise(fault, action, path_);
    }

    SimulatedDisk& disk_;
    Path path_;
    std::shared_ptr<Node> node_;
    Access access_;
  };

  static Path normal(const Path& path) {
    const Path result = ("/" / path).lexically_normal();
    return result.has_filename() ? result : result.parent_path();
  }

  static void require(bool holds, int error, const char* action, const Path& path) {
    if (!holds) {
      throw_file_error(error, action, path);
    }
  }

  static void raise(std::optional<Fault> fault, const char* action, const Path& path) {
    require(!fault, fault == Fault::io_error ? EIO : ENOSPC, action, path);
  }

  /// Keeps the start that both versions share, and some of the rest with noise in it.
  static Bytes scrambled(const Node& node, std::mt19937_64& random) {
    const auto ends =
        std::mismatch(node.visible.begin(), node.visible.end(), node.durable.begin(), node.durable.end());
    const auto shared = static_cast<std::size_t>(ends.first - node.visible.begin());
    Bytes bytes = random() % 4 == 0 ? node.durable : node.visible;
    bytes.resize(shared + random() % (bytes.size() - shared + 1));
    for (std::size_t index = shared; index < bytes.size(); index += 1 + random() % 64) {
      bytes[index] = static_cast<std::uint8_t>(random());
    }
    return bytes;
  }

  template <typename Value>
  [[nodiscard]] Value locked(const Value& value) const {
    const Lock lock(mutex_);
    return value;
  }

  std::optional<Fault> next_fault(Space space) {
    const std::uint64_t now = steps_++;
    if (!plan_ || now < plan_->step || (plan_->fault != Fault::io_error && space == Space::not_needed)) {
      return std::nullopt;
    }
    const Plan plan = *plan_;
    if (plan.lasting == Lasting::no) {
      plan_.reset();
    }
    ++faults_struck_;
    return plan.fault;
  }

  Lock step(const char* action, const Path& path, Space space = Space::not_needed) {
    Lock lock(mutex_);
    raise(next_fault(space), action, path);
    return lock;
  }

  [[nodiscard]] std::shared_ptr<Node> find(const Path& path) const {
    const auto name = names_.find(normal(path));
    return name == names_.end() ? nullptr : name->second.back();
  }

  void bind(const Path& path, std::shared_ptr<Node> node) {
    names_.try_emplace(normal(path), 1).first->second.push_back(std::move(node));
  }

  [[nodiscard]] std::uint64_t space_in(const Path& folder) const {
    constexpr std::uint64_t plenty = std::uint64_t{1} << 50;
    const auto capacity = capacities_.find(folder);
    if (capacity == capacities_.end()) {
      return plenty;
    }
    std::uint64_t space = capacity->second;
    for (const auto& [path, history] : names_) {
      if (history.back() && path.parent_path() == folder) {
        space -= std::min<std::uint64_t>(space, history.back()->visible.size());
      }
    }
    return space;
  }

  mutable std::mutex mutex_;
  /// What each name has meant since its folder was synced: the first is durable, the last visible, null
  /// absent.
  std::map<Path, std::vector<std::shared_ptr<Node>>> names_;
  std::map<Path, Holders> folders_;
  std::map<Path, std::uint64_t> capacities_;
  std::optional<Plan> plan_;
  std::uint64_t steps_ = 0;
  std::uint64_t faults_struck_ = 0;
  std::uint64_t syncs_ = 0;
  std::uint64_t truncations_ = 0;
  std::uint64_t overwritten_bytes_ = 0;
  std::size_t open_files_ = 0;
  std::size_t most_open_files_ = 0;
};

}  // namespace tilecensus
