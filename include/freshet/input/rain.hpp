// The rain on a window of the grid. Cells that always share a rate make up a patch: a zone, a pixel, or everything.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "freshet/input/case.hpp"

namespace freshet {

class RainReader {
 public:
  virtual ~RainReader() = default;

  /// Of an active cell, given its value in `Band::rain_zone`. Throws InputError for a zone that has no rate.
  [[nodiscard]] virtual int patch_of(CellIndex cell, double zone) const = 0;
  /// In mm/h, for each patch. Throws InputError.
  [[nodiscard]] virtual std::vector<double> rates_at(double time) const = 0;
  /// When the rates next change, anywhere on the grid, or infinity.
  [[nodiscard]] virtual double next_break(double time) const = 0;
};

/// Readers note here when they have met a cell whose pixel is missing.
struct RainGaps {
  double first = never;

  [[nodiscard]] std::vector<std::string> warnings(const Case& flood) const;
};

/// `flood` must outlive the reader.
std::unique_ptr<RainReader> open_rain(const Case& flood, const Box& window, std::shared_ptr<RainGaps> gaps = {});

/// Gives the checksum of the gridded rain that falls before a time, for one of several `parts`, which add up.
/// The times must not decrease.
std::function<std::uint64_t(double time)> checksum_of_rain(const Case& flood, int part, int parts);

}  // namespace freshet
