// The subcommands. Each is defined in NAME_command.cpp.
#pragma once

#include <vector>

#include "tools/command.hpp"

namespace tilecensus::tools {

/// In the order of --help.
inline std::vector<Command> all_commands() {
  return {};
}

}  // namespace tilecensus::tools
