#include "rain_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "limits.hpp"
#include "units/units.hpp"

namespace freshet::detail {

GriddedRain::GriddedRain(const RainGrid& source, const Grid& grid, const Box& window, std::shared_ptr<RainGaps> gaps)
    : place_(source.place + ": " + source.file.string()), window_(window), gaps_(std::move(gaps)) {
  try {
    file_ = cf::open(source.file);
    variable_ = file_->find(source.variable);
    if (!variable_) {
      throw InputError(place_, "there is no variable " + in_quotes(source.variable),
                       "Name the rain's with rain.variable. " + suggest(source.variable, file_->names()));
    }
    find_dimensions();
    read_units(source);
    times_ = {time_, *variable_, is_depth_, source, place_};
    needed_ = pixels_.emplace(*file_, *variable_, y_, x_, source, grid, place_).box_for(window);
    // Downloads often have many frames in a chunk.
    constexpr hsize_t most_values_kept = 1 << 24;
    const hdf5::Shape& chunk = variable_->chunk;
    variable_->keep_chunks(
        std::min((needed_.rows / chunk[y_.place] + 2) * (needed_.columns / chunk[x_.place] + 2),
                 most_values_kept / std::accumulate(chunk.begin(), chunk.end(), hsize_t{1}, std::multiplies())));
    for (const auto* more : {&times_.warnings, &pixels_->warnings})
      warnings.insert(warnings.end(), more->begin(), more->end());
  } catch (const hdf5::Failure& failure) {
    throw InputError(place_, failure.what(), "Give a whole netCDF or HDF5 file.");
  }
  is_used_.resize(needed_.cells());
}

/// Dimensions that do not say what they are count as (time, y, x). Any others must have one value.
void GriddedRain::find_dimensions() {
  const hdf5::Shape& shape = variable_->shape;
  const auto refuse = [&](const char* cure) {
    throw InputError(place_,
                     fmt::format("{} is shaped ({}), which is empty or not (time, y, x)", in_quotes(variable_->name),
                                 fmt::join(shape, ", ")),
                     cure);
  };
  if (shape.size() < 3 || std::ranges::count(shape, 0) > 0) refuse("Name another with rain.variable, or reshape it.");
  if (std::ranges::max(shape) > limits::pixels_per_side) {
    throw InputError(place_, fmt::format("one of its axes is longer than the limit of {}", limits::pixels_per_side),
                     "Cut it to the place and time of the run.");
  }
  std::vector<cf::Dimension> dimensions;
  for (std::size_t n = 0; n < shape.size(); ++n) {
    const char* usual = n + 1 == shape.size() ? "x" : n + 2 == shape.size() ? "y" : n == 0 ? "time" : "";
    dimensions.push_back(cf::dimension_of(*file_, *variable_, n, usual));
  }
  const auto take = [&](cf::Dimension& taken, cf::Role role, bool is_first) {
    const auto worth = [&](const cf::Dimension& each) {
      return std::tuple(each.role == role, each.role == role ? each.length > 1 : each.role == cf::Role::unknown,
                        is_first ? shape.size() - each.place : each.place);
    };
    const auto best = std::ranges::max_element(dimensions, {}, worth);
    if (best->role != role && best->role != cf::Role::unknown) refuse("Give each dimension its axis: T, Y or X.");
    taken = std::move(*best);
    taken.role = role;
    dimensions.erase(best);
  };
  take(time_, cf::Role::time, true);
  take(x_, cf::Role::x, false);
  take(y_, cf::Role::y, false);
  if (std::ranges::any_of(dimensions, [](const cf::Dimension& other) { return other.length > 1; }))
    refuse("Keep one member, level or forecast.");

  // A forecast's own axis may count steps, or date the forecast, with the time at which each frame holds beside it.
  for (auto& coordinate : cf::auxiliary_coordinates(*file_, *variable_)) {
    const bool has_dates = time_.values &&
                           time_.values->attributes.text("units").find(" since ") != std::string::npos &&
                           time_.values->attributes.text("standard_name") != "forecast_reference_time";
    if (!has_dates && coordinate->attributes.text("standard_name") == "time")
      cf::set_coordinates(*file_, time_, std::move(coordinate));
  }
  if (!time_.values) refuse("Give each frame its time.");
}

void GriddedRain::read_units(const RainGrid& source) {
  if (variable_->attributes.contains("flag_meanings") && source.units.empty())
    throw InputError(place_, "it says that its values stand for classes", "Name the rain with rain.variable.");
  const std::string units = source.units.empty() ? variable_->attributes.text("units") : source.units;
  if (names_no_unit(units)) {
    warnings.emplace_back("the rain has no units, so mm/h is assumed. Say what they are with rain.units");
    return;
  }
  // A kilogram of water on a square metre is a millimetre deep.
  for (const std::string wanted : {"mm/h", "kg m-2 h-1", "mm", "kg m-2"}) {
    const auto factor = factor_between(units, wanted);
    if (!factor) continue;
    unit_ = *factor;
    is_depth_ = wanted == "mm" || wanted == "kg m-2";
    return;
  }
  throw InputError(place_, fmt::format("the rain's units, {}, are neither a rate nor a depth", in_quotes(units)),
                   fmt::format("Say what they are with rain.units, such as mm/h or mm.{}", unit_library::advice));
}

int GriddedRain::patch_of(CellIndex cell, double /*zone*/) const {
  if (cell.j != row_) pixels_of_row_ = pixels_.value().pixels_of({cell.j, window_.first_column, 1, window_.columns});
  row_ = cell.j;
  const CellIndex pixel = pixels_of_row_[cell.i - window_.first_column];
  if (!needed_.contains(pixel))
    throw InputError(place_, "its grid folds, or has a pole, within the domain", "Reproject it.");
  is_used_[needed_.offset_of(pixel)] = true;
  return static_cast<int>(needed_.offset_of(pixel));
}

std::vector<double> GriddedRain::read_frame(Index frame, const Box& pixels) const try {
  hdf5::Slab slab{hdf5::Shape(variable_->shape.size()), hdf5::Shape(variable_->shape.size(), 1)};
  slab.start[time_.place] = frame;
  std::tie(slab.start[y_.place], slab.count[y_.place]) = std::pair(pixels.first_row, pixels.rows);
  std::tie(slab.start[x_.place], slab.count[x_.place]) = std::pair(pixels.first_column, pixels.columns);
  std::vector<double> stored = variable_->read(slab);
  if (y_.place < x_.place) return stored;
  std::vector<double> values(stored.size());
  for (Index n = 0; n < pixels.cells(); ++n) values[n] = stored[n % pixels.columns * pixels.rows + n / pixels.columns];
  return values;
} catch (const hdf5::Failure& failure) {
  throw InputError(place_, fmt::format("frame {} cannot be read ({})", frame, failure.what()), "Write the file again.");
}

std::vector<double> GriddedRain::read_rates(double time, const Box& pixels) const {
  const std::optional<Index> frame = times_.frame_at(time);
  if (!frame) return std::vector<double>(pixels.cells());
  const auto hours = [](Interval interval) { return (interval.to - interval.from) / 3600; };
  const bool accumulates = times_.accumulates(*frame);
  // What a value of a frame adds to the rate.
  const auto weight = [&](Index n) {
    if (!is_depth_ && !accumulates) return unit_;
    return unit_ * (is_depth_ ? 1 : hours(times_.covered[n])) / hours(times_.falls[*frame]);
  };
  std::vector<double> rates = read_frame(*frame, pixels);
  const std::vector<double> earlier = accumulates ? read_frame(*frame - 1, pixels) : std::vector<double>();
  const double own_weight = weight(*frame);
  const double earlier_weight = accumulates ? weight(*frame - 1) : 0;
  // Packing and spectral models leave dry pixels a little below zero, and running totals a little below the last.
  const double noise =
      std::max(accumulates ? 0.1 / hours(times_.falls[*frame]) : 0.01, 2 * variable_->rounding_of(0) * own_weight);
  for (std::size_t n = 0; n < rates.size(); ++n) {
    rates[n] = rates[n] * own_weight - (earlier_weight == 0 ? 0 : earlier[n] * earlier_weight);
    if (rates[n] <= 0 && rates[n] >= -noise) rates[n] = 0;
  }
  return rates;
}

std::vector<double> GriddedRain::rates_at(double time) const {
  std::vector<double> rates = read_rates(time, needed_);
  for (std::size_t n = 0; n < rates.size(); ++n) {
    if (rates[n] >= 0 && rates[n] <= heaviest_rain) continue;
    if (is_used_[n] && !std::isnan(rates[n])) {
      const Index frame = times_.frame_at(time).value_or(0);
      throw InputError(place_, fmt::format("frame {} holds a rate of {} mm/h", frame, rates[n]),
                       times_.accumulates(frame) ? "Running totals may not fall: give each its time bounds."
                                                 : "If that marks missing pixels, declare it as the _FillValue.");
    }
    if (is_used_[n] && gaps_) gaps_->first = std::min(gaps_->first, time);
    rates[n] = 0;
  }
  return rates;
}

}  // namespace freshet::detail
