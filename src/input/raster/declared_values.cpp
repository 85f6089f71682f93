// Holds what a raster says of its values against what a field needs.
#include <fmt/format.h>

#include <cmath>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "raster_formats.hpp"
#include "units/units.hpp"

namespace freshet::detail {

double factor_to_field(const DeclaredValues& declared, const FieldSource& source, const FieldUse& use) {
  if (!source.classes.empty()) return 1;
  const std::string place = fmt::format("{}: {}", source.place, std::get<std::filesystem::path>(source.from).string());
  const std::string say_units = fmt::format("Say what they are in, as in {{raster: FILE, units: {}}}.", use.units);
  if (declared.holds_classes && !use.is_classes && source.units.empty())
    throw InputError(place, "it says that its values stand for classes",
                     "Give each a value: {raster: FILE, classes: {40: 0.035, 50: 0.1}}.");
  if (use.units.empty()) return 1;

  const std::string& units = source.units.empty() ? declared.units : source.units;
  const bool crs_speaks = use.units == "m" && source.units.empty() && declared.unit_of_crs;
  const double of_crs = declared.unit_of_crs.value_or(1);
  std::optional<double> factor = names_no_unit(units) ? (crs_speaks ? of_crs : 1) : factor_between(units, use.units);
  // GDAL repeats the CRS's own name for its unit, which may be known nowhere else.
  if (!factor && crs_speaks) factor = of_crs;
  if (!factor) {
    throw InputError(place, fmt::format("its values are in {}, which cannot be made {}", in_quotes(units), use.units),
                     say_units + unit_library::advice);
  }
  constexpr double between_the_two_feet = 1e-5;
  if (crs_speaks && std::abs(of_crs / *factor - 1) > between_the_two_feet) {
    throw InputError(
        place,
        fmt::format("its values are in {}, but its CRS has heights in units of {:.6g} m", in_quotes(units), of_crs),
        say_units);
  }
  return (crs_speaks ? of_crs : *factor) * (use.is_height && declared.counts_down ? -1 : 1);
}

}  // namespace freshet::detail
