// What the commands tell people. Only the root prints.
#pragma once

#include "commands.hpp"
#include "freshet/output/summary.hpp"

namespace freshet::cli {

/// Collective: every rank reads the case.
Case load_case(const CaseOptions& options);

void warn(const std::vector<std::string>& warnings);
/// Such as "3 ranks" or "1 rank".
std::string counted(Index count, const std::string& thing);
void print_grid(const Case& flood, Index active_cells);
void print_summary(const Simulation& simulation, const Summary& summary);

}  // namespace freshet::cli
