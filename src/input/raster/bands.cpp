#include "freshet/input/bands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include "earlier_water.hpp"
#include "formula.hpp"
#include "freshet/base/error.hpp"
#include "freshet/input/raster.hpp"
#include "raster_formats.hpp"
#include "shapes/reshaping.hpp"

namespace freshet {
namespace {

constexpr Index cells_per_band = 1 << 16;

struct Allowed {
  Range range;
  std::string cure;
};
constexpr double largest_float = std::numeric_limits<float>::max();
const Allowed allowed_height{{-highest_ground, highest_ground},
                             "Heights lie within 100 km of 0. If it marks missing cells, declare it as no-data."};
const Allowed allowed_depth{{0, highest_ground}, "Depths lie between 0 and 100 km."};
const Allowed allowed_velocity{{-largest_float, largest_float}, "Give a finite velocity in m/s."};
const Allowed allowed_zone{{-1e15, 1e15}, "Zones are whole numbers. If it marks missing cells, declare it as no-data."};
const Allowed allowed_concentration{{-strongest_concentration, strongest_concentration}, "Use a larger unit."};

Allowed allowed_friction(FrictionLaw law) {
  switch (law) {
    case FrictionLaw::darcy_weisbach:
      return {{0, 1e6}, "Darcy-Weisbach's f lies between 0 and 1e6, and is usually 0.01 to 1."};
    case FrictionLaw::chezy: return {{1e-3, 1e9}, "Chezy's C lies between 0.001 and 1e9, and is usually 10 to 100."};
    case FrictionLaw::manning: break;
  }
  return {{0, 1000}, "Manning's n lies between 0 and 1000, and is usually 0.01 to 0.2."};
}

/// No-data stays so.
double value_of_class(double number, const FieldSource& source, const std::function<std::string()>& where) {
  if (std::isnan(number)) return number;
  const bool is_whole = number == std::round(number) && allowed_zone.range.contains(number);
  const auto found = is_whole ? source.classes.find(static_cast<Index>(number)) : source.classes.end();
  if (found != source.classes.end()) return found->second;
  throw InputError(source.place, fmt::format("class {} has no value, and is in {}", number, where()),
                   "Add it to classes.");
}

/// Classes cannot be averaged, but their values can.
class ValuesOfClasses final : public Raster {
 public:
  ValuesOfClasses(std::shared_ptr<Raster> classes, const FieldSource& source)
      : classes_(std::move(classes)), source_(source) {}

  [[nodiscard]] const Grid& grid() const override { return classes_->grid(); }
  [[nodiscard]] Box block() const override { return classes_->block(); }
  void read(const Box& window, std::span<double> values) override {
    classes_->read(window, values);
    for (Index n = 0; n < window.cells(); ++n)
      values[n] = value_of_class(values[n], source_, [&] { return grid().describe(window.cell_at(n)); });
  }

 private:
  std::shared_ptr<Raster> classes_;
  const FieldSource& source_;
};

/// One field, whichever way it is given.
class FieldReader {
 public:
  FieldReader(const Case& flood, const OpenRasters& open, const FieldSource& source, Allowed allowed)
      : source(source), grid_(flood.grid), allowed_(std::move(allowed)), place_(source.place) {
    if (const auto* formula = std::get_if<Formula>(&source.from)) {
      formula_.emplace(*formula, source.place, grid_, &source != &flood.bed);
    } else if (const auto* file = std::get_if<std::filesystem::path>(&source.from)) {
      const auto found = open.find({*file, source.variable});
      raster_ = found != open.end() ? found->second : open_raster(*file, flood.declared_in_metres, source.variable);
      const DeclaredValues declared = raster_->declared();
      if (has_classes_ && source.resampling.value_or(Resampling::nearest) != Resampling::nearest) {
        raster_ = std::make_shared<ValuesOfClasses>(std::move(raster_), source);
        has_classes_ = false;
      }
      if (source.resampling) raster_ = detail::resampled(std::move(raster_), grid_, *source.resampling);
      for_each_field(flood, [&](const FieldSource& field, const FieldUse& use) {
        if (&field == &source) factor_ = detail::factor_to_field(declared, source, use);
      });
      place_ += ": " + file->string();
      if (raster_->grid().box() != grid_.box())
        throw InputError(place_, "it has " + raster_->grid().describe() + ", unlike the grid", "Have it resampled.");
    }
  }

  /// `bed` is empty when the bed itself is read. Values on inactive cells are not checked.
  std::vector<double> read(const Box& box, std::span<const double> bed, const detail::Reshaping* reshaping = nullptr) {
    std::vector<double> values(box.cells());
    if (formula_) {
      formula_->read(box, bed, values);
    } else if (raster_) {
      raster_->read(box, values);
      for (double& value : values) value *= factor_;
    } else {
      std::fill(values.begin(), values.end(), std::get<double>(source.from));
    }
    for (Index n = 0; has_classes_ && n < box.cells(); ++n) {
      if (bed.empty() || !std::isnan(bed[n]))
        values[n] = value_of_class(values[n], source, [&] { return grid_.describe(box.cell_at(n)); });
    }
    if (source.uniform_value() == nullptr && source.scale != 1) {
      for (double& value : values) value *= source.scale;
    }
    if (reshaping != nullptr) reshaping->apply(box, values);
    for (Index n = 0; n < box.cells(); ++n) {
      if (!bed.empty() && std::isnan(bed[n])) {
        values[n] = 0;
      } else if (!std::isnan(values[n])) {
        seen.include(values[n]);
        if (!allowed_.range.contains(values[n]))
          fail(box.cell_at(n), fmt::format("{} is out of range", values[n]), allowed_.cure);
      }
    }
    return values;
  }

