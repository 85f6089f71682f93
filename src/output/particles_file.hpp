// particles.h5, which is also a netCDF-4 file. The root writes it alone, and closes it after each frame.
#pragma once

#include <filesystem>
#include <optional>

#include "freshet/solver/results.hpp"
#include "netcdf.hpp"

namespace freshet::detail {

class ParticlesFile {
 public:
  /// Collective. A new file or, given the `times` of its first frames, an earlier one that is cut back to them.
  ParticlesFile(std::filesystem::path path, const Case& flood, const World& world,
                const std::optional<std::vector<double>>& times);

  /// Nothing if the file is damaged.
  static std::optional<FinishedFrames> frames_in(const std::filesystem::path& path, const Case& flood);

  /// Collective.
  void add_frame(double time, const Results& results);
  [[nodiscard]] const std::vector<double>& times() const { return times_; }

 private:
  std::filesystem::path path_;
  const Case& flood_;
  World world_;
  std::vector<double> times_;
};

}  // namespace freshet::detail
