// The values of a case's fields, read and checked a few rows at a time.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "freshet/input/case.hpp"
#include "freshet/input/raster.hpp"

namespace freshet {

/// Some whole rows of a window. On inactive cells the bed is NaN and everything else is 0.
struct Band {
  Box box;
  std::vector<double> bed;  ///< already rounded to the run's precision, so that a level lake is level
  std::vector<double> depth;
  std::vector<double> velocity_x;
  std::vector<double> velocity_y;
  std::vector<double> friction;
  std::vector<double> rain_zone;          ///< NaN for no-data
  std::vector<std::vector<double>> soil;  ///< release 0.1's name for the `parameters` of infiltration
  std::vector<std::vector<double>> tracers;
  std::map<const FieldSource*, std::vector<double>> parameters{};  ///< of friction and the other source terms
  std::vector<Range> ranges{};  ///< of each of `fields_of`, over the active cells of the window so far
  std::vector<double> discharge_x{}, discharge_y{};  ///< only from an earlier run, whose bits they keep

  [[nodiscard]] Index active_cells() const;
};

/// Rasters that are open already, by file and variable.
using OpenRasters = std::map<std::pair<std::filesystem::path, std::string>, std::shared_ptr<Raster>>;

/// The cells of a raster on `source` that a window of `grid` may draw on.
Box pixels_under(const Grid& source, const Grid& grid, const Box& window);

/// Hands `use` the bands that make up `window`. Memory does not grow with the window. Throws InputError.
void read_bands(const Case& flood, const Box& window, const std::function<void(const Band&)>& use,
                const OpenRasters& open = {});

/// Throws if the count, taken over the whole grid, is zero.
void require_active_cells(const Case& flood, Index active_cells);

}  // namespace freshet
