// Dates, with a time of day and perhaps a time zone, as ISO 8601 writes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace freshet {

struct Date {
  std::int64_t microseconds = 0;    ///< since 1970 on its own clock; whole, so that differences are exact
  std::optional<int> zone_minutes;  ///< how far that clock is ahead of UTC, if the date says

  /// A date without a zone is taken to be on the other's clock.
  [[nodiscard]] double seconds_since(const Date& other) const;
  [[nodiscard]] Date later_by(double seconds) const;
  [[nodiscard]] std::string text() const;
};

/// The whole of `text`, such as `2024-02-01`, `2024-02-01 10:30` or `2024-02-01T10:30:15.5+01:00`.
std::optional<Date> parse_date(std::string_view text);

}  // namespace freshet
