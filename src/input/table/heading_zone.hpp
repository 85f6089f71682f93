// The time zone that the headings of a table name for its dates.
#pragma once

#include <fmt/format.h>

#include <regex>
#include <span>

#include "freshet/base/text.hpp"
#include "freshet/input/case.hpp"
#include "table.hpp"

namespace freshet::detail {

/// In minutes ahead of UTC, for dates that have no zone of their own. Adds a warning for one that cannot be applied.
inline std::optional<int> zone_in(std::span<const TableRow> headings, const TimeControl& time,
                                  std::vector<std::string>& warnings) {
  static const std::regex fixed(R"((?:^|[^a-z])(?:utc|gmt) ?(?:([-+]) ?(\d\d?)(?::?(\d\d))?)?(?![a-z0-9.]))");
  static const std::regex named(
      R"((?:^|[^a-z])(?:(?:[aecmphnl]|ak|a[ecw]|nz)[sd]t|[ce]es?t|wet|[bijk]st|mes?z|local|tz|time.?zone|utc|gmt)"
      R"(|(?:europe|america|asia|africa|australia)/\w{1,40})(?![a-z]))");
  for (const TableRow& row : headings) {
    for (const std::string& heading : row.cells) {
      const std::string text = lower_case(heading);
      std::smatch parts;
      const char* trouble = nullptr;
      if (std::regex_search(text, parts, fixed)) {
        const auto number = [&](int part) { return parts[part].matched ? std::stoi(parts[part]) : 0; };
        if (time.start && time.start->zone_minutes) return (parts[1] == "-" ? -1 : 1) * (60 * number(2) + number(3));
        if (!time.start) return std::nullopt;  // then these dates set the clock
        trouble = "but the start of the run has none";
      } else if (std::regex_search(text, named)) {
        trouble = "but not by its hours from UTC";
      }
      if (trouble == nullptr) continue;
      warnings.push_back(
          fmt::format("{}: {} names a time zone, {}, so the dates are taken to be on the run's own clock. Give both "
                      "a zone: time (UTC+1), and time.start: 2024-02-01T10:30+01:00.",
                      row.place, in_quotes(heading), trouble));
      return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace freshet::detail
