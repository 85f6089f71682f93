// Raster files, read a window at a time so that no rank holds more than its part.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "freshet/base/geometry.hpp"

namespace freshet {

/// What a file says about its values.
struct DeclaredValues {
  std::string units;
  std::optional<double> unit_of_crs;  ///< of heights, in metres
  bool counts_down = false;           ///< as soundings do
  bool holds_classes = false;
};

class Raster {
 public:
  virtual ~Raster() = default;

  [[nodiscard]] virtual const Grid& grid() const = 0;
  /// Fills `values` from the south-west, with NaN for no-data. Quickest when windows are asked for from north to south.
  virtual void read(const Box& window, std::span<double> values) = 0;
  /// The least that the file can yield: it is made of such blocks, one of which this is.
  [[nodiscard]] virtual Box block() const { return {0, 0, 1, 1}; }
  /// `read` does not apply this, as that depends on what the values are used for.
  [[nodiscard]] virtual DeclaredValues declared() const { return {}; }
};

/// A raster in which a value can be found only by counting those before it.
class TextRaster {
 public:
  virtual ~TextRaster() = default;

  struct Part {
    std::vector<double> values;  ///< in the file's order: row by row, from the north-west
    bool is_clean = true;        ///< otherwise `Raster::read` will say what is wrong
  };
  /// The values that start in one of `count` equal parts of the file.
  [[nodiscard]] virtual Part read_part(int part, int count) const = 0;
};

/// Opens an ESRI ASCII grid, a variable of a netCDF or HDF5 file, or anything that GDAL reads. Refuses all but
/// square, unrotated cells in metres. `declared_in_metres` turns off the guess that a raster without a CRS is in
/// degrees. `frame` chooses among the maps of a variable that is shaped (time, y, x).
std::unique_ptr<Raster> open_raster(const std::filesystem::path& file, bool declared_in_metres = false,
                                    const std::string& variable = "", std::optional<Index> frame = std::nullopt);

/// Empty in a build without GDAL.
std::string gdal_version();

}  // namespace freshet
