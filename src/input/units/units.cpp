#include "units.hpp"

#include <chrono>
#include <regex>
#include <set>

#include "freshet/base/text.hpp"

namespace freshet::detail {
namespace {

constexpr std::size_t longest_units = 200;

/// Only a datum may be dropped: any other remark might be a period or a scale.
std::string without_datum(const std::string& height) {
  static const std::regex datum(
      R"((\w)(?: | ?\()(?:(?:above|below|relative to) [a-z .-]+|navd|ngvd|cgvd|nap|nhn|dhhn|egm|odn|a[oh]d)"
      R"(|(?:a\.?)?m?\.?s\.?l\.?)[ -]?(?:\d\d|\d{4})?\)?$)");
  return std::regex_replace(height, datum, "$1");
}

/// What data providers write, and UDUNITS-2 refuses or misreads.
std::string in_standard_spelling(const std::string& text) {
  static const std::regex water(R"( (?:of )?(?:liquid )?water(?: equivalent)?| ?\((?:liquid )?water equivalent\))");
  static const std::regex survey_foot(R"(^(?:us[ _]survey[ _]f(?:oo|ee)t|ftus|foot_us|us-ft)$)");
  static const std::regex period(R"(/ ?(\d+) ?([a-z]+)$)");  // mm/5min
  const std::string plain = std::regex_replace(text, water, "");
  return std::regex_replace(std::regex_replace(plain, survey_foot, "us_survey_foot"), period, "/($1 $2)");
}

}  // namespace

bool names_no_unit(const std::string& text) {
  static const std::set<std::string> placeholders{"", "-", "1", "none", "unknown", "unspecified"};
  return placeholders.contains(lower_case(trimmed(text)));
}

std::optional<double> factor_between(const std::string& given, const std::string& wanted) {
  if (given == wanted) return 1;
  if (given.size() > longest_units) return std::nullopt;
  const std::string text = lower_case(trimmed(given));
  return unit_library::factor(in_standard_spelling(wanted == "m" ? without_datum(text) : text), wanted);
}

std::optional<Date> reference_date(const std::string& text, bool proleptic) {
  // UDUNITS-2 would make some date of 01-02-2024 and of 2024-13-45.
  static const std::regex year_first(R"((\d{1,4})[-/](\d\d?)[-/](\d\d?)(?:[T ] *\d.*| ?Z| UTC)?)", std::regex::icase);
  std::smatch parts;
  if (text.size() > longest_units || !std::regex_match(text, parts, year_first)) return std::nullopt;
  const int year = std::stoi(parts[1]);
  if (!(std::chrono::year(year) / std::stoi(parts[2]) / std::stoi(parts[3])).ok()) return std::nullopt;
  // Ours comes first, as it keeps the time zone.
  if (const auto date = parse_date(text); date && (proleptic || year > 1582)) return date;
  return unit_library::date(text, proleptic);
}

}  // namespace freshet::detail
