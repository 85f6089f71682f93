// Writes one checkpoint after another.
#pragma once

#include <map>

#include "freshet/solver/simulation.hpp"

namespace freshet::detail {

/// How much each file of results holds: bytes of a table, or frames.
using Written = std::map<std::string, std::uintmax_t>;

class CheckpointWriter {
 public:
  CheckpointWriter(const Case& flood, const World& world) : flood_(flood), world_(world) {}

  /// Collective. Only the root's `written` counts.
  void write(const std::filesystem::path& file, const Simulation& simulation, const Written& written);
  /// Collective. Of the gridded rain before `time`, which must not decrease. Each frame is read only once for it.
  std::uint64_t rain_checksum(double time);

 private:
  const Case& flood_;
  World world_;
  std::function<std::uint64_t(double)> of_my_rain_;
};

/// Empty if the checkpoint does not say.
Written written_by(const std::filesystem::path& checkpoint);

}  // namespace freshet::detail
