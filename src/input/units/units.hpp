// The units that files declare, and the dates from which they count time.
#pragma once

#include <optional>
#include <string>

#include "freshet/base/date.hpp"

namespace freshet::detail {

/// Whether the text only holds the place of a unit, as `unknown` does.
bool names_no_unit(const std::string& text);

/// How many of `wanted` make one of `given`. Empty if that is unknown, or measures something else.
std::optional<double> factor_between(const std::string& given, const std::string& wanted);

/// The date that follows `since`. Before October 1582 the calendar is Julian, unless it is `proleptic`.
std::optional<Date> reference_date(const std::string& text, bool proleptic);

/// From UDUNITS-2, or from what stands in for it.
namespace unit_library {

/// Both are in lower case.
std::optional<double> factor(const std::string& given, const std::string& wanted);
/// In UTC.
std::optional<Date> date(const std::string& text, bool proleptic);
/// Ends the cure for a unit or date that was not understood.
extern const char* const advice;

}  // namespace unit_library
}  // namespace freshet::detail
