#include "rain_times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include "freshet/base/error.hpp"
#include "freshet/base/text.hpp"
#include "units/units.hpp"

namespace freshet::detail {
namespace {

FileClock clock_of(const cf::Attributes& time, const std::string& place) {
  constexpr std::string_view since = " since ";
  constexpr double week = 7 * 86400;  // months and years differ in length
  const std::string units = time.text("units");
  if (names_no_unit(units)) return {};
  const std::size_t at = lower_case(units).find(since);
  const auto seconds = factor_between(units.substr(0, std::min(at, units.find(' '))), "s");
  if (!seconds || *seconds > week || time.contains("climatology")) {
    throw InputError(place, fmt::format("its time, in {}, does not count intervals of one length", in_quotes(units)),
                     fmt::format("Give seconds, minutes, hours or days.{}", unit_library::advice));
  }
  if (at == std::string::npos) return {*seconds, {}, units.find(' ') == at ? "" : in_quotes(units) + " has no 'since'"};
  const std::string calendar = lower_case(time.text("calendar"));
  const bool is_proleptic = calendar == "proleptic_gregorian";
  if (!is_proleptic && !calendar.empty() && calendar != "standard" && calendar != "gregorian")
    return {*seconds, {}, fmt::format("its calendar, {}, is not the civil one", in_quotes(calendar))};
  const std::string date(trimmed(units.substr(at + since.size())));
  const auto epoch = reference_date(date, is_proleptic);
  return {*seconds, epoch, epoch ? "" : fmt::format("it counts from {}, which is not understood", in_quotes(date))};
}

/// What was done over time to get a value: `mean` or `sum`, or empty for a moment.
std::string method_of(const cf::Variable& rain, const std::string& place) {
  static const std::regex of_time(R"((?:time|step|\bt) ?: ?(?:\w{1,40}: ?){0,4}(\w{1,40}))");
  const std::string methods = lower_case(rain.attributes.text("cell_methods"));
  const std::string step = rain.attributes.text("GRIB_stepType");
  std::smatch found;
  std::string method = std::regex_search(methods, found, of_time) ? found.str(1) : step;
  if (method.empty() || method == "point" || method == "instant") return "";
  if (std::set<std::string>{"mean", "average", "avg", "sum", "accum", "accumulation", "accumulated"}.contains(method))
    return method;
  throw InputError(place, fmt::format("each value is the {} of its interval", in_quotes(method)),
                   "Give the mean rate, or the depth.");
}

/// Days since 1900 cannot hold every minute exactly.
std::vector<double> seconds_of_run(const cf::Variable& times, double start, double unit) {
  std::vector<double> seconds = times.read_all();
  for (double& time : seconds) {
    const double rounding = 2 * unit * times.rounding_of(std::max(std::abs(time), std::abs(start)));
    time = (time - start) * unit;
    if (std::abs(time - std::round(time)) <= rounding && !times.is_integer) time = std::round(time);
  }
  return seconds;
}

}  // namespace

std::vector<Interval> intervals_at(const std::vector<double>& times, Stamp stamp) {
  std::vector<Interval> intervals;
  if (stamp == Stamp::end) intervals.push_back({2 * times[0] - times[1], times[0]});
  for (std::size_t n = 1; n < times.size(); ++n) intervals.push_back({times[n - 1], times[n]});
  if (stamp == Stamp::start) intervals.push_back({times.back(), 2 * times.back() - intervals.back().from});
  return intervals;
}

RainTimes::RainTimes(const cf::Dimension& time, const cf::Variable& rain, bool is_depth, const RainGrid& source,
                     const std::string& place)
    : clock(clock_of(time.values->attributes, place)) {
  if (names_no_unit(time.values->attributes.text("units")))
    warnings.emplace_back("its time has no units, so seconds are assumed");
  const std::vector<double> times = seconds_of_run(*time.values, source.start, clock.seconds_per_unit);
  if (!std::isfinite(times.front() + times.back()) ||
      std::ranges::adjacent_find(times, std::not_fn(std::less())) != times.end())
    throw InputError(place, "the values of time are not in order", "Sort them, with each value once.");

  const std::string method = method_of(rain, place);
  // GRIB dates what has built up by the end of its interval.
  const bool is_grib = !method.empty() && rain.attributes.contains("GRIB_stepType");
  const Stamp stamp = source.stamp.value_or(is_grib || source.is_cumulative ? Stamp::end : Stamp::start);
  if (time.bounds) {
    if (source.stamp)
      throw InputError(place, "its time has bounds, which rain.stamp might contradict", "Remove that key.");
    const std::vector<double> ends = seconds_of_run(*time.bounds, source.start, clock.seconds_per_unit);
    for (std::size_t n = 0; n < ends.size(); n += 2)
      covered.push_back(ends[n] > ends[n + 1] ? Interval{ends[n + 1], ends[n]} : Interval{ends[n], ends[n + 1]});
  } else {
    holds_ends = !is_depth && stamp == Stamp::start;
    if (times.size() == 1 && !holds_ends)
      throw InputError(place, "nothing says how long its one frame lasts", "Give its time bounds, or another frame.");
    covered = times.size() == 1 ? std::vector<Interval>{{times[0], never}} : intervals_at(times, stamp);
    if (time.values->attributes.contains("bounds"))
      warnings.emplace_back("the bounds that its time names are not in the file");
    if ((is_depth || !method.empty()) && !source.stamp && !source.is_cumulative) {
      warnings.push_back(
          fmt::format("its time has no bounds, so each value is taken for the interval that {}s at its time. Set "
                      "rain.stamp to start "
                      "or end (as in ERA5), or rain.cumulative if they are running totals",
                      name_of(stamp, stamp_names)));
    }
  }

  for (std::size_t n = 0; n < covered.size(); ++n) {
    if (source.is_cumulative) covered[n].from = covered[0].from;
    Interval part = covered[n];
    if (n > 0 && part.from == covered[n - 1].from) part.from = covered[n - 1].to;
    // A forecast begins with an empty interval.
    if (!(part.from <= part.to) || (n > 0 && (part.from < falls.back().to || part.from == part.to))) {
      throw InputError(place, fmt::format("the time bounds of frame {} are empty, or overlap those before", n),
                       "Keep frames that follow each other, or that add up from one beginning.");
    }
    falls.push_back(part);
  }
}

std::optional<Index> RainTimes::frame_at(double time) const {
  const Index frame = std::ranges::upper_bound(falls, time, {}, &Interval::from) - falls.begin() - 1;
  if (holds_ends) return std::max<Index>(frame, 0);
  return frame >= 0 && time < falls[frame].to ? std::optional(frame) : std::nullopt;
}

double RainTimes::next_break(double time) const {
  if (const auto frame = frame_at(time))
    return holds_ends && *frame + 1 == std::ssize(falls) ? never : falls[*frame].to;
  const auto next = std::ranges::upper_bound(falls, time, {}, &Interval::from);
  return next == falls.end() ? never : next->from;
}

}  // namespace freshet::detail
