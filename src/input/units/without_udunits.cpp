// Stands in for udunits.cpp, with the spellings that release 0.1 read.
#include <map>

#include "table/time_units.hpp"
#include "units.hpp"

namespace freshet::detail::unit_library {

const char* const advice = " This build knows few units and forms of dates: -DFRESHET_WITH_UDUNITS=ON adds the rest.";

std::optional<double> factor(const std::string& given, const std::string& wanted) {
  static const std::map<std::string, std::map<std::string, double>> known{
      {"m", {{"m", 1}, {"metre", 1}, {"metres", 1}, {"meter", 1}, {"meters", 1}}},
      {"m/s", {{"m/s", 1}, {"m s-1", 1}}},
      {"1/s", {{"1/s", 1}, {"s-1", 1}}},
      {"kg m-2 h-1", {{"kg m-2 s-1", 3600}}},
      {"mm/h",
       {{"mm/h", 1},
        {"mm/hr", 1},
        {"mm h-1", 1},
        {"mm hr-1", 1},
        {"mm/s", 3600},
        {"mm s-1", 3600},
        {"m/s", 3.6e6},
        {"m s-1", 3.6e6}}}};
  if (wanted == "s") return seconds_in(given);
  if (!known.contains(wanted) || !known.at(wanted).contains(given)) return std::nullopt;
  return known.at(wanted).at(given);
}

std::optional<Date> date(const std::string& /*text*/, bool /*proleptic*/) { return std::nullopt; }

}  // namespace freshet::detail::unit_library
