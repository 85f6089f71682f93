#include "case_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "freshet/base/checksum.hpp"
#include "freshet/base/error.hpp"
#include "freshet/input/case_file.hpp"
#include "freshet/input/case_parts.hpp"

namespace freshet::detail {
namespace {

using Json = nlohmann::json;

/// The rows that fix a series from 0 to `time`, so that a number and a table that stays at it are the same.
std::vector<Series::Row> past_of(const Series& series, bool is_stepwise, double time) {
  if (time == 0) return {};
  const auto at = [&](double moment) -> double {
    const auto after = std::ranges::upper_bound(series.rows, moment, {}, &Series::Row::time);
    if (is_stepwise || after == series.rows.begin() || after == series.rows.end()) return series.stepwise_at(moment);
    return std::lerp((after - 1)->value, after->value,
                     (moment - (after - 1)->time) / (after->time - (after - 1)->time));
  };
  std::vector<Series::Row> past{{0, at(0)}};
  const auto add = [&](Series::Row row) {
    const bool repeats = row.value == past.back().value;
    if (repeats && !is_stepwise && past.size() > 1 && past[past.size() - 2].value == row.value) past.pop_back();
    if (!repeats || !is_stepwise) past.push_back(row);
  };
  for (const Series::Row& row : series.rows) {
    if (row.time >= time) break;
    if (row.time > 0) add(row);
  }
  if (!is_stepwise) add({time, at(time)});
  return past;
}

std::uint64_t checksum_of_past(const Series& series, const KeyPath& key, double time) {
  std::uint64_t sum = 0;
  // The values in single precision, as a new row on the same line changes the last bits of what is interpolated.
  for (const Series::Row row : past_of(series, key.front() == "rain", time))
    sum = checksum_of(checksum_of(sum, row.time + 0.0), static_cast<float>(row.value) + 0.0F);
  return sum;
}

Json::json_pointer pointer_to(const KeyPath& key) {
  Json::json_pointer place;
  for (const std::string& part : key) place /= part;
  return place;
}

/// By the pointer to each series.
Json checksums_of_series(const Case& flood, double time) {
  Json sums = Json::object();
  std::map<std::pair<const Series::Row*, bool>, std::uint64_t> known;
  for_each_series(flood, [&](const Series& series, const KeyPath& key) {
    const auto [sum, is_new] = known.try_emplace({series.rows.data(), key.front() == "rain"});
    if (is_new) sum->second = checksum_of_past(series, key, time);
    sums[pointer_to(key).to_string()] = sum->second;
  });
  return sums;
}

/// Of those from files. A millimetre apart is the same, as PROJ's last bits may differ.
std::uint64_t checksum_of_shapes(const Case& flood) {
  std::uint64_t sum = 0;
  for_each_shape(flood, [&](const Shapes& shapes) {
    if (!shapes.file) return;
    for (const Point at : shapes)
      sum = checksum_of(checksum_of(sum, std::round(at.x * 1e3) + 0.0), std::round(at.y * 1e3) + 0.0);
  });
  return sum;
}

/// Release 0.1 wrote every series out.
Series series_in(const Json& written) {
  if (written.is_number()) return {{{0, written.get<double>()}}};
  std::vector<Series::Row> rows{};
  for (const Json& row : written) rows.push_back({row.at(0), row.at(1)});
  return rows.empty() ? Series{} : Series{rows};
}

/// Files may move between two runs; checksums vouch for what is in them.
Json without_paths(const Json& section) {
  Json flat = section.flatten();
  for (Json& value : flat) {
    if (value.is_string() && value.get<std::string>().starts_with('/')) value = "file";
  }
  return flat;
}

void require_same_grid(const std::filesystem::path& file, const Json& domain, const Case& flood) {
  const Grid grid{domain.at("cells").at(1),
                  domain.at("cells").at(0),
                  domain.at("cell_size"),
                  {domain.at("origin").at(0), domain.at("origin").at(1)},
                  ""};
  if (grid.matches(flood.grid)) return;
  refuse_other_case(
      file, fmt::format("another grid: it has {}, but {} has {}", grid.describe(), flood.name, flood.grid.describe()));
}

void require_same_start(const std::filesystem::path& file, const Json& time, const Case& flood) {
  const std::string then = time.value("start", "");
  const std::optional<Date>& now = flood.time.start;
  const std::optional<Date> date = parse_date(then);
  if (then == (now ? now->text() : "") || (date && now && now->seconds_since(*date) == 0)) return;
  throw InputError(file.string(),
                   fmt::format("its time 0 is {}, but that of {} is {}, which would misdate the results",
                               then.empty() ? "not a date" : then, flood.name, now ? now->text() : "not a date"),
                   then.empty() ? "Leave out time.start, and give times in seconds."
                                : fmt::format("Set time.start: {} and move only time.end.", then));
}

}  // namespace

void refuse_other_case(const std::filesystem::path& file, const std::string& difference) {
  throw InputError(file.string(), "this checkpoint comes from " + difference,
                   fmt::format("A restart may change only time, output, parallel, tuning, timers, and what the forcing "
                               "does after the checkpoint. {}",
                               start_afresh));
}

void record_case(const Case& flood, double time, Json& record) {
  record["case"] = Json::parse(resolved_case_json(flood));
  record["series_checksums"] = checksums_of_series(flood, time);
  if (const std::uint64_t sum = checksum_of_shapes(flood); sum != 0) record["shapes_checksum"] = sum;
}

void require_same_case(const std::filesystem::path& file, const Json& record, const Case& flood) {
  Json then = record.at("case");
  Json now = Json::parse(resolved_case_json(flood));
  require_same_grid(file, then.at("domain"), flood);
  require_same_start(file, then.at("time"), flood);

  const double time = record.at("time");
  const Json sums = checksums_of_series(flood, time);
  for_each_series(flood, [&](const Series& /*series*/, const KeyPath& key) {
    const Json::json_pointer place = pointer_to(key);
    if (!then.contains(place)) return;  // which the sections will show
    const Json sum = record.contains("series_checksums") ? record["series_checksums"].at(place.to_string())
                                                         : Json(checksum_of_past(series_in(then[place]), key, time));
    if (sum != sums.at(place.to_string())) {
      refuse_other_case(file, fmt::format("a case that differs from {} in '{}', before the checkpoint at {} s",
                                          flood.name, fmt::join(key, "."), time));
    }
    then[place] = now[place] = nullptr;
  });
  std::set<std::string> may_change{"domain", "time", "output", "parallel", "tuning", "timers"};
  if (flood.rain.grid && record.contains("rain_checksum")) may_change.insert("rain");
  for (const Json* sections : {&then, &now}) {
    for (const auto& [section, unused] : sections->items()) {
      if (!may_change.contains(section) &&
          without_paths(then.value(section, Json())) != without_paths(now.value(section, Json())))
        refuse_other_case(file, fmt::format("a case that differs from {} in '{}'", flood.name, section));
    }
  }
  if (record.value("shapes_checksum", std::uint64_t{0}) != checksum_of_shapes(flood))
    refuse_other_case(file, fmt::format("a case that differs from {} in a file of shapes", flood.name));
}

}  // namespace freshet::detail
