// Everything needed to go on, on any number of ranks. Both functions are collective.
#pragma once

#include <filesystem>

#include "freshet/solver/simulation.hpp"

namespace freshet {

/// Leaves the earlier checkpoint in place until the new one is on the disk.
void write_checkpoint(const std::filesystem::path& file, const Case& flood, const World& world,
                      const Simulation& simulation);

/// Moves a new simulation on to the checkpoint, and returns any warnings. One that is damaged or comes from another
/// case is bad input.
std::vector<std::string> read_checkpoint(const std::filesystem::path& file, const Case& flood, const World& world,
                                         Simulation& simulation);

}  // namespace freshet
