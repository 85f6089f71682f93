#include "rain_pixels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "freshet/base/error.hpp"
#include "limits.hpp"

namespace freshet::detail {
namespace {

constexpr double full_circle = 360;

/// In square degrees of latitude, for points that are close. Infinite if either is missing.
double separation(Point from, Point to) {
  const double east = std::remainder(to.x - from.x, full_circle) * std::cos(from.y * std::numbers::pi / 180);
  const double square = east * east + (to.y - from.y) * (to.y - from.y);
  return std::isnan(square) ? never : square;
}

std::vector<CellIndex> around(CellIndex pixel, const Box& box) {
  const Box near = box.overlap({pixel.j - 1, pixel.i - 1, 3, 3});
  std::vector<CellIndex> pixels(near.cells());
  for (Index n = 0; n < near.cells(); ++n) pixels[n] = near.cell_at(n);
  return pixels;
}

}  // namespace

PixelAxis::PixelAxis(const cf::Dimension& dimension, const std::string& crs_wkt, const std::string& place)
    : centres_(dimension.values->read_all()),
      is_longitude_(dimension.role == cf::Role::x &&
                    (cf::is_in_degrees(*dimension.values) || units_of_crs(crs_wkt).is_geographic)) {
  const auto go_on_round_the_earth = [&](double before, double& next) {
    if (is_longitude_ && std::abs(next - before) > full_circle / 2)
      next = before + std::remainder(next - before, full_circle);
  };
  for (std::size_t n = 1; n < centres_.size(); ++n) go_on_round_the_earth(centres_[n - 1], centres_[n]);
  descends_ = centres_.back() < centres_.front();
  if (descends_) std::ranges::reverse(centres_);
  const std::size_t count = centres_.size();
  if (dimension.bounds) {
    std::vector<double> ends = dimension.bounds->read_all();
    if (descends_) std::ranges::reverse(ends);
    for (std::size_t n = 0; n < ends.size(); ++n) go_on_round_the_earth(centres_[n / 2], ends[n]);
    for (std::size_t n = 0; n < count; ++n) edges_.push_back(std::min(ends[2 * n], ends[2 * n + 1]));
    edges_.push_back(std::max(ends[2 * count - 2], ends[2 * count - 1]));
  } else if (count == 1) {
    edges_ = {-never, never};
  } else {
    edges_.push_back(centres_[0] - (centres_[1] - centres_[0]) / 2);
    for (std::size_t n = 1; n < count; ++n) edges_.push_back((centres_[n - 1] + centres_[n]) / 2);
    edges_.push_back(centres_.back() + (centres_.back() - centres_[count - 2]) / 2);
  }
  const double unit = cf::factor_to_map(*dimension.values, crs_wkt, place);
  for (std::vector<double>* list : {&centres_, &edges_}) {
    for (double& value : *list) value *= unit;
    if (std::isfinite(centres_.front() + centres_.back()) &&
        std::ranges::adjacent_find(*list, std::not_fn(std::less())) == list->end())
      continue;
    throw InputError(place, fmt::format("the values of {} are not in order", dimension.role == cf::Role::x ? "x" : "y"),
                     "Sort them, with each value once.");
  }
}

std::optional<Index> PixelAxis::pixel_at(double coordinate) const {
  if (is_longitude_ && std::isfinite(edges_.front()))
    coordinate -= full_circle * std::floor((coordinate - edges_.front()) / full_circle);
  if (!Range{edges_.front(), edges_.back()}.contains(coordinate)) return std::nullopt;
  const Index pixel = std::upper_bound(edges_.begin(), edges_.end() - 1, coordinate) - edges_.begin() - 1;
  return descends_ ? std::ssize(centres_) - 1 - pixel : pixel;
}

bool PixelAxis::has_centres(const std::vector<double>& centres, double tolerance) const {
  return std::ranges::equal(centres_, centres, [&](double a, double b) { return std::abs(a - b) < tolerance; });
}

std::string PixelAxis::describe() const { return fmt::format("from {} to {}", edges_.front(), edges_.back()); }

PixelCloud::PixelCloud(const cf::Variable& longitude, const cf::Variable& latitude, bool is_transposed, Point start)
    : box_{0, 0, static_cast<Index>(longitude.shape[0]), static_cast<Index>(longitude.shape[1])},
      longitudes_(longitude.read_all()),
      latitudes_(latitude.read_all()),
      is_transposed_(is_transposed) {
  double least = never;
  for (Index n = 0; n < box_.cells(); ++n) {
    if (const double distance = separation(start, centre(box_.cell_at(n))); distance < least)
      std::tie(least, start_) = std::pair(distance, box_.cell_at(n));
  }
}

Point PixelCloud::centre(CellIndex pixel) const {
  return {longitudes_[box_.offset_of(pixel)], latitudes_[box_.offset_of(pixel)]};
}

std::optional<CellIndex> PixelCloud::pixel_at(Point point) const {
  const auto distance = [&](CellIndex pixel) { return separation(point, centre(pixel)); };
  CellIndex pixel = start_;
  for (CellIndex next = pixel;
       next = std::ranges::min(around(pixel, box_), {}, distance), distance(next) < distance(pixel);)
    pixel = next;
  double diagonal = 0;
  for (const CellIndex other : around(pixel, box_))
    diagonal = std::max(diagonal, separation(centre(pixel), centre(other)));
  if (!std::isfinite(distance(pixel)) || 4 * distance(pixel) > 1.01 * diagonal) return std::nullopt;
  return is_transposed_ ? CellIndex{pixel.i, pixel.j} : pixel;
}

RainPixels::RainPixels(const cf::File& file, const cf::Variable& rain, const cf::Dimension& y, const cf::Dimension& x,
                       const RainGrid& source, const Grid& grid, std::string place)
    : grid_(grid), place_(std::move(place)), all_{0, 0, y.length, x.length} {
  const cf::Mapping mapping = cf::mapping_of(file, rain);
  std::map<cf::Role, std::unique_ptr<cf::Variable>> for_each_pixel;
  const hdf5::Shape map{rain.shape[std::min(y.place, x.place)], rain.shape[std::max(y.place, x.place)]};
  for (auto& coordinate : cf::auxiliary_coordinates(file, rain)) {
    const cf::Role role = cf::role_of(*coordinate);
    if (coordinate->shape == map && cf::is_in_degrees(*coordinate)) for_each_pixel[role] = std::move(coordinate);
  }
  const bool has_axes = y.values && x.values;
  const bool has_cloud = for_each_pixel.contains(cf::Role::x) && for_each_pixel.contains(cf::Role::y);
  const bool can_place_cloud = !grid.crs_wkt.empty() && !geographic_crs().empty();
  if (has_cloud && (!has_axes || (mapping.crs_wkt.empty() && can_place_cloud))) {
    if (all_.cells() > static_cast<Index>(limits::pixels_with_coordinates)) {
      throw InputError(place_, fmt::format("it has more than the limit of {} pixels", limits::pixels_with_coordinates),
                       "Cut it to the place of the run.");
    }
    choose_transformation(geographic_crs(), true);
    Point middle = grid.centre({grid.rows / 2, grid.columns / 2});
    transform_({&middle, 1});
    cloud_.emplace(*for_each_pixel[cf::Role::x], *for_each_pixel[cf::Role::y], x.place < y.place, middle);
  } else if (has_axes) {
    y_ = {y, mapping.crs_wkt, place_};
    x_ = {x, mapping.crs_wkt, place_};
    const bool is_in_degrees = cf::is_in_degrees(*x.values) || units_of_crs(mapping.crs_wkt).is_geographic;
    const bool is_rotated = x.values->attributes.text("standard_name") == "grid_longitude";
    if (mapping.crs_wkt.empty() && is_rotated)
      throw InputError(
          place_, "its pole is rotated, but " + (mapping.trouble.empty() ? "it has no grid_mapping" : mapping.trouble),
          "Add its crs_wkt.");
    if (!mapping.trouble.empty() && !is_in_degrees) warnings.push_back(mapping.trouble);
    choose_transformation(mapping.crs_wkt.empty() && is_in_degrees ? geographic_crs() : mapping.crs_wkt, is_in_degrees);
  } else {
    throw InputError(place_,
                     fmt::format("nothing lists the {} values that the rain has along {}",
                                 y.values ? x.length : y.length, y.values ? "x" : "y"),
                     "Shape the rain (time, y, x), and give each of those its coordinates.");
  }

  // Loosely, because coordinates are often stored in single precision.
  const bool lies_on_cells = x_.has_centres(grid.column_centres(), grid.cell_size / 4) &&
                             y_.has_centres(grid.row_centres(), grid.cell_size / 4);
  if (!transform_ && !lies_on_cells && mapping.crs_wkt.empty() && mapping.trouble.empty() && !grid.crs_wkt.empty())
    warnings.emplace_back("it has no CRS, so the bed's is assumed");
  static_cast<void>(box_for(grid.box()));
  if (!source.resampling && !lies_on_cells) {
    throw InputError(place_,
                     fmt::format("its {} x {} pixels are not the domain's {} x {} cells", x.length, y.length,
                                 grid.columns, grid.rows),
                     "Set rain.resample: nearest, to give each cell the pixel that holds its centre.");
  }
}

void RainPixels::choose_transformation(const std::string& crs_wkt, bool is_needed) {
  if (!is_needed && (crs_wkt.empty() || crs_wkt == grid_.crs_wkt)) return;
  if (!grid_.crs_wkt.empty()) transform_ = transformation(grid_.crs_wkt, crs_wkt);
  if (transform_) return;
  const std::string why = grid_.crs_wkt.empty() ? "the bed has none" : why_no_crs_is_known;
  if (is_needed) {
    throw InputError(place_, "it is in longitude and latitude, and that needs the bed's CRS, but " + why,
                     "Give the bed its CRS (in a .prj file beside an ASCII grid), and use a build with GDAL.");
  }
  warnings.push_back(fmt::format("its CRS is taken to be the bed's, as {}", why));
}

std::vector<CellIndex> RainPixels::pixels_of(const Box& cells) const {
  std::vector<Point> points(cells.cells());
  for (Index n = 0; n < cells.cells(); ++n) points[n] = grid_.centre(cells.cell_at(n));
  if (transform_) transform_(points);
  std::vector<CellIndex> pixels;
  for (const Point point : points) {
    std::optional<CellIndex> pixel;
    if (cloud_) {
      pixel = cloud_->pixel_at(point);
    } else if (const auto j = y_.pixel_at(point.y), i = x_.pixel_at(point.x); j && i) {
      pixel = {*j, *i};
    }
    if (!pixel) {
      const std::string extent = cloud_ ? "" : fmt::format(", as x runs {} and y {}", x_.describe(), y_.describe());
      throw InputError(place_,
                       fmt::format("its pixels do not cover {}, which in its coordinates is at ({}, {}){}",
                                   grid_.describe(cells.cell_at(std::ssize(pixels))), point.x, point.y, extent),
                       "Give rain that covers the domain, and says what its CRS is.");
    }
    pixels.push_back(*pixel);
  }
  return pixels;
}

Box RainPixels::box_for(const Box& window) const {
  CellIndex low{all_.rows, all_.columns};
  CellIndex high{0, 0};
  const auto [south, west, rows, columns] = window;
  for (const Box& side : {Box{south, west, 1, columns}, Box{south + rows - 1, west, 1, columns},
                          Box{south, west, rows, 1}, Box{south, west + columns - 1, rows, 1}}) {
    for (const CellIndex pixel : pixels_of(side)) {
      low = {std::min(low.j, pixel.j), std::min(low.i, pixel.i)};
      high = {std::max(high.j, pixel.j), std::max(high.i, pixel.i)};
    }
  }
  const Index margin = transform_ ? 1 : 0;  // a bent outline may miss the tip of a pixel
  return all_.overlap(
      {low.j - margin, low.i - margin, high.j - low.j + 1 + 2 * margin, high.i - low.i + 1 + 2 * margin});
}

}  // namespace freshet::detail
