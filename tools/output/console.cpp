#include "tools/output/console.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <memory>
#include <system_error>

#include "tilecensus/errors.hpp"
#include "tilecensus/files.hpp"

namespace tilecensus::tools {
namespace {

std::string failure_to(std::string_view action, std::string_view object) {
  return fmt::format("cannot {} {}: {}", action, object, std::generic_category().message(errno));
}

[[noreturn]] void fail_to_print() {
  if (errno == EPIPE) {
    throw OutputClosed();
  }
  throw StorageError(failure_to("write", "to standard output"));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    fail_to_print();
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    fail_to_print();
  }
}

void StoppablePrinter::add(std::string_view text) {
  if (unprinted_.size() + text.size() > PIPE_BUF) {
    flush();
  }
  unprinted_ += text;
}

void StoppablePrinter::flush() {
  constexpr int tick_milliseconds = 50;
  pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT, .revents = 0};
  const std::string text = unprinted_;
  unprinted_.clear();  // After a failure, none of it is tried again.
  for (std::size_t done = 0; done < text.size(); done += PIPE_BUF) {
    // A fault also ends the wait, and is left to the write to report.
    while (poll(&output, 1, tick_milliseconds) == 0) {
      throw_if_overdue();
    }
    print(std::string_view(text).substr(done, PIPE_BUF));
    flush_output();
  }
}

void StoppablePrinter::throw_if_overdue() {
  if (stop_.stop_requested()) {
    const auto now = std::chrono::steady_clock::now();
    deadline_ = deadline_.value_or(now + std::chrono::milliseconds(500));
    if (now > *deadline_) {
      throw StoppedError("stopped before all positions were answered");
    }
  }
}

void print_progress(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_note(std::string_view message) {
  std::string line = "tilecensus: ";
  for (const char letter : message) {
    line += std::iscntrl(static_cast<unsigned char>(letter)) != 0 ? ' ' : letter;
  }
  print_progress(line + '\n');
}

std::string read_input_file(const std::string& path, std::size_t byte_limit) {
  const bool standard_input = path == "-";
  const std::string name = standard_input ? "standard input" : "'" + path + "'";
  std::FILE* const stream = standard_input ? stdin : std::fopen(path.c_str(), "rb");
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> owner(standard_input ? nullptr : stream, std::fclose);
  if (stream == nullptr) {
    throw InputError(failure_to("read", name));
  }
  std::string text;
  std::array<char, 1 << 16> buffer{};
  while (const std::size_t bytes = std::fread(buffer.data(), 1, buffer.size(), stream)) {
    text.append(buffer.data(), bytes);
    if (text.size() > byte_limit) {
      throw InputError(fmt::format("{} is too long: the limit is {}", name, format_size(byte_limit)));
    }
  }
  if (std::ferror(stream) != 0) {
    throw InputError(failure_to("read", name));
  }
  return text;
}

}  // namespace tilecensus::tools
