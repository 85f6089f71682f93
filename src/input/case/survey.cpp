#include "freshet/input/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "freshet/input/case_parts.hpp"

namespace freshet {
namespace {

Range range_of(const Series& series) {
  const auto [least, most] = std::ranges::minmax(series.rows, {}, &Series::Row::value);
  return {least.value, most.value};
}

std::string text_of(Range range) {
  if (range.least > range.most) return "no data";
  return range.least == range.most ? fmt::format("{:.6g}", range.least)
                                   : fmt::format("{:.6g} to {:.6g}", range.least, range.most);
}

/// Zero means no friction, and modellers do give buildings a Manning's n of a few.
const char* slip_in_roughness(FrictionLaw law, Range values) {
  if (law == FrictionLaw::chezy) return values.least < 1 ? "rougher" : nullptr;
  if (values.most > 5 || (law == FrictionLaw::manning && values.least >= 1)) return "rougher";
  return law == FrictionLaw::manning && values.most > 0 && values.most < 0.005 ? "smoother" : nullptr;
}

/// A sea at about 0 may be of any depth.
const char* slip_in_level(Range levels, Range bed) {
  constexpr double far = 20;
  if (levels.least > levels.most) return nullptr;
  if (levels.most < bed.least - far / 2) return "below";
  return levels.most > std::max(bed.most, 0.0) + std::max(far, bed.most - bed.least) ? "above" : nullptr;
}

}  // namespace

void Survey::add(const Band& band) {
  for (std::size_t n = 0; n < band.ranges.size(); ++n)
    ranges.at(n) = {std::min(ranges[n].least, band.ranges[n].least), std::max(ranges[n].most, band.ranges[n].most)};
}

std::vector<std::string> Survey::warnings() const {
  const auto fields = fields_of(flood_);
  const auto values_of = [&](const FieldSource& field) {
    return ranges[std::ranges::find(fields, &field) - fields.begin()];
  };
  std::vector<std::string> warnings;
  if (const auto& friction = flood_.friction) {
    const Range values = values_of(friction->coefficient);
    if (const char* slip = slip_in_roughness(friction->law, values)) {
      warnings.push_back(fmt::format(
          "{}: {} is far {} than any ground under {}. Is it meant for another law, or are these classes of land cover?",
          friction->coefficient.place, text_of(values), slip, name_of(friction->law, friction_law_names)));
    }
  }
  const Range bed = values_of(flood_.bed);
  const auto check_level = [&](const std::string& place, Range levels) {
    if (const char* slip = slip_in_level(levels, bed)) {
      warnings.push_back(
          fmt::format("{}: a level of {} m lies far {} the terrain, which is at {} m. Is it a depth, or "
                      "in another unit, or from another datum?",
                      place, text_of(levels), slip, text_of(bed)));
    }
  };
  if (flood_.initial.water_is_level) check_level(flood_.initial.water.place, values_of(flood_.initial.water));
  for (const Boundary& boundary : flood_.boundaries) {
    if (boundary.value && value_for(boundary.type) == BoundaryValue::level)
      check_level(boundary.place, range_of(*boundary.value));
    if (boundary.rating)
      check_level(boundary.place, {boundary.rating->rows.front().time, boundary.rating->rows.front().time});
  }
  for (const Structure& structure : flood_.structures) {
    const std::string place = fmt::format("structure '{}': {}", structure.name, structure.place);
    if (!structure.is_link()) check_level(place, range_of(structure.crest));
    if (const auto& invert = structure.invert) check_level(place, {(*invert)[0], (*invert)[0]});
    if (const auto& level = structure.start_level) check_level(place, {*level, *level});
  }
  return warnings;
}

std::vector<std::string> Survey::describe() const {
  std::vector<std::string> lines;
  for_each_field(flood_, [&](const FieldSource& /*field*/, const FieldUse& use) {
    lines.push_back(
        fmt::format("{}: {}{}{}", use.key, text_of(ranges[lines.size()]), use.units.empty() ? "" : " ", use.units));
  });
  for_each_series(flood_, [&](const Series& series, const KeyPath& key) {
    lines.push_back(fmt::format("{}: {}", fmt::join(key, "."), text_of(range_of(series))));
    if (series.rows.size() > 1) {
      lines.back() += fmt::format(", in {} rows from {:.8g} to {:.8g} s", series.rows.size(), series.rows.front().time,
                                  series.rows.back().time);
    }
  });
  return lines;
}

}  // namespace freshet