  /// The same, for a field that every active cell needs.
  std::vector<double> read_whole(const Box& box, std::span<const double> bed) {
    std::vector<double> values = read(box, bed);
    const auto gap = std::find_if(values.begin(), values.end(), [](double value) { return std::isnan(value); });
    if (gap != values.end())
      fail(box.cell_at(gap - values.begin()), "there is no data", "Give a value wherever the bed has data.");
    return values;
  }

  const FieldSource& source;
  Range seen = no_values;

 private:
  [[noreturn]] void fail(CellIndex cell, const std::string& problem, std::string_view cure) const {
    throw InputError(place_, source.uniform_value() != nullptr ? problem : problem + " in " + grid_.describe(cell),
                     cure);
  }

  const Grid& grid_;
  Allowed allowed_;
  std::string place_;
  std::optional<detail::FormulaField> formula_;
  std::shared_ptr<Raster> raster_;
  double factor_ = 1;
  bool has_classes_ = !source.classes.empty();  // that are still to be given their values
};

std::vector<double> no_data_as_zero(std::vector<double> values) {
  std::replace_if(
      values.begin(), values.end(), [](double value) { return std::isnan(value); }, 0.0);
  return values;
}

void require_gauges_on_active_cells(const Case& flood, const Band& band) {
  for (const Gauge& gauge : flood.output.gauges) {
    if (band.box.contains(gauge.cell) && std::isnan(band.bed[band.box.offset_of(gauge.cell)])) {
      throw InputError(
          gauge.place,
          fmt::format("gauge '{}' is in {}, which has no data", gauge.name, flood.grid.describe(gauge.cell)),
          "Move it onto the terrain.");
    }
  }
}

}  // namespace

Index Band::active_cells() const {
  return std::count_if(bed.begin(), bed.end(), [](double height) { return !std::isnan(height); });
}

void read_bands(const Case& flood, const Box& window, const std::function<void(const Band&)>& use,
                const OpenRasters& open) {
  FieldReader bed(flood, open, flood.bed, allowed_height);
  FieldReader water(flood, open, flood.initial.water, flood.initial.water_is_level ? allowed_height : allowed_depth);
  FieldReader velocity_x(flood, open, flood.initial.velocity[0], allowed_velocity);
  FieldReader velocity_y(flood, open, flood.initial.velocity[1], allowed_velocity);
  const Friction none;
  const Friction& resistance = flood.friction ? *flood.friction : none;
  FieldReader friction(flood, open, resistance.coefficient, allowed_friction(resistance.law));
  FieldReader rain_zone(flood, open, flood.rain.zones ? *flood.rain.zones : none.coefficient, allowed_zone);
  std::deque<FieldReader> parameters;
  for_each_parameter(flood, [&](const FieldSource& field, Range allowed) {
    parameters.emplace_back(flood, open, field, Allowed{allowed, "Give " + allowed.describe() + "."});
  });
  std::deque<FieldReader> tracers;
  for (const Tracer& tracer : flood.tracers) tracers.emplace_back(flood, open, tracer.initial, allowed_concentration);

  const detail::Reshaping reshaping(flood);
  std::optional<detail::EarlierWater> earlier;
  if (flood.initial.from) earlier.emplace(*flood.initial.from, flood.grid);

  // From north to south, as rasters are stored.
  const Index rows_per_band = divide_rounding_up(cells_per_band, window.columns);
  for (Index end_row = window.end_row(); end_row > window.first_row; end_row -= rows_per_band) {
    const Index rows = std::min(rows_per_band, end_row - window.first_row);
    Band band;
    band.box = {end_row - rows, window.first_column, rows, window.columns};
    band.bed = bed.read(band.box, {}, &reshaping);
    if (flood.scheme.precision == Precision::single_precision) {
      for (double& height : band.bed) height = static_cast<float>(height);
    }
    band.depth = water.read(band.box, band.bed);
    band.velocity_x = no_data_as_zero(velocity_x.read(band.box, band.bed));
    band.velocity_y = no_data_as_zero(velocity_y.read(band.box, band.bed));
    band.friction = friction.read_whole(band.box, band.bed);
    band.rain_zone = rain_zone.read(band.box, band.bed);
    if (flood.friction) band.parameters[&flood.friction->coefficient] = band.friction;
    for (FieldReader& field : parameters) band.parameters[&field.source] = field.read_whole(band.box, band.bed);
    for (std::size_t n = 0; flood.infiltration && n < flood.infiltration->parameters.size(); ++n)
      band.soil.push_back(band.parameters.at(&flood.infiltration->parameters[n]));
    for (FieldReader& tracer : tracers) band.tracers.push_back(no_data_as_zero(tracer.read(band.box, band.bed)));

    for (Index n = 0; n < band.box.cells(); ++n) {
      const double depth = flood.initial.water_is_level ? band.depth[n] - band.bed[n] : band.depth[n];
      band.depth[n] = depth > 0 ? depth : 0;  // no-data, too, means dry
    }
    if (earlier) earlier->fill(band);
    band.ranges = {bed.seen, water.seen, velocity_x.seen, velocity_y.seen};
    if (flood.friction) band.ranges.push_back(friction.seen);
    if (flood.rain.zones) band.ranges.push_back(rain_zone.seen);
    for (const auto* group : {&parameters, &tracers})
      std::ranges::transform(*group, std::back_inserter(band.ranges), &FieldReader::seen);
    require_gauges_on_active_cells(flood, band);
    use(band);
  }
}

void require_active_cells(const Case& flood, Index active_cells) {
  if (active_cells == 0)
    throw InputError(
        flood.bed.place, flood.mask.empty() ? "every cell is no-data" : "every cell is no-data or outside the mask",
        flood.mask.empty() ? "Check the bed and its no-data value." : "Check that the mask lies on the bed.");
}

}  // namespace freshet
