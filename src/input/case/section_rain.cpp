// Rain: uniform, in zones or on a grid.
#include <fmt/format.h>

#include <cmath>

#include "calendar.hpp"
#include "freshet/base/text.hpp"
#include "rain/rain_grid.hpp"
#include "sections.hpp"
#include "units/units.hpp"

namespace freshet::detail {
namespace {

std::optional<Stamp> read_stamp(const YamlValue& entry) {
  return entry["stamp"].given() ? std::optional(entry["stamp"].choice<Stamp>(stamp_names)) : std::nullopt;
}

void read_zones(const YamlValue& entry, Case& flood) {
  flood.rain.zones = read_field(entry["zones"], flood);
  if (flood.rain.zones->resampling.value_or(Resampling::nearest) != Resampling::nearest)
    entry["zones"]["resample"].fail("this would blend the numbers of the zones", "Use nearest.");
  if (entry["rates"].members().empty() && entry["depths"].members().empty())
    entry["rates"].expected("a series for each zone, such as {1: hills.csv, 2: 10}");
  for (const bool are_depths : {false, true}) {
    const YamlValue by_zone = entry[are_depths ? "depths" : "rates"];
    if (by_zone.given() && !by_zone.is_map()) by_zone.expected("a series for each zone");
    for (const auto& [key, rain] : by_zone.members()) {
      const double zone = parse_number(key).value_or(0.5);
      if (zone != std::floor(zone) || std::abs(zone) > 1e15)
        rain.fail("this is not a zone", "Number the zones with whole numbers.");
      const Series rate =
          are_depths ? read_depths(rain, read_stamp(entry), flood) : read_series(rain, allowed_rain, flood);
      if (!flood.rain.zone_rates.emplace(static_cast<Index>(zone), rate).second)
        rain.fail("this zone is given twice", "Remove one.");
    }
  }
}

/// The file's time at which the run begins. If the file's times are dates, it is tied to the date of the run.
double read_grid_start(const YamlValue& entry, const RainGrid& grid, Case& flood) {
  const auto [unit, epoch, doubt] = GriddedRain(grid, flood.grid, flood.grid.box()).times().clock;
  const YamlValue start = entry["start"];
  const double given = start.given() ? start.number() : 0;
  constexpr const char* say_start = "Set rain.start to the value of its time at which the run begins.";
  if (!epoch && !start.given() && flood.time.start && !doubt.empty()) {
    entry["grid"].fail(fmt::format("time.start cannot be found in {}: {}", grid.file.string(), doubt),
                       fmt::format("{}{}", say_start, unit_library::advice));
  }
  if (!epoch && !start.given() && (flood.time.start || !doubt.empty())) {
    flood.warnings.push_back(fmt::format("{}: {}, so the run begins at its time 0. {}", grid.place,
                                         doubt.empty() ? "its times are not dates" : doubt, say_start));
  }
  constexpr double three_millennia = 1e11;
  if (!epoch || std::abs(given * unit) > three_millennia) return given;
  if (!flood.time.start)
    imply_start({epoch->microseconds + std::llround(given * unit * 1e6), epoch->zone_minutes}, grid.place, flood.time);
  if (start.given() || !flood.time.start_taken_from.empty()) return given;
  if (epoch->zone_minutes.value_or(0) != 0 && !flood.time.start->zone_minutes) {
    flood.warnings.push_back(
        fmt::format("{}: time.start has no zone, so it is taken to be in that of {}.", grid.place, epoch->text()));
  }
  // In netCDF, a date without a zone is in UTC.
  return flood.time.start->seconds_since({epoch->microseconds, epoch->zone_minutes.value_or(0)}) / unit;
}

void check_against_run(const YamlValue& entry, const RainTimes& times, Case& flood) {
  const double end = flood.time.end.value_or(never);
  const Interval span{times.falls.front().from, times.falls.back().to};
  if ((span.from > 0 && span.from >= end) || (span.to <= 0 && !times.holds_ends)) {
    entry.fail(span.from > 0 ? fmt::format("its first frame comes at {} s, after the run", span.from)
                             : fmt::format("its last frame ends at {} s, before the run", span.to),
               "Set time.start to the date, or rain.start to the value of its time, at which the run begins.");
  }
  const auto warn = [&](const std::string& fact, const char* if_held) {
    flood.warnings.push_back(
        fmt::format("{}: {}, so {}.", entry.place(), fact, times.holds_ends ? if_held : "no rain falls then"));
  };
  if (span.from > 0)
    warn(fmt::format("the frames begin {} s after the run does", span.from), "the first is held from time 0");
  if (span.to < flood.time.end.value_or(0))
    warn(fmt::format("the frames end at {} s, before the run does", span.to), "the last is held");
  const auto gap = std::ranges::adjacent_find(
      times.falls, [&](Interval a, Interval b) { return a.to < b.from && a.to < end && b.from > 0; });
  if (gap != times.falls.end()) warn(fmt::format("no frame covers {} to {} s", gap->to, (gap + 1)->from), "");
}

RainGrid read_grid(const YamlValue& entry, Case& flood) {
  RainGrid grid{entry["grid"].file(), "rain", 0, entry["grid"].place()};
  if (entry["variable"].given()) grid.variable = entry["variable"].text();
  if (entry["units"].given()) grid.units = entry["units"].text();
  if (entry["resample"].given()) grid.resampling = entry["resample"].choice<Resampling>(std::array{"nearest"});
  if (entry["cumulative"].given()) grid.is_cumulative = entry["cumulative"].yes_or_no();
  grid.stamp = read_stamp(entry);
  grid.start = read_grid_start(entry, grid, flood);
  const GriddedRain rain(grid, flood.grid, flood.grid.box());
  for (const std::string& warning : rain.warnings)
    flood.warnings.push_back(fmt::format("{}: {}: {}.", grid.place, grid.file.string(), warning));
  check_against_run(entry["grid"], rain.times(), flood);
  return grid;
}

}  // namespace

void read_rain(const YamlValue& entry, Case& flood) {
  if (!entry.given()) return;
  entry.allow_keys({"rate", "depth", "zones", "rates", "depths", "grid", "variable", "start", "resample", "units",
                    "stamp", "cumulative"});
  const bool is_gridded = entry["grid"].given();
  for (const char* key : is_gridded ? std::vector{"rate", "depth", "zones", "rates", "depths"}
                                    : std::vector{"variable", "start", "resample", "units", "cumulative"}) {
    if (entry[key].given())
      entry[key].fail(is_gridded ? "this does not go with rain.grid" : "this needs rain.grid", "Remove it.");
  }
  if (is_gridded) {
    flood.rain.grid = read_grid(entry, flood);
    return;
  }
  if (entry["stamp"].given() && !entry["depth"].given() && !entry["depths"].given())
    entry["stamp"].fail("a rate holds from its own time on", "Remove this, or give depths.");
  if (entry["zones"].given() || entry["rates"].given() || entry["depths"].given()) read_zones(entry, flood);
  if (entry["depth"].given()) {
    if (entry["rate"].given()) entry["depth"].fail("rate is given too", "Keep one of the two.");
    flood.rain.rate = read_depths(entry["depth"], read_stamp(entry), flood);
  } else if (entry["rate"].given() || !flood.rain.zones) {
    flood.rain.rate = read_series(entry["rate"], allowed_rain, flood);
  }
}

}  // namespace freshet::detail
