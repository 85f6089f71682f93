// The numbers that a value of a case may take.
#pragma once

#include <limits>
#include <string>

namespace freshet {

struct Range {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool includes_least = true;

  [[nodiscard]] bool contains(double value) const {
    return (includes_least ? value >= least : value > least) && value <= most;
  }
  /// Widens it to hold the value, unless that is NaN.
  void include(double value) {
    if (value < least) least = value;
    if (value > most) most = value;
  }
  /// As in "a number above 0".
  [[nodiscard]] std::string describe() const;
};
inline constexpr Range no_values{Range{}.most, Range{}.least};
inline constexpr Range not_negative{.least = 0};
inline constexpr Range positive{.least = 0, .includes_least = false};

}  // namespace freshet
