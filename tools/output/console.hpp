// The standard streams, and input files.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

namespace tilecensus::tools {

/// Nobody reads standard output any more.
class OutputClosed : public std::exception {};

/// Writes to standard output. Throws StorageError if that fails; main() flushes, and checks that too.
void print(std::string_view text);
void flush_output();

/// Prints in pieces that cannot block, so that a stop holds even if nobody reads. No piece ends within a
/// text of up to PIPE_BUF bytes.
class StoppablePrinter {
 public:
  explicit StoppablePrinter(std::stop_token stop) : stop_(std::move(stop)) {}

  void add(std::string_view text);
  void flush();
  /// A stop leaves a moment to print what is known. After that, this and any wait throw StoppedError.
  void throw_if_overdue();

 private:
  std::stop_token stop_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::string unprinted_;
};

/// Writes to standard error. A run outlives its terminal, so a failure is ignored.
void print_progress(std::string_view text);
/// Writes "tilecensus: MESSAGE" to standard error, as one line whatever the message holds.
void print_note(std::string_view message);

/// A user's file; "-" is standard input. Throws InputError if it is unreadable or longer than the limit.
std::string read_input_file(const std::string& path, std::size_t byte_limit);

}  // namespace tilecensus::tools
