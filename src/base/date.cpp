#include "freshet/base/date.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <regex>

#include "freshet/base/text.hpp"

namespace freshet {

namespace chrono = std::chrono;

double Date::seconds_since(const Date& other) const {
  const chrono::minutes ahead(zone_minutes && other.zone_minutes ? *zone_minutes - *other.zone_minutes : 0);
  return chrono::duration<double>(chrono::microseconds(microseconds - other.microseconds) - ahead).count();
}

Date Date::later_by(double seconds) const {
  constexpr double beyond_any_calendar = 2e11;
  return {microseconds + std::llround(std::min(seconds, beyond_any_calendar) * 1e6), zone_minutes};
}

std::string Date::text() const {
  const chrono::sys_time<chrono::microseconds> moment{chrono::microseconds(microseconds)};
  const auto midnight = chrono::floor<chrono::days>(moment);
  const chrono::year_month_day day(midnight);
  const chrono::hh_mm_ss time(moment - midnight);
  std::string text = fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(day.year()),
                                 static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                                 time.hours().count(), time.minutes().count(), time.seconds().count());
  if (time.subseconds().count() != 0) text += fmt::format(".{:06}", time.subseconds().count());
  if (!zone_minutes) return text;
  const int size = std::abs(*zone_minutes);
  return text + (size == 0 ? "Z" : fmt::format("{}{:02}:{:02}", *zone_minutes < 0 ? '-' : '+', size / 60, size % 60));
}

std::optional<Date> parse_date(std::string_view text) {
  enum Part { year = 1, month, day, hour, minute, second, zone, zone_sign, zone_hour, zone_minute };
  // Slashes and single digits are not ISO, but spreadsheets and netCDF write them, and they leave no doubt.
  static const std::regex form(R"(([12]\d{3})[-/](\d\d?)[-/](\d\d?))"
                               R"((?:[T ](\d\d?):([0-5]?\d)(?::([0-5]?\d(?:[.,]\d{1,9})?))?)"
                               R"((?: ?(Z|UTC|([-+])([01]\d)(?::?([0-5]\d))?))?)?)",
                               std::regex::icase);
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, form)) return std::nullopt;
  const auto number = [&](Part part) { return parse_number_with_any_decimal_mark(parts.str(part)).value_or(0); };
  const auto whole = [&](Part part) { return static_cast<int>(number(part)); };

  const chrono::year_month_day calendar_day = chrono::year(whole(year)) / whole(month) / whole(day);
  const chrono::microseconds time = chrono::hours(whole(hour)) + chrono::minutes(whole(minute)) +
                                    chrono::microseconds(std::llround(number(second) * 1e6));
  if (!calendar_day.ok() || time > chrono::days(1)) return std::nullopt;
  Date date{(chrono::sys_days(calendar_day) + time).time_since_epoch().count(), std::nullopt};
  if (parts[zone].matched)
    date.zone_minutes = (parts[zone_sign] == "-" ? -1 : 1) * (60 * whole(zone_hour) + whole(zone_minute));
  return date;
}

}  // namespace freshet
