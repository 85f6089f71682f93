// Rain from a netCDF or HDF5 file, one frame at a time.
#pragma once

#include "freshet/input/rain.hpp"
#include "rain_pixels.hpp"
#include "rain_times.hpp"

namespace freshet::detail {

class GriddedRain final : public RainReader {
 public:
  /// Checks everything but the rates. Throws InputError.
  GriddedRain(const RainGrid& source, const Grid& grid, const Box& window, std::shared_ptr<RainGaps> gaps = {});

  [[nodiscard]] int patch_of(CellIndex cell, double zone) const override;
  [[nodiscard]] std::vector<double> rates_at(double time) const override;
  [[nodiscard]] double next_break(double time) const override { return times_.next_break(time); }

  /// In mm/h, unchecked, and NaN where they are missing.
  [[nodiscard]] std::vector<double> read_rates(double time, const Box& pixels) const;
  /// Those that the window needs.
  [[nodiscard]] const Box& pixels() const { return needed_; }
  [[nodiscard]] const RainTimes& times() const { return times_; }

  std::vector<std::string> warnings;

 private:
  void find_dimensions();
  void read_units(const RainGrid& source);
  [[nodiscard]] std::vector<double> read_frame(Index frame, const Box& pixels) const;

  std::string place_;
  Box window_;
  std::shared_ptr<RainGaps> gaps_;
  std::unique_ptr<cf::File> file_;
  std::unique_ptr<cf::Variable> variable_;
  cf::Dimension time_, y_, x_;
  double unit_ = 1;  // in mm, or mm/h
  bool is_depth_ = false;
  RainTimes times_;
  std::optional<RainPixels> pixels_;
  Box needed_;
  // What `patch_of` has learnt.
  mutable Index row_ = -1;
  mutable std::vector<CellIndex> pixels_of_row_;
  mutable std::vector<bool> is_used_;
};

}  // namespace freshet::detail
