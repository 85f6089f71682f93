#include "map_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "freshet/base/error.hpp"
#include "rounding.hpp"

namespace freshet::detail {

MapAxis::MapAxis(cf::Dimension dimension, const std::string& usual_name, const std::string& crs_wkt, std::string place)
    : place_(std::move(place)), dimension_(std::move(dimension)) {
  if (!dimension_.values) {
    throw InputError(place_,
                     fmt::format("nothing gives the {} coordinates that it needs along {}", length(), usual_name),
                     "Shape it (y, x), and add the datasets y and x, with the centres of its cells in metres.");
  }
  unit_ = cf::factor_to_map(*dimension_.values, crs_wkt, place_);
  first_ = read(0, 1).front();
  last_ = read(length() - 1, 1).front();
  rounding_ = dimension_.values->rounding_of(std::max(std::abs(first_), std::abs(last_)) / unit_) * unit_;
  if (dimension_.values->is_integer) rounding_ = std::min(rounding_, std::abs(step()) / 100);
  require_even(0, std::min<Index>(length(), 2));
}

bool MapAxis::fits(double spacing) const {
  return std::abs(spacing - std::abs(step())) * static_cast<double>(length() - 1) <= 2 * rounding_;
}

double MapAxis::spacing() const {
  return length() == 1 ? 0 : roundest(std::abs(step()), 2 * rounding_ / static_cast<double>(length() - 1));
}

double MapAxis::edge(double spacing) const { return roundest(std::min(first_, last_) - spacing / 2, rounding_); }

void MapAxis::require_even(Index first, Index count) const {
  Index n = first;
  for (const double value : read(first, count)) {
    const double expected = first_ + static_cast<double>(n) * step();
    if (!(std::abs(value - expected) <= std::max(std::abs(step()) / 100, 2 * rounding_))) {
      throw InputError(
          place_,
          fmt::format("its coordinate {} is not evenly spaced: value {} is {}, not {}",
                      std::filesystem::path(dimension_.values->name).filename().string(), n, value, expected),
          "Resample it onto square cells of one size.");
    }
    ++n;
  }
}

std::vector<double> MapAxis::read(Index first, Index count) const {
  const auto start = static_cast<hsize_t>(first);
  std::vector<double> centres = dimension_.values->read({{start}, {static_cast<hsize_t>(count)}});
  if (dimension_.bounds) {  // then a coordinate may lie anywhere in its cell
    const std::vector<double> ends = dimension_.bounds->read({{start, 0}, {centres.size(), 2}});
    for (Index n = 0; n < count; ++n) centres[n] = (ends[2 * n] + ends[2 * n + 1]) / 2;
  }
  for (double& centre : centres) centre *= unit_;
  return centres;
}

double MapAxis::step() const { return (last_ - first_) / static_cast<double>(std::max<Index>(length() - 1, 1)); }

}  // namespace freshet::detail
