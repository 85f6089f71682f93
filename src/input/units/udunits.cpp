// Units and reference dates, through UDUNITS-2.
#include <udunits2.h>

#include <chrono>
#include <memory>

#include "freshet/base/error.hpp"
#include "rounding.hpp"
#include "units.hpp"

namespace freshet::detail::unit_library {
namespace {

using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;
using Converter = std::unique_ptr<cv_converter, decltype(&cv_free)>;

Unit parse(const std::string& text) {
  static const std::unique_ptr<ut_system, decltype(&ut_free_system)> system{
      (ut_set_error_message_handler(ut_ignore), ut_read_xml(nullptr)), ut_free_system};
  if (!system) throw RunError("UDUNITS-2 cannot read its table of units. Name udunits2.xml in UDUNITS2_XML_PATH.");
  return {ut_parse(system.get(), text.c_str(), UT_UTF8), ut_free};
}

Converter converter(const std::string& from, const std::string& to) {
  return {ut_get_converter(parse(from).get(), parse(to).get()), cv_free};
}

}  // namespace

const char* const advice = "";

std::optional<double> factor(const std::string& given, const std::string& wanted) {
  const Converter convert = converter(given, wanted);
  // It would also convert to a reciprocal, or from another origin.
  if (!convert || cv_convert_double(convert.get(), 0) != 0) return std::nullopt;
  const double value = cv_convert_double(convert.get(), 1);
  if (!std::isnormal(value) || value < 0) return std::nullopt;
  return roundest(value, value * 1e-15);
}

std::optional<Date> date(const std::string& text, bool proleptic) {
  namespace chrono = std::chrono;
  const Converter convert = converter("seconds since " + text, "seconds since 1970-01-01");
  if (!convert) return std::nullopt;
  double seconds = cv_convert_double(convert.get(), 0);
  if (proleptic) {  // UDUNITS-2 knows only the mixed calendar
    const int year = std::stoi(text);
    const chrono::sys_days first_day = chrono::year(year) / 1 / 1;
    const double since_new_year = seconds + ut_encode_date(1970, 1, 1) - ut_encode_date(year, 1, 1);
    seconds = static_cast<double>(chrono::seconds(first_day.time_since_epoch()).count()) + since_new_year;
  }
  return Date{std::llround(seconds * 1e3) * 1000, std::nullopt};
}

}  // namespace freshet::detail::unit_library
