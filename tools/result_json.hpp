// Results as JSON, in the schema of docs/commands.md.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "enumerator/search/runs.hpp"
#include "enumerator/theorem/components.hpp"
#include "tools/plan.hpp"
#include "tools/result.hpp"

namespace tilecensus::tools {

/// The result's name in a work folder or an --out folder, and the most bytes that are read of one.
inline constexpr std::string_view result_file = "result.json";
inline constexpr std::size_t result_file_limit = std::size_t{64} << 20;

/// The value of "schema", and that of "program", by which we know our own files.
inline constexpr int result_schema = 1;
inline constexpr std::string_view program_name = "tilecensus";

/// With its provenance: the command, this build and this machine.
std::string format_json(const Result& result, const std::string& command_line);
/// One puzzle from each of its distinct blank cells.
std::string format_blanks_json(std::span<const Result> results, const std::string& command_line);
std::string format_status_json(const RunStatus& status);
std::string format_plan_json(const Plan& plan);
/// On one line, in the schema of docs/theorem.md.
std::string format_components_json(const Puzzle& puzzle, const Theory& theory, const ComponentReport& report);

}  // namespace tilecensus::tools
