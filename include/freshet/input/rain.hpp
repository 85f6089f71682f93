// The rain on a window of the grid. Cells that always share a rate make up a patch: a zone, a pixel, or everything.
#pragma once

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

/// `flood` must outlive the reader.
std::unique_ptr<RainReader> open_rain(const Case& flood, const Box& window);

}  // namespace freshet
