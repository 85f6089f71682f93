// fields.h5, which is also a netCDF-4 file. Everything here is collective.
#pragma once

#include "background.hpp"
#include "freshet/solver/results.hpp"
#include "netcdf.hpp"
#include "shared_file.hpp"
#include "variables.hpp"

namespace freshet::detail {

class FieldsFile {
 public:
  /// A new file, with the bed and the maxima but no frame.
  FieldsFile(const std::filesystem::path& path, const Case& flood, const World& world, const Results& results);
  /// An earlier file, cut back to its first frames, whose `times` are given.
  FieldsFile(const std::filesystem::path& path, const Case& flood, const World& world, const Results& results,
             std::vector<double> times);

  /// Not collective. Nothing if the file is damaged or holds other variables.
  static std::optional<FinishedFrames> frames_in(const std::filesystem::path& path, const Case& flood);

  /// Adds the first frames of another file, whose `times` are given.
  void copy_frames(const std::filesystem::path& path, const std::vector<double>& times);
  /// If `may_go_on`, and the libraries allow it, this returns once the fields are copied.
  void add_frame(double time, bool may_go_on);
  /// For a frame that is still being written. Throws if that has failed. The other methods wait too.
  void wait() { background_.wait(); }
  void write_maxima();
  void close();

  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] int count(VariableKind kind) const { return flood_.fields_written(kind); }
  [[nodiscard]] bool is_writing() const { return background_.is_pending(); }
  /// Not collective: the ranks learn of it at different moments.
  [[nodiscard]] bool has_failed() const { return background_.has_failed(); }

 private:
  using FieldOf = std::function<const Values&(const Variable&)>;
  void write(VariableKind kind, const Box& box, const FieldOf& field_of, std::optional<Index> frame = {});
  void write_frame(Index frame, double time, const Box& box, const FieldOf& field_of);
  [[nodiscard]] FieldOf fields_at(double time);
  void resize(std::size_t frames);

  const Case& flood_;
  const Results& results_;
  std::vector<Variable> variables_;
  SideChannel channel_;
  SharedFile file_;
  std::vector<double> times_;
  // Of a frame. Only the first is filled unless it is written in the background.
  std::vector<Values> copies_ = std::vector<Values>(variables_.size());
  Background background_;
};

}  // namespace freshet::detail
