// A quantity that changes with time.
#pragma once

#include <limits>
#include <vector>

#include "freshet/base/shared_vector.hpp"

namespace freshet {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// Rows in order of strictly increasing time. The first and last values hold outside them.
struct Series {
  struct Row {
    double time = 0;
    double value = 0;
  };
  SharedVector<Row> rows{Row{0, 0}};  ///< many sources may follow one long table

  /// The value of the last row at or before `time`.
  [[nodiscard]] double stepwise_at(double time) const;
  /// The time of the first row after `time` with a new value, or `never`.
  [[nodiscard]] double next_break(double time) const;
};

}  // namespace freshet
