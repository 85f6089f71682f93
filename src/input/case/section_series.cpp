// Series, from a number, a list of pairs or a CSV file.
#include <fmt/format.h>

#include <cmath>

#include "freshet/base/error.hpp"
#include "rain/rain_times.hpp"
#include "sections.hpp"
#include "table/series_table.hpp"

namespace freshet::detail {
namespace {

/// Empty unless the entry names a file.
std::optional<SeriesTable> table_of(const YamlValue& entry) {
  if (entry.is_text()) return SeriesTable{entry.file(), "", {}};
  if (!entry.is_map()) return std::nullopt;
  entry.allow_keys({"table", "column"});
  return SeriesTable{entry["table"].file(), entry["column"].given() ? entry["column"].text() : "", {}};
}

std::vector<Sample> read_samples(const YamlValue& entry, bool are_depths, Case& flood) {
  if (entry.is_number()) return {{0.0, entry.number(), entry.place()}};
  std::vector<Sample> samples;
  if (const auto table = table_of(entry)) {
    samples = read_series_table({table->file, table->column, are_depths, flood.time}, flood.warnings);
    if (samples.empty()) {
      entry.fail(table->file.string() + " has no rows of numbers",
                 "Give it a time and a value on each line, separated by a comma, semicolon or tab.");
    }
  } else if (entry.is_list()) {
    for (const YamlValue& item : entry.items(limits::table_lines)) {
      const auto pair = item.pair("[time_s, value]");
      samples.push_back({read_moment(pair[0]), pair[1].number(), item.place()});
    }
  }
  if (samples.empty()) entry.expected("a number, a list of [time_s, value] pairs, or the path of a CSV file");
  if (const Date* beginning = std::get_if<Date>(&samples.front().time))
    imply_start(*beginning, samples.front().place, flood.time);
  return samples;
}

std::string as_given(const Moment& moment) {
  const Date* const date = std::get_if<Date>(&moment);
  return date != nullptr ? date->text() : fmt::format("{} s", std::get<double>(moment));
}

std::vector<Series::Row> checked_rows(const std::vector<Sample>& samples, Range allowed, const TimeControl& time) {
  std::vector<Series::Row> rows;
  for (const auto& [moment, value, place] : samples) {
    if (moment.index() != samples.front().time.index())
      throw InputError(place, "this series has both dates and numbers for times", "Keep to one of the two.");
    const double seconds = seconds_at(moment, time, place);
    if (!std::isfinite(seconds)) throw InputError(place, "this time is too large", "Correct it.");
    if (!rows.empty() && seconds <= rows.back().time) {
      throw InputError(
          place,
          fmt::format("time {} does not come after {}", as_given(moment), as_given(samples[rows.size() - 1].time)),
          "The time comes first in a row. Put the rows in order, with each time once.");
    }
    if (!allowed.contains(value))
      throw InputError(place, fmt::format("{} is out of range", value), "Give " + allowed.describe() + ".");
    rows.push_back({seconds, value});
  }
  return rows;
}

void warn_of_held_ends(const YamlValue& entry, const std::vector<Series::Row>& rows, Case& flood) {
  const Series::Row first = rows.front();
  const Series::Row last = rows.back();
  if (rows.size() > 1 && first.time > 0 && first.time >= flood.time.end.value_or(never)) {
    flood.warnings.push_back(
        fmt::format("{}: the series begins at {} s, after the run, so its first value of {} is held. Times are seconds "
                    "or ISO dates, not a spreadsheet's serial days.",
                    entry.place(), first.time, first.value));
  } else if (first.time > 0 && first.value != 0) {
    flood.warnings.push_back(
        fmt::format("{}: the series begins {} s after the run does, so its first value of {} is held from time 0. Add "
                    "a row for that time.",
                    entry.place(), first.time, first.value));
  }
  if (rows.size() > 1 && (last.value != 0 || last.time <= 0) && last.time < flood.time.end.value_or(0)) {
    flood.warnings.push_back(
        fmt::format("{}: the series ends at {} s, before the run does, so its last value of {} is held.", entry.place(),
                    last.time, last.value));
  }
}

}  // namespace

Series read_series(const YamlValue& entry, Range allowed, Case& flood) {
  const std::optional<SeriesTable> table = table_of(entry);
  const std::string key = table ? table->file.lexically_normal().string() + '\n' + table->column : "";
  // `check_case` holds it against this entry's range.
  if (flood.tables.contains(key)) return flood.tables.at(key).series;
  const Series series{checked_rows(read_samples(entry, false, flood), allowed, flood.time)};
  warn_of_held_ends(entry, series.rows, flood);
  if (table) flood.tables[key] = {table->file, table->column, series};
  return series;
}

Series read_depths(const YamlValue& entry, std::optional<Stamp> stamp, Case& flood) {
  const std::vector<Series::Row> depths = checked_rows(read_samples(entry, true, flood), not_negative, flood.time);
  if (depths.size() < 2) entry.expected("two rows or more, so that the length of an interval is known");
  std::vector<double> times(depths.size());
  std::ranges::transform(depths, times.begin(), &Series::Row::time);
  const std::vector<Interval> intervals = intervals_at(times, stamp.value_or(Stamp::start));
  std::vector<Series::Row> rates;
  if (intervals.front().from > 0) rates.push_back({0, 0});
  for (std::size_t n = 0; n < depths.size(); ++n)
    rates.push_back({intervals[n].from, depths[n].value * 3600 / (intervals[n].to - intervals[n].from)});
  rates.push_back({intervals.back().to, 0});
  if (!stamp && depths.back().value > 0) {
    flood.warnings.push_back(
        fmt::format("{}: no row follows the last {} mm, so they fall for as long as those before. If each depth fell "
                    "before its time, set rain.stamp: end.",
                    entry.place(), depths.back().value));
  }
  if (intervals.back().to <= 0 || intervals.front().from >= flood.time.end.value_or(never))
    flood.warnings.push_back(fmt::format("{}: none of this rain falls during the run.", entry.place()));
  return {rates};
}

}  // namespace freshet::detail
