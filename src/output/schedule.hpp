// The times at which something is written: 0, the multiples of an interval, and the end.
#pragma once

#include <optional>

namespace freshet::detail {

struct Schedule {
  std::optional<double> interval;
  std::optional<double> end;

  /// The first that comes later than `time`, or infinity.
  [[nodiscard]] double next_after(double time) const;
  /// Whether what an earlier run wrote for `time` belongs to one that continues from `checkpoint_time`. What it wrote
  /// merely because it stopped there does not.
  [[nodiscard]] bool keeps(double time, double checkpoint_time) const;
};

}  // namespace freshet::detail
