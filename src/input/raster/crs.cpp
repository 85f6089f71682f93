#include "crs.hpp"

#include <algorithm>
#include <regex>

#include "freshet/base/text.hpp"

namespace freshet::detail {
namespace {

std::size_t start_of_any(const std::string& crs, std::initializer_list<const char*> keywords) {
  std::size_t first = std::string::npos;
  for (const char* keyword : keywords) first = std::min(first, crs.find(keyword));
  return first;
}

std::size_t start_of_vertical(const std::string& crs) { return start_of_any(crs, {"vert_cs[", "vertcs[", "vertcrs["}); }

/// In either part of a CRS, the last unit is that of its coordinates.
std::optional<double> last_unit_in(const std::string& part) {
  const std::size_t comma = part.find(',', part.rfind("unit["));
  if (comma == std::string::npos) return std::nullopt;
  return parse_number(trimmed(part.substr(comma + 1, part.find_first_of(",]", comma + 1) - comma - 1)));
}

/// ArcInfo's older .prj has lines such as "Zunits FEET".
std::optional<double> unit_in_old_prj(const std::string& crs, const std::string& key) {
  if (!std::regex_search(crs, std::regex("\n" + key + " {1,40}feet"))) return std::nullopt;
  return 1200.0 / 3937;
}

}  // namespace

CrsUnits units_of_crs(const std::string& wkt) {
  const std::string crs = lower_case(wkt);
  const std::size_t split = std::min(start_of_vertical(crs), crs.size());
  const std::string horizontal = crs.substr(0, split);
  const std::string vertical = crs.substr(split);
  CrsUnits units;
  units.is_geographic = horizontal.find("geog") != std::string::npos && horizontal.find("projc") == std::string::npos;
  if (!units.is_geographic)
    units.horizontal = last_unit_in(horizontal).value_or(unit_in_old_prj(crs, "units").value_or(1));
  units.vertical = vertical.empty() ? unit_in_old_prj(crs, "zunits") : last_unit_in(vertical);
  units.counts_down = start_of_any(vertical, {",down", ", down", "\"direction\",-1"}) != std::string::npos;
  return units;
}

std::string horizontal_crs(const std::string& wkt) {
  const std::string crs = lower_case(wkt);
  const std::size_t start = start_of_any(crs, {"projcs[", "projcrs[", "local_cs["});
  const std::size_t end = start_of_vertical(crs);
  if (end == std::string::npos || start > end) return wkt;
  return wkt.substr(start, crs.rfind(']', end) + 1 - start);
}

}  // namespace freshet::detail
