// Raster files, read a window at a time so that no rank holds more than its part.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "freshet/base/geometry.hpp"

namespace freshet {

class Raster {
 public:
  virtual ~Raster() = default;

  [[nodiscard]] virtual const Grid& grid() const = 0;
  /// Fills `values` from the south-west, with NaN for no-data. Quickest when windows are asked for from north to south.
  virtual void read(const Box& window, std::span<double> values) = 0;
};

/// Opens an ESRI ASCII grid, or anything that GDAL reads. Refuses all but square, unrotated cells in metres.
/// `declared_in_metres` turns off the guess that a raster without a CRS is in degrees.
std::unique_ptr<Raster> open_raster(const std::filesystem::path& file, bool declared_in_metres = false);

/// Empty in a build without GDAL.
std::string gdal_version();

}  // namespace freshet
