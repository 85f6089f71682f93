// Undoes the rounding that a number has suffered on its way through a file or a library.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "freshet/base/text.hpp"

namespace freshet::detail {

/// The number with the fewest digits within `tolerance` of `value`, which is what its author will have meant.
inline double roundest(double value, double tolerance) {
  if (std::abs(value) <= tolerance) return 0;
  for (int digits = 1; digits < std::numeric_limits<double>::max_digits10; ++digits) {
    const double rounded = parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
    if (std::abs(rounded - value) <= tolerance) return rounded;
  }
  return value;
}

}  // namespace freshet::detail
