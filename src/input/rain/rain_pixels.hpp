// Which pixel of gridded rain holds the centre of each cell.
#pragma once

#include "cf/coordinates.hpp"
#include "freshet/input/case.hpp"
#include "raster/crs.hpp"

namespace freshet::detail {

/// Pixels of any width, along x or y.
class PixelAxis {
 public:
  PixelAxis() = default;
  PixelAxis(const cf::Dimension& dimension, const std::string& crs_wkt, const std::string& place);

  /// Empty beyond the ends.
  [[nodiscard]] std::optional<Index> pixel_at(double coordinate) const;
  [[nodiscard]] bool has_centres(const std::vector<double>& centres, double tolerance) const;
  [[nodiscard]] std::string describe() const;

 private:
  std::vector<double> centres_, edges_;  // ascending
  bool descends_ = false;
  bool is_longitude_ = false;
};

/// Pixels that are known only by a longitude and a latitude for each.
class PixelCloud {
 public:
  /// `start` is where each search begins.
  PixelCloud(const cf::Variable& longitude, const cf::Variable& latitude, bool is_transposed, Point start);
  /// The nearest, unless the point lies beyond the outermost.
  [[nodiscard]] std::optional<CellIndex> pixel_at(Point point) const;

 private:
  [[nodiscard]] Point centre(CellIndex pixel) const;

  Box box_;
  std::vector<double> longitudes_, latitudes_;
  bool is_transposed_;
  CellIndex start_;
};

/// Trouble is an InputError that begins with `place`.
class RainPixels {
 public:
  RainPixels(const cf::File& file, const cf::Variable& rain, const cf::Dimension& y, const cf::Dimension& x,
             const RainGrid& source, const Grid& grid, std::string place);

  /// Of the cells of one row or column.
  [[nodiscard]] std::vector<CellIndex> pixels_of(const Box& cells) const;
  /// Those that the window needs.
  [[nodiscard]] Box box_for(const Box& window) const;

  std::vector<std::string> warnings;

 private:
  void choose_transformation(const std::string& crs_wkt, bool is_needed);

  const Grid& grid_;
  std::string place_;
  Box all_;
  PixelAxis y_, x_;
  std::optional<PixelCloud> cloud_;
  Transformation transform_;
};

}  // namespace freshet::detail
