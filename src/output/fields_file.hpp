// fields.h5, which is also a netCDF-4 file. Everything here is collective.
#pragma once

#include "freshet/solver/simulation.hpp"
#include "shared_file.hpp"
#include "variables.hpp"

namespace freshet::detail {

class FieldsFile {
 public:
  /// A new file, with the bed and the maxima but no frame.
  FieldsFile(const std::filesystem::path& path, const Case& flood, const World& world, const Simulation& simulation);
  /// An earlier file, cut back to its first frames, whose `times` are given.
  FieldsFile(const std::filesystem::path& path, const Case& flood, const World& world, const Simulation& simulation,
             std::vector<double> times);

  /// Not collective. The times of the frames up to the first that is unfinished, or nothing if the file is damaged.
  static std::optional<std::vector<double>> times_in(const std::filesystem::path& path, const Case& flood);

  void add_frame(double time);
  void write_maxima();
  void close() { file_.close(); }

  [[nodiscard]] const std::vector<double>& times() const { return times_; }

 private:
  void write(Variable::Kind kind, double time, std::optional<Index> frame = {});
  void resize(std::size_t frames);

  const Case& flood_;
  const Simulation& simulation_;
  SharedFile file_;
  std::vector<double> times_;
};

}  // namespace freshet::detail
