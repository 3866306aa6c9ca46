#pragma once

#include <chrono>
#include <string>

#include "tilecensus/census.hpp"
#include "tilecensus/solver.hpp"

namespace tilecensus::tools {

/// Progress on standard error: one live line on a terminal, elsewhere a plain line for each depth.
class ProgressDisplay {
 public:
  explicit ProgressDisplay(bool quiet);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay();

  /// Takes the live line off the screen.
  void clear() const;
  void show(const Progress& progress) const;
  /// The solver reports often, so only some reports are shown.
  void show(const SolverProgress& progress);
  /// In place of the live line.
  void note(const std::string& text) const;

 private:
  enum class Style { silent, live, plain };

  void show_live(std::string line) const;

  Style style_ = Style::silent;
  mutable bool has_live_line_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace tilecensus::tools
