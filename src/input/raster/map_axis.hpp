// The coordinates along one dimension of a terrain's variable: the centres of evenly spaced cells.
#pragma once

#include "cf/coordinates.hpp"

namespace freshet::detail {

class MapAxis {
 public:
  /// Reads only a few of its coordinates, in the unit of the CRS. `place` begins any InputError.
  MapAxis(cf::Dimension dimension, const std::string& usual_name, const std::string& crs_wkt, std::string place);

  [[nodiscard]] cf::Role role() const { return dimension_.role; }
  [[nodiscard]] bool is_in_degrees() const { return cf::is_in_degrees(*dimension_.values); }
  [[nodiscard]] bool is_converted() const { return unit_ != 1; }
  [[nodiscard]] Index length() const { return dimension_.length; }
  [[nodiscard]] bool descends() const { return last_ < first_; }

  /// Whether that could be the distance between neighbours, given how the coordinates are rounded.
  [[nodiscard]] bool fits(double spacing) const;
  /// The roundest number that fits. 0 for a single cell.
  [[nodiscard]] double spacing() const;
  /// The lower edge of the cells, likewise.
  [[nodiscard]] double edge(double spacing) const;

  /// Throws unless these coordinates lie evenly between the first and the last.
  void require_even(Index first, Index count) const;

 private:
  [[nodiscard]] std::vector<double> read(Index first, Index count) const;
  [[nodiscard]] double step() const;

  std::string place_;
  cf::Dimension dimension_;
  double unit_ = 1;
  double first_ = 0;
  double last_ = 0;
  double rounding_ = 0;  // of one coordinate
};

}  // namespace freshet::detail
